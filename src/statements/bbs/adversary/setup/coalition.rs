//! The corrupt parties together. They hold everything back until their last move. Then the
//! scenario's actions edit what their nodes would send, and after those the strategy does.

use super::{
    puppet::{Casting, Puppet},
    role::SetupAdversary,
    setup_log::{Alteration, SetupLog},
};
use crate::sim::terms::name_of;
use crate::{
    protocols::{
        interfaces::{
            Body, Frame,
            Interface::{KeyGen, Setup},
            KeyShare, Port, Stage,
        },
        prep::{PrepRules, tuple_function},
    },
    sim::view::{SetupMessage, SetupView},
    statements::bbs::adversary::{corruption::Corruption, strategy::Adversary},
    uc::{ByParty, Fault, PartyId, Seat},
};
use blstrs::G2Projective;
use std::{cell::RefCell, rc::Rc, sync::Arc};

pub struct Coalition {
    puppets: ByParty<Puppet>,
    view: SetupView,
    /// Where this round's messages start in the view.
    fresh: usize,
    record: Rc<RefCell<SetupLog>>,
    runs_protocols: bool,
    chooses_noise: bool,
    keeps_what_it_sends: bool,
    /// The key shares that the environment gives them, if there is no key generation.
    pub given_keys: ByParty<KeyShare>,

    public_shares: Vec<G2Projective>,
    rules: PrepRules,
}

impl Coalition {
    pub fn new(casting: &Casting<'_>) -> Self {
        let plan = casting.plan;
        let record = Rc::default();
        Self {
            puppets: plan
                .corrupt
                .iter()
                .map(|me| (me, Puppet::new(casting, me, &record)))
                .collect(),
            view: SetupView::new(plan.parties(), &plan.tape()),
            fresh: 0,
            record,
            runs_protocols: casting.backend.is_some(),
            chooses_noise: plan
                .schedule()
                .iter()
                .any(|tag| tag.stage() != Stage::Keygen),
            keeps_what_it_sends: plan.lineage.is_followed,
            given_keys: ByParty::new(),

            public_shares: Vec::new(),
            rules: casting.rules.prep.clone(),
        }
    }

    fn start(&mut self, strategy: &mut dyn Adversary) -> Result<(), Fault> {
        for (party, puppet) in &mut self.puppets {
            if self.chooses_noise {
                let mut record = self.record.borrow_mut();
                match puppet.lies.choose_noise(strategy) {
                    Ok(changed) => record.improvised |= changed,
                    Err(complaint) => record.complaints.push(complaint),
                }
            }
            puppet.start(self.given_keys.remove(party))?;
        }
        Ok(())
    }

    /// This round's messages from honest parties to `party`.
    fn heard(&self, party: PartyId) -> impl Iterator<Item = &SetupMessage> {
        self.view
            .received()
            .skip(self.fresh)
            .filter(move |message| message.to == party)
    }

    /// What the scenario's actions make of a message to an honest party. `twins` is the twin's.
    fn falsify(
        &self,
        mut message: SetupMessage,
        twins: Option<&SetupMessage>,
    ) -> Result<SetupMessage, Box<Frame>> {
        let puppet = &self.puppets[&message.from];
        let (to, tag) = (message.to, message.packet.tag);
        if let Some(twins) = twins.filter(|twins| twins.bytes() != message.bytes()) {
            message = twins.clone();
            message.notes.push(format!("{}: twin", message.from));
        }
        let heard: Vec<_> = self.heard(message.from).collect();
        puppet.lies.edit(to, &mut message.packet, &heard);
        let shown = puppet
            .lies
            .actions
            .iter()
            .filter(|action| action.shows_in(tag, to));
        message.notes.extend(shown.map(|action| {
            format!(
                "{}: {} changes {}",
                action.party,
                name_of(&action.kind),
                action.changes()
            )
        }));

        let complaints = &mut self.record.borrow_mut().complaints;
        if puppet.tamperer.pass(&mut message, &heard, complaints) {
            Ok(message)
        } else {
            Err(withheld(message).into())
        }
    }

    fn improvise(
        &mut self,
        strategy: &mut dyn Adversary,
        outbox: &mut Vec<SetupMessage>,
        frames: &mut Vec<Frame>,
    ) {
        let mut record = self.record.borrow_mut();
        self.view.key_shares = record.key_shares();
        let planned = outbox.clone();
        record
            .complaints
            .extend(strategy.setup_round(&self.view, outbox).err());

        for forged in outbox.extract_if(.., |message| !self.view.corrupt.contains(message.from)) {
            record
                .complaints
                .push(format!("the adversary cannot send as {}", forged.from));
        }
        for message in outbox.iter_mut() {
            if on_link(&planned, message).is_none_or(|planned| planned.bytes() != message.bytes()) {
                message
                    .notes
                    .push("changed by the adversary's strategy".into());
                record.improvised = true;
                record.rewritten.insert(message.packet.tag);
            }
        }
        for mut dropped in planned
            .into_iter()
            .filter(|planned| on_link(outbox, planned).is_none())
        {
            dropped
                .notes
                .push("dropped by the adversary's strategy".into());
            frames.push(withheld(dropped));
            record.improvised = true;
        }
    }

    /// Notes how `outbox` departs from `honest`. A party that has aborted sees no difference.
    fn note_alterations(&self, honest: &[SetupMessage], outbox: &[SetupMessage]) {
        let is_read = |message: &&SetupMessage| {
            message.helper.is_some()
                || self
                    .heard(message.from)
                    .any(|theirs| theirs.from == message.to)
        };
        let alteration = |message: &SetupMessage| {
            let sent = on_link(outbox, message).map(SetupMessage::bytes);
            Alteration::between(
                message.packet.tag,
                message.to,
                &message.packet.content,
                sent,
            )
        };
        self.record
            .borrow_mut()
            .alterations
            .extend(honest.iter().filter(is_read).filter_map(alteration));
    }
}

/// The first of `messages` with the same sender and recipient, which is the one that counts.
fn on_link<'a>(messages: &'a [SetupMessage], like: &SetupMessage) -> Option<&'a SetupMessage> {
    messages
        .iter()
        .find(|message| message.from == like.from && message.to == like.to)
}

fn port(message: &SetupMessage, party: PartyId) -> Port {
    match message.packet.tag.stage() {
        Stage::Keygen => KeyGen.of(party),
        _ => Setup.of(party),
    }
}

fn frame(message: SetupMessage) -> Frame {
    let from = port(&message, message.from);
    let frame = match message.helper {
        None => Frame::new(
            from,
            port(&message, message.to),
            Body::Packet(message.packet),
        ),
        Some(helper) => Frame::new(
            from,
            Port::Helper(helper),
            Body::Call {
                peer: message.to,
                input: message.packet,
            },
        ),
    };
    frame.noted(message.notes)
}

fn withheld(message: SetupMessage) -> Frame {
    let from = port(&message, message.from);
    let explain = |note| format!("{note} ({} to {})", message.packet.tag, message.to);
    Frame::new(from, from, Body::Withheld).noted(message.notes.iter().map(explain).collect())
}

impl SetupAdversary for Coalition {
    fn receive(&mut self, frame: Frame, _: &mut dyn Seat<Body>) -> Result<(), Fault> {
        match (frame.from, frame.to, &frame.body) {
            (_, _, Body::PublicShares(shares)) => self.public_shares.clone_from(shares),
            (Port::Party(_, from), Port::Party(_, to), Body::Packet(packet)) => {
                let packet = packet.clone();
                self.view.received.push(Rc::new(SetupMessage {
                    from,
                    to,
                    packet,
                    helper: None,
                    notes: Vec::new(),
                }));
            }
            _ => {}
        }
        match frame
            .to
            .party()
            .and_then(|party| self.puppets.get_mut(&party))
        {
            Some(puppet) if frame.from != Port::Environment => puppet.hear(frame),
            _ => Ok(()),
        }
    }

    fn last_move(
        &mut self,
        seat: &mut dyn Seat<Body>,
        strategy: &mut dyn Adversary,
    ) -> Result<(), Fault> {
        self.view.round += 1;
        if self.view.round == 1 {
            self.start(strategy)?;
        }

        let (mut honest, mut twins, mut frames) = (Vec::new(), Vec::new(), Vec::new());
        for said in self.puppets.values_mut().map(Puppet::speak) {
            honest.extend(said.messages);
            twins.extend(said.twins);
            frames.extend(said.inputs);
        }

        let among_themselves =
            honest.extract_if(.., |message| self.view.corrupt.contains(message.to));
        frames.extend(among_themselves.map(frame));

        let mut outbox = Vec::new();
        for message in &honest {
            match self.falsify(message.clone(), on_link(&twins, message)) {
                Ok(message) => outbox.push(message),
                Err(withheld) => frames.extend((!withheld.notes.is_empty()).then_some(*withheld)),
            }
        }
        if self.runs_protocols {
            self.improvise(strategy, &mut outbox, &mut frames);
        }
        self.note_alterations(&honest, &outbox);
        if self.keeps_what_it_sends {
            self.record
                .borrow_mut()
                .sent
                .extend(outbox.iter().cloned().map(Rc::new));
        }
        self.fresh = self.view.received.len();

        for frame in frames.into_iter().chain(outbox.into_iter().map(frame)) {
            // The world logs a message between corrupt parties, and does not hand it back.
            if let (Body::Packet(_), Some(recipient)) = (
                &frame.body,
                frame.to.party().and_then(|to| self.puppets.get_mut(&to)),
            ) {
                recipient.hear(frame.clone())?;
            }
            seat.send(frame)?;
        }
        self.puppets.values_mut().try_for_each(Puppet::end_round)
    }

    fn corruption(&self, public_key: G2Projective) -> Corruption {
        let mut inputs = ByParty::new();
        let mut stores = ByParty::new();
        for (&party, puppet) in &self.puppets {
            if let Some(seeded) = puppet.seeded() {
                inputs.insert(party, seeded.input.clone());
                stores.insert(party, (self.rules.expand)(party, seeded)());
            }
        }
        let stores = Arc::new(stores);
        Corruption {
            public_key,
            public_shares: self.public_shares.clone(),
            inputs,
            tuples: tuple_function(stores.clone()),
            stores,
        }
    }

    fn recollect(&mut self) -> SetupLog {
        let seeded = self
            .puppets
            .iter()
            .filter_map(|(&party, puppet)| Some((party, puppet.seeded()?)));
        SetupLog {
            received: std::mem::take(&mut self.view.received),
            seeded: seeded.collect(),
            ..self.record.take()
        }
    }
}
