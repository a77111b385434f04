//! What both protocols share: the harness writes a line of JSON, and the program answers up to `done`.

use super::last_words;
use crate::{
    protocols::interfaces::Crash,
    runtime::{
        process::Program,
        program::{Feature, OutsideProgram},
        reactor::reactor,
    },
    uc::Fault,
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use std::time::{Duration, Instant};

/// The lines that a program may print in answer to one of ours.
const ANSWER_LIMIT: usize = 4096;

/// One of the two protocols.
pub struct Protocol {
    pub version: u64,
    /// The bytes in one line of the program's.
    pub line_limit: u64,
}

pub enum Trouble {
    /// It died or hung. That is a finding if a peer provoked it, and otherwise this fault.
    Crash(Crash, Fault),
    Fault(Fault),
}

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Trouble> for Fault {
    fn from(trouble: Trouble) -> Self {
        let (Trouble::Crash(_, fault) | Trouble::Fault(fault)) = trouble;
        fault
    }
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum Greeting {
    Ready {
        version: u64,
        #[serde(default)]
        features: Vec<Feature>,
        #[serde(flatten)]
        rest: Value,
    },
    Done,
    #[serde(other)]
    Other,
}

pub struct Dialogue {
    program: Program,
    line_limit: u64,
    timeout: Duration,
    /// The further keys of its `ready`.
    pub ready: Value,
    pub features: Vec<Feature>,
    /// The `type` of the line that is being answered.
    question: Value,
    lines_left: usize,
    time_left: Duration,
}

impl Dialogue {
    /// Starts the program, and hears its answer to `init`.
    pub fn open(
        command: &OutsideProgram,
        name: &str,
        protocol: &Protocol,
        init: &Value,
    ) -> Result<Self, Fault> {
        command.unless_broken(|| Self::try_open(command, name, protocol, init))
    }

    /// Likewise, where a failure says nothing about the next start.
    pub fn try_open(
        command: &OutsideProgram,
        name: &str,
        protocol: &Protocol,
        init: &Value,
    ) -> Result<Self, Fault> {
        let mut dialogue = Self {
            program: command.launch(name.into())?,
            line_limit: protocol.line_limit,
            timeout: command.timeout,
            ready: Value::Null,
            features: Vec::new(),
            question: Value::Null,
            lines_left: 0,
            time_left: Duration::ZERO,
        };
        dialogue.ask(init)?;
        dialogue.hear_greeting(protocol.version)?;
        Ok(dialogue)
    }

    fn hear_greeting(&mut self, ours: u64) -> Result<(), Fault> {
        let mut theirs = None;
        loop {
            match self.hear()? {
                Greeting::Ready {
                    version,
                    features,
                    rest,
                } => {
                    self.features = features;
                    theirs = Some(version);
                    self.ready = rest;
                }
                Greeting::Other => {}
                Greeting::Done => break,
            }
        }
        match theirs {
            None => Err(self.fault("did not answer `init` with `ready`")),
            Some(other) if other != ours => Err(self.fault(format_args!(
                "speaks protocol version {other}, not {ours}; --signer takes version 1, and --black-box version 2"
            ))),
            Some(_) => Ok(()),
        }
    }

    /// Writes a line that starts a new answer.
    pub fn ask(&mut self, line: &Value) -> Result<(), Trouble> {
        self.question = line["type"].clone();
        self.lines_left = ANSWER_LIMIT;
        self.time_left = self.timeout;
        self.reply(line)
    }

    /// Writes a line within an answer.
    pub fn reply(&mut self, line: &Value) -> Result<(), Trouble> {
        self.in_time(async |program| program.send(format!("{line}\n").as_bytes()).await)
    }

    /// Likewise, and calls `look` while the program stands at its next write.
    pub fn reply_and_freeze<T>(
        &mut self,
        line: &Value,
        look: impl FnOnce() -> T,
    ) -> Result<T, Trouble> {
        self.in_time(async |program| {
            program
                .send_and_freeze(format!("{line}\n").as_bytes(), look)
                .await
        })
    }

    pub fn hear<T: DeserializeOwned>(&mut self) -> Result<T, Trouble> {
        let Some(lines_left) = self.lines_left.checked_sub(1) else {
            return Err(self
                .fault(format_args!("printed {ANSWER_LIMIT} lines without `done`"))
                .into());
        };
        self.lines_left = lines_left;
        let limit = self.line_limit;
        let Some(line) = self.in_time(async |program| program.line(limit).await)? else {
            return Err(self.died());
        };
        serde_json::from_str(&line).map_err(|error| {
            let start: String = line.chars().take(120).collect();
            if line.len() as u64 >= limit {
                self.refuse(format_args!(
                    "it is over the limit of {limit} bytes: {start}"
                ))
            } else {
                self.refuse(format_args!("{error}: {start}"))
            }
        })
    }

    /// For a line that the protocol does not allow.
    pub fn refuse(&self, cause: impl std::fmt::Display) -> Trouble {
        // Let what it wrote to standard error arrive.
        std::thread::sleep(Duration::from_millis(50));
        self.fault(format_args!(
            "printed a line outside the protocol ({cause})"
        ))
        .into()
    }

    /// Ends the program with no chance to save anything.
    pub fn kill(self) {
        self.program.kill();
    }

    fn fault(&self, what: impl std::fmt::Display) -> Fault {
        self.program.fault(what)
    }

    fn in_time<T>(&mut self, act: impl AsyncFnOnce(&mut Program) -> T) -> Result<T, Trouble> {
        let start = Instant::now();
        let limit = self.time_left;
        let result =
            reactor().block_on(async { tokio::time::timeout(limit, act(&mut self.program)).await });
        self.time_left = limit.saturating_sub(start.elapsed());
        result.map_err(|_| {
            let seconds = self.timeout.as_secs_f64();
            let what = format!(
                "did not finish its answer to {} within {seconds} s",
                self.question
            );
            let fault = self.fault(format_args!("{what}; does it print `done` and flush?"));
            self.program.kill();
            Trouble::Crash(
                Crash {
                    what,
                    site: Crash::HANG.into(),
                },
                fault,
            )
        })
    }

    fn died(&mut self) -> Trouble {
        let how = match reactor().block_on(self.program.status()) {
            Some(status) => format!("stopped early ({status})"),
            None => "closed its output".into(),
        };
        Trouble::Crash(
            last_words::of_exit(&how, &self.program.stderr()),
            self.fault(how),
        )
    }
}
