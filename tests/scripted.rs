//! A statement in Rhai gets what one in Rust gets, and its errors name their lines.

mod common;

use common::{Folder, Ran};
use serde_json::json;

#[test]
fn a_new_statement_gets_the_whole_command_line() {
    let folder = Folder::new();
    folder.tbbs("new mine").exits(0);
    folder
        .tbbs("new mine")
        .exits(2)
        .complains("is there already");
    folder
        .tbbs("run mine --html page.html")
        .exits(0)
        .prints("4 passed");
    assert!(folder.read("page.html").contains("fn functionality(box)"));
    folder
        .tbbs("messages mine/composed.json")
        .exits(0)
        .prints("commitment/open");
    folder
        .tbbs("statements --statement mine/mine.rhai")
        .exits(0)
        .prints("F_coin");
    folder
        .tbbs("flaws --statement mine/mine.rhai")
        .exits(0)
        .prints("fixed-share");
    folder
        .tbbs("run mine/behaving.json --flaw fixed-share")
        .exits(1);
    folder
        .tbbs("run coin-toss-walk-away --statement mine/mine.rhai")
        .exits(0);
    folder
        .tbbs("explain mine/mine.rhai --boxes")
        .exits(0)
        .prints("// Every party gets the same random bit.")
        .prints("Commit. Each party");
    let advantage = &folder
        .tbbs("run mine/fixed-share.json --samples 200 --json")
        .scenarios()[0]["advantage"];
    assert!(
        advantage["low"].as_f64() < Some(0.5)
            && advantage["high"].as_f64() > Some(0.5)
            && advantage["real"] == 1.0
    );

    folder
        .tbbs("search --statement mine/mine.rhai --runs 24")
        .exits(0);
    folder
        .tbbs("search --statement mine/mine.rhai --flaw fixed-share --first --out mine/found")
        .exits(1);
    std::fs::rename(folder.path("mine"), folder.path("moved")).unwrap();
    folder.tbbs("run moved/found").exits(1).prints("1 failed");

    folder
        .tbbs("measure moved/mine.rhai")
        .exits(3)
        .complains("fn allows");
    let allows = "fn allows(box, outputs) { outputs[0] == outputs[1] }";
    folder.write("moved/mine.rhai", folder.read("moved/mine.rhai") + allows);
    folder
        .tbbs("measure moved/mine.rhai")
        .exits(0)
        .prints("right");
}

/// P1 tells P2 its input. Each function is on a line of its own.
const LINES: [&str; 5] = [
    "const CORRUPTIBLE = [2];",
    "fn random_input(box, party) { if party == 1 { box.random_scalar() } }",
    "fn functionality(box) { box.output(2, box.input(1)); }",
    r#"fn protocol(party, input) { if party.me == 1 { party.send(2, "x", input); } else { party.receive(1, "x") } }"#,
    r#"fn simulator(party, sim) { party.send(2, "x", sim.output(2)); }"#,
];

fn with_line(number: usize, line: &str) -> Ran {
    let mut lines = LINES;
    lines[number - 1] = line;
    Folder::new()
        .write("s.rhai", lines.join("\n"))
        .tbbs("run s.rhai --json")
}

fn simulating(body: &str) -> Ran {
    with_line(5, &format!("fn simulator(party, sim) {{ {body} }}"))
}

#[test]
fn a_bad_script_is_refused_at_its_line() {
    with_line(1, LINES[0]).exits(0);
    for (number, line, cause) in [
        (1, "const PARTY = 3;", "did you mean `PARTIES`?"),
        (1, "const PARTIES = 9;", "from 2 to 8"),
        (
            1,
            r#"const HYBRIDS = ["comitment"];"#,
            "did you mean `commitment`?",
        ),
        (
            1,
            r#"const HYBRIDS = ["signing"];"#,
            "cannot call `signing`",
        ),
        (1, r#"const HYBRIDS = ["s.rhai"];"#, "names itself"),
        (
            1,
            r#"const HYBRIDS = ["ot"]; const PARTIES = 3;"#,
            "F_OT does not",
        ),
        (1, "loop {}", "over the limit"),
        (1, "const CORRUPTIBLE = [7];", "allows no P7"),
        (1, r#"const HYBRIDS = ["no.rhai"];"#, "no file no.rhai"),
        (3, "fn functionality(box) { 1 + }", "Unexpected"),
        (
            5,
            "fn simulater(party, sim) {}",
            "no `fn simulator(party, sim)`",
        ),
        (
            5,
            "fn simulator(party) {}",
            "must be `fn simulator(party, sim)`",
        ),
    ] {
        with_line(number, line)
            .exits(2)
            .complains(&format!("s.rhai:{number}:"))
            .complains(cause);
    }
}

#[test]
fn an_error_in_a_run_names_its_line() {
    for (number, line, cause) in [
        (
            3,
            "fn functionality(box) { box.input(3) }",
            "there is no party 3",
        ),
        (
            4,
            r#"fn protocol(party, input) { "text" }"#,
            "text cannot be passed on",
        ),
        (
            4,
            r#"fn protocol(party, input) { party.invoke("F_com", 1) }"#,
            "`F_com` is not among",
        ),
        // Only the corrupt party's code has this one.
        (
            4,
            r#"fn protocol(party, input) { if party.me == 2 { throw "slip" } }"#,
            "slip",
        ),
        (
            4,
            r#"fn protocol(party, input) { party.send(party.me, "x", 1) }"#,
            "P1 sends `x` to P1",
        ),
        (
            5,
            "fn simulator(party, sim) { sim.input(2, 7) }",
            "P2's input to F_s must be nothing",
        ),
    ] {
        with_line(number, line)
            .exits(1)
            .prints(&format!("s.rhai line {number}: {cause}"));
    }
}

#[test]
fn a_simulator_gets_nothing_of_an_honest_party() {
    for (body, cause) in [
        ("sim.output(1)", "P1, which is not corrupt"),
        ("sim.input_of(1)", "P1, which is not corrupt"),
        ("sim.input(1, 7)", "P1, which is not corrupt"),
        ("input", "Variable not found"),
        ("party.input(1)", "Function not found"),
        ("functionality(sim)", "Function not found"),
        (
            "try { sim.output(1) } catch { }",
            "P1, which is not corrupt",
        ),
    ] {
        simulating(body).exits(1).prints(cause);
    }
    let protocol = r#"fn protocol(party, input) { party.program("x", 1, 2) }"#;
    with_line(4, protocol).exits(1).prints("Function not found");
}

#[test]
fn the_limits_hold() {
    for (body, limit) in [
        ("loop {}", "200000 operations"),
        ("loop { g1() * 7; }", "200000 operations"),
        ("loop { party.random_bit(); }", "10000 calls"),
        (
            r#"let list = []; list.pad(100000, 0); loop { party.send(2, "x", list); }"#,
            "8 MiB",
        ),
        (
            r#"for index in 0..300 { party.send(2, `x${index}`, 1); }"#,
            "256 names",
        ),
        ("simulator(party, sim)", "Stack overflow"),
    ] {
        simulating(body)
            .exits(1)
            .prints("s.rhai line 5")
            .prints(limit);
    }
}

#[test]
fn a_function_that_waits_draws_and_sends_once() {
    let script = r#"
        const PASSIVE = true;
        fn functionality(box) { for party in box.parties { box.output(party, true); } }
        fn talk(party) {
            let own = party.random_scalar();
            let first = party.exchange("first", own);
            let second = party.exchange("second", own);
            first[0] == second[0] && first[1] == second[1]
        }
        fn protocol(party, input) { talk(party) }
        fn simulator(party, sim) { talk(party); }"#;
    let folder = Folder::new();
    folder.write("s.rhai", script).tbbs("run s.rhai").exits(0);
    let measured = &folder.tbbs("measure s.rhai --json").exits(0).json()["runs"][0];
    assert_eq!(measured["bytes_sent"], json!({ "1": 64, "2": 64 }));
}

#[test]
fn a_script_calls_a_box_in_rust_and_a_script_of_its_own() {
    let folder = Folder::new();
    let relay = r#"
        const BOX = "F_relay";
        const HYBRIDS = ["ot"];
        const CORRUPTIBLE = [2];
        fn random_input(box, party) { if party == 1 { box.random_block() } }
        fn functionality(box) { box.output(2, box.input(1)); }
        fn protocol(party, input) {
            if party.me == 2 { return party.invoke("F_OT", #{ choice: false })[0]; }
            party.invoke("F_OT", #{ zero: input, one: input });
        }
        fn simulator(party, sim) { let value = sim.output(2); party.invoke("F_OT", #{ zero: value, one: value }); }"#;
    let outer = r#"
        const HYBRIDS = ["relay.rhai"];
        const CORRUPTIBLE = [2];
        fn random_input(box, party) { if party == 1 { box.random_block() } }
        fn functionality(box) { box.output(2, box.input(1)); }
        fn protocol(party, input) { party.invoke("F_relay", input) }
        fn simulator(party, sim) { party.invoke("F_relay", sim.output(2)); }"#;
    folder
        .write("lib/relay.rhai", relay)
        .write("lib/outer.rhai", outer);
    for protocols in [&[][..], &["relay"], &["relay", "ot"]] {
        let file = json!({
            "statement": { "file": "lib/outer.rhai" }, "parties": 2, "corrupt": [2], "protocols": protocols,
            "expect": { "worlds": "compared" },
        });
        folder
            .write("s.json", file.to_string())
            .tbbs("run s.json")
            .exits(0);
    }
}

#[test]
fn a_run_is_drawn_for_slides_with_its_text_as_text() {
    let folder = Folder::new();
    let mut lines = LINES;
    lines[0] = r#"const BOX = "<b>\\input{x}%";"#;
    folder.write("s.rhai", lines.join("\n"));
    folder
        .tbbs("explain s.rhai --svg run.svg --tikz run.tex")
        .exits(0);
    let texts = |file: &str| -> Vec<String> {
        let svg = folder.read(file);
        let document = roxmltree::Document::parse(&svg).unwrap();
        let nodes = document
            .descendants()
            .filter(|node| node.has_tag_name("text"));
        nodes.map(|node| node.text().unwrap().into()).collect()
    };
    for text in ["Real world", "Ideal world", "s/x", r"<b>\input{x}%"] {
        assert!(texts("run.svg").contains(&text.into()), "{text}");
    }
    let tikz = folder.read("run.tex");
    assert!(
        tikz.contains(r"input\{x\}\%") && !tikz.contains(r"\input"),
        "{tikz}"
    );

    folder
        .tbbs("explain s.rhai --svg real.svg --world real")
        .exits(0);
    assert!(!texts("real.svg").contains(&"Ideal world".into()));
    folder
        .tbbs("explain s.rhai --svg s.rhai")
        .exits(2)
        .complains("would overwrite");
}

#[test]
fn a_simulator_may_program_a_reference_string_but_only_at_random() {
    let script = |answer: &str| {
        format!(
            r#"fn functionality(box) {{ let r = box.random_scalar(); for party in box.parties {{ box.output(party, r); }} }}
            fn protocol(party, input) {{ party.hash_to_scalar("string", []) }}
            fn simulator(party, sim) {{ sim.program("string", [], {answer}); }}"#
        )
    };
    Folder::new()
        .write("s.rhai", script("sim.output(2)"))
        .tbbs("run s.rhai")
        .exits(0);
    Folder::new()
        .write("s.rhai", script("7"))
        .tbbs("run s.rhai")
        .exits(1);
}

#[test]
fn one_party_can_finish_when_the_simulator_that_was_to_extract_aborts() {
    let script = r#"
        const PARTIES = 3;
        fn random_input(box, party) { if party == 3 { box.random_scalar() } }
        fn functionality(box) { box.output(2, box.input(3)); }
        fn protocol(party, input) {
            if party.me == 3 { party.send(2, "x", input); }
            if party.me == 2 { party.receive(3, "x") }
        }
        fn simulator(party, sim) { if party.me == 2 { sim.input(3, party.receive(3, "x")); } }"#;
    let file = json!({
        "statement": { "file": "s.rhai" }, "parties": 3, "corrupt": [3],
        "setup": [{ "party": 3, "do": "tamper", "at": "s/x", "to": [2], "how": "drop" }],
        "expect": { "setup": { "1": "ok", "2": "abort" }, "worlds": "compared" },
    });
    let folder = Folder::new();
    folder
        .write("s.json", file.to_string())
        .write("s.rhai", script)
        .tbbs("run s.json")
        .exits(0);
    // A party that makes do without the message does not abort.
    let robust = script.replace(
        r#"party.receive(3, "x")"#,
        r#"(party.try_receive(3, "x") ?? 0)"#,
    );
    folder
        .write("s.rhai", robust)
        .tbbs("run s.json --json")
        .exits(1)
        .prints(r#""worlds": "agree""#);
}
