//! F_Prep or F_tsig with one more power for the adversary: before the key is out, it may stop single
//! parties. Such a party outputs abort, and from then on takes no request.

use crate::{
    protocols::interfaces::{Body, Frame, Influence, Outbox, Port, Refusal},
    uc::{Abort, ByParty, Fault, Node},
};

pub struct Selective<N> {
    inner: N,
    stopped: ByParty<Abort>,
    decided: bool,
}

impl<N> Selective<N> {
    pub fn new(inner: N) -> Self {
        Self {
            inner,
            stopped: ByParty::new(),
            decided: false,
        }
    }

    fn filter(&mut self, out: &mut Outbox) {
        for frame in out.frames_mut() {
            if let (Port::Party(_, party), Body::Ready(_) | Body::Abort(_)) =
                (frame.from, &frame.body)
            {
                self.decided = true;
                if let Some(&abort) = self.stopped.get(&party) {
                    frame.body = Body::Abort(abort);
                }
            }
        }
    }
}

impl<N: Node<Body>> Node<Body> for Selective<N> {
    fn ports(&self) -> Vec<Port> {
        self.inner.ports()
    }

    fn receive(&mut self, frame: Frame, out: &mut Outbox) -> Result<(), Fault> {
        match (frame.to, &frame.body) {
            (Port::Backdoor(_), &Body::Influence(Influence::Stop(party, abort)))
                if !self.decided =>
            {
                self.stopped.insert(party, abort);
            }
            (Port::Party(_, party), Body::Sign(_) | Body::AskTuple(_))
                if self.stopped.contains_key(&party) =>
            {
                out.send(frame.to, frame.from, Body::Ignored(Refusal::NoSetup));
            }
            _ => self.inner.receive(frame, out)?,
        }
        self.filter(out);
        Ok(())
    }

    fn end_round(&mut self, out: &mut Outbox) -> Result<(), Fault> {
        self.inner.end_round(out)?;
        self.filter(out);
        Ok(())
    }
}
