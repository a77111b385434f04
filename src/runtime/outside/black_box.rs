//! One whole party of someone else's protocol, over the JSON-lines protocol of docs/black-boxes.md.

use super::{
    dialogue::{Dialogue, Protocol, Trouble},
    lines,
};
use crate::{
    crypto::{bbs::Signature, hash::Digest},
    protocols::interfaces::{
        Body, Frame, GaveUp, Hint, Interface::Tsig, Opaque, Outbox, Port, Refusal, Session,
        SignOutput, Stage,
    },
    runtime::{process::Scratch, program::OutsideProgram},
    uc::{Fault, Node, PartyId},
};
use serde::Deserialize;
use serde_json::{Value, json};

const PROTOCOL: Protocol = Protocol {
    version: 2,
    line_limit: 1 << 25,
};
/// What one party may send in a run. The transcript keeps every byte, and every tag and field.
const SEND_LIMIT_MIB: usize = 64;
const LONGEST_REASON: usize = 300;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum Said {
    Send {
        to: u64,
        #[serde(with = "hex")]
        bytes: Vec<u8>,
        tag: Option<String>,
        fields: Option<Vec<Hint>>,
    },
    Key {
        #[serde(with = "hex")]
        public_key: Vec<u8>,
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
    Done,
}

pub struct BlackBox {
    me: PartyId,
    session: Session,
    /// Until a crash. Declared before `_state`, so that the child ends before its folder goes.
    dialogue: Option<Dialogue>,
    _state: Scratch,
    has_key: bool,
    /// The latest `sign` step, to which its messages are charged.
    step: Option<usize>,
    /// This round's messages.
    inbox: Vec<(PartyId, Vec<u8>)>,
    bytes_sent: usize,
}

impl BlackBox {
    pub fn start(
        me: PartyId,
        session: &Session,
        command: &OutsideProgram,
        seed: Digest,
    ) -> Result<Self, Fault> {
        let state = Scratch::new()?;
        let mut init = lines::init(PROTOCOL.version, me, session, state.path());
        init["seed"] = hex::encode(seed).into();
        let dialogue = Dialogue::open(command, &format!("the program for {me}"), &PROTOCOL, &init)?;
        Ok(Self {
            me,
            session: session.clone(),
            dialogue: Some(dialogue),
            _state: state,
            has_key: false,
            step: None,
            inbox: Vec::new(),
            bytes_sent: 0,
        })
    }

    pub fn signs(&self) -> bool {
        self.dialogue
            .as_ref()
            .is_some_and(|dialogue| dialogue.signs)
    }

    fn port(&self) -> Port {
        Tsig.of(self.me)
    }

    fn tell(&mut self, line: &Value, out: &mut Outbox) -> Result<(), Fault> {
        let Some(mut dialogue) = self.dialogue.take() else {
            return Ok(());
        };
        match dialogue
            .ask(line)
            .and_then(|()| self.listen(&mut dialogue, line["type"] == "sign", out))
        {
            Ok(()) => self.dialogue = Some(dialogue),
            // No peer can have had a hand in the answer to `keygen`.
            Err(Trouble::Crash(crash, _)) if line["type"] != "keygen" => {
                out.output(self.port(), Body::Crashed(crash))
            }
            Err(trouble) => return Err(trouble.into()),
        }
        Ok(())
    }

    fn listen(
        &mut self,
        dialogue: &mut Dialogue,
        is_request: bool,
        out: &mut Outbox,
    ) -> Result<(), Trouble> {
        loop {
            let output = match dialogue.hear()? {
                Said::Done => return Ok(()),
                Said::Send {
                    to,
                    bytes,
                    tag,
                    fields,
                } => {
                    let stage = self.step.map_or(Stage::Keygen, |_| Stage::Signing);
                    let message = Opaque {
                        stage,
                        tag,
                        bytes,
                        fields: fields.unwrap_or_default(),
                    };
                    out.post(
                        self.address(to, message)
                            .map_err(|cause| dialogue.refuse(cause))?,
                    );
                    continue;
                }
                Said::Key { public_key } => {
                    self.has_key = true;
                    Body::ForeignKey(public_key)
                }
                Said::Signature { ssid, signature } => {
                    let signature =
                        Signature::from_any_curve_point(self.session.suite.scheme(), &signature);
                    Body::Signed(SignOutput::new(
                        ssid,
                        Ok(signature.map_err(|error| dialogue.refuse(error))?),
                    ))
                }
                Said::Ignored { reason } if is_request => {
                    Body::Ignored(serde_json::from_value(reason).unwrap_or(Refusal::Unspecified))
                }
                Said::Ignored { .. } => continue,
                Said::Abort {
                    ssid,
                    reason,
                    culprit,
                } => Body::GaveUp(GaveUp {
                    ssid,
                    reason: reason.map(|reason| reason.chars().take(LONGEST_REASON).collect()),
                    culprit: culprit.and_then(|number| self.session.committee.member(number)),
                }),
            };
            out.output(self.port(), output);
        }
    }

    fn address(&mut self, to: u64, message: Opaque) -> Result<Frame, String> {
        let peer = self
            .session
            .committee
            .member(to)
            .filter(|&peer| peer != self.me)
            .ok_or("`to` is not a peer")?;
        if let Some(field) = message
            .fields
            .iter()
            .find(|field| field.range().end > message.bytes.len())
        {
            return Err(format!("the field `{}` ends after its message", field.name));
        }
        self.bytes_sent += message.footprint();
        if self.bytes_sent > SEND_LIMIT_MIB << 20 {
            return Err(format!("a party may send {SEND_LIMIT_MIB} MiB in one run"));
        }
        Ok(Frame::new(self.port(), Tsig.of(peer), Body::Opaque(message)).in_step(self.step))
    }
}

impl Node<Body> for BlackBox {
    fn ports(&self) -> Vec<Port> {
        vec![self.port()]
    }

    fn receive(&mut self, frame: Frame, out: &mut Outbox) -> Result<(), Fault> {
        match (frame.from, frame.body) {
            (Port::Environment, Body::Init) => self.tell(&json!({ "type": "keygen" }), out)?,
            (Port::Environment, Body::Sign(_)) if !self.has_key => {
                out.output(self.port(), Body::Ignored(Refusal::NoSetup))
            }
            (Port::Environment, Body::Sign(request)) => {
                self.step = frame.step;
                self.tell(&lines::sign(&request), out)?;
            }
            (Port::Party(_, sender), Body::Opaque(message)) => {
                self.inbox.push((sender, message.bytes))
            }
            _ => {}
        }
        Ok(())
    }

    /// Messages are handed over by sender, so that a corrupt party's place does not give it away.
    fn end_round(&mut self, out: &mut Outbox) -> Result<(), Fault> {
        let mut inbox = std::mem::take(&mut self.inbox);
        inbox.sort_by_key(|(sender, _)| *sender);
        for (sender, bytes) in inbox {
            self.tell(&lines::receive(sender, &bytes), out)?;
        }
        self.tell(&lines::tick(), out)
    }
}
