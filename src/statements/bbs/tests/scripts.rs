//! A script sees the adversary's view and nothing else, and cannot run away.

use super::support::{assert_passes, run};
use crate::statements::bbs::scenario::Case;
use serde_json::{Value, json};

fn with_body(body: &str) -> Value {
    json!({
        "parties": 2,
        "threshold": 2,
        "corrupt": [2],
        "pcg": { "slots": 2 },
        "script": ["fn round(view) {", body, "}"],
        "steps": [{
            "sign": { "ssid": 0, "signers": [1, 2], "message": ["m"], "expect": "signature" },
        }],
    })
}

#[test]
fn a_script_computes_with_its_own_secrets() {
    let body = r#"if g2() * view.key_share(2) != view.public_shares[1] { throw "wrong share"; }"#;
    assert_passes(&run(with_body(body)));
    let report = run(with_body(&body.replace("[1]", "[0]")));
    assert_eq!(
        report.failures,
        ["In both worlds, script line 2: wrong share."]
    );
}

#[test]
fn what_a_script_must_not_do_is_an_error_that_names_the_line() {
    for (body, cause) in [
        ("view.key_share(1);", "P1 is honest"),
        ("view.tuple(1, 0, [1, 2]);", "P1 is honest"),
        ("view.send(1, 1, blob(1));", "P1 is honest"),
        ("view.send(2, 99, blob(1));", "there is no party 99"),
        ("view.secret_key;", "secret_key"),
        ("view.send(2, 1, #{ detla: 1 });", "did you mean `delta`?"),
        (
            "throw #{ x: [scalar(255), ()] };",
            &format!("#{{x: [{:064x}, ()]}}", 255),
        ),
        (
            "throw [2 * g1() / 2 == g1(), scalar(3) * g2() == g2() * 3];",
            "[true, true]",
        ),
        ("scalar(1) / 0;", "division by zero"),
        ("loop {}", "over the limit"),
        ("loop { g2() * 3; }", "over the limit"),
        ("round(view);", "Stack overflow"),
        (r#"let s = "a"; s.pad(9, "");"#, "not empty"),
        (r#"let s = "a"; s.pad(1 << 40, "ab");"#, "4096 bytes"),
        (
            "let a = []; for i in 0..3000 { a = [take(a)]; }",
            "levels of nesting",
        ),
        (
            "let a = []; for i in 0..500 { a = [take(a)]; } throw a.to_string().len();",
            "1002",
        ),
        (
            "let a = []; a.pad(9999, g2()); a.to_string();",
            "4096 bytes",
        ),
        (
            r#"let s = "a"; s.pad(4, "xy"); throw `${[s, #{ k: 1 }, ()]}`;"#,
            r#"["axyx", #{"k": 1}, ()]"#,
        ),
        ("view.verdicts;", "that of `distinguish` has"),
        ("sleep(100);", "cannot sleep"),
        (r#"open_file("notes.txt");"#, "Function not found"),
    ] {
        let failures = run(with_body(body)).failures.concat();
        assert!(
            failures.contains("script line 2") && failures.contains(cause),
            "{body}: {failures}"
        );
    }
}

#[test]
fn a_script_cannot_fill_the_memory() {
    for body in [
        r#"let s = "x"; loop { s += s; }"#,
        "let a = [1]; loop { a += a; }",
        "blob(1 << 40);",
    ] {
        let failures = run(with_body(body)).failures.concat();
        assert!(failures.contains("too large"), "{body}: {failures}");
    }
}

#[test]
fn a_script_that_does_not_compile_is_a_bad_file() {
    for body in [
        "let x = ;",
        r#"import "module" as m;"#,
        r#"eval("1");"#,
        r#"curry(Fn("round"), 1);"#,
    ] {
        let text = serde_json::to_string_pretty(&with_body(body)).unwrap();
        let error = Case::from_json(&text).err().expect(body);
        let line = text
            .lines()
            .position(|line| line.contains(&json!(body).to_string()))
            .unwrap()
            + 1;
        assert!(
            error.line() == Some(line) && error.to_string().contains("script line 2"),
            "{error}"
        );
    }
}

#[test]
fn constants_are_not_expanded_while_the_file_loads() {
    let doublings: String = (1..40)
        .map(|level| format!("const a{level} = [a{0}, a{0}];", level - 1))
        .collect();
    let failures = run(with_body(&format!("const a0 = [0, 0]; {doublings}")))
        .failures
        .concat();
    assert!(failures.contains("too large"), "{failures}");
}

#[test]
fn what_a_script_holds_and_sends_is_limited_in_all() {
    let mut nested = with_body("hoard(20);");
    nested["script"][2] =
        "} fn hoard(n) { let a = []; a.pad(131072, g2()); let b = a; if n > 0 { hoard(n - 1); } }"
            .into();
    let sends = with_body("let b = blob(131072); for i in 0..100 { view.send(2, 1, b); }");
    for (file, limit) in [
        (nested, "limit of 256 MiB of memory"),
        (sends, "limit of 8 MiB"),
    ] {
        let failures = run(file).failures.concat();
        assert!(failures.contains(limit), "{failures}");
    }
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn the_manuals_example_fits_the_longest_file() {
    let manual = include_str!("../../../../docs/scripts.md");
    let mut file: Value = serde_json::from_str(
        manual
            .split("```")
            .nth(1)
            .unwrap()
            .trim_start_matches("json"),
    )
    .unwrap();
    let step = |ssid: usize| {
        let mut step = file["steps"][0].clone();
        step["sign"]["ssid"] = ssid.into();
        step
    };
    file["steps"] = (0..1000).map(step).collect();
    file["pcg"] = json!({ "slots": 1024 });
    assert_passes(&run(file));
}

#[test]
fn a_closure_that_captures_nothing_is_no_dead_function() {
    assert_passes(&run(with_body(
        "if [1, 2].map(|x| x + 1) != [2, 3] { throw 0; }",
    )));
}

#[test]
fn a_script_can_have_a_file_of_its_own_beside_the_scenario() {
    let folder = tempfile::tempdir().unwrap();
    let load = |script: &str| {
        let mut file = with_body("");
        file["script"] = json!({ "file": "attack.rhai" });
        std::fs::write(folder.path().join("a.json"), file.to_string()).unwrap();
        std::fs::write(folder.path().join("attack.rhai"), script).unwrap();
        crate::Scenario::load(folder.path().join("a.json"))
    };
    let scenario = load("\u{feff}fn round(view) {\r\n  throw 7;\r\n}\r\n").unwrap();
    let saved_elsewhere = crate::Scenario::from_json(&scenario.to_json()).unwrap();
    for scenario in [scenario, saved_elsewhere] {
        assert_eq!(
            scenario.run().unwrap().failures(),
            ["In both worlds, script line 2: 7."]
        );
    }
    let error = load("fn round(view) {\n let;\n}")
        .err()
        .unwrap()
        .to_string();
    assert!(error.contains("attack.rhai: script line 2"), "{error}");
    assert!(
        load("")
            .err()
            .unwrap()
            .to_string()
            .ends_with("attack.rhai: the file is empty")
    );
}
