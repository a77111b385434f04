//! The line of a crashed program's standard error that says why it crashed.

use crate::protocols::interfaces::Crash;

const LONGEST_LINE: usize = 300;

/// Rust and Go name a panic before their backtrace. Most other languages end with the error.
fn cause(stderr: &str) -> Option<String> {
    let lines: Vec<&str> = stderr
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let rust = lines.iter().enumerate().find_map(|(index, line)| {
        let place = &line[line.find("panicked at ")?..];
        Some(format!("{place} {}", lines.get(index + 1).unwrap_or(&"")))
    });
    let mut said = lines.iter().filter(|line| !line.starts_with("note: "));
    let other = said
        .clone()
        .find(|line| line.starts_with("panic: "))
        .or(said.next_back());
    rust.or(other.map(|line| line.to_string()))
}

/// Where the program died: Rust's file and line, or Python's last frame.
fn place(stderr: &str) -> Option<&str> {
    let rust = stderr
        .lines()
        .find_map(|line| Some(line.split_once("panicked at ")?.1));
    rust.or(stderr.lines().rfind(|line| line.starts_with("  File \"")))
}

/// `how` is what the harness saw, such as the exit status.
pub fn of_exit(how: &str, stderr: &str) -> Crash {
    let cause: Option<String> = cause(stderr).map(|line| line.chars().take(LONGEST_LINE).collect());
    let without_values = || {
        let words = cause.iter().flat_map(|cause| cause.split(' '));
        words
            .filter(|word| !word.contains(|c: char| c.is_ascii_digit()))
            .chain([how])
            .collect()
    };
    Crash {
        site: place(stderr).map_or_else(without_values, Into::into),
        what: cause.map_or_else(|| how.into(), |cause| format!("{how}: {cause}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_known_by_its_place_and_told_by_its_own_line() {
        let [one, other] = [4, 9].map(|value| {
            let panic = format!("thread 'main' ({value}) panicked at a.rs:7:1:\nno party {value}");
            of_exit(
                "died",
                &format!("a log\n\n{panic}\nnote: run with a backtrace\n"),
            )
        });
        assert_eq!(one.what, "died: panicked at a.rs:7:1: no party 4");
        assert_eq!(one.site, other.site);
    }

    #[test]
    fn tracebacks_with_one_error_at_two_places_are_two_crashes() {
        let [one, other] = [3, 8].map(|line| {
            of_exit(
                "died",
                &format!("Traceback:\n  File \"a.py\", line {line}\n    x[i]\nIndexError\n"),
            )
        });
        assert_eq!(one.what, "died: IndexError");
        assert_ne!(one.site, other.site);
    }
}
