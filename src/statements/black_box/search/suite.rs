//! All that is tried on one program in one committee.

use super::{
    attack::{Attack, Rank},
    cast::{Cast, play},
    honest::Writer,
};
use crate::{
    crypto::bbs::Scheme,
    runtime::program::Outside,
    sim::{file::ExpectFile, scenario::Scenario, search::Dice},
    statements::black_box::{
        case::Case,
        program::Profile,
        scenario::file::{BlackBoxAction, BlackBoxFile, Deed, ENGINE, Order, Trick},
    },
    uc::{Committee, Fault},
};
use itertools::Itertools;

pub struct Suite {
    writer: Writer,
    casts: Vec<Cast>,
}

impl Suite {
    /// Runs the program, to learn its messages.
    pub fn new(outside: &Outside, committee: Committee, scheme: Scheme) -> Result<Self, Fault> {
        let (parties, threshold) = (committee.size() as u64, committee.threshold() as u64);
        let blank = BlackBoxFile {
            parties,
            threshold,
            scheme,
            engine: Some(ENGINE.into()),
            // Nobody knows what an attack should come to, so only the checks fail a run.
            expect: ExpectFile {
                setup: Some("any".into()),
                ..ExpectFile::default()
            },
            ..BlackBoxFile::default()
        };
        let two_attributes = BlackBoxFile {
            attributes: Some(2),
            ..blank.clone()
        };
        let writer = Writer {
            profile: play(&two_attributes, outside)?.profile,
            blank,
        };
        // Protocols often treat the lowest and the highest number apart, so both are corrupt once.
        let sets = match threshold {
            1 => vec![Vec::new()],
            _ => vec![vec![1], (parties + 2 - threshold..=parties).rev().collect()],
        };
        let sizes = threshold..=parties.min(threshold + 1);
        let casts = sizes
            .cartesian_product(sets)
            .map(|(signers, corrupt)| Cast::new(&writer, corrupt, signers, outside));
        let mut casts: Vec<Cast> = casts.try_collect()?;
        casts.retain(|cast| !cast.is_wide() || !cast.attacks.is_empty());
        Ok(Self { writer, casts })
    }

    pub fn profile(&self) -> &Profile {
        &self.writer.profile
    }

    pub fn attacks(&self) -> impl Iterator<Item = (&Cast, &Attack)> {
        self.casts
            .iter()
            .flat_map(|cast| cast.attacks.iter().map(move |attack| (cast, attack)))
    }

    fn without_a_lie(&self) -> impl Iterator<Item = BlackBoxFile> {
        let of_the_casts = self
            .casts
            .iter()
            .filter(|cast| !cast.is_wide())
            .flat_map(|cast| cast.honest_runs().into_iter().chain(cast.intrusion()));
        of_the_casts.chain(self.writer.suite())
    }

    /// The honest runs, and each routine attack by itself.
    pub fn scenarios(&self) -> Vec<Scenario> {
        let routine = self
            .attacks()
            .filter(|(_, attack)| attack.rank == Rank::Routine);
        let files = self
            .without_a_lie()
            .chain(routine.map(|(cast, attack)| cast.file(std::slice::from_ref(attack))));
        let load = |file| Case::new("", file).expect("the suite writes valid files");
        files
            .map(|file| {
                Scenario::new(Case {
                    is_generated: true,
                    ..load(file)
                })
            })
            .collect()
    }

    /// The same and every other attack, those that know most first, and otherwise in random order.
    pub fn shuffled(&self, mut dice: Dice) -> Vec<BlackBoxFile> {
        let mut place = |attack: &Attack| {
            let BlackBoxAction {
                kind,
                how,
                field,
                onward,
                ..
            } = &attack.action;
            let spread = match attack.rank {
                _ if *kind == Deed::Misconfigure
                    || matches!(how, Some(Trick::Twin | Trick::Grind)) =>
                {
                    1
                }
                Rank::Routine if *kind == Deed::Mishear || *how == Some(Trick::Add) => 4,
                Rank::Routine if field.is_some() || onward.is_some() => 8,
                Rank::Routine => 12,
                Rank::Thorough => return (4 << 16) + dice.below(32 << 16),
            };
            dice.below(spread << 16)
        };
        let attacks = self
            .attacks()
            .map(|(cast, attack)| (place(attack), cast.file(std::slice::from_ref(attack))));
        let attacks = attacks
            .sorted_by_key(|(place, _)| *place)
            .map(|(_, file)| file);
        // The search has seeds of its own.
        self.without_a_lie()
            .filter(|file| file.seed == 0)
            .interleave(attacks)
            .collect()
    }

    pub fn random_honest(&self, mut dice: Dice) -> BlackBoxFile {
        self.writer.random(&mut dice)
    }

    /// Up to three attacks together, with other seeds, bits and recipients.
    pub fn random(&self, mut dice: Dice) -> BlackBoxFile {
        let cast = &self.casts[dice.below(self.casts.len() as u64) as usize];
        let flips = cast
            .attacks
            .iter()
            .filter(|attack| attack.action.how == Some(Trick::Flip))
            .cloned()
            .collect_vec();
        let mut attacks = Vec::new();
        for _ in 0..dice.weighted(&[(1, 3), (2, 2), (3, 1)]) {
            let pool = if dice.percent(25) {
                &flips
            } else {
                &cast.attacks
            };
            let Some(mut attack) = dice.pick(pool) else {
                break;
            };
            let action = &mut attack.action;
            if action.how == Some(Trick::Flip) {
                // Lengths, counts and numbers of parties mostly come first.
                let bits = if dice.percent(50) {
                    attack.bits.min(128)
                } else {
                    attack.bits
                };
                action.bit = Some(dice.below(bits.max(1)));
            }
            if matches!(attack.phase, "keygen" | "refresh") && action.kind != Deed::Mishear {
                action.to = dice.subset(40, &cast.honest).or(action.to.take());
            }
            if action.field.is_some() {
                action.also = dice.weighted(&[
                    (action.also, 8),
                    (Some(Order::Before), 1),
                    (Some(Order::After), 1),
                ]);
                action.onward = action.onward.or(dice.percent(10).then_some(true));
            }
            attack.is_covered_up &= dice.percent(70);
            attacks.push(attack);
        }
        BlackBoxFile {
            seed: dice.below(1 << 16),
            ..cast.file(&attacks)
        }
    }
}
