//! `seedgen` and `bench` answer questions about other networks, sizes and committees.

mod common;

use common::Folder;
use serde_json::Value;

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
