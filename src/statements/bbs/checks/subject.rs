//! What a check is given.

use crate::{
    crypto::bbs::{Message, Signature, TupleValues},
    protocols::interfaces::Admitted,
    sim::{
        terms::{World, name_of},
        violation::Findings,
    },
    statements::bbs::{
        environment::Played,
        scenario::plan::{Plan, Sign},
        stack::Stack,
        trace::{Event, Shown, StepResult},
    },
    uc::PartyId,
};
use std::collections::BTreeMap;

/// One world's run as the checks read it.
pub struct Subject<'a> {
    pub stack: &'a Stack<'a>,
    pub plan: &'a Plan,
    pub world: World,
    pub played: &'a Played,
    pub steps: &'a [StepResult],
    /// The `sign` steps that name each slot and signer set.
    by_slot: BTreeMap<Admitted, Vec<usize>>,
}

impl<'a> Subject<'a> {
    pub fn new(stack: &'a Stack<'a>, world: World, played: &'a Played) -> Self {
        let plan = stack.plan;
        let mut by_slot = BTreeMap::<_, Vec<_>>::new();
        for (step, sign) in plan.signs() {
            if let Some(slot) = sign.request.slot.parsed(plan.session.committee) {
                by_slot.entry(slot).or_default().push(step);
            }
        }
        let steps = played.trace.steps();
        Self {
            stack,
            plan,
            world,
            played,
            steps,
            by_slot,
        }
    }

    pub fn events(&self) -> &'a [Event] {
        self.played.trace.events()
    }

    /// Whether the adversary's own shares and PRF keys are the true ones. After a cheat in setup
    /// that passes, it may not know them.
    pub fn adversary_knows_its_shares(&self) -> bool {
        let mut fits = self.played.fits.iter();
        self.played.setup_log.alterations.is_empty()
            || fits.all(|fit| !self.plan.corrupt.contains(fit.other) || fit.shares && fit.prf_key)
    }

    pub fn verifies(&self, message: &Message, signature: &Signature) -> bool {
        let public_key = self.played.trace.public_key();
        public_key.is_some_and(|key| self.stack.tables.verifier(key).verify(message, signature))
    }

    /// The slot of `step`, if t signers are named and every honest one admitted the same request
    /// in some step that `counts`.
    pub fn agreed(
        &self,
        step: usize,
        sign: &Sign,
        counts: impl Fn(usize) -> bool,
    ) -> Option<Admitted> {
        let committee = self.plan.session.committee;
        let slot = sign.request.slot.parsed(committee)?;

        // Each blind step has a commitment of its own.
        let repeats = |other: &Sign| {
            sign.blind.is_none()
                && other.blind.is_none()
                && other.request.message == sign.request.message
        };
        let same = |&other: &usize| {
            (other == step || self.plan.sign(other).is_some_and(repeats)) && counts(other)
        };
        let steps: Vec<usize> = self.by_slot[&slot].iter().copied().filter(same).collect();

        let admitted = |party| steps.iter().any(|&step| self.steps[step].admitted(party));
        let honest = slot.signers.minus(self.plan.corrupt);
        (slot.signers.len() == committee.threshold() && honest.iter().all(admitted)).then_some(slot)
    }
}

/// The honest tuples, by request and party.
pub type Tuples = BTreeMap<(Admitted, PartyId), Shown<TupleValues>>;

impl Findings {
    /// Something is wrong in one world. `detail` is a clause.
    pub(super) fn trip(&mut self, subject: &Subject<'_>, code: &str, event: usize, detail: String) {
        let mut events = [None; 2];
        events[subject.world as usize] = Some(event);
        let detail = format!("In the {} world, {detail}.", name_of(&subject.world));
        self.differ(code, subject.events()[event].round, events, detail);
    }
}
