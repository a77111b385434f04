//! `tbbs party` as real processes on loopback, with peers that fail in every way.
#![cfg(unix)]

mod common;

use common::{Folder, Ran};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use std::{
    io::{self, Read, Write},
    net::{TcpListener, TcpStream},
    process::Child,
    sync::Arc,
    thread::sleep,
    time::Duration,
};
use tokio_rustls::rustls::{
    ClientConfig, ClientConnection, RootCertStore, StreamOwned,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};

const TOY: &str = "--preset toy --slots 16";
/// Long enough that a signal arrives in the middle of it.
const LONG: &str = "--preset paper --slots 2^16";

/// A 2-of-3 committee.
struct Committee {
    folder: Folder,
    ports: [u16; 3],
}

/// A party's process, which does not outlive a failed test.
struct Party(Option<Child>);

impl Committee {
    fn new() -> Self {
        let ports = [(); 3]
            .map(|()| TcpListener::bind("127.0.0.1:0").unwrap())
            .map(|held| held.local_addr().unwrap().port());
        let folder = Folder::new();
        let addresses = ports.map(|port| format!("127.0.0.1:{port}")).join(" ");
        folder
            .tbbs(&format!("committee {addresses} --threshold 2 --out ."))
            .exits(0);
        Self { folder, ports }
    }

    fn start(&self, party: usize, flags: &str) -> Party {
        let line =
            format!("party --json --committee committee.json --identity party-{party}.pem {flags}");
        Party(Some(self.folder.command(&line).spawn().unwrap()))
    }

    fn dial(&self, party: usize) -> TcpStream {
        let attempt = |_| {
            TcpStream::connect(("127.0.0.1", self.ports[party - 1]))
                .inspect_err(|_| sleep(Duration::from_millis(20)))
                .ok()
        };
        (0..1000).find_map(attempt).expect("the party listens")
    }

    /// Connects to `party` with the third identity of `as_member_of`.
    fn dial_as_p3(
        &self,
        party: usize,
        as_member_of: &Self,
    ) -> StreamOwned<ClientConnection, TcpStream> {
        let mut roots = RootCertStore::empty();
        let identity = as_member_of.folder.path("party-3.pem");
        roots
            .add(
                CertificateDer::from_pem_file(self.folder.path(&format!("party-{party}.pem")))
                    .unwrap(),
            )
            .unwrap();
        let certificate = CertificateDer::from_pem_file(&identity).unwrap();
        let key = PrivateKeyDer::from_pem_file(&identity).unwrap();
        #[allow(deprecated, reason = "the provider that the parties use")]
        let config = ClientConfig::builder()
            .with_root_certificates(roots)
            .with_client_auth_cert(vec![certificate], key)
            .unwrap();
        let name = format!("party-{party}.tbbs.invalid").try_into().unwrap();
        StreamOwned::new(
            ClientConnection::new(Arc::new(config), name).unwrap(),
            self.dial(party),
        )
    }
}

impl Party {
    fn wait_until_connected(&mut self) {
        let stderr = self.0.as_mut().unwrap().stderr.as_mut().unwrap();
        let mut said = Vec::new();
        while !said.ends_with(b"connected to every peer\n") {
            said.push(0);
            stderr
                .read_exact(said.last_chunk_mut::<1>().unwrap())
                .unwrap();
        }
    }

    fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.0.as_ref().unwrap().id() as i32), signal).unwrap();
    }

    fn finish(mut self) -> Ran {
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }

    #[track_caller]
    fn stops_saying(self, cause: &str) {
        assert_eq!(self.finish().exits(3).complains(cause).stdout, "");
    }
}

impl Drop for Party {
    fn drop(&mut self) {
        let _ = self
            .0
            .as_mut()
            .map(|child| child.kill().and_then(|()| child.wait()));
    }
}

#[track_caller]
fn assert_signed_together(parties: [Party; 3]) -> String {
    let ran = parties.map(|party| party.finish().exits(0));
    let [first, second, third] = ran.each_ref().map(|ran| ran.json()["runs"][0].clone());
    assert!(
        first["signature_valid"] == true
            && first["signed"] == second["signed"]
            && third["signed"].is_null()
    );
    ran[0].stderr.clone()
}

#[test]
fn payload_bytes_are_the_same_in_simulation_and_over_tcp() {
    let folder = Folder::new();
    let [simulated, tcp] = ["simulation", "tcp"].map(|transport| {
        let line =
            format!("seedgen --parties 3 --threshold 2 {TOY} --transport {transport} --json");
        folder.tbbs(&line).exits(0).json()["runs"][0].clone()
    });
    assert!(tcp["signature_valid"] == true && tcp["bytes_sent"]["3"].as_u64() > Some(0));
    assert_eq!(simulated["bytes_sent"], tcp["bytes_sent"]);
    folder.assert_no_temporary_files();
}

#[test]
fn a_peer_may_start_late_within_the_timeout() {
    let committee = Committee::new();
    let [second, third] = [2, 3].map(|party| committee.start(party, TOY));
    sleep(Duration::from_secs(1));
    assert_signed_together([committee.start(1, TOY), second, third]);
}

#[test]
fn a_peer_that_starts_too_late_is_named() {
    let committee = Committee::new();
    let early = [1, 3].map(|party| committee.start(party, &format!("{TOY} --timeout 2")));
    early
        .into_iter()
        .for_each(|party| party.stops_saying("P2 did not connect within 2 s"));
}

#[test]
fn a_peer_that_is_killed_or_stalls_is_named() {
    for (signal, cause) in [
        (Signal::SIGKILL, "P3 closed the connection"),
        (Signal::SIGSTOP, "P3 stalled for 8 s"),
    ] {
        let committee = Committee::new();
        let mut parties =
            [1, 2, 3].map(|party| committee.start(party, &format!("{LONG} --timeout 8")));
        parties.iter_mut().for_each(Party::wait_until_connected);
        let [first, second, third] = parties;
        third.signal(signal);
        let [first, second] = [first, second].map(|party| party.finish().exits(3));
        // One may be a round ahead, and then hears of the cause from the other.
        assert!(
            [first, second]
                .iter()
                .all(|ran| ran.stderr.contains(cause) && ran.stdout.is_empty())
        );
    }
}

#[test]
fn a_peer_with_other_parameters_is_named_with_the_parameter() {
    for (flags, parameter) in [
        ("--preset toy --slots 32", "number of slots is 32"),
        (&format!("{TOY} --attribute other"), "digest of --attribute"),
    ] {
        let committee = Committee::new();
        let _third = committee.start(3, flags);
        let honest = [1, 2].map(|party| committee.start(party, TOY));
        honest.into_iter().for_each(|party| {
            party.stops_saying(&format!("P3 runs other parameters: its {parameter}"))
        });
    }
}

fn frame(payload: &[u8]) -> Vec<u8> {
    [&[1], &(payload.len() as u32).to_be_bytes()[..], payload].concat()
}

#[test]
fn a_member_that_sends_garbage_or_an_oversized_frame_is_named() {
    for (greets, bytes, status, cause) in [
        (false, b"GET / HTTP/1.1\r\n".to_vec(), 3, "P3 sent garbage"),
        (false, frame(b"not json"), 3, "P3 sent garbage"),
        (
            false,
            vec![1, 0xff, 0xff, 0xff, 0xff],
            3,
            "P3 announced an oversized frame: 4294967295 bytes",
        ),
        (
            true,
            vec![1, 0x7f, 0, 0, 0],
            3,
            "P3 announced an oversized frame",
        ),
        // A whole frame that the protocol cannot read is an abort.
        (true, frame(b"not a commitment"), 1, "P3 sent"),
    ] {
        let committee = Committee::new();
        let honest = [1, 2].map(|party| committee.start(party, TOY));
        let mut streams = [1, 2].map(|party| committee.dial_as_p3(party, &committee));
        streams
            .iter_mut()
            .for_each(|stream| stream.flush().unwrap());
        for stream in &mut streams {
            if greets {
                // A party's own greeting has the right parameters.
                let mut start = [0; 5];
                stream.read_exact(&mut start).unwrap();
                let mut greeting =
                    vec![0; u32::from_be_bytes(*start.last_chunk().unwrap()) as usize];
                stream.read_exact(&mut greeting).unwrap();
                stream.write_all(&frame(&greeting)).unwrap();
            }
            stream
                .write_all(&bytes)
                .and_then(|()| stream.flush())
                .unwrap();
        }
        honest
            .into_iter()
            .for_each(|party| assert_eq!(party.finish().exits(status).complains(cause).stdout, ""));
    }
}

#[test]
fn strangers_are_turned_away_and_the_run_goes_on() {
    let committee = Committee::new();
    let first = committee.start(1, TOY);
    let _silent = committee.dial(1);
    let mut plain = committee.dial(1);
    let mut foreign = committee.dial_as_p3(1, &Committee::new());
    plain.write_all(b"hello, is this a web server?\n").unwrap();
    let _ = io::copy(&mut plain, &mut io::sink());
    assert!(foreign.read_exact(&mut [0]).is_err());
    let said = assert_signed_together([first, committee.start(2, TOY), committee.start(3, TOY)]);
    assert!(
        said.matches("turned away a connection").count() >= 2,
        "{said}"
    );
}

#[test]
fn identities_are_private_and_never_overwritten() {
    use std::os::unix::fs::PermissionsExt;
    let Committee { folder, .. } = Committee::new();
    let identity = folder.read("party-1.pem");
    assert_eq!(
        folder
            .path("party-1.pem")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o077,
        0
    );
    folder
        .tbbs("committee 127.0.0.1:1 127.0.0.1:2 --out .")
        .exits(2)
        .complains("exists");
    assert_eq!(folder.read("party-1.pem"), identity);
    folder
        .tbbs("committee 127.0.0.1:1 127.0.0.1:1")
        .exits(2)
        .complains("two parties have the address");
    folder
        .tbbs("party --committee party-1.pem --identity committee.json")
        .exits(2)
        .complains("not a committee file");

    folder.write("other.pem", Committee::new().folder.read("party-1.pem"));
    folder
        .tbbs("party --committee committee.json --identity other.pem")
        .exits(2)
        .complains("not in the committee file");
}

/// Runs P1 and P2 over a link that breaks once it has carried `budget` bytes to P1. Returns how P1 has
/// ended, and how many bytes it has got.
fn over_a_link_that_breaks(budget: u64) -> (Ran, u64) {
    let [link, own] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [dialled, listening] =
        [&link, &own].map(|listener| listener.local_addr().unwrap().to_string());
    let committee = Committee {
        folder: Folder::new(),
        ports: [own.local_addr().unwrap().port(), 0, 0],
    };
    let other = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    drop(own);
    let folder = &committee.folder;
    folder
        .tbbs(&format!("committee {listening} {other} --out ."))
        .exits(0);
    folder.write(
        "relayed.json",
        folder.read("committee.json").replace(&listening, &dialled),
    );

    let flags = format!("{TOY} --no-expand");
    let first = committee.start(1, &flags);
    let line = format!("party --committee relayed.json --identity party-2.pem {flags}");
    let _second = Party(Some(folder.command(&line).spawn().unwrap()));
    let (from_second, to_first) = (link.accept().unwrap().0, committee.dial(1));
    let carried = std::thread::scope(|scope| {
        scope.spawn(|| io::copy(&mut &to_first, &mut &from_second));
        let carried = io::copy(&mut (&from_second).take(budget), &mut &to_first);
        let _ = to_first.shutdown(std::net::Shutdown::Write);
        carried
    });
    (first.finish(), carried.unwrap())
}

#[test]
fn a_peer_that_hangs_up_after_the_puzzle_is_not_taken_for_one_that_has_crashed() {
    let (whole, bytes) = over_a_link_that_breaks(u64::MAX);
    whole.exits(0);
    // The solution and the confirmation have under 300 bytes, and the puzzle has over 400.
    let (at_the_puzzle, _) = over_a_link_that_breaks(bytes - 400);
    at_the_puzzle
        .exits(1)
        .complains("checks/puzzle")
        .complains("positions may have leaked");
    let (earlier, _) = over_a_link_that_breaks(bytes / 2);
    assert!(!earlier.exits(3).stderr.contains("leaked"));
}

#[test]
fn the_printed_commands_listen_where_the_parties_are_dialled() {
    let printed = Folder::new()
        .tbbs("committee 127.0.0.1:1 [::1]:2 10.0.0.3:3 signer.example:4")
        .exits(0)
        .stdout;
    let listens: Vec<_> = (printed.lines().skip(1))
        .map(|line| line.split_once("--listen ").map(|(_, ip)| ip))
        .collect();
    assert_eq!(
        listens,
        [None, Some("::1"), Some("10.0.0.3"), Some("0.0.0.0")]
    );
}
