//! The adversary as a router's opponent: the scenario's actions in setup, and then a strategy.
//!
//! It is the same in both worlds. It learns of a run only by the frames for its ports, and by what
//! the environment, which is on its side, tells it.

use super::{
    setup::SetupAdversary,
    strategy::{Adversary, Envelope},
    view::{Answer, Received, View},
};
use crate::{
    crypto::bbs::{Message, Signature},
    protocols::interfaces::{BlindRequest, Body, Frame, Interface::Tsig, Port, ShareMessage},
    uc::{Address, Fault, Opponent, Seat},
};
use std::{cell::RefCell, rc::Rc};

/// A message, and the round in which it is to arrive.
struct Scheduled {
    due: u64,
    envelope: Envelope,
}

pub struct Corrupted<'a> {
    pub setup: Box<dyn SetupAdversary>,
    strategy: &'a mut dyn Adversary,
    /// From the start of signing.
    pub view: Option<View>,
    scheduled: Vec<Scheduled>,
    /// What its latest try at a forgery came to.
    conclusion: Option<String>,
    /// What it was to do and could not.
    pub complaints: Vec<String>,
}

impl<'a> Corrupted<'a> {
    pub fn new(setup: Box<dyn SetupAdversary>, strategy: &'a mut dyn Adversary) -> Self {
        Self {
            setup,
            strategy,
            view: None,
            scheduled: Vec::new(),
            conclusion: None,
            complaints: Vec::new(),
        }
    }

    pub fn forge(&mut self, name: &str, message: &Message) -> Option<Signature> {
        let forged = self.strategy.forge(self.view.as_ref()?, name, message);
        let forged = forged
            .map_err(|complaint| self.complaints.push(complaint))
            .ok()?;
        self.conclusion = Some(match forged {
            Some(_) => format!("computes the forgery `{name}`"),
            None => format!("has no forgery `{name}`"),
        });
        forged
    }

    pub fn notes(&mut self) -> Vec<String> {
        self.strategy
            .notes()
            .into_iter()
            .chain(self.conclusion.take())
            .collect()
    }

    /// The round in which its last delayed message arrives.
    pub fn last_arrival(&self) -> u64 {
        self.scheduled
            .iter()
            .map(|scheduled| scheduled.due)
            .max()
            .unwrap_or(0)
    }
}

/// The environment keeps one handle, and the world gets the other.
impl Opponent<Body> for Rc<RefCell<Corrupted<'_>>> {
    fn receive(&mut self, frame: Frame, seat: &mut dyn Seat<Body>) -> Result<(), Fault> {
        let Corrupted { setup, view, .. } = &mut *self.borrow_mut();
        match view {
            None => setup.receive(frame, seat)?,
            Some(view) => observe(view, frame),
        }
        Ok(())
    }

    fn last_move(&mut self, seat: &mut dyn Seat<Body>) -> Result<(), Fault> {
        let Corrupted {
            setup,
            strategy,
            view,
            scheduled,
            complaints,
            ..
        } = &mut *self.borrow_mut();
        let Some(view) = view else {
            return setup.last_move(seat, *strategy);
        };

        let mut outbox = Vec::new();
        complaints.extend(strategy.round(view, &mut outbox).err());
        scheduled.extend(outbox.into_iter().map(|envelope| Scheduled {
            due: view.round + envelope.delay,
            envelope,
        }));
        for Scheduled { envelope, .. } in
            scheduled.extract_if(.., |scheduled| scheduled.due == view.round)
        {
            match address(view, envelope) {
                Ok(frame) => drop(seat.send(frame)?),
                Err(complaint) => complaints.push(complaint),
            }
        }
        Ok(())
    }
}

fn observe(view: &mut View, frame: Frame) {
    match (frame.from, frame.to, frame.body) {
        (Port::Party(_, from), Port::Party(_, to), Body::Share(bytes)) => {
            view.received.push(Received {
                round: view.round,
                from,
                to,
                message: ShareMessage::decode(&view.session, &bytes).ok(),
                bytes,
            })
        }
        (Port::Party(_, from), Port::CorruptClient, Body::Share(bytes)) => {
            let message = ShareMessage::decode(&view.session, &bytes).ok();
            view.answers.extend(message.map(|message| Answer {
                round: view.round,
                from,
                message,
            }));
        }
        // It belongs to the step that the environment has just announced.
        (Port::Client, _, Body::BlindRequest(bytes)) => {
            if let Some(request) = view.requests.last_mut() {
                request.blind = BlindRequest::decode(&view.session, &bytes)
                    .ok()
                    .map(|blind| blind.message);
            }
        }
        _ => {}
    }
}

/// The frame for an envelope, or why the strategy cannot send that.
fn address(view: &View, envelope: Envelope) -> Result<Frame, String> {
    let Envelope {
        from,
        to,
        bytes,
        step,
        tampering,
        ..
    } = envelope;
    if !view.corrupt.contains(from) {
        return Err(format!("the adversary cannot send as {from}"));
    }
    let to = match to {
        Address::Client => Port::Client,
        Address::Party(party) if view.parties().minus(view.corrupt).contains(party) => {
            Tsig.of(party)
        }
        Address::Party(party) => {
            return Err(format!(
                "the adversary sent to {party}, which is not an honest party"
            ));
        }
    };
    Ok(Frame::new(Tsig.of(from), to, Body::Share(bytes))
        .in_step(step)
        .noted(tampering))
}
