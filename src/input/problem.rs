//! What is wrong with a file, and where.

use std::fmt;

/// A place in the JSON document, as keys and indices.
#[derive(Clone, Debug, Default)]
pub struct At(pub Vec<String>);

impl At {
    pub fn root(key: &str) -> Self {
        Self(vec![key.into()])
    }

    pub fn then(&self, segment: impl ToString) -> Self {
        Self([&self.0[..], &[segment.to_string()]].concat())
    }

    pub fn problem(&self, cause: impl ToString) -> Problem {
        Problem {
            at: self.clone(),
            cause: cause.to_string(),
        }
    }

    /// An error here unless `holds`.
    pub fn require(&self, holds: bool, cause: impl ToString) -> Result<(), Problem> {
        if holds {
            Ok(())
        } else {
            Err(self.problem(cause))
        }
    }

    /// `value`, if it is from 1 to `max`.
    pub fn count(&self, value: u64, max: usize) -> Result<usize, Problem> {
        let name = self
            .0
            .iter()
            .rfind(|segment| segment.parse::<usize>().is_err())
            .map_or("", String::as_str);
        self.require(
            (1..=max as u64).contains(&value),
            format_args!("`{name}` must be from 1 to {max}, not {value}"),
        )?;
        Ok(value as usize)
    }

    /// Refuses the first key that is given but has no meaning for `kind`.
    pub fn only(
        &self,
        kind: &str,
        allowed: &[&str],
        given: &[(&str, bool)],
    ) -> Result<(), Problem> {
        match given
            .iter()
            .find(|(key, given)| *given && !allowed.contains(key))
        {
            Some((key, _)) => Err(self
                .then(key)
                .problem(format_args!("`{key}` does not apply to `{kind}`"))),
            None => Ok(()),
        }
    }

    /// The value of a key that `kind` cannot do without.
    pub fn needs<T>(&self, kind: &str, key: &str, value: Option<T>) -> Result<T, Problem> {
        value.ok_or_else(|| self.problem(format_args!("`{kind}` needs `{key}`")))
    }
}

#[derive(Debug)]
pub struct Problem {
    pub at: At,
    pub cause: String,
}

/// Why a scenario file was refused.
#[derive(Clone, Debug)]
pub struct ScenarioError {
    origin: String,
    /// Line and column, from 1.
    position: Option<Position>,
    /// The value at fault, if that is known.
    pub(super) value: At,
    cause: String,
}

impl ScenarioError {
    pub(crate) fn whole(origin: &str, cause: String) -> Self {
        Self {
            origin: origin.into(),
            position: None,
            value: At::default(),
            cause,
        }
    }

    pub(crate) fn in_line(
        origin: &str,
        position: (Option<usize>, Option<usize>),
        cause: String,
    ) -> Self {
        let (line, column) = position;
        Self {
            position: line.map(|line| Position {
                line,
                column: column.unwrap_or(1),
            }),
            ..Self::whole(origin, cause)
        }
    }

    pub(super) fn at(origin: &str, text: &str, offset: usize, cause: String) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let position = Position {
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
        };
        Self {
            position: Some(position),
            ..Self::whole(origin, cause)
        }
    }

    /// To be placed in another text that has the same value.
    pub(crate) fn into_problem(self) -> Problem {
        self.value.problem(self.cause)
    }

    /// The line of the file, from 1, unless the whole file is at fault.
    pub fn line(&self) -> Option<usize> {
        self.position.map(|position| position.line)
    }
}

impl fmt::Display for ScenarioError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            Some(Position { line, column }) => {
                write!(f, "{}:{line}:{column}: {}", self.origin, self.cause)
            }
            None => write!(f, "{}: {}", self.origin, self.cause),
        }
    }
}

impl std::error::Error for ScenarioError {}

/// Both count from 1.
#[derive(Clone, Copy, Debug)]
struct Position {
    line: usize,
    column: usize,
}
