//! Users' text stays text in every output.

mod common;

use common::Folder;
use serde_json::{Value, json};

const MARKUP: &str =
    "</script><b x=\"1\" y='2'>&amp;]]>--> %%{init};#\u{1b}[31m\u{7}\u{202e}\r\nparticipant X";

/// A failing scenario with markup wherever text can go.
fn folder() -> Folder {
    let sign = json!({
        "label": MARKUP,
        "ssid": 0,
        "signers": [1, 2],
        "message": [MARKUP],
        "expect": "abort",
    });
    let file = json!({
        "name": MARKUP, "description": MARKUP, "parties": 2, "threshold": 2, "corrupt": [2],
        "script": "fn round(view) { throw view.requests[0].label; }", "steps": [{ "sign": sign }],
    });
    let folder = Folder::new();
    folder
        .write("markup.json", file.to_string())
        .write("bad.json", json!({ MARKUP: 1 }).to_string());
    folder
}

#[track_caller]
fn assert_inert(text: &str) {
    assert!(
        !text.contains(['\u{1b}', '\u{7}', '\u{202e}', '\r']),
        "{text:?}"
    );
    assert!(
        !text
            .lines()
            .any(|line| line.trim_start().starts_with("participant X")),
        "{text}"
    );
}

#[test]
fn the_terminal_gets_no_escape_code() {
    let folder = folder();
    let ran = folder
        .tbbs("run .")
        .exits(2)
        .prints(r"\u{1b}[31m")
        .complains(r"\u{1b}[31m");
    assert_inert(&[ran.stdout, ran.stderr].concat());
    assert_inert(
        &folder
            .tbbs("explain markup.json")
            .exits(1)
            .prints("</script>")
            .stdout,
    );
}

#[test]
fn json_has_the_text_unchanged() {
    assert_eq!(
        folder().tbbs("run markup.json --json").exits(1).scenarios()[0]["name"],
        MARKUP
    );
}

#[test]
fn junit_and_html_get_no_new_element() {
    let folder = folder();
    folder
        .tbbs("run . --junit out.xml --html out.html")
        .exits(2);
    let xml = folder.read("out.xml");
    let html = folder.read("out.html");
    let junit = roxmltree::Document::parse(&xml).unwrap();
    let tags: Vec<_> = junit
        .descendants()
        .filter(|node| node.is_element())
        .map(|node| node.tag_name().name())
        .collect();
    assert_eq!(
        tags,
        [
            "testsuites",
            "testsuite",
            "testcase",
            "error",
            "testcase",
            "failure"
        ]
    );
    assert!(junit.descendants().any(|node| {
        node.attribute("name")
            .is_some_and(|name| name.starts_with("</script><b x=\"1\""))
    }));
    assert!(html.matches("</script>").count() == 2 && !html.contains("<b x"));
    assert_inert(&[xml, html].concat());
}

#[test]
fn mermaid_gets_no_directive_or_markup() {
    let diagram = folder()
        .tbbs("explain markup.json --mermaid")
        .exits(1)
        .prints("#60;#47;script#62;")
        .stdout;
    assert!(!diagram.contains(['<', '%', '{', '"']), "{diagram}");
    assert_inert(&diagram);
}

#[test]
fn csv_and_svg_get_no_formula_or_element_from_a_results_file() {
    let folder = Folder::new();
    let mut results = folder
        .tbbs("seedgen --preset toy --slots 4 --json")
        .exits(0)
        .json();
    for key in ["transport", "pcg_security", "security", "estimate_security"] {
        results["runs"][0][key] = Value::from(format!("=1+1,{MARKUP}"));
    }
    folder.write("runs.json", results.to_string());
    assert_inert(
        &folder
            .tbbs("seedgen --from runs.json --csv out.csv --svg out.svg")
            .exits(0)
            .stdout,
    );
    let csv = folder.read("out.csv");
    let svg = folder.read("out.svg");
    let columns = |line: &str| {
        line.split('"')
            .step_by(2)
            .map(|unquoted| unquoted.matches(',').count())
            .sum::<usize>()
    };
    assert!(
        csv.lines().all(|line| columns(line) == 38) && !csv.contains(",=") && !csv.contains(",\"="),
        "{csv}"
    );
    assert!(
        !roxmltree::Document::parse(&svg)
            .unwrap()
            .descendants()
            .any(|node| node.has_tag_name("b"))
    );
    assert_inert(&[csv, svg].concat());
}

#[cfg(unix)]
#[test]
fn an_outside_signers_output_stays_text() {
    let folder = Folder::new();
    folder
        .write("markup.txt", MARKUP.replace('\n', "") + "\n")
        .script(
            "signer",
            "cat markup.txt >&2; cat markup.txt; cat >/dev/null",
        );
    let ran = folder
        .tbbs("run two-of-two --signer ./signer --junit out.xml --html out.html")
        .exits(3)
        .complains("<b x");
    roxmltree::Document::parse(&folder.read("out.xml")).unwrap();
    assert!(!folder.read("out.html").contains("<b x"));
    assert_inert(
        &[
            ran.stdout,
            ran.stderr,
            folder.read("out.xml"),
            folder.read("out.html"),
        ]
        .concat(),
    );
}

#[test]
fn an_error_spells_out_what_a_file_or_a_flag_has() {
    let folder = Folder::new();
    folder.write("key.json", r#"{ "x\nPASS": 1 }"#);
    for line in [
        "messages key.json",
        "verify 'x\nPASS'",
        "seedgen --from 'x\nPASS'",
        "show 'x\nPASS'",
        "run --seed 'x\nPASS\u{1b}[31m'",
        "search --seconds 'x\nPASS\u{1b}[31m'",
    ] {
        let ran = folder.tbbs(line).exits(2).complains(r"x\nPASS");
        assert!(!ran.stderr.contains("\nPASS"), "{line}");
        assert_inert(&ran.stderr);
    }
}
