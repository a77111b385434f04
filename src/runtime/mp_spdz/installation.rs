//! Finding the user's MP-SPDZ, compiling our program with it, and starting its virtual machines.
//! All of it happens in a scratch folder; nothing is written to the installation.

use super::{build::Build, route::Route};
use crate::{
    protocols::{
        interfaces::Session,
        seedgen::{MpcProtocol, mp_spdz},
    },
    runtime::{
        process::{Program, Scratch},
        program::Installation,
        reactor::reactor,
    },
    uc::{Doing, Fault, PartyId},
};
use std::{
    fs, io,
    path::{Path, PathBuf},
    time::Duration,
};
use tokio::{process::Command, time::timeout};

const REMEDY: &str = "install MP-SPDZ (https://github.com/data61/MP-SPDZ) and name its \
    folder with --mp-spdz or MP_SPDZ_HOME, or use the native engine";
/// The names under which OpenSSL looks for the certificates of CN=P0 and CN=P1.
const CERTIFICATE_HASHES: [&str; 2] = ["690ad341.0", "0c19e31f.0"];

/// The program for one session's parameters, ready to run.
pub struct Compiled {
    scratch: Scratch,
    home: PathBuf,
    machine: PathBuf,
    name: String,
    pub build: Build,
    pub(super) timeout: Duration,
    /// How many calls a run makes if nobody aborts.
    pub(super) calls: usize,
}

impl Installation {
    pub fn compile(&self, session: &Session, protocol: MpcProtocol) -> Result<Compiled, Fault> {
        let home = self
            .home
            .as_ref()
            .filter(|home| !home.as_os_str().is_empty());
        let home =
            home.ok_or_else(|| Fault(format!("the mp-spdz engine needs MP-SPDZ: {REMEDY}")))?;
        let home = std::path::absolute(home).doing("cannot resolve MP-SPDZ's folder")?;
        let (binary, payload_calls) = match protocol {
            MpcProtocol::Semi => ("semi-party.x", 2),
            MpcProtocol::Mascot => ("mascot-party.x", 1),
        };
        if let Some(missing) = ["compile.py", binary]
            .into_iter()
            .find(|file| !home.join(file).is_file())
        {
            return Err(Fault(format!(
                "there is no {missing} in {}: {REMEDY}",
                home.display()
            )));
        }

        let scratch = Scratch::new()?;
        fs::write(
            scratch.path().join("seedgen.mpc"),
            mp_spdz::source(protocol),
        )
        .doing("cannot write the MPC program")?;
        let arguments = mp_spdz::arguments(session).map(|argument| argument.to_string());
        let mut command = Command::new("python3");
        command
            .arg("-B")
            .arg(home.join("compile.py"))
            .args(["-P", &mp_spdz::prime(), "seedgen.mpc"])
            .args(&arguments);
        let mut compiler = Program::start(
            "MP-SPDZ's compiler".into(),
            command.current_dir(scratch.path()),
        )
        .map_err(|fault| Fault(format!("{fault}; it needs Python 3 on the PATH")))?;
        let compile = async {
            let mut output = String::new();
            while let Some(line) = compiler.line(1 << 16).await {
                output = line;
            }
            (compiler.status().await, output)
        };
        let finished = reactor().block_on(async { timeout(self.timeout, compile).await });
        let (status, last_line) = finished.map_err(|_| hang(&compiler, self.timeout))?;
        if !status.is_some_and(|status| status.success()) {
            let stderr = compiler.stderr();
            let module = stderr
                .split("No module named '")
                .nth(1)
                .and_then(|rest| rest.split('\'').next());
            return Err(
                match module.or([&stderr, &last_line]
                    .iter()
                    .any(|text| text.contains("gmpy2"))
                    .then_some("gmpy2"))
                {
                    Some(module) => compiler.fault(format_args!(
                        "needs the Python package {module}: python3 -m pip install {module}"
                    )),
                    None => compiler.fault("failed; use MP-SPDZ at commit 3a0a7b1d or later"),
                },
            );
        }
        let name = format!("seedgen-{}", arguments.join("-"));
        let calls = 2 + session.pcg.depth() + payload_calls;
        Ok(Compiled {
            scratch,
            build: Build::of(&home, binary, &self.options),
            machine: home.join(binary),
            home,
            name,
            timeout: self.timeout,
            calls,
        })
    }
}

impl Compiled {
    /// Starts `me`'s end of its pair with `peer`, in a folder of its own.
    pub(super) fn start(
        &self,
        me: PartyId,
        peer: PartyId,
        route: &Route,
    ) -> Result<Program, Fault> {
        let side = me.side_toward(peer) as usize;
        let folder = self.scratch.path().join(format!("{me}-{peer}"));
        self.furnish(&folder, side, route)
            .doing("cannot prepare MP-SPDZ's working folder")?;

        let mut command = Command::new(&self.machine);
        command.args([
            "-N",
            "2",
            "-p",
            &side.to_string(),
            "-ip",
            "hosts",
            "-IF",
            "input",
            "-OF",
            ".",
            "-v",
        ]);
        command
            .args(route.encryption.as_ref().map(|_| "-e"))
            .args(&self.build.options)
            .arg(&self.name)
            .current_dir(&folder);
        // The binaries name their shared library relative to the installation.
        let inherited = std::env::var_os("LD_LIBRARY_PATH");
        let libraries = std::iter::once(self.home.clone())
            .chain(inherited.iter().flat_map(std::env::split_paths));
        command.env(
            "LD_LIBRARY_PATH",
            std::env::join_paths(libraries).doing("cannot use MP-SPDZ's folder")?,
        );
        Program::start(
            format!("MP-SPDZ ({me}'s machine toward {peer})"),
            &mut command,
        )
    }

    fn furnish(&self, folder: &Path, side: usize, route: &Route) -> io::Result<()> {
        let data = folder.join("Player-Data");
        fs::create_dir_all(&data)?;
        fs::write(folder.join("hosts"), route.addresses.join("\n") + "\n")?;
        link(
            &self.scratch.path().join("Programs"),
            &folder.join("Programs"),
        )?;
        // Secret inputs go through a pipe and never touch the disk.
        link(
            Path::new("/dev/stdin"),
            &folder.join(format!("input-P{side}-0")),
        )?;
        if let Some(encryption) = &route.encryption {
            fs::write(data.join(format!("P{side}.key")), &encryption.own_key)?;
            fs::write(
                data.join(format!("P{side}.pem")),
                &encryption.certificates[side],
            )?;
            fs::write(
                data.join(CERTIFICATE_HASHES[1 - side]),
                &encryption.certificates[1 - side],
            )?;
        }
        Ok(())
    }
}

#[cfg(unix)]
fn link(target: &Path, name: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, name)
}

#[cfg(not(unix))]
fn link(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::Error::other("MP-SPDZ runs only on Unix"))
}

pub(super) fn hang(program: &Program, limit: Duration) -> Fault {
    let seconds = limit.as_secs_f64();
    program.fault(format_args!(
        "gave no answer within {seconds} s; raise --timeout if the run is just slow"
    ))
}
