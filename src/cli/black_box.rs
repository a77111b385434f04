//! The flags that name a black box, and the splitting of a program's command line.

use super::{
    output::words,
    status::{Stop, usage},
};
use crate::{
    crypto::bbs::Scheme,
    input::{accepted::Accepted, json::parse_value},
    runtime::program::{Outside, OutsideProgram},
    sim::{scenario::Scenario, terms::Check},
    statements::black_box::search::Suite,
    uc::Committee,
};
use std::{path::PathBuf, time::Duration};

#[derive(clap::Args)]
pub struct BlackBoxFlags {
    /// Run this program as every party, with its own key generation and protocol; split at spaces and quotes, with no shell
    #[arg(long, value_name = "COMMAND")]
    black_box: Option<String>,
    /// Run this other program as the black box's corrupt parties
    #[arg(long, value_name = "COMMAND", requires = "black_box")]
    corrupt_with: Option<String>,
    /// The black box's known findings, which are reported and do not fail
    #[arg(long, value_name = "FILE", requires = "black_box")]
    pub accept: Option<PathBuf>,
    /// n, for the black box's built-in suite and search [default: 3]
    #[arg(long, requires = "black_box")]
    parties: Option<u64>,
    /// t, likewise [default: 2]
    #[arg(long, requires = "black_box")]
    threshold: Option<u64>,
}

impl BlackBoxFlags {
    pub fn outside(&self, timeout: Option<Duration>) -> Result<Outside, Stop> {
        let read = |path: &PathBuf| {
            Accepted::read(path, |at, name| {
                parse_value::<Check>(at, &name.into()).map(drop)
            })
        };
        Ok(Outside {
            black_box: outside_program("--black-box", &self.black_box, timeout)?,
            corrupt_with: outside_program("--corrupt-with", &self.corrupt_with, timeout)?,
            accepted: self
                .accept
                .as_ref()
                .map(read)
                .transpose()
                .map_err(usage)?
                .unwrap_or_default()
                .into(),
            ..Outside::default()
        })
    }

    /// The committee in which to attack the black box, if there is one.
    pub fn committee(&self) -> Result<Option<Committee>, Stop> {
        let committee = || {
            Committee::new(self.parties.unwrap_or(3), self.threshold.unwrap_or(2)).map_err(usage)
        };
        self.black_box.as_ref().map(|_| committee()).transpose()
    }

    /// The black box's suite, if there is one.
    pub fn suite(
        &self,
        outside: &Outside,
        scheme: Option<Scheme>,
    ) -> Result<Option<Vec<Scenario>>, Stop> {
        let suite =
            |committee| Ok(Suite::new(outside, committee, scheme.unwrap_or_default())?.scenarios());
        self.committee()?.map(suite).transpose()
    }

    pub fn words(&self) -> Vec<String> {
        words([
            ("--black-box", self.black_box.clone()),
            ("--corrupt-with", self.corrupt_with.clone()),
            (
                "--accept",
                self.accept.as_ref().map(|path| path.display().to_string()),
            ),
            ("--parties", self.parties.map(|count| count.to_string())),
            ("--threshold", self.threshold.map(|count| count.to_string())),
        ])
    }
}

pub fn outside_program(
    flag: &str,
    line: &Option<String>,
    timeout: Option<Duration>,
) -> Result<Option<OutsideProgram>, Stop> {
    let Some(line) = line else { return Ok(None) };
    let words = split(line).map_err(|error| usage(format_args!("{flag}: {error}")))?;
    let (program, arguments) = words
        .split_first()
        .ok_or_else(|| usage(format_args!("{flag} needs a command")))?;
    Ok(Some(timeout.into_iter().fold(
        OutsideProgram::new(program, arguments),
        OutsideProgram::with_timeout,
    )))
}

/// As a shell would, except that a backslash before a name stays, as in `C:\tools\party.exe`.
fn split(line: &str) -> Result<Vec<String>, shell_words::ParseError> {
    // No argument can have a NUL, so one stands in for each such backslash meanwhile.
    let starts_a_name = |rest: &str| {
        rest.starts_with(|letter: char| letter.is_alphanumeric() || "._".contains(letter))
    };
    let mask = |(at, letter)| match letter {
        '\\' if starts_a_name(&line[at + 1..])
            && (!line[..at].ends_with('\\') || line[..at] == *"\\") =>
        {
            '\0'
        }
        '\\' if at == 0 && line.starts_with(r"\\") => '\0',
        other => other,
    };
    let words = shell_words::split(&line.char_indices().map(mask).collect::<String>())?;
    Ok(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn a_path_of_windows_keeps_its_backslashes_and_escapes_still_work() {
        for (line, words) in [
            (r"C:\tools\party.exe -v", &[r"C:\tools\party.exe", "-v"][..]),
            (
                r#""C:\Program Files\p.exe" ..\_a"#,
                &[r"C:\Program Files\p.exe", r"..\_a"],
            ),
            (r"\\server\p.exe", &[r"\\server\p.exe"]),
            (
                r"C:\\tools\\p.exe my\ file 'a\n'",
                &[r"C:\tools\p.exe", "my file", r"a\n"],
            ),
        ] {
            assert_eq!(split(line).unwrap(), words);
        }
    }
}
