//! `seedgen` and `bench` answer questions about other networks, sizes and committees.

mod common;

use common::{Folder, in_checkout};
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

#[test]
fn the_prediction_is_what_a_run_sends() {
    let lists = "--slots 4,2^5 --c-tau 2:1,3:4 --parties 2..3 --threshold 2..3 --scheme bbs+,bbs --preset regular";
    let network = "--latency 10ms --bandwidth 1Mbit";
    let predicted = runs(&format!("{lists} {network} --estimate-only"));
    let measured = runs(&format!("{lists} {network} --no-expand"));
    assert_eq!((predicted.len(), measured.len()), (24, 24));
    for (predicted, run) in predicted.iter().zip(&measured) {
        assert!(
            run["bytes_sent"]
                .as_object()
                .unwrap()
                .values()
                .all(|sent| *sent == predicted["predicted_bytes"]),
            "{run}"
        );
        assert_eq!(predicted["predicted_rounds"], run["rounds"]);
        let waiting = number(&run["seconds_modelled"]) - number(&run["seconds_computing"]);
        assert!((number(&predicted["predicted_network_seconds"]) - waiting).abs() < 1e-6);
    }
}

#[test]
fn an_estimate_on_a_network_has_a_time_or_a_reason() {
    let estimate = |flags: &str| {
        Folder::new()
            .tbbs(&format!("seedgen --estimate-only --latency 50ms {flags}"))
            .exits(0)
    };
    estimate("").prints("the messages take 3.25 s");
    estimate("--engine mp-spdz").prints("only a run shows what MP-SPDZ sends");
    estimate("--preset paper --slots 94019").prints("power of two");
}

#[test]
fn a_saved_run_moves_to_another_network() {
    let folder = Folder::new();
    let ran = folder
        .tbbs("seedgen --preset toy --slots 4 --no-expand --repeat 2 --json")
        .exits(0);
    let line = "seedgen --from a.json --latency 10ms,110ms --json --svg time.svg --figure time";
    let moved = folder
        .write("a.json", &ran.stdout)
        .tbbs(line)
        .exits(0)
        .json();
    let [near, far] =
        [0, 1].map(|run| number(&moved["runs"][run]["spread"]["seconds_modelled"]["min"]));
    assert!((far - near - 0.1 * number(&moved["runs"][0]["rounds"])).abs() < 1e-6);
    assert_eq!(moved["runs"][1]["provenance"], ran.json()["provenance"]);
    let plot = folder.read("time.svg");
    assert!(plot.contains("modelled") && !plot.contains("measured"));

    let released = in_checkout("tests/released/seedgen.json");
    let line = format!("seedgen --from {released} --latency 1s");
    folder.tbbs(&line).exits(0).complains("stays as it is");
    // The latest release saved the rounds, and the time only by party.
    let mut earlier = ran.json();
    earlier["runs"][0]
        .as_object_mut()
        .unwrap()
        .remove("seconds_computing")
        .unwrap();
    let folder = folder.write("b.json", earlier.to_string());
    folder
        .tbbs("seedgen --from b.json --latency 1s")
        .exits(0)
        .prints("at 1000 ms");
}

#[test]
fn every_measurement_repeats_and_has_a_table_and_its_provenance() {
    for (command, time) in [
        (
            "seedgen --preset toy --slots 2^2..2^3",
            "seconds_generation",
        ),
        (
            "bench expand --preset toy --slots 2^2..2^3",
            "ns_per_presignature",
        ),
        ("measure coin-toss --set parties=2..3", "seconds"),
    ] {
        let folder = Folder::new();
        let line = format!("{command} --repeat 3 --json --table a.md --csv a.csv --svg a.svg");
        let result = folder.tbbs(&line).exits(0).json();
        for run in [0, 1].map(|run| &result["runs"][run]) {
            let spread = ["min", "median", "max"].map(|key| number(&run["spread"][time][key]));
            assert!(
                spread.is_sorted() && spread[0] < spread[2] && spread[1] == number(&run[time]),
                "{run}"
            );
            let command = run["provenance"]["command"].as_str().unwrap();
            assert_eq!(command.replace('\'', ""), format!("tbbs {line}"));
        }
        let table = folder.read("a.md");
        assert!(
            table.lines().filter(|line| line.starts_with('|')).count() == 4
                && table.contains(" to "),
            "{table}"
        );
        for file in ["a.md", "a.csv", "a.svg"] {
            assert!(folder.read(file).contains("--repeat"), "{command}: {file}");
        }
    }
}

#[test]
fn the_total_is_the_sum_of_the_phases() {
    let folder = Folder::new();
    let run = folder
        .tbbs("bench online --repeat 2 --json --table a.tex --svg a.svg --figure overhead")
        .exits(0)
        .json();
    let phases = ["ns_adapt", "ns_sign", "ns_reconstruct", "ns_verify"];
    assert_eq!(
        phases.iter().map(|phase| number(&run[phase])).sum::<f64>(),
        number(&run["ns_total"])
    );
    assert!(
        folder.read("a.tex").contains(r"\begin{tabular}")
            && folder.read("a.svg").contains("signing with one key")
    );
}

#[test]
fn a_plot_keeps_every_run_and_a_short_legend() {
    let plot = |flags: &str| {
        let folder = Folder::new();
        folder
            .tbbs(&format!("seedgen {flags} --svg a.svg"))
            .exits(0);
        folder.read("a.svg")
    };
    assert_eq!(
        plot("--estimate-only --parties 2..10 --slots 2^10..2^20")
            .matches("native: predicted")
            .count(),
        1
    );
    // A lone point stays beside the lines of other runs.
    let folder = Folder::new();
    for (file, flags) in [
        ("a.json", "--slots 2^10..2^12"),
        ("b.json", "--slots 2^10 --c-tau 8:8"),
    ] {
        folder.write(
            file,
            folder
                .tbbs(&format!("seedgen --estimate-only --json {flags}"))
                .stdout,
        );
    }
    folder
        .tbbs("seedgen --from a.json b.json --svg a.svg")
        .exits(0);
    assert!(folder.read("a.svg").contains("c = 8"));
    // The parties get an axis of their own, and a point that is run twice gets a bar.
    let by_parties = plot("--preset toy --slots 2^6 --parties 2,2,3 --no-expand --figure time");
    assert!(
        by_parties.lines().any(|label| label == "3")
            && by_parties.lines().all(|label| !label.starts_with("2^"))
    );
    let lines = |svg: &str| svg.matches("stroke-width=\"2\"").count();
    assert_eq!(
        lines(&by_parties),
        1 + lines(&plot(
            "--preset toy --slots 2^6 --parties 2,3 --no-expand --figure time"
        ))
    );
}

#[test]
fn a_list_or_a_name_that_cannot_be_meant_is_refused() {
    for (flags, cause) in [
        ("--svg x.pdf", "not pdf"),
        ("--table x.html", ".md or .tex"),
        ("--parties 5..2", "smaller number"),
        ("--slots 1024..2^16", "both ends"),
        ("--slots 1024..65536", "2^10..2^16"),
        ("--c-tau 4", "4:16"),
        (
            "--estimate-only --figure time --svg a.svg",
            "would be empty",
        ),
        ("--estimate-only --repeat 2", "--repeat needs runs"),
    ] {
        Folder::new()
            .tbbs(&format!("seedgen {flags}"))
            .exits(2)
            .complains(cause);
    }
}
