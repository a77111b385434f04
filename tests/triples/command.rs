//! `tbbs triples`, in one process and in two.

use crate::{
    common::{Folder, Ran, in_checkout, quoted},
    reader::{Held, PRIME, check},
};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde_json::json;
use std::{
    fs,
    io::{BufRead, BufReader},
    net::TcpListener,
    os::unix::fs::PermissionsExt,
    path::Path,
    process::{Child, Command, Stdio},
};

const TOY: &str = "triples --preset toy --slots 512";
const FILES: &str = "Player-Data/2-p-255";

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port()
}

fn committee(parties: usize) -> Folder {
    let folder = Folder::new();
    let addresses: String = (0..parties)
        .map(|_| format!(" 127.0.0.1:{}", free_port()))
        .collect();
    folder
        .tbbs(&format!("committee{addresses} --out ."))
        .exits(0);
    folder
}

/// It writes to a folder with its number as the name.
fn start(folder: &Folder, party: usize, line: &str) -> Child {
    let line =
        format!("{line} --committee committee.json --identity party-{party}.pem --out {party}");
    folder.command(&line).spawn().unwrap()
}

fn end(party: Child) -> Ran {
    party.wait_with_output().unwrap().into()
}

fn entries(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

#[test]
fn every_record_in_mp_spdzs_files_is_right_and_private() {
    let folder = Folder::new();
    let report = folder
        .tbbs("triples --slots 2^12 --masks 50 --bits --inverses 3 --out out --json")
        .exits(0)
        .json();
    let (run, files) = (&report["runs"][0], folder.path("out").join(FILES));
    let counts = check(&[0, 1].map(|party| Held::from_mp_spdz(&files, party)));
    assert_eq!(counts, [4096 - 357 - 104, 151, 357, 104]);
    assert_eq!(
        json!(counts),
        json!([run["triples"], run["masks"], run["bits"], run["inverses"]])
    );
    assert_eq!(
        run["bytes_sent"],
        json!({ "1": run["predicted_bytes"], "2": run["predicted_bytes"] })
    );
    assert_eq!(run["rounds"], run["predicted_rounds"]);
    assert!(run["pcg_security"].as_str().unwrap().contains("unfiltered"));

    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!(
        (
            mode(&files),
            entries(&files),
            entries(&folder.path("out/Player-Data"))
        ),
        (0o700, 13, 1)
    );
    assert!(
        fs::read_dir(&files)
            .unwrap()
            .all(|file| mode(&file.unwrap().path()) == 0o600)
    );
}

#[test]
fn plain_files_have_exactly_the_records_asked_for_at_every_size() {
    for (flags, counts) in [
        ("--preset toy --slots 2", [2, 0, 0, 0]),
        (
            "--preset toy --slots 64 --masks 64 --inverses 5",
            [59, 64, 0, 5],
        ),
        ("--slots 4 --c 3 --tau 4 --bits 4", [0, 0, 4, 0]),
    ] {
        let folder = Folder::new();
        let report = folder
            .tbbs(&format!("triples {flags} --format plain --out . --json"))
            .exits(0)
            .json();
        assert_eq!(
            check(&[1, 2].map(|party| Held::from_plain(&folder.path("plain"), party))),
            counts
        );
        assert_eq!(
            report["runs"][0]["bytes_sent"]["1"],
            report["runs"][0]["predicted_bytes"]
        );
    }
}

#[test]
fn a_million_triples_are_predicted_to_cost_under_14_megabytes() {
    let estimate = Folder::new()
        .tbbs("triples --slots 2^20 --estimate-only --json")
        .exits(0)
        .json();
    assert!(estimate["runs"][0]["predicted_bytes"].as_u64().unwrap() < 14_000_000);
    assert_eq!(estimate["runs"][0]["measured"], false);
}

#[test]
fn a_folder_is_never_overwritten() {
    let folder = Folder::new();
    folder
        .tbbs(&format!("{TOY} --out ."))
        .exits(0)
        .prints("serves one run");
    let key = || folder.read(&format!("{FILES}/Player-MAC-Keys-p-P0"));
    let before = key();
    folder
        .tbbs(&format!("{TOY} --out ."))
        .exits(2)
        .complains("is there already");
    assert_eq!(key(), before);
}

#[test]
fn a_full_disk_leaves_no_file() {
    let folder = Folder::new();
    let line = format!(
        "trap '' XFSZ; ulimit -f 16; exec {} {TOY} --out .",
        quoted(env!("CARGO_BIN_EXE_tbbs").as_ref())
    );
    let output = Command::new("sh")
        .args(["-c", &line])
        .current_dir(folder.path(""))
        .output();
    Ran::from(output.unwrap())
        .exits(2)
        .complains("cannot write");
    assert_eq!(entries(&folder.path("Player-Data")), 0);
}

#[test]
fn what_cannot_be_made_is_refused_at_once() {
    let folder = committee(3);
    for (flags, cause) in [
        ("--parties 3", "exactly two parties"),
        (
            "--committee committee.json --identity party-1.pem",
            "exactly two parties",
        ),
        ("--engine mp-spdz", "makes no triples"),
        ("--slots 1000", "power of two"),
        ("--slots 2^24", "at most 2^23"),
        ("--slots 256 --masks 257", "at most 256 masks"),
        ("--slots 256 --bits 200", "spare records"),
        ("--slots 256 --masks 200", "spare records"),
        ("--bits 2^63 --inverses 2^63", "one slot each"),
        ("--slots 2^20 --c 16 --tau 256", "the limit is"),
    ] {
        folder
            .tbbs(&format!("triples {flags} --out out"))
            .exits(2)
            .complains(cause);
        assert!(!folder.path("out").exists(), "{flags}");
    }
    folder
        .tbbs("triples --out committee.json")
        .exits(2)
        .complains("cannot write to");
}

#[test]
fn two_processes_each_write_their_own_files() {
    let folder = committee(2);
    for party in [1, 2].map(|party| start(&folder, party, &format!("{TOY} --masks --bits"))) {
        end(party).exits(0);
    }
    let files = |party: usize| folder.path(&party.to_string()).join(FILES);
    assert_eq!(
        check(&[0, 1].map(|party| Held::from_mp_spdz(&files(party + 1), party))),
        [379, 133, 133, 0]
    );
    assert_eq!([1, 2].map(|party| entries(&files(party))), [6, 6]);
}

#[test]
fn parties_that_ask_for_different_things_say_so() {
    let folder = committee(2);
    for party in [
        start(&folder, 1, TOY),
        start(&folder, 2, &format!("{TOY} --bits 7")),
    ] {
        end(party).exits(3).complains("its --bits is");
    }
}

#[test]
fn an_interrupted_run_leaves_nothing_with_either_party() {
    let folder = committee(2);
    let [one, mut two] = [1, 2].map(|party| start(&folder, party, "triples --slots 2^20"));
    let mut news = BufReader::new(two.stderr.take().unwrap()).lines();
    assert!(news.any(|line| line.unwrap().contains("connected")));
    folder
        .tbbs(&format!("{TOY} --out 1"))
        .exits(2)
        .complains("another run");
    kill(Pid::from_raw(two.id() as i32), Signal::SIGINT).unwrap();
    end(two).exits(130);
    end(one).exits(3).complains("P2");
    assert_eq!(
        ["1", "2"].map(|party| entries(&folder.path(party).join("Player-Data"))),
        [0, 0]
    );
}

/// The steps of docs/triples.md. `spoil` gets P1's folder of files first.
fn compute_with_mp_spdz(spoil: impl Fn(&Path)) -> Ran {
    let home = std::path::absolute(
        std::env::var_os("MP_SPDZ_HOME").expect("MP_SPDZ_HOME names an installation"),
    )
    .unwrap();
    let (folder, port) = (committee(2), free_port());
    for party in
        [1, 2].map(|party| start(&folder, party, "triples --slots 2^10 --masks 5 --bits 193"))
    {
        end(party).exits(0);
    }
    spoil(&folder.path("1").join(FILES));
    let (home, program) = (quoted(&home), in_checkout("mpc/triples_example.mpc"));
    let [first, second] = [(0, "1 2 3 4 2.5"), (1, "5 6 7 -2 1.25")].map(|(party, inputs)| {
        let script = format!(
            "echo {inputs} > Player-Data/Input-P{party}-0 && python3 -B {home}/compile.py -F 64 {program} > /dev/null && \
             LD_LIBRARY_PATH={home} {home}/mascot-party.x -F -N 2 -P {PRIME} -pn {port} -p {party} triples_example"
        );
        let mut command = Command::new("sh");
        command.args(["-c", &script]).current_dir(folder.path(&(party + 1).to_string()));
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    });
    end(second);
    end(first)
}

#[test]
#[ignore = "needs MP-SPDZ"]
fn real_mp_spdz_computes_on_the_files_and_notices_a_changed_share() {
    let results = "dot product: 30\nfirst sum is less: 1\nfixed-point product: 3.125\n";
    compute_with_mp_spdz(|_| ()).exits(0).prints(results);

    let spoilt = compute_with_mp_spdz(|files| {
        let path = files.join("Triples-p-P0");
        let mut bytes = fs::read(&path).unwrap();
        bytes[89] ^= 1;
        fs::write(path, bytes).unwrap();
    });
    assert!(
        spoilt.status != Some(0) && !spoilt.stdout.contains("dot product"),
        "{spoilt:?}"
    );
    assert!(spoilt.stderr.contains("MacCheck Failure"), "{spoilt:?}");
}
