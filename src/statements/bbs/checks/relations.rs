//! Theorem 2's distinguishers: relations among honest tuples that an environment can test.

use super::{
    span,
    subject::{Subject, Tuples},
};
use crate::{
    crypto::{bbs::TupleValues, fixed_base::G2},
    protocols::interfaces::Admitted,
    sim::violation::Findings,
    statements::bbs::{
        adversary::Corruption,
        outcome::Outcome,
        scenario::plan::{MAX_SPANNED_TUPLES, Plan},
        trace::Shown,
    },
    uc::{Address, ByParty, PartyId, PartySet},
};
use blstrs::Scalar;
use std::collections::BTreeMap;

/// A distinguisher's answers, by the claim that it tested.
type Answers = BTreeMap<String, Shown<bool>>;

/// All that a distinguisher has: what the environment knows of one world.
struct Knowledge<'a> {
    plan: &'a Plan,
    corruption: &'a Corruption,
    tuples: Tuples,
}

impl<'a> Knowledge<'a> {
    fn of(subject: &Subject<'a>) -> Option<Self> {
        let plan = subject.plan;
        let mut tuples = Tuples::new();
        for (step, result) in plan.steps.iter().zip(subject.steps) {
            let request = step
                .slot()
                .and_then(|slot| slot.parsed(plan.session.committee));
            for (&address, &Shown { value, event }) in &result.outputs {
                if let (Some(request), Address::Party(party), Outcome::Tuple(value)) =
                    (request, address, value)
                {
                    tuples
                        .entry((request, party))
                        .or_insert(Shown { value, event });
                }
            }
        }
        let corruption = subject.played.corruption.as_ref()?;
        Some(Self {
            plan,
            corruption,
            tuples,
        })
    }

    /// Σδ = a·(sk + e), tested in the exponent, and Σα = a·s.
    fn equation_4(&self) -> Answers {
        let session = &self.plan.session;
        let mut answers = Answers::new();
        let requests: BTreeMap<Admitted, usize> = (self.tuples.iter())
            .filter(|((request, _), _)| request.signers.len() == session.committee.threshold())
            .map(|((request, _), tuple)| (*request, tuple.event))
            .collect();
        for (request, event) in requests {
            let Admitted { ssid, signers } = request;
            let tuple = |party| match self.plan.corrupt.contains(party) {
                true => Some((self.corruption.tuples)(
                    request.slot(session),
                    signers,
                    party,
                )),
                false => self.tuples.get(&(request, party)).map(|tuple| tuple.value),
            };

            let Some(sum) = signers
                .iter()
                .try_fold(TupleValues::default(), |sum, party| {
                    Some(sum + tuple(party)?)
                })
            else {
                continue;
            };

            let TupleValues {
                a,
                e,
                s,
                delta,
                alpha,
            } = sum;
            let value = G2.times_public(&(delta - a * e)) == self.corruption.public_key * a
                && alpha == a * s;
            let claim =
                format!("the tuples of slot {ssid} and signers {signers} satisfy equation (4)");
            answers.insert(claim, Shown { value, event });
        }
        answers
    }

    /// Whether a party's a, e and s stay the same when it asks for one slot under two signer sets.
    fn same_across_sets(&self) -> Answers {
        let mut answers = Answers::new();
        let mut latest = BTreeMap::new();
        for (&(Admitted { ssid, signers }, party), tuple) in &self.tuples {
            let secrets = [tuple.value.a, tuple.value.e, tuple.value.s];
            if let Some((other, earlier)) = latest.insert((ssid, party), (signers, secrets)) {
                let claim = format!(
                    "{party} gets the same a, e and s in slot {ssid} for signers {other} and \
                     {signers}"
                );
                answers.insert(
                    claim,
                    Shown {
                        value: secrets == earlier,
                        event: tuple.event,
                    },
                );
            }
        }
        answers
    }

    /// Whether a value occurs twice, other than for one party and slot.
    fn repeated_values(&self) -> Answers {
        let count = if self.plan.session.suite.scheme().has_s() {
            5
        } else {
            3
        };
        let mut answers = Answers::new();
        let mut owners = BTreeMap::new();
        for (&(Admitted { ssid, signers }, party), tuple) in &self.tuples {
            let TupleValues {
                a,
                e,
                s,
                delta,
                alpha,
            } = tuple.value;
            let mut repeats = false;
            for (field, value) in [a, e, delta, s, alpha].into_iter().take(count).enumerate() {
                let owner = (ssid, party, field);
                repeats |= *owners.entry(value).or_insert(owner) != owner;
            }
            let claim =
                format!("{party}'s tuple for slot {ssid} and signers {signers} repeats a value");
            answers.insert(
                claim,
                Shown {
                    value: repeats,
                    event: tuple.event,
                },
            );
        }
        answers
    }

    /// Honest parties who use one slot under signer sets that differ only in corrupt members. Unless
    /// tuples are bound to their set, the masks between the honest parties cancel in Σα, and what is
    /// left is known to the environment.
    fn alphas_across_sets(&self) -> Answers {
        let mut answers = Answers::new();
        if !self.plan.session.suite.scheme().has_s() {
            return answers;
        }
        let mut groups = BTreeMap::<(u64, PartySet), ByParty<Vec<Held>>>::new();
        for (&(request, party), &tuple) in &self.tuples {
            let honest = request.signers.minus(self.plan.corrupt);
            let group = groups.entry((request.ssid, honest)).or_default();
            group.entry(party).or_default().push(Held {
                party,
                request,
                tuple,
            });
        }

        for ((ssid, honest), members) in groups {
            // The first member's first set against the others' last ones.
            let pick = |(rank, held): (usize, &Vec<Held>)| {
                held[if rank == 0 { 0 } else { held.len() - 1 }]
            };
            let picks: Vec<Held> = members.values().enumerate().map(pick).collect();
            if picks.len() < honest.len()
                || picks.iter().all(|pick| pick.request == picks[0].request)
            {
                continue;
            }

            let sum = picks
                .iter()
                .fold(TupleValues::default(), |sum, pick| sum + pick.tuple.value);
            let known: Scalar = picks.iter().map(|pick| self.alpha_with_corrupt(pick)).sum();
            let answer = Shown {
                value: sum.alpha == sum.a * sum.s + known,
                event: picks.iter().map(|pick| pick.tuple.event).max().unwrap_or(0),
            };
            let claim = format!(
                "the α of {honest} in slot {ssid} add up as predicted, though the signer sets \
                 differ"
            );
            answers.insert(claim, answer);
        }
        answers
    }

    /// The part of α_i that comes from corrupt signers j: a_j·s_i + a_i·s_j, less j's own share of it.
    fn alpha_with_corrupt(
        &self,
        Held {
            party,
            request,
            tuple,
        }: &Held,
    ) -> Scalar {
        let slot = request.slot(&self.plan.session);
        let part = |j| {
            let store = &self.corruption.stores[&j];
            let theirs = store.secrets(slot);
            let product = theirs.a * tuple.value.s + tuple.value.a * theirs.s;
            product - store.ole_shares(slot, request.signers, *party).alpha
        };
        request
            .signers
            .and(self.plan.corrupt)
            .iter()
            .map(part)
            .sum()
    }
}

/// One honest party's tuple for one request.
#[derive(Clone, Copy)]
struct Held {
    party: PartyId,
    request: Admitted,
    tuple: Shown<TupleValues>,
}

pub fn completeness(subject: &Subject<'_>, findings: &mut Findings) {
    for (claim, answer) in Knowledge::of(subject)
        .iter()
        .filter(|_| subject.adversary_knows_its_shares())
        .flat_map(Knowledge::equation_4)
    {
        findings.instances += 1;
        if !answer.value {
            findings.trip(
                subject,
                "equation-4",
                answer.event,
                format!("it is false that {claim}"),
            );
        }
    }
}

pub fn same_relations(worlds: [&Subject<'_>; 2], findings: &mut Findings) {
    let [Some(mut real), Some(mut ideal)] = worlds.map(Knowledge::of) else {
        return;
    };
    // An output that only one world gives is for `same-outcomes` to report.
    real.tuples.retain(|key, _| ideal.tuples.contains_key(key));
    ideal.tuples.retain(|key, _| real.tuples.contains_key(key));
    let round = |event: usize| worlds[0].events()[event].round;

    type Distinguisher = fn(&Knowledge<'_>) -> Answers;
    let distinguishers: [(&str, Distinguisher); 4] = [
        ("equation-4", |knowledge| knowledge.equation_4()),
        ("same-across-sets", |knowledge| knowledge.same_across_sets()),
        ("repeated-values", |knowledge| knowledge.repeated_values()),
        ("alphas-across-sets", |knowledge| {
            knowledge.alphas_across_sets()
        }),
    ];
    for (code, distinguisher) in distinguishers {
        let ideal_answers = distinguisher(&ideal);
        for (claim, real) in distinguisher(&real) {
            let Some(ideal) = ideal_answers.get(&claim) else {
                continue;
            };
            findings.instances += 1;
            if real.value != ideal.value {
                let world = if real.value { "real" } else { "ideal" };
                let detail = format!("Only in the {world} world, {claim}.");
                findings.differ(
                    code,
                    round(real.event),
                    [Some(real.event), Some(ideal.event)],
                    detail,
                );
            }
        }
    }

    // The span comparison is costly, and would only repeat what a named relation has shown.
    if let Some(last) = real
        .tuples
        .keys()
        .next_back()
        .filter(|_| findings.violations.is_empty())
    {
        findings.instances += 1;
        if real.tuples.len() > MAX_SPANNED_TUPLES {
            findings.leave_out(format!(
                "The span comparison takes only {MAX_SPANNED_TUPLES} of the {} tuples.",
                real.tuples.len()
            ));
        }
        if worlds[0].plan.backend().is_some() {
            findings.leave_out("The span comparison deals keys with F_Setup, so it says nothing about the engine's masks.");
        }
        if let Some(detail) = span::compare(worlds[0], real.corruption, &real.tuples) {
            let events = [&real, &ideal].map(|world| world.tuples[last].event);
            findings.differ("span", round(events[0]), events.map(Some), detail);
        }
    }
}
