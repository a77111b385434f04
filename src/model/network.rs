//! What the parties of one run share, which is the clock, the random oracle and the boxes, and what
//! each has to itself.

use super::{ideal::Ideal, session::Session};
use crate::{
    crypto::{fields::Encoded, hash::Digest, watch::Watch},
    uc::{Helper, Packet, PartyId, PartySet, Tag, Tape},
};
use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
    future::poll_fn,
    rc::Rc,
    task::Poll,
};

/// What is the same in every run of a scenario.
#[derive(Clone)]
pub struct Setup {
    pub session: Session,
    pub corrupt: PartySet,
    pub flaw: Option<&'static str>,
    /// The statements whose protocols replace their functionalities.
    pub protocols: Vec<&'static str>,
}

impl Setup {
    pub fn honest(&self) -> PartySet {
        self.session.parties().minus(self.corrupt)
    }
}

pub struct Network {
    pub setup: Setup,
    /// The checks that have held, by their reasons.
    pub passed: RefCell<BTreeSet<&'static str>>,
    pub is_ideal: bool,
    pub deeds: RefCell<Vec<Done>>,
    /// For the functionalities' coins.
    pub(super) tape: Tape,
    pub watch: Watch,
    /// What each digest is the hash of.
    pub(super) preimages: RefCell<BTreeMap<Digest, Vec<Encoded>>>,
    /// By the path of their call.
    pub(super) boxes: RefCell<BTreeMap<String, Rc<Ideal>>>,
    round: Cell<u64>,
    /// For how many rounds nobody has sent anything.
    quiet: Cell<u64>,
    /// Whether a party has done something, other than send, that another may be waiting for.
    pub is_stirred: Cell<bool>,
}

/// What a story tells of a run, besides its messages.
#[derive(Clone)]
pub enum Deed {
    Note(String),
    /// A simulator has given the statement's box this corrupt party's input.
    Gave(PartyId, Encoded),
    /// The statement's box has given a simulator this corrupt party's output.
    Got(PartyId, Encoded),
}

pub struct Done {
    /// From 1.
    pub round: u64,
    /// In the ideal world, an honest party's deeds are its simulator's.
    pub by: PartyId,
    pub deed: Deed,
}

/// Deadlines pass when the network falls quiet. Those for corrupt parties pass first, so an honest party
/// that waits in vain can still tell the others so in time.
#[derive(Clone, Copy)]
pub enum Deadline {
    ForACorruptParty = 1,
    Last = 2,
}

impl Network {
    pub fn new(setup: Setup, is_ideal: bool, tape: Tape) -> Self {
        Self {
            setup,
            passed: RefCell::default(),
            deeds: RefCell::default(),
            is_ideal,
            tape,
            watch: Watch::default(),
            preimages: RefCell::default(),
            boxes: RefCell::default(),
            round: Cell::default(),
            quiet: Cell::default(),
            is_stirred: Cell::default(),
        }
    }

    pub fn record(&self, by: PartyId, deed: Deed) {
        let round = self.round.get() + 1;
        self.deeds.borrow_mut().push(Done { round, by, deed });
    }

    pub fn end_round(&self, was_quiet: bool) {
        self.round.update(|round| round + 1);
        self.quiet
            .update(|quiet| if was_quiet { quiet + 1 } else { 0 });
    }

    /// `None` if the deadline passes before `look` finds anything.
    pub(super) async fn wait<T>(
        &self,
        deadline: Deadline,
        mut look: impl FnMut() -> Option<T>,
    ) -> Option<T> {
        let start = self.round.get();
        poll_fn(|_| match look() {
            None if self.quiet.get().min(self.round.get() - start) < deadline as u64 => {
                Poll::Pending
            }
            found => Poll::Ready(found),
        })
        .await
    }
}

/// A message on its way out.
pub struct Posted {
    pub to: PartyId,
    pub packet: Packet,
    /// The functionality that this is a dealing with, if it is not a protocol's message.
    pub helper: Option<Helper>,
}

/// One running party.
pub struct Actor {
    pub me: PartyId,
    pub(super) attack: Option<&'static str>,
    tape: Tape,
    draws: Cell<u64>,
    pub inbox: RefCell<BTreeMap<(PartyId, Tag), Encoded>>,
    pub outbox: RefCell<Vec<Posted>>,
    pub(super) sent: Numbering,
    pub(super) awaited: Numbering,
    /// Where a failed check is said to be.
    pub(super) latest: Cell<Option<Tag>>,
    /// The output that it is about to choose.
    pub(super) wish: Cell<Option<Encoded>>,
    /// The checks that a corrupt party has failed, and has gone on after.
    pub overlooked: RefCell<Vec<&'static str>>,
    /// The first answers that a corrupt party has had from the oracle.
    pub answers: RefCell<Vec<Encoded>>,
    /// Whether the environment has asked it for the second phase.
    pub is_in_second_phase: Cell<bool>,
}

impl Actor {
    pub fn new(me: PartyId, attack: Option<&'static str>, tape: Tape) -> Self {
        Self {
            me,
            attack,
            tape,
            draws: Cell::default(),
            inbox: RefCell::default(),
            outbox: RefCell::default(),
            sent: Numbering::default(),
            awaited: Numbering::default(),
            latest: Cell::default(),
            wish: Cell::default(),
            overlooked: RefCell::default(),
            answers: RefCell::default(),
            is_in_second_phase: Cell::default(),
        }
    }

    pub(super) fn fresh_tape(&self) -> Tape {
        self.tape
            .numbered(&self.draws.replace(self.draws.get() + 1))
    }
}

/// Tells apart the messages of one name between two parties: `ot/offer`, `ot/offer/2`, and so on.
#[derive(Default)]
pub(super) struct Numbering(RefCell<BTreeMap<(PartyId, Tag), usize>>);

impl Numbering {
    pub fn next(&self, peer: PartyId, tag: Tag) -> Tag {
        let mut counts = self.0.borrow_mut();
        match *counts
            .entry((peer, tag))
            .and_modify(|count| *count += 1)
            .or_default()
        {
            0 => tag,
            index => tag.nth(index),
        }
    }
}
