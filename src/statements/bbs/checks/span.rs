//! The span comparison, which finds linear relations that nobody named.
//!
//! Fix sk, every a, e and s, and the corrupt parties' keys. What randomness is left is the masks
//! between honest parties. Resample it until the honest vectors (1, δ, α, δ, α, …) span no more,
//! in the real world and in F_Prep, and compare the two spaces.

use super::subject::{Subject, Tuples};
use crate::{
    crypto::{bbs::TupleValues, linear::Span, shamir::interpolate},
    functionalities::{
        prep::{Coins, corrupt_tuples, random_tuples},
        setup::deal,
    },
    protocols::{
        interfaces::{Admitted, Body, Port, Seeded, SetupInput},
        prep::{PrepRules, Store, tuple_function},
    },
    sim::terms::World,
    statements::bbs::{adversary::Corruption, scenario::plan::MAX_SPANNED_TUPLES},
    uc::{ByParty, PartyId, PartySet},
};
use blstrs::Scalar;
use ff::Field;
use std::{collections::BTreeMap, sync::Arc};

/// The real world's setup, to be run again with other masks between honest parties.
struct Rerun<'a> {
    subject: &'a Subject<'a>,
    inputs: ByParty<SetupInput>,
    rules: PrepRules,
    asked: Vec<(Admitted, PartyId)>,
}

impl Rerun<'_> {
    /// The stores of `parties`. Only the keys of honest pairs depend on `sample`.
    fn stores(&self, parties: PartySet, sample: u64) -> ByParty<Store> {
        let plan = self.subject.plan;
        let tape = self.subject.stack.f_setup_tape();
        let coins = |low, high| {
            let between_honest = plan.honest().contains(low) && plan.honest().contains(high);
            tape.of(low)
                .of(high)
                .numbered(&if between_honest { sample } else { 0 })
        };
        let mut expansions = ByParty::new();
        for (party, keys) in deal(&plan.session, &self.inputs, coins) {
            if parties.contains(party) {
                let input = self.inputs[&party].clone();
                expansions.insert(party, (self.rules.expand)(party, Seeded { input, keys }));
            }
        }
        expansions
            .into_iter()
            .map(|(party, expand)| (party, expand()))
            .collect()
    }

    fn vector(&self, mut tuple: impl FnMut(Admitted, PartyId) -> TupleValues) -> Vec<Scalar> {
        let tuples = self
            .asked
            .iter()
            .map(|&(request, party)| tuple(request, party));
        let entries = tuples.flat_map(|tuple| [tuple.delta, tuple.alpha]);
        std::iter::once(Scalar::ONE).chain(entries).collect()
    }

    fn real(&self) -> Span {
        let plan = self.subject.plan;
        Span::of(|sample| {
            let stores = self.stores(plan.honest(), sample);
            self.vector(|request, party| {
                let lagrange = (self.rules.lagrange)(request.signers);
                stores[&party].tuple(request.slot(&plan.session), request.signers, &lagrange)
            })
        })
    }

    /// F_Prep's sampling, with the real world's sk, a, e and s and its corrupt tuples.
    fn ideal(&self) -> Span {
        let plan = self.subject.plan;
        let session = &plan.session;
        let fixed = tuple_function(Arc::new(self.stores(session.committee.all(), 0)));
        let share = |(party, input): (&PartyId, &SetupInput)| (party.number(), input.key_share);
        let secret_key = interpolate(&self.inputs.iter().map(share).collect::<Vec<_>>(), 0);

        Span::of(|sample| {
            let kept = fixed.clone();
            let fresh = random_tuples(session, plan.tape().at("span").numbered(&sample));
            let tuples = Arc::new(move |slot, signers, party| {
                let TupleValues { delta, alpha, .. } = fresh(slot, signers, party);
                TupleValues {
                    delta,
                    alpha,
                    ..kept(slot, signers, party)
                }
            });
            let coins = Coins { secret_key, tuples };

            let mut sampled = BTreeMap::new();
            self.vector(|request, party| {
                let slot = request.slot(session);
                let signers = request.signers;
                let sample = || {
                    let corrupt = corrupt_tuples(&fixed, plan.corrupt, slot, signers);
                    coins.reverse_sample(corrupt, slot, signers, party)
                };
                sampled.entry((slot, signers)).or_insert_with(sample)[&party]
            })
        })
    }
}

/// A sentence, if the spans differ. `real` is the real world's run.
pub fn compare(real: &Subject<'_>, corruption: &Corruption, tuples: &Tuples) -> Option<String> {
    let mut inputs = corruption.inputs.clone();
    for event in real.events() {
        if let (Port::Party(_, party), Body::Seeds(input)) =
            (event.frame().from, &event.frame().body)
        {
            inputs.insert(party, (**input).clone());
        }
    }

    // Only a set with two honest members has masks to resample, so those come first.
    let mut asked: Vec<_> = tuples.keys().copied().collect();
    asked.sort_by_key(|(request, _)| request.signers.and(real.plan.honest()).len() < 2);
    asked.truncate(MAX_SPANNED_TUPLES);

    let rules = real.stack.wiring(World::Real).parties.prep;
    let rerun = Rerun {
        subject: real,
        inputs,
        rules,
        asked,
    };
    let spans = [rerun.real(), rerun.ideal()];
    let [real_freedom, ideal_freedom] = spans.each_ref().map(|span| span.rank() - 1);
    let difference = if real_freedom == ideal_freedom {
        "satisfy other linear relations in the real world than in the ideal one".into()
    } else {
        format!(
            "have {real_freedom} degrees of freedom in the real world, but {ideal_freedom} in the \
             ideal world"
        )
    };
    (spans[0] != spans[1]).then(|| format!("With all else fixed, the honest δ and α {difference}."))
}
