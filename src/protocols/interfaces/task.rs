//! One party of a protocol of many rounds, as a node that realises an interface.

use super::{
    body::{Body, Frame, Outbox},
    places::Port,
    realised::Realised,
};
use crate::uc::{Abort, ByParty, Channel, Conduct, Desk, Fault, Node, PartyId, PartySet};
use std::{
    cell::RefCell,
    pin::Pin,
    rc::Rc,
    task::{Context, Poll, Waker},
};

type Protocol<I> = Pin<Box<dyn Future<Output = Result<<I as Realised>::Output, Abort>>>>;
type Start<I> = Box<dyn FnOnce(<I as Realised>::Input) -> Protocol<I>>;

struct Running<I: Realised> {
    protocol: Protocol<I>,
    caller: Port,
    /// It waits for a helper's replies, and not for the end of the round.
    calling: bool,
}

pub struct Task<I: Realised> {
    me: PartyId,
    desk: Rc<RefCell<Desk>>,
    /// Until the input comes.
    start: Option<Start<I>>,
    /// From then until the output.
    running: Option<Running<I>>,
    /// Each peer's first message of this round.
    heard: ByParty<Vec<u8>>,
}

impl<I: Realised> Task<I> {
    pub fn new(
        me: PartyId,
        all: PartySet,
        conduct: Conduct,
        protocol: impl AsyncFnOnce(Channel, I::Input) -> Result<I::Output, Abort> + 'static,
    ) -> Self {
        let desk = Rc::<RefCell<Desk>>::default();
        let channel = Channel::new(me, all, conduct, desk.clone());
        let start: Start<I> = Box::new(|input| Box::pin(async { protocol(channel, input).await }));
        Self {
            me,
            desk,
            start: Some(start),
            running: None,
            heard: ByParty::new(),
        }
    }

    fn port(&self) -> Port {
        I::INTERFACE.of(self.me)
    }

    /// Runs the protocol to its next exchange or its end.
    fn resume(&mut self, incoming: ByParty<Vec<u8>>, out: &mut Outbox) {
        let port = self.port();
        let Some(running) = &mut self.running else {
            return;
        };
        self.desk.borrow_mut().incoming = incoming;
        let poll = running
            .protocol
            .as_mut()
            .poll(&mut Context::from_waker(Waker::noop()));
        let desk = self.desk.take();

        if let Poll::Ready(result) = poll {
            out.send(
                port,
                running.caller,
                result.map_or_else(Body::Abort, I::output),
            );
            self.running = None;
            return;
        }
        running.calling = desk.callee.is_some();
        for (peer, packet) in desk.outgoing {
            match desk.callee {
                Some(helper) => out.send(
                    port,
                    Port::Helper(helper),
                    Body::Call {
                        peer,
                        input: packet,
                    },
                ),
                None => out.send(port, I::INTERFACE.of(peer), Body::Packet(packet)),
            }
        }
    }
}

impl<I: Realised> Node<Body> for Task<I> {
    fn ports(&self) -> Vec<Port> {
        vec![self.port()]
    }

    fn receive(&mut self, frame: Frame, out: &mut Outbox) -> Result<(), Fault> {
        match (frame.from, frame.body) {
            (Port::Party(_, peer), Body::Packet(packet)) => {
                self.heard.entry(peer).or_insert(packet.content.bytes);
            }
            (Port::Helper(_), Body::Replies { by_peer, .. }) => self.resume(by_peer, out),
            (caller, body) => {
                if let Some(input) = I::input(body)
                    && let Some(start) = self.start.take()
                {
                    self.running = Some(Running {
                        protocol: start(input),
                        caller,
                        calling: false,
                    });
                    self.resume(ByParty::new(), out);
                }
            }
        }
        Ok(())
    }

    fn end_round(&mut self, out: &mut Outbox) -> Result<(), Fault> {
        let heard = std::mem::take(&mut self.heard);
        if self
            .running
            .as_ref()
            .is_some_and(|running| !running.calling)
        {
            self.resume(heard, out);
        }
        Ok(())
    }
}
