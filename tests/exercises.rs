//! Every exercise can be solved, and cannot be dodged. A teacher can write one, and mark a class.

mod common;

use common::{Folder, in_checkout};
use serde_json::{Value, json};

fn solutions(number: u64, name: &str) -> String {
    in_checkout(&format!("exercises/{number:02}-{name}/solutions"))
}

#[test]
fn only_the_model_answer_of_each_exercise_is_right() {
    let folder = Folder::new();
    let listed = folder.tbbs("exercise --json").exits(0).json();
    let listed = listed["exercises"].as_array().unwrap();
    assert_eq!(
        listed.len(),
        std::fs::read_dir(in_checkout("exercises")).unwrap().count()
    );
    for exercise in listed {
        let (number, name) = (
            exercise["number"].as_u64().unwrap(),
            exercise["name"].as_str().unwrap(),
        );
        folder.tbbs(&format!("exercise start {name}")).exits(0);
        assert!(!folder.path(name).join("solutions").exists());

        let line = format!(
            "exercise check {name} {name} {} --json",
            solutions(number, name)
        );
        let marked = folder.tbbs(&line).exits(1).json();
        let mut stems = Vec::new();
        for answer in marked["answers"].as_array().unwrap() {
            let stem = answer["file"]
                .as_str()
                .unwrap()
                .rsplit(['/', '.'])
                .nth(1)
                .unwrap();
            assert_eq!(
                answer["mark"],
                if stem == "model" { "right" } else { "wrong" },
                "{answer}"
            );
            stems.push(stem);
        }
        assert!(
            ["answer", "model", "gives-up"]
                .iter()
                .all(|stem| stems.contains(stem)),
            "{name}"
        );
    }
}

#[test]
fn a_wrong_answer_gets_the_run_that_refutes_it() {
    let folder = Folder::new();
    folder.tbbs("exercise start 4").exits(0);
    let line = "exercise check extraction extraction/answer.rhai";
    folder
        .tbbs(line)
        .exits(1)
        .prints("IDEAL WORLD")
        .prints("S → F_commit: P1's input");

    let marked = folder
        .tbbs(&format!("{line} --json --html wrong.html"))
        .json();
    assert!(folder.read("wrong.html").contains("hash-commitment/commit"));
    folder.write("again.json", marked["answers"][0]["scenario"].to_string());
    let again = &folder.tbbs("run again.json --json").exits(1).scenarios()[0];
    assert_eq!(again["failures"][0], marked["answers"][0]["reason"]);

    let model = format!(
        "exercise check extraction {}/model.rhai",
        solutions(4, "extraction")
    );
    folder.tbbs(&model).exits(0).prints("1 of 1 right");
}

#[test]
fn starting_again_keeps_the_answer() {
    let folder = Folder::new();
    folder.write("schnorr/answer.rhai", "mine");
    folder
        .tbbs("exercise start schnorr")
        .exits(2)
        .complains("is there already");
    assert_eq!(folder.read("schnorr/answer.rhai"), "mine");
}

#[test]
fn an_error_in_a_scenario_is_placed_in_the_answer() {
    let folder = Folder::new();
    folder.write(
        "a.json",
        "{\n\"expect\": 7,\n\"inputs\": {\n\"2\": { \"choice\": 5 } } }",
    );
    folder
        .tbbs("exercise check selective-failure a.json")
        .exits(1)
        .prints("a.json:4:");
}

const SEND: &str = r#"
const CORRUPTIBLE = [2];
fn random_input(box, party) { if party == 1 { box.random_scalar() } }
fn functionality(box) { box.output(2, twice(box.input(1))); }
fn twice(x) { x + x }
fn protocol(party, input) {
    if party.me == 1 { party.send(2, "value", twice(input)); } else { party.receive(1, "value") }
}
fn simulator(party, sim) {}
"#;

#[test]
fn a_teacher_writes_an_exercise_and_marks_a_class() {
    let folder = Folder::new();
    let rules =
        |write: Value| json!({ "description": "Send.", "write": write, "search": 8 }).to_string();
    folder
        .write("week/README.md", "Simulate P1.")
        .write("week/answer.rhai", SEND)
        .write(
            "week/behaving.json",
            r#"{ "statement": { "file": "answer.rhai" }, "parties": 2, "corrupt": [2] }"#,
        )
        .write("week/exercise.json", rules(json!(["simulator"])));
    folder
        .tbbs("exercise start week --out handout")
        .exits(0)
        .prints("Simulate P1.");
    folder
        .tbbs("exercise check ./handout handout")
        .exits(1)
        .prints("0 of 1 right");

    let sending =
        |value: &str| format!(r#"fn simulator(party, sim) {{ party.send(2, "value", {value}); }}"#);
    folder
        .write("class/=ada.rhai", sending("twice(sim.output(2) / 2)"))
        // Its `twice` would make the protocol fit, if the protocol could see it.
        .write("class/bob/answer.rhai", sending("0") + "fn twice(x) { 0 }")
        .write("class/bob/README.md", "Simulate P1.")
        .write("class/cy.rhai", "\nfn simulator(party, sim) {")
        .write("class/di.rhai", "fn simulator(party, sim) { loop {} }")
        .write("class/ed.docx", "PK")
        .write("class/late/flo/README.md", "Simulate P1.");
    let mut command = folder.command(
        "exercise check ../week =ada.rhai bob cy.rhai di.rhai ed.docx late --csv ../marks.csv",
    );
    assert_eq!(
        command
            .current_dir(folder.path("class"))
            .output()
            .unwrap()
            .status
            .code(),
        Some(1)
    );
    let csv = folder.read("marks.csv");
    let rows: Vec<_> = csv.lines().collect();
    let starts = [
        "file,exercise,mark,reason",
        "'=ada.rhai,week,right,",
        "bob/answer.rhai,week,wrong,",
        "cy.rhai,week,broken,cy.rhai:2:",
        "di.rhai,week,wrong,",
        "ed.docx,week,broken,",
        "late/flo,week,broken,this folder has no answer",
    ];
    assert!(
        rows.len() == starts.len()
            && rows
                .iter()
                .zip(starts)
                .all(|(row, start)| row.starts_with(start)),
        "{csv}"
    );
    assert!(rows[4].contains("di.rhai line 1: over the limit"), "{csv}");
    folder.assert_no_temporary_files();

    folder.write("week/exercise.json", rules(json!(["simulator", "steps"])));
    folder
        .tbbs("exercise check week class")
        .exits(2)
        .complains("either parts of a statement");
}
