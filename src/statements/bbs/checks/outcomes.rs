//! `same-outcomes`: both worlds give the environment the same outputs in the same rounds.

use super::subject::Subject;
use crate::{
    sim::{terms::Label, violation::Findings},
    statements::bbs::outcome::Outcome,
    uc::Address,
};
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

/// Where the environment gets an output. A verdict comes from no party.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Outlet {
    step: usize,
    who: Option<Address>,
}

/// Something that the environment gets from an honest party.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Seen {
    /// An ignored request and a pending one look alike from outside.
    Nothing,
    Abort,
    Tuple,
    Answered,
    /// The signature that first occurs at this place. The worlds' keys may differ, so only the
    /// pattern of equal signatures can be compared.
    Signature(Outlet),
    Validity(bool),
}

#[derive(Clone, Copy)]
struct Observation {
    seen: Seen,
    round: u64,
    /// `None` if the world has no event for this place.
    event: Option<usize>,
}

struct Words {
    code: &'static str,
    /// It follows the party's name.
    phrase: String,
}

impl Outlet {
    fn name(self) -> String {
        (self.who).map_or("the verifier".into(), |address| address.to_string())
    }
}

impl Seen {
    fn words(self, step: usize, round: u64) -> Words {
        let (code, phrase) = match self {
            Seen::Nothing => ("nothing", "outputs nothing".into()),
            Seen::Abort => ("abort", format!("aborts in round {round}")),
            Seen::Answered => ("share", "answers the client".into()),
            Seen::Tuple => ("tuple", "outputs a tuple".into()),
            Seen::Signature(first) if first.step < step => (
                "old-signature",
                format!(
                    "outputs the signature of step {} again in round {round}",
                    first.step + 1
                ),
            ),
            Seen::Signature(_) => ("signature", format!("outputs a signature in round {round}")),
            Seen::Validity(true) => ("valid", "finds the signature valid".into()),
            Seen::Validity(false) => ("invalid", "finds the signature invalid".into()),
        };
        Words { code, phrase }
    }
}

fn observations(subject: &Subject<'_>) -> BTreeMap<Outlet, Observation> {
    let mut all = BTreeMap::new();
    let mut first_places = BTreeMap::new();
    let mut observe = |place, seen, event: usize| {
        let round = subject.events()[event].round;
        all.insert(
            place,
            Observation {
                seen,
                round,
                event: Some(event),
            },
        );
    };
    for (step, result) in subject.steps.iter().enumerate() {
        for (&address, output) in &result.outputs {
            let place = Outlet {
                step,
                who: Some(address),
            };
            let seen = match output.value {
                Outcome::Signature(signature) => {
                    Seen::Signature(*first_places.entry(signature.to_bytes()).or_insert(place))
                }
                Outcome::Abort(_) => Seen::Abort,
                Outcome::Tuple(_) => Seen::Tuple,
                Outcome::Share => Seen::Answered,
                Outcome::Ignored(_) | Outcome::Pending => Seen::Nothing,
            };
            observe(place, seen, output.event);
        }
        if let Some(verdict) = result.verdict {
            let seen = result.valid().map_or(Seen::Nothing, Seen::Validity);
            observe(Outlet { step, who: None }, seen, verdict.event);
        }
    }
    all
}

/// All that is compared of one output.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Output {
    place: Outlet,
    seen: Seen,
    round: u64,
}

/// A clause.
impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { place, seen, round } = self;
        let phrase = seen.words(place.step, *round).phrase;
        write!(f, "in step {}, {} {phrase}", place.step + 1, place.name())
    }
}

pub fn outputs(subject: &Subject<'_>) -> impl Iterator<Item = Output> + use<> {
    let outputs = observations(subject)
        .into_iter()
        .map(|(place, Observation { seen, round, .. })| Output { place, seen, round });
    outputs.filter(|output| output.seen != Seen::Nothing)
}

pub fn check(worlds: [&Subject<'_>; 2], findings: &mut Findings) {
    if !same_setup_results(worlds, findings) {
        return;
    }
    let observed = worlds.map(observations);
    let places: BTreeSet<&Outlet> = observed.iter().flat_map(BTreeMap::keys).collect();
    for place in places {
        let [real, ideal] = &[0, 1].map(|world| {
            let nothing = Observation {
                seen: Seen::Nothing,
                round: 0,
                event: None,
            };
            observed[world].get(place).copied().unwrap_or(nothing)
        });
        findings.instances += 1;
        if real.seen != ideal.seen || real.seen != Seen::Nothing && real.round != ideal.round {
            report(*place, [real, ideal], findings);
        }
    }
}

fn same_setup_results(worlds: [&Subject<'_>; 2], findings: &mut Findings) -> bool {
    let [real, ideal] = worlds.map(|subject| subject.played.trace.setup_by_party());
    for (party, real) in real {
        findings.instances += 1;
        let results = [real, &ideal[party]];
        let [real, ideal] = results.map(|result| {
            if result.value.is_ok() {
                "succeeds"
            } else {
                "aborts"
            }
        });
        if real != ideal {
            let detail = format!(
                "For {party}, setup {real} in the real world, but {ideal} in the ideal world."
            );
            findings.differ(
                &format!("setup-{real}"),
                0,
                results.map(|result| Some(result.event)),
                detail,
            );
            findings.relabel(Label::Security);
            return false;
        }
    }
    true
}

fn report(place: Outlet, sides: [&Observation; 2], findings: &mut Findings) {
    let [real, ideal] = sides.map(|side| side.seen.words(place.step, side.round));
    let step = place.step + 1;
    let who = place.name();
    let detail = if real.phrase == ideal.phrase {
        format!("In step {step}, {who}'s signature equals another party's in one world only.")
    } else {
        format!(
            "In step {step}, {who} {} in the real world, but {} in the ideal world.",
            real.phrase, ideal.phrase
        )
    };

    // The worlds part when the first of them outputs something.
    let outputs = sides.iter().filter(|side| side.seen != Seen::Nothing);
    let round = outputs
        .map(|side| side.round)
        .min()
        .unwrap_or(sides[0].round);
    let code = format!("{}/{}", real.code, ideal.code);
    findings.differ(&code, round, sides.map(|side| side.event), detail);
    // The adversary has a signature that F_tsig does not know.
    if real.code == "valid" && ideal.code == "invalid" {
        findings.relabel(Label::Security);
    }
}
