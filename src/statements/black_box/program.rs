//! One running copy of the program, over the JSON-lines protocol of docs/black-box-protocol.md.

use super::{
    verifier::Algorithm,
    wire::{
        curve::Curve,
        message::{Format, Hint, Message, Recipient},
        tree::Encoding,
    },
};
use crate::{
    crypto::{bbs::Suite, hash::Digest},
    protocols::interfaces::Crash,
    runtime::{
        outside::{Dialogue, Protocol, Trouble, lines},
        process::Scratch,
        program::OutsideProgram,
    },
    sim::terms::Check,
    uc::{Committee, Fault, PartyId},
};
use serde::Deserialize;
use serde_json::{Value, json};

const PROTOCOL: Protocol = Protocol {
    version: 2,
    line_limit: 1 << 25,
};
/// What one party may say in a run. The record keeps every byte, and every tag and field.
const SEND_LIMIT_MIB: usize = 64;

/// What a program says of itself in `ready`.
#[derive(Clone, Default, Deserialize)]
pub struct Profile {
    signs: Option<bool>,
    signature: Option<Algorithm>,
    encoding: Option<Encoding>,
    curve: Option<Curve>,
    phases: Option<Vec<Extra>>,
    reasons: Option<Vec<String>>,
    claims: Option<Vec<Check>>,
}

/// A phase that not every protocol has.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Extra {
    Refresh,
    Presign,
    /// It keeps its key in its `state_dir`.
    Restart,
}

impl Profile {
    /// `None` if it only generates keys.
    pub fn algorithm(&self) -> Option<Algorithm> {
        (self.signs != Some(false)).then(|| self.signature.unwrap_or_default())
    }

    pub fn format(&self) -> Format {
        let of_signatures = self
            .signature
            .or(self.algorithm())
            .and_then(Algorithm::curve);
        Format {
            encoding: self.encoding,
            curve: self.curve.or(of_signatures),
        }
    }

    pub fn has(&self, phase: Extra) -> bool {
        self.phases.iter().flatten().any(|own| *own == phase)
    }

    /// Whether it claims a property that sound protocols can lack.
    pub fn claims(&self, check: Check) -> bool {
        self.claims.iter().flatten().any(|own| *own == check)
    }

    /// All for which it can abort, if it lists them.
    pub fn reasons(&self) -> &[String] {
        self.reasons.as_deref().unwrap_or_default()
    }
}

/// What all copies in one committee are told.
#[derive(Clone)]
pub struct Setting {
    pub sid: Digest,
    pub committee: Committee,
    pub suite: Suite,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum Line {
    Send {
        to: Value,
        #[serde(with = "hex")]
        bytes: Vec<u8>,
        tag: Option<String>,
        fields: Option<Vec<Hint>>,
    },
    Done,
    #[serde(other)]
    Other,
}

/// A line that is meant for the harness, and not for a peer.
#[derive(Clone, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Output {
    Key {
        #[serde(with = "hex")]
        public_key: Vec<u8>,
    },
    Presignature {
        ssid: u64,
    },
    Signature {
        ssid: u64,
        #[serde(with = "hex")]
        signature: Vec<u8>,
    },
    Ignored {
        #[serde(default)]
        reason: Value,
    },
    Abort {
        ssid: Option<u64>,
        reason: Option<String>,
        culprit: Option<i64>,
    },
    Secret {
        name: String,
        #[serde(with = "hex")]
        bytes: Vec<u8>,
    },
    Verdict {
        valid: bool,
    },
}

/// All that a copy has said to one line, or to the lines of one round.
#[derive(Default)]
pub struct Answer {
    pub outputs: Vec<Output>,
    /// What has ended the copy, if anything.
    pub trouble: Option<Trouble>,
}

impl Answer {
    /// Whether, as the answer to a request, it turns that down.
    pub fn declines(&self) -> bool {
        self.outputs
            .iter()
            .any(|output| matches!(output, Output::Ignored { .. } | Output::Abort { .. }))
    }
}

pub struct Instance {
    pub party: PartyId,
    pub profile: Profile,
    /// What it wants to send in the next round.
    pub outbox: Vec<Message>,
    /// Until it has, it gets no request.
    pub has_key: bool,
    committee: Committee,
    /// Until it ends. Declared before `state`, so that the child ends before its folder goes.
    dialogue: Option<Dialogue>,
    state: Scratch,
    bytes_said: usize,
}

impl Instance {
    pub fn start(
        program: &OutsideProgram,
        setting: &Setting,
        party: PartyId,
        seed: Digest,
    ) -> Result<Self, Fault> {
        let mut instance = Self {
            party,
            profile: Profile::default(),
            outbox: Vec::new(),
            has_key: false,
            committee: setting.committee,
            dialogue: None,
            state: Scratch::new()?,
            bytes_said: 0,
        };
        instance.launch(program, setting, seed).map(|()| instance)
    }

    /// A copy that is still running is first killed, with no chance to save anything.
    pub fn launch(
        &mut self,
        program: &OutsideProgram,
        setting: &Setting,
        seed: Digest,
    ) -> Result<(), Fault> {
        if let Some(running) = self.dialogue.take() {
            running.kill();
        }
        let Setting {
            sid,
            committee,
            suite,
        } = setting;
        let mut init = lines::init(
            PROTOCOL.version,
            self.party,
            sid,
            *committee,
            suite,
            self.state.path(),
        );
        init["seed"] = hex::encode(seed).into();
        let dialogue = Dialogue::open(
            program,
            &format!("the program for {}", self.party),
            &PROTOCOL,
            &init,
        )?;
        let profile = serde_path_to_error::deserialize(&dialogue.ready);
        self.profile =
            profile.map_err(|error| dialogue.refuse(format_args!("in `ready`, {error}")))?;
        self.dialogue = Some(dialogue);
        Ok(())
    }

    pub fn is_running(&self) -> bool {
        self.dialogue.is_some()
    }

    pub fn tell(&mut self, line: &Value) -> Answer {
        self.tell_all(std::iter::once(line.clone()))
    }

    /// Hands over those of a round's messages that are for it, and ends the round. They go by sender, so
    /// that a corrupt party's place does not give it away.
    pub fn hear(&mut self, messages: &[Message]) -> Answer {
        let mut inbox: Vec<_> = messages
            .iter()
            .filter(|message| message.reaches(self.party))
            .collect();
        inbox.sort_by_key(|message| message.from);
        let receive = |message: &Message| {
            let mut line = lines::receive(message.from, &message.bytes);
            if message.to == Recipient::All {
                line["broadcast"] = true.into();
            }
            line
        };
        self.tell_all(inbox.into_iter().map(receive).chain([lines::tick()]))
    }

    pub fn verify(&mut self, key: &[u8], message: &[u8], signature: &[u8]) -> Result<bool, Fault> {
        let [public_key, bytes, signature] = [key, message, signature].map(hex::encode);
        let answer = self.tell(&json!({ "type": "verify", "public_key": public_key, "bytes": bytes, "signature": signature }));
        match (answer.trouble, &answer.outputs[..]) {
            (Some(Trouble::Fault(fault)), _) => Err(fault),
            // A verifier that dies over a signature has not accepted it.
            (Some(Trouble::Crash(..)), _) => Ok(false),
            (None, [Output::Verdict { valid }]) => Ok(*valid),
            _ => Err(Fault(
                "the program did not answer `verify` with one `verdict`".into(),
            )),
        }
    }

    fn tell_all(&mut self, mut lines: impl Iterator<Item = Value>) -> Answer {
        let mut answer = Answer::default();
        if let Some(mut dialogue) = self.dialogue.take() {
            let talk = lines.try_for_each(|line| {
                dialogue.ask(&line)?;
                self.listen(&mut dialogue, &mut answer.outputs)
            });
            answer.trouble = talk.err();
            self.has_key |= answer
                .outputs
                .iter()
                .any(|output| matches!(output, Output::Key { .. }));
            self.dialogue = answer.trouble.is_none().then_some(dialogue);
        }
        answer
    }

    fn listen(
        &mut self,
        dialogue: &mut Dialogue,
        outputs: &mut Vec<Output>,
    ) -> Result<(), Trouble> {
        loop {
            let line: Value = dialogue.hear()?;
            let refuse = |error: serde_json::Error| {
                dialogue.refuse(format_args!("{error}: {:.120}", line.to_string()))
            };
            self.bytes_said += match Line::deserialize(&line).map_err(refuse)? {
                Line::Done => return Ok(()),
                Line::Other => {
                    outputs.push(Output::deserialize(&line).map_err(refuse)?);
                    line.to_string().len()
                }
                Line::Send {
                    to,
                    bytes,
                    tag,
                    fields,
                } => {
                    let message = self.message(&to, bytes, tag, fields.unwrap_or_default());
                    let message = message.map_err(|cause| dialogue.refuse(cause))?;
                    self.outbox.push_mut(message).footprint()
                }
            };
            if self.bytes_said > SEND_LIMIT_MIB << 20 {
                return Err(dialogue.refuse(format_args!(
                    "a party may send {SEND_LIMIT_MIB} MiB in one run"
                )));
            }
        }
    }

    fn message(
        &self,
        to: &Value,
        bytes: Vec<u8>,
        tag: Option<String>,
        hints: Vec<Hint>,
    ) -> Result<Message, String> {
        let peer = to.as_u64().and_then(|number| self.committee.member(number));
        let to = match peer.filter(|&peer| peer != self.party) {
            Some(peer) => Recipient::One(peer),
            None if to == "all" => Recipient::All,
            None => return Err("`to` is not a peer, nor \"all\"".into()),
        };
        if let Some(hint) = hints.iter().find(|hint| hint.range().end > bytes.len()) {
            return Err(format!("the field `{}` ends after its message", hint.name));
        }
        Ok(Message {
            from: self.party,
            to,
            tag,
            bytes,
            hints,
            place: self.outbox.len(),
            notes: Vec::new(),
            original: None,
        })
    }
}

/// What an honest copy's trouble comes to once a peer may have provoked it.
pub fn as_crash(trouble: Trouble) -> Crash {
    match trouble {
        Trouble::Crash(crash, _) => crash,
        Trouble::Fault(Fault(words)) => {
            let what = words
                .lines()
                .next()
                .and_then(|first| first.find("printed").map(|start| &first[start..]));
            Crash {
                what: what.unwrap_or(&words).into(),
                site: "outside-the-protocol".into(),
            }
        }
    }
}
