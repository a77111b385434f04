//! The one way in which a frame is delivered, and the one clock.
//!
//! In a round, inputs go in and what the nodes send arrives at once. Then the opponent moves. Then
//! the round ends: nodes give their outputs, and what they now send each other is the next round's.

use super::{
    fault::Fault,
    frame::{Frame, Payload},
    log::{Entry, Pen},
    node::{Node, Opponent, Outbox, Seat},
    port::Port,
};
use std::{
    collections::{BTreeMap, VecDeque},
    time::{Duration, Instant},
};

/// A frame, and how long its sender took.
struct Sent<B: Payload> {
    frame: Frame<B>,
    work: Duration,
}

pub struct Router<B: Payload> {
    nodes: Vec<Box<dyn Node<B>>>,
    hosts: BTreeMap<Port<B::Interface>, usize>,
    pen: Pen<B>,
    round: u64,
    /// While a round ends: the messages that wait for the next one.
    postponed: Option<Vec<Sent<B>>>,
    /// Frames for the environment and the opponent. Each is logged when it is taken.
    leaving: VecDeque<(Frame<B>, Entry<B>)>,
    idle_since: Instant,
}

impl<B: Payload> Router<B> {
    pub fn new(pen: Pen<B>) -> Self {
        Self {
            nodes: Vec::new(),
            hosts: BTreeMap::new(),
            pen,
            round: 1,
            postponed: None,
            leaving: VecDeque::new(),
            idle_since: Instant::now(),
        }
    }

    pub fn host(&mut self, node: impl Node<B> + 'static) {
        for port in node.ports() {
            let earlier = self.hosts.insert(port, self.nodes.len());
            assert!(earlier.is_none(), "two nodes want {port:?}");
        }
        self.nodes.push(Box::new(node));
    }

    /// Delivers a frame from whoever runs this router, and every frame that it causes.
    pub fn input(&mut self, frame: Frame<B>) -> Result<Option<B::Objection>, Fault> {
        let work = self.idle_since.elapsed();
        let objection = self.deliver(Sent { frame, work })?;
        self.idle_since = Instant::now();
        Ok(objection)
    }

    /// The next frame for a port that no node hosts.
    pub fn next_leaving(&mut self) -> Option<Frame<B>> {
        let (frame, entry) = self.leaving.pop_front()?;
        self.pen.write(entry);
        Some(frame)
    }

    /// The frame that [`Self::next_leaving`] will give.
    pub fn peek_leaving(&self) -> Option<&Frame<B>> {
        self.leaving.front().map(|(frame, _)| frame)
    }

    pub fn end_round(&mut self) -> Result<(), Fault> {
        // Every node ends the round before any hears what another then says, so their order is moot.
        let mut sent = Vec::new();
        for node in &mut self.nodes {
            sent.extend(turn(|out| node.end_round(out))?.sent);
        }
        self.postponed = Some(Vec::new());
        self.deliver_all(sent)?;

        self.round += 1;
        let postponed = self.postponed.take().unwrap_or_default();
        self.deliver_all(postponed)?;
        self.idle_since = Instant::now();
        Ok(())
    }

    fn deliver_all(&mut self, sent: Vec<Sent<B>>) -> Result<(), Fault> {
        sent.into_iter()
            .try_for_each(|sent| self.deliver(sent).map(drop))
    }

    /// Depth first, so a party that calls a subroutine has the answer before it hears anything else.
    fn deliver(
        &mut self,
        Sent { mut frame, work }: Sent<B>,
    ) -> Result<Option<B::Objection>, Fault> {
        if let (Some(postponed), Some(_)) = (&mut self.postponed, frame.body.on_the_wire()) {
            postponed.push(Sent { frame, work });
            return Ok(None);
        }
        let mut entry = self.pen.draft(self.round, &frame, work);
        frame.notes.clear();

        let Some(&host) = self.hosts.get(&frame.to) else {
            self.leaving.push_back((frame, entry));
            return Ok(None);
        };
        let step = frame.step;
        let mut answer = turn(|out| self.nodes[host].receive(frame, out))?;
        entry.objection = answer.objection;
        self.pen.write(entry);

        for Sent { frame, .. } in &mut answer.sent {
            frame.step = frame.step.or(step);
        }
        self.deliver_all(answer.sent)?;
        Ok(answer.objection)
    }

    /// Channels are authenticated, and only a party itself can call its subroutines.
    fn opponent_may_send(&self, Frame { from, to, body, .. }: &Frame<B>) -> bool {
        let allowed = match (from, to) {
            (Port::Adversary, Port::Backdoor(_)) => true,
            (Port::Adversary, Port::Environment) => body.is_failure(),
            (Port::Party(_, sender), Port::Party(_, recipient)) if sender == recipient => true,
            (Port::Party(..), Port::Party(..) | Port::Client) => body.on_the_wire().is_some(),
            (Port::Party(..), Port::Helper(_)) => true,
            _ => false,
        };
        allowed && !self.hosts.contains_key(from)
    }
}

impl<B: Payload> Seat<B> for Router<B> {
    fn send(&mut self, frame: Frame<B>) -> Result<Option<B::Objection>, Fault> {
        if !self.opponent_may_send(&frame) {
            let Frame { from, to, .. } = frame;
            return Err(Fault(format!(
                "no opponent may send this from {from:?} to {to:?}"
            )));
        }
        // What the opponent sends itself is logged, and not handed back.
        if frame.to != Port::Environment && !self.hosts.contains_key(&frame.to) {
            self.pen
                .write(self.pen.draft(self.round, &frame, Duration::ZERO));
            return Ok(None);
        }
        self.input(frame)
    }
}

/// What one call of a node came to.
struct Turn<B: Payload> {
    sent: Vec<Sent<B>>,
    objection: Option<B::Objection>,
}

fn turn<B: Payload>(
    act: impl FnOnce(&mut Outbox<B>) -> Result<(), Fault>,
) -> Result<Turn<B>, Fault> {
    let start = Instant::now();
    let mut out = Outbox::default();
    act(&mut out)?;
    let mut spent = start.elapsed();
    let charge = |frame| Sent {
        frame,
        work: std::mem::take(&mut spent),
    };
    Ok(Turn {
        sent: out.frames.into_iter().map(charge).collect(),
        objection: out.objection,
    })
}

/// A router with its opponent. Each method returns the frames that reached the environment.
pub struct Execution<B: Payload, O> {
    pub router: Router<B>,
    pub opponent: O,
}

impl<B: Payload, O: Opponent<B>> Execution<B, O> {
    pub fn input(&mut self, frame: Frame<B>) -> Result<Vec<Frame<B>>, Fault> {
        self.router.input(frame)?;
        self.hand_over()
    }

    /// The opponent moves, and the round ends.
    pub fn finish_round(&mut self) -> Result<Vec<Frame<B>>, Fault> {
        self.opponent.last_move(&mut self.router)?;
        let mut outputs = self.hand_over()?;
        self.router.end_round()?;
        outputs.extend(self.hand_over()?);
        Ok(outputs)
    }

    fn hand_over(&mut self) -> Result<Vec<Frame<B>>, Fault> {
        let mut outputs = Vec::new();
        while let Some(frame) = self.router.next_leaving() {
            match frame.to {
                Port::Environment => outputs.push(frame),
                _ => self.opponent.receive(frame, &mut self.router)?,
            }
        }
        Ok(outputs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::uc::{log::Log, party::PartyId};

    #[derive(Clone)]
    enum Body {
        Share,
        Restart,
        Answered,
    }

    impl Payload for Body {
        type Interface = ();
        type Objection = ();

        fn on_the_wire(&self) -> Option<&[u8]> {
            matches!(self, Self::Share).then_some(&[])
        }

        fn abridged(&self) -> Self {
            self.clone()
        }
    }

    fn port(number: u8) -> Port<()> {
        Port::Party((), PartyId::new(number).unwrap())
    }

    fn share(from: u8, to: u8) -> Frame<Body> {
        Frame::new(port(from), port(to), Body::Share)
    }

    /// P1, who hands on whatever it gets, and sends P2 a share whenever a round ends.
    struct Chatty;

    impl Node<Body> for Chatty {
        fn ports(&self) -> Vec<Port<()>> {
            vec![port(1)]
        }

        fn receive(&mut self, frame: Frame<Body>, out: &mut Outbox<Body>) -> Result<(), Fault> {
            out.post(Frame::new(port(1), Port::Environment, frame.body).noted(frame.notes));
            Ok(())
        }

        fn end_round(&mut self, out: &mut Outbox<Body>) -> Result<(), Fault> {
            out.post(share(1, 2));
            out.output(port(1), Body::Answered);
            Ok(())
        }
    }

    fn router(log: &Log<Body>) -> Router<Body> {
        let mut router = Router::new(log.pen());
        router.host(Chatty);
        router
    }

    #[test]
    fn an_opponent_speaks_neither_as_a_node_nor_as_its_environment() {
        let log = Log::default();
        let mut router = router(&log);
        for forged in [
            share(1, 2),
            Frame::input(port(1), Body::Restart),
            Frame::new(port(2), port(1), Body::Restart),
            Frame::new(Port::Adversary, Port::Environment, Body::Answered),
        ] {
            assert!(router.send(forged).is_err());
        }
        assert!(log.drain().is_empty());
    }

    #[test]
    fn the_log_has_the_adversarys_notes_and_the_recipient_does_not() {
        let log = Log::default();
        let mut router = router(&log);
        router
            .send(share(2, 1).noted(vec!["a lie".into()]))
            .unwrap();
        while router.next_leaving().is_some() {}
        let notes: Vec<_> = log
            .drain()
            .iter()
            .map(|entry| entry.frame.notes.len())
            .collect();
        assert_eq!(notes, [1, 0]);
    }

    #[test]
    fn an_output_belongs_to_the_round_that_ends_and_a_message_to_the_next() {
        let log = Log::default();
        let mut router = router(&log);
        router.end_round().unwrap();
        while router.next_leaving().is_some() {}
        let sent: Vec<_> = log
            .drain()
            .iter()
            .map(|entry| (entry.frame.to, entry.round))
            .collect();
        assert_eq!(sent, [(Port::Environment, 1), (port(2), 2)]);
    }
}
