//! An outside program as an honest signer, over the JSON-lines protocol of docs/outside-signers.md.

use super::{
    dialogue::{Dialogue, Protocol, Trouble},
    lines,
    state::StateDir,
};
use crate::{
    crypto::{
        bbs::{Signature, TupleValues},
        codec::in_hex,
    },
    protocols::interfaces::{
        AbortReason, Admission, Body, Frame, Guard,
        Interface::{Prep, Tsig},
        Outbox, Port, Refusal, Request, Session, SignOutput, SlotRequest,
    },
    runtime::program::{Feature, OutsideProgram},
    uc::{Fault, Node, PartyId},
};
use blstrs::G2Projective;
use group::Group;
use serde::Deserialize;
use serde_json::{Value, json};

const PROTOCOL: Protocol = Protocol {
    version: 1,
    line_limit: 1 << 16,
};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum Said {
    Ready,
    Presignature {
        ssid: u64,
        signers: Vec<i64>,
    },
    Send {
        to: Value,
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

/// The node in place of one party's π_TBBS+. Its preprocessing must hand over any slot: the signer's
/// own admission rule is under test.
pub struct OutsideSigner {
    me: PartyId,
    session: Session,
    command: OutsideProgram,
    /// From the end of key generation until a crash. Declared before `started`, so that the child
    /// ends before its folder goes.
    dialogue: Option<Dialogue>,
    started: Option<Started>,
    /// Whether it has dealt with a peer or had an ill-formed request. A crash before that is no finding.
    provoked: bool,
    /// Whether it is to crash when its next share leaves.
    fuse: bool,
    /// Whether the answer that is under way is to `sign`.
    is_signing: bool,
    /// The client of the latest request, if it has one.
    client: Option<Port>,
    /// The messages of that answer.
    answer: Vec<Frame>,
    /// Outputs, and any other messages. They wait for the end of the round.
    later: Vec<Frame>,
}

struct Started {
    state: StateDir,
    init: Value,
}

impl Started {
    fn new(me: PartyId, session: &Session, public_key: G2Projective) -> Result<Self, Fault> {
        let state = StateDir::new()?;
        let mut init = lines::init(
            PROTOCOL.version,
            me,
            &session.id,
            session.committee,
            &session.suite,
            &state.path(),
        );
        init["slots"] = session.pcg.slots().into();
        init["public_key"] = in_hex(&public_key).into();
        Ok(Self { state, init })
    }
}

impl OutsideSigner {
    /// Starts the program to ask. One that lacks the feature may well die of this session's `init`.
    pub fn declares(command: &OutsideProgram, session: &Session, feature: Feature) -> bool {
        let ask = |me| {
            let started = Started::new(me, session, G2Projective::generator()).ok()?;
            let dialogue =
                Dialogue::try_open(command, "the signer", &PROTOCOL, &started.init).ok()?;
            Some(dialogue.features.contains(&feature))
        };
        command.has(feature, || {
            session.committee.member(1).and_then(ask) == Some(true)
        })
    }

    pub fn new(me: PartyId, session: &Session, command: &OutsideProgram) -> Self {
        Self {
            me,
            session: session.clone(),
            command: command.clone(),
            dialogue: None,
            started: None,
            provoked: false,
            fuse: false,
            is_signing: false,
            client: None,
            answer: Vec::new(),
            later: Vec::new(),
        }
    }

    fn port(&self) -> Port {
        Tsig.of(self.me)
    }

    fn start(&mut self, public_key: G2Projective) -> Result<(), Fault> {
        self.started = Some(Started::new(self.me, &self.session, public_key)?);
        self.restart()
    }

    fn restart(&mut self) -> Result<(), Fault> {
        let Some(Started { state, init }) = &self.started else {
            return Ok(());
        };
        self.dialogue.take().into_iter().for_each(Dialogue::kill);
        state.roll_back()?;
        self.fuse = false;
        self.later.clear();
        let name = format!("the signer for {}", self.me);
        self.dialogue = Some(Dialogue::open(&self.command, &name, &PROTOCOL, init)?);
        Ok(())
    }

    fn sign(&mut self, request: &Request, out: &mut Outbox) -> Result<(), Fault> {
        let attributes = Some(request.message.scalars.len());
        self.provoked |= Guard::new(self.me, &self.session)
            .admit(&request.slot, attributes)
            .is_err();
        self.is_signing = true;
        self.client = request.client;
        self.talk(out, |dialogue, _| dialogue.ask(&lines::sign(request)))
    }

    fn hand_over(&mut self, tuple: TupleValues, out: &mut Outbox) -> Result<(), Fault> {
        let TupleValues {
            a,
            e,
            s,
            delta,
            alpha,
        } = tuple;
        let [a, e, s, delta, alpha] = [a, e, s, delta, alpha].map(|value| in_hex(&value));
        let line =
            json!({ "type": "tuple", "a": a, "e": e, "s": s, "delta": delta, "alpha": alpha });
        if !std::mem::take(&mut self.fuse) {
            return self.talk(out, |dialogue, _| dialogue.reply(&line));
        }
        // Its next write is the share. The restart that follows finds the disk as it is at that moment.
        self.talk(out, |dialogue, state| {
            Ok(dialogue.reply_and_freeze(&line, || state.save())??)
        })
    }

    /// Writes a line, and listens until the signer is done or wants a tuple.
    fn talk(
        &mut self,
        out: &mut Outbox,
        write: impl FnOnce(&mut Dialogue, &StateDir) -> Result<(), Trouble>,
    ) -> Result<(), Fault> {
        let (Some(mut dialogue), Some(started)) = (self.dialogue.take(), &self.started) else {
            return Ok(());
        };
        match write(&mut dialogue, &started.state).and_then(|()| self.listen(&mut dialogue, out)) {
            Ok(()) => self.dialogue = Some(dialogue),
            Err(Trouble::Crash(crash, _)) if self.provoked => {
                out.output(self.port(), Body::Crashed(crash))
            }
            Err(trouble) => return Err(trouble.into()),
        }
        Ok(())
    }

    fn listen(&mut self, dialogue: &mut Dialogue, out: &mut Outbox) -> Result<(), Trouble> {
        let port = self.port();
        let output = |ssid, result| {
            Frame::new(
                port,
                Port::Environment,
                Body::Signed(SignOutput::new(ssid, result)),
            )
        };
        loop {
            match dialogue.hear()? {
                Said::Done => break,
                Said::Presignature { ssid, signers } => {
                    let signers = signers.into_iter().map(Into::into).collect();
                    out.send(
                        port,
                        Prep.of(self.me),
                        Body::AskTuple(SlotRequest {
                            ssid: ssid.into(),
                            signers,
                        }),
                    );
                    return Ok(());
                }
                Said::Send { to, bytes } => {
                    let peer = to
                        .as_u64()
                        .and_then(|number| self.session.committee.member(number))
                        .filter(|&peer| peer != self.me);
                    let recipient = peer
                        .map(|peer| Tsig.of(peer))
                        .or(self.client.filter(|_| to == "client"));
                    let recipient =
                        recipient.ok_or_else(|| dialogue.refuse("`to` is not a peer"))?;
                    self.provoked = true;
                    self.answer
                        .push(Frame::new(port, recipient, Body::Share(bytes)));
                }
                Said::Ignored { reason } if self.is_signing => {
                    out.output(
                        port,
                        Body::Ignored(
                            serde_json::from_value(reason).unwrap_or(Refusal::Unspecified),
                        ),
                    );
                }
                Said::Signature { ssid, signature } => {
                    let signature =
                        Signature::from_any_curve_point(self.session.suite.scheme(), &signature);
                    self.later.push(output(
                        ssid,
                        Ok(signature.map_err(|error| dialogue.refuse(error))?),
                    ));
                }
                Said::Abort { ssid, reason } => {
                    self.later.push(output(
                        ssid,
                        Err(serde_json::from_value(reason).unwrap_or(AbortReason::Unspecified)),
                    ));
                }
                Said::Ready | Said::Ignored { .. } => {}
            }
        }
        // The order in which one round's messages were printed means nothing.
        self.answer.sort_by_key(|frame| frame.to);
        if self
            .answer
            .iter()
            .any(|frame| Some(frame.to) == self.client)
        {
            self.answer
                .push(Frame::new(port, Port::Environment, Body::Answered));
        }
        // Signers that acknowledged each other at once would never let the round end.
        match std::mem::take(&mut self.is_signing) {
            true => self.answer.drain(..).for_each(|frame| out.post(frame)),
            false => self.later.append(&mut self.answer),
        }
        Ok(())
    }
}

impl Node<Body> for OutsideSigner {
    fn ports(&self) -> Vec<Port> {
        vec![self.port()]
    }

    fn receive(&mut self, frame: Frame, out: &mut Outbox) -> Result<(), Fault> {
        let port = self.port();
        match (frame.from, frame.body) {
            (_, Body::Init) => out.send(port, Prep.of(self.me), Body::Init),
            (_, Body::Ready(public_key)) => {
                out.output(port, Body::Ready(public_key));
                self.start(public_key)?;
            }
            (_, abort @ Body::Abort(_)) => out.output(port, abort),
            (_, Body::Sign(_)) if self.started.is_none() => {
                out.output(port, Body::Ignored(Refusal::NoSetup))
            }
            (_, Body::Sign(request)) => self.sign(&request, out)?,
            (_, Body::Tuple(tuple)) => self.hand_over(tuple.take().expose(), out)?,
            (_, Body::Ignored(refusal)) => {
                let line = json!({ "type": "no-tuple", "reason": refusal });
                self.talk(out, |dialogue, _| dialogue.reply(&line))?;
            }
            (Port::Party(_, sender), Body::Share(bytes)) => {
                self.provoked = true;
                self.talk(out, |dialogue, _| {
                    dialogue.ask(&lines::receive(sender, &bytes))
                })?;
            }
            (_, Body::Fuse) => self.fuse = true,
            (_, Body::Restart) => self.restart()?,
            _ => {}
        }
        Ok(())
    }

    fn end_round(&mut self, out: &mut Outbox) -> Result<(), Fault> {
        self.talk(out, |dialogue, _| dialogue.ask(&lines::tick()))?;
        self.later.drain(..).for_each(|frame| out.post(frame));
        Ok(())
    }
}
