//! `seedgen` and `bench` answer questions about other networks, sizes and committees.

mod common;

use common::Folder;
use serde_json::{Value, json};

fn runs(flags: &str) -> Vec<Value> {
    Folder::new()
        .tbbs(&format!("seedgen {flags} --json"))
        .exits(0)
        .json()["runs"]
        .as_array()
        .unwrap()
        .clone()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_simulation_models_the_network_and_relays_count_the_wire() {
    let [simulated, relayed] = &runs(
        "--preset toy --slots 4 --latency 20ms --bandwidth 10Mbit --transport simulation,tcp",
    )[..] else {
        panic!()
    };
    let waiting = 0.02 * number(&simulated["rounds"]);
    assert!(waiting > 0.5 && number(&simulated["seconds_modelled"]) > waiting);
    assert!(number(&relayed["seconds_generation"]) > waiting);
    assert_eq!(simulated["rounds"], relayed["rounds"]);
    assert!(simulated["wire_bytes"].is_null());
    assert!(number(&relayed["wire_bytes"]["1"]) > number(&relayed["bytes_sent"]["1"]));
}

#[test]
fn an_estimate_takes_any_number_of_slots() {
    let runs = runs("--estimate-only --preset paper --slots 94019,2^20");
    assert_eq!(
        [&runs[0]["slots"], &runs[1]["estimate_seed_bytes"]],
        [94_019, 6_429_784].map(Value::from).each_ref()
    );
    Folder::new()
        .tbbs("seedgen --slots 94019")
        .exits(2)
        .complains("power of two");
}

#[test]
fn the_break_even_is_where_the_totals_cross() {
    let run = &runs("--preset toy --slots 64 --interactive-bytes 53kB")[0];
    let saved = 53_000.0 - number(&run["bytes_per_signature"]);
    assert_eq!(
        number(&run["break_even"][0]["signatures"]),
        (number(&run["bytes_sent"]["1"]) / saved).ceil()
    );
}

#[test]
fn a_quantity_without_a_known_unit_is_refused() {
    for flag in [
        "--latency 5parsecs",
        "--bandwidth fast",
        "--bandwidth 0Mbit",
    ] {
        Folder::new()
            .tbbs(&format!("seedgen {flag}"))
            .exits(2)
            .complains(flag.split(' ').next().unwrap());
    }
}

#[test]
fn lists_give_a_row_and_a_point_for_each_combination() {
    let folder = Folder::new();
    folder.tbbs("bench expand --preset toy --slots 16,32 --parties 2,3 --threshold 2 --csv r.csv --svg r.svg").exits(0);
    assert_eq!(folder.read("r.csv").lines().count(), 5);
    let svg = folder.read("r.svg");
    let plot = roxmltree::Document::parse(&svg).unwrap();
    assert!(
        plot.descendants()
            .filter(|node| node.has_tag_name("circle"))
            .count()
            >= 4
    );
}

#[test]
fn seedgen_sweeps_signs_and_labels_its_figures() {
    let folder = Folder::new();
    let ran = folder
        .tbbs("seedgen --preset toy --parties 2,3 --threshold 2 --slots 16,2^6 --json --csv a.csv")
        .exits(0);
    let runs = ran.json()["runs"].as_array().unwrap().clone();
    assert_eq!(
        runs.iter()
            .map(|run| json!([run["parties"], run["slots"]]))
            .collect::<Value>(),
        json!([[2, 16], [2, 64], [3, 16], [3, 64]])
    );
    assert!(
        runs.iter()
            .all(|run| run["signature_valid"] == true && run["bytes_sent"]["2"].as_u64() > Some(0))
    );
    assert!(
        folder.read("a.csv").contains(",estimated,active,")
            && folder.read("a.csv").contains(",measured,")
    );

    folder
        .write("runs.json", &ran.stdout)
        .tbbs("seedgen --from runs.json --csv b.csv --svg plot.svg")
        .exits(0);
    assert_eq!(folder.read("a.csv"), folder.read("b.csv"));
    assert!(
        roxmltree::Document::parse(&folder.read("plot.svg"))
            .unwrap()
            .root_element()
            .has_tag_name("svg")
    );
}

#[test]
fn the_estimate_is_the_papers() {
    let runs = Folder::new()
        .tbbs("seedgen --estimate-only --parties 2,3 --json")
        .exits(0)
        .json()["runs"]
        .clone();
    let tenths_of_megabytes =
        |run: usize| (runs[run]["estimate_bytes"].as_f64().unwrap() / 1e5).round();
    assert_eq!([0, 1].map(tenths_of_megabytes), [312.0, 576.0]);
    assert_eq!(runs[0]["measured"], false);
}

#[test]
fn benchmarks_check_what_they_time() {
    let folder = Folder::new();
    let expand = folder
        .tbbs("bench expand --preset toy --slots 64 --parties 3 --threshold 2 --json")
        .exits(0)
        .json();
    assert!(expand["checked"] == true && expand["ns_per_presignature"].is_f64());
    let online = folder
        .tbbs("bench online --scheme ietf --attributes 3 --json")
        .exits(0)
        .json();
    assert!(
        online["checked"] == true
            && online["ns_total"].is_f64()
            && online["ns_pairing_check"].is_f64()
    );
    folder
        .tbbs("bench expand --slots 100")
        .exits(2)
        .complains("power of two");
}

#[test]
fn seedgen_estimates_the_security_of_its_parameters_and_warns_once_if_it_is_low() {
    let estimate = |flags: &str| {
        Folder::new()
            .tbbs(&format!("seedgen --estimate-only --json {flags}"))
            .exits(0)
    };
    let usual = estimate("");
    assert!(usual.json()["runs"][0]["security_bits"] == 127 && usual.stderr.is_empty());

    let weak = estimate("--tau 8 --slots 2^10,2^12");
    assert_eq!(weak.json()["runs"][1]["security_bits"], 63);
    assert_eq!(weak.stderr.matches("an estimated 63 bits").count(), 1);
}
