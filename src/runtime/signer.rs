//! An outside program as an honest signer, over the JSON-lines protocol of docs/outside-signers.md.

use super::{
    process::{Program, Scratch},
    reactor::reactor,
};
use crate::{
    crypto::{bbs::Signature, codec::Wire},
    uc::{
        AbortReason, Body, Fault, Frame,
        Functionality::{Prep, Tsig},
        Node, Outbox, PartyId, Port, Refusal, Request, Session, SignOutput, SlotRequest,
    },
};
use blstrs::G2Projective;
use serde::Deserialize;
use serde_json::{Value, json};
use std::{
    path::Path,
    time::{Duration, Instant},
};
use tokio::{process::Command, time::timeout};

const VERSION: u64 = 1;
const LINE_LIMIT: u64 = 1 << 16;
/// The lines that a signer may print in answer to one of ours.
const ANSWER_LIMIT: usize = 4096;

/// How to start a signer.
#[derive(Clone, Debug)]
pub struct SignerCommand {
    pub program: String,
    pub arguments: Vec<String>,
    /// For each answer.
    pub timeout: Duration,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum Said {
    Ready {
        version: u64,
    },
    Presignature {
        ssid: u64,
        signers: Vec<i64>,
    },
    Send {
        to: u64,
        #[serde(with = "hex")]
        bytes: Vec<u8>,
    },
    Ignored {
        #[serde(default)]
        reason: Value,
    },
    Signature {
        ssid: u64,
        #[serde(with = "hex")]
        signature: Vec<u8>,
    },
    Abort {
        ssid: u64,
        #[serde(default)]
        reason: Value,
    },
    Done,
}

/// A signer's answer to one line, up to `done`. It pauses while the signer waits for a tuple.
struct Answer {
    /// The `type` of the line that it answers.
    to: Value,
    lines_left: usize,
    time_left: Duration,
    version: Option<u64>,
    sent: Vec<(PartyId, Vec<u8>)>,
    ignored: Option<Refusal>,
}

/// Why a signer has stopped talking.
enum Pause {
    Done,
    WantsTuple(SlotRequest),
}

/// A signer that has been started.
struct Running {
    // Declared before `_state`, so that the child ends before its folder goes.
    program: Program,
    _state: Scratch,
    hello: Value,
}

/// The node in place of one party's π_TBBS+. Its preprocessing must hand over any slot: the signer's
/// own admission rule is under test.
pub struct OutsideSigner {
    me: PartyId,
    session: Session,
    command: SignerCommand,
    /// From the end of key generation on.
    running: Option<Running>,
    paused: Option<Answer>,
    /// Kept until the round ends.
    outputs: Vec<SignOutput>,
}

impl OutsideSigner {
    pub fn new(me: PartyId, session: &Session, command: &SignerCommand) -> Self {
        Self {
            me,
            session: session.clone(),
            command: command.clone(),
            running: None,
            paused: None,
            outputs: Vec::new(),
        }
    }

    fn start(&mut self, public_key: G2Projective, out: &mut Outbox) -> Result<(), Fault> {
        let Session {
            id,
            committee,
            suite,
            pcg,
            ..
        } = &self.session;
        let state = Scratch::new()?;
        let hello = json!({
            "type": "init",
            "version": VERSION,
            "party": self.me,
            "parties": committee.size(),
            "threshold": committee.threshold(),
            "slots": pcg.slots(),
            "attributes": suite.attributes(),
            "scheme": suite.scheme(),
            "sid": hex::encode(id),
            "public_key": in_hex(&public_key),
            "base": in_hex(&suite.origin()),
            "generators": suite.generators().iter().map(in_hex).collect::<Vec<_>>(),
            "state_dir": state.path().to_string_lossy(),
        });
        self.running = Some(Running {
            program: launch(self.me, &self.command)?,
            _state: state,
            hello: hello.clone(),
        });
        self.tell(hello, out)
    }

    fn restart(&mut self, out: &mut Outbox) -> Result<(), Fault> {
        let Some(running) = &mut self.running else {
            return Ok(());
        };
        running.program.kill();
        running.program = launch(self.me, &self.command)?;
        let hello = running.hello.clone();
        self.tell(hello, out)
    }

    fn tell(&mut self, line: Value, out: &mut Outbox) -> Result<(), Fault> {
        self.paused = Some(Answer {
            to: line["type"].clone(),
            lines_left: ANSWER_LIMIT,
            time_left: self.command.timeout,
            version: None,
            sent: Vec::new(),
            ignored: None,
        });
        self.resume(&line, out)
    }

    /// Writes `line`, and listens until the signer is done or wants a tuple.
    fn resume(&mut self, line: &Value, out: &mut Outbox) -> Result<(), Fault> {
        let (Some(mut running), Some(mut answer)) = (self.running.take(), self.paused.take())
        else {
            return Ok(());
        };
        let start = Instant::now();
        let limit = answer.time_left;
        let listening = self.listen(&mut running.program, line, &mut answer);
        let pause = reactor().block_on(async { timeout(limit, listening).await });
        answer.time_left = limit.saturating_sub(start.elapsed());

        match pause {
            Ok(Ok(Pause::Done)) => self
                .conclude(answer, out)
                .map_err(|cause| running.program.fault(cause))?,
            Ok(Ok(Pause::WantsTuple(request))) => {
                self.paused = Some(answer);
                out.send(Tsig.of(self.me), Prep.of(self.me), Body::AskTuple(request));
            }
            Ok(Err(fault)) => return Err(fault),
            Err(_) => {
                let seconds = self.command.timeout.as_secs_f64();
                return Err(running.program.fault(format_args!(
                    "did not finish its answer to {} within {seconds} s; does it print `done` and \
                     flush?",
                    answer.to
                )));
            }
        }
        self.running = Some(running);
        Ok(())
    }

    async fn listen(
        &mut self,
        program: &mut Program,
        line: &Value,
        answer: &mut Answer,
    ) -> Result<Pause, Fault> {
        program.send(format!("{line}\n").as_bytes()).await;
        while answer.lines_left > 0 {
            answer.lines_left -= 1;
            let Some(line) = program.line(LINE_LIMIT).await else {
                return Err(program.ended("").await);
            };
            let said = serde_json::from_str(&line).map_err(|error| error.to_string());
            match said.and_then(|said| self.take(said, answer)) {
                Ok(None) => {}
                Ok(Some(pause)) => return Ok(pause),
                Err(cause) => {
                    // Let what it wrote to standard error arrive.
                    tokio::time::sleep(Duration::from_millis(50)).await;
                    let start: String = line.chars().take(120).collect();
                    return Err(program.fault(format_args!(
                        "printed a line outside the protocol ({cause}): {start}"
                    )));
                }
            }
        }
        Err(program.fault(format_args!("printed {ANSWER_LIMIT} lines without `done`")))
    }

    fn take(&mut self, said: Said, answer: &mut Answer) -> Result<Option<Pause>, String> {
        match said {
            Said::Done => return Ok(Some(Pause::Done)),
            Said::Ready { version } => answer.version = Some(version),
            Said::Presignature { ssid, signers } => {
                return Ok(Some(Pause::WantsTuple(SlotRequest {
                    ssid: ssid.into(),
                    signers: signers.into_iter().map(Into::into).collect(),
                })));
            }
            Said::Send { to, bytes } => {
                let peer = self
                    .session
                    .committee
                    .member(to)
                    .filter(|&peer| peer != self.me);
                answer.sent.push((peer.ok_or("`to` is not a peer")?, bytes));
            }
            Said::Ignored { reason } => {
                answer.ignored =
                    Some(serde_json::from_value(reason).unwrap_or(Refusal::Unspecified));
            }
            Said::Signature { ssid, signature } => {
                let signature =
                    Signature::from_any_curve_point(self.session.suite.scheme(), &signature)
                        .map_err(|error| error.to_string())?;
                self.outputs.push(SignOutput::new(ssid, Ok(signature)));
            }
            Said::Abort { ssid, reason } => {
                let reason = serde_json::from_value(reason).unwrap_or(AbortReason::Unspecified);
                self.outputs.push(SignOutput::new(ssid, Err(reason)));
            }
        }
        Ok(None)
    }

    /// Acts on a whole answer, or says how it breaks the protocol.
    fn conclude(&mut self, mut answer: Answer, out: &mut Outbox) -> Result<(), String> {
        let port = Tsig.of(self.me);
        if (answer.to != "sign" || answer.ignored.is_some()) && !answer.sent.is_empty() {
            return Err("sent a message other than in answer to a request that it admitted".into());
        }
        match (answer.to.as_str(), answer.version, answer.ignored) {
            (Some("init"), None, _) => return Err("did not answer `init` with `ready`".into()),
            (Some("init"), Some(other), _) if other != VERSION => {
                return Err(format!("speaks protocol version {other}, not {VERSION}"));
            }
            (Some("sign"), _, Some(refusal)) => out.output(port, Body::Ignored(refusal)),
            (Some("tick"), ..) => {
                self.outputs
                    .drain(..)
                    .for_each(|output| out.output(port, Body::Signed(output)));
            }
            _ => {}
        }
        // The order in which one round's messages were printed means nothing.
        answer.sent.sort_by_key(|(peer, _)| *peer);
        for (peer, bytes) in answer.sent {
            out.send(port, Tsig.of(peer), Body::Share(bytes));
        }
        Ok(())
    }
}

impl Node for OutsideSigner {
    fn ports(&self) -> Vec<Port> {
        vec![Tsig.of(self.me)]
    }

    fn receive(&mut self, frame: Frame, out: &mut Outbox) -> Result<(), Fault> {
        let port = frame.to;
        match (frame.from, frame.body) {
            (_, Body::Init) => out.send(port, Prep.of(self.me), Body::Init),
            (_, Body::Ready(public_key)) => {
                out.output(port, Body::Ready(public_key));
                self.start(public_key, out)?;
            }
            (_, abort @ Body::Abort(_)) => out.output(port, abort),
            (_, Body::Sign(_)) if self.running.is_none() => {
                out.output(port, Body::Ignored(Refusal::NoSetup))
            }
            (_, Body::Sign(Request { slot, message })) => {
                let line = json!({
                    "type": "sign",
                    "ssid": slot.ssid,
                    "signers": slot.signers,
                    "message": message.scalars.iter().map(in_hex).collect::<Vec<_>>(),
                    "header": hex::encode(&message.header),
                });
                self.tell(line, out)?;
            }
            (_, Body::Tuple(tuple)) => {
                let tuple = tuple.take().expose();
                let line = json!({
                    "type": "tuple",
                    "a": in_hex(&tuple.a),
                    "e": in_hex(&tuple.e),
                    "s": in_hex(&tuple.s),
                    "delta": in_hex(&tuple.delta),
                    "alpha": in_hex(&tuple.alpha),
                });
                self.resume(&line, out)?;
            }
            (_, Body::Ignored(refusal)) => {
                self.resume(&json!({ "type": "no-tuple", "reason": refusal }), out)?
            }
            (Port::Party(_, sender), Body::Share(bytes)) => {
                self.tell(
                    json!({ "type": "receive", "from": sender, "bytes": hex::encode(bytes) }),
                    out,
                )?;
            }
            (_, Body::Restart) => self.restart(out)?,
            _ => {}
        }
        Ok(())
    }

    fn end_round(&mut self, out: &mut Outbox) -> Result<(), Fault> {
        self.tell(json!({ "type": "tick" }), out)
    }
}

fn launch(me: PartyId, command: &SignerCommand) -> Result<Program, Fault> {
    let SignerCommand {
        program, arguments, ..
    } = command;
    Program::start(
        format!("the signer for {me}"),
        Command::new(program).args(arguments),
    )
    .map_err(|fault| {
        // A bare name is looked up on PATH, and not in the current folder.
        let is_here = !program.contains('/') && Path::new(program).is_file();
        if is_here {
            Fault(format!("{fault}; write ./{program}"))
        } else {
            fault
        }
    })
}

fn in_hex(value: &impl Wire) -> String {
    hex::encode(value.encode())
}
