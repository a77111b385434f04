//! Quantities on the command line.

use std::{ops::RangeInclusive, time::Duration};

/// A number and one of `units`, in the unit whose factor is 1.
fn quantity(text: &str, units: &[(&str, f64)], range: RangeInclusive<f64>) -> Option<f64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (_, factor) = units
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(unit))?;
    Some(number.trim().parse::<f64>().ok()? * factor).filter(|value| range.contains(value))
}

pub fn latency(text: &str) -> Result<Duration, String> {
    let seconds = quantity(
        text,
        &[("s", 1.0), ("ms", 1e-3), ("us", 1e-6), ("µs", 1e-6)],
        0.0..=1.0,
    );
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "expected a time with its unit, such as 50ms, of at most 1s".into())
}

/// In bits a second.
pub fn bandwidth(text: &str) -> Result<f64, String> {
    let units = [
        ("bit", 1.0),
        ("kbit", 1e3),
        ("Mbit", 1e6),
        ("Gbit", 1e9),
        ("kbps", 1e3),
        ("Mbps", 1e6),
        ("Gbps", 1e9),
    ];
    quantity(text.trim_end_matches("/s"), &units, 1e3..=1e12)
        .ok_or_else(|| "expected a rate in bits, such as 100Mbit, from 1kbit to 1000Gbit".into())
}

pub fn bytes(text: &str) -> Result<u64, String> {
    let count = quantity(
        text,
        &[
            ("", 1.0),
            ("B", 1.0),
            ("kB", 1e3),
            ("KiB", 1024.0),
            ("MB", 1e6),
        ],
        1.0..=1e9,
    );
    count
        .map(|count| count.round() as u64)
        .ok_or_else(|| "expected a size such as 53kB, of at most 1000MB".into())
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds| (0.001..=1e7).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "expected a number of seconds from 0.001 to 10000000".into())
}

pub fn slots(text: &str) -> Result<u64, String> {
    let (base, exponent) = text.split_once('^').unwrap_or((text, "1"));
    let count = base
        .parse()
        .ok()
        .zip(exponent.parse().ok())
        .and_then(|(base, exponent)| u64::checked_pow(base, exponent));
    count.ok_or_else(|| "expected a number such as 65536 or 2^16".into())
}

/// What one entry of a list stands for.
#[derive(Clone)]
pub struct Numbers(Vec<u64>);

pub fn flat(list: &[Numbers]) -> Vec<u64> {
    list.iter()
        .flat_map(|numbers| numbers.0.iter().copied())
        .collect()
}

/// A number, or a range with both its ends. Between two powers such as 2^10, it has only the powers of two.
pub fn numbers(text: &str) -> Result<Numbers, String> {
    const LONGEST_RANGE: u64 = 10_000;
    let Some((first, last)) = text.split_once("..") else {
        return slots(text.trim()).map(|number| Numbers(vec![number]));
    };
    let ends = [first, last.trim_start_matches('=')].map(str::trim);
    let (first, last) = (slots(ends[0])?, slots(ends[1])?);
    match ends.map(|end| end.starts_with("2^")) {
        _ if first > last => Err("a range goes from the smaller number to the larger".into()),
        [true, true] => Ok(Numbers(
            (first.ilog2()..=last.ilog2()).map(|log| 1 << log).collect(),
        )),
        [false, false] if !text.contains('^') && last - first < LONGEST_RANGE => {
            Ok(Numbers((first..=last).collect()))
        }
        [false, false] => Err(format!(
            "a range has at most {LONGEST_RANGE} numbers; for powers of two, write 2^10..2^16"
        )),
        _ => Err("both ends of a range must be powers such as 2^10, or neither".into()),
    }
}

pub fn pair(text: &str) -> Result<(u64, u64), String> {
    let numbers = text
        .split_once(':')
        .and_then(|(first, second)| first.trim().parse().ok().zip(second.trim().parse().ok()));
    numbers.ok_or_else(|| "expected two numbers with a colon, such as 4:16".into())
}
