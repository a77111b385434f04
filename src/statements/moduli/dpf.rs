//! Two parties make the keys of a DPF from the PRG.

use super::{
    aes_tree,
    evaluation::{self, Described, evaluate, transfers},
    setting::{CORRELATIONS, PASSIVE_LABEL, figures, has_a_dealer},
};
use crate::{
    crypto::planes::Bits,
    model::{
        Abort, ByParty, Coins, Functionality, Hybrid, Parameter, Party, Realisation, Session,
        Simulation, Variant, message,
    },
    protocols::moduli::{
        circuits::Circuit,
        dealer::Bill,
        dpf::{SEED_BITS, Tree, WORD_BITS},
        gates::ByWire,
        modulus::Digits,
    },
    statements::transfers::{BASE_SENDER, BaseOt, TRANSFERS},
    uc::PartyId,
};
use std::ops::RangeInclusive;

const DEPTH: Parameter = Parameter::new("depth", 1, 4).measured_up_to(25);

impl Described for Tree {
    fn of(session: &Session) -> Self {
        Self {
            depth: session.get(DEPTH),
        }
    }
}

message! {
    pub struct Input {
        /// The seed of this party's own root.
        root: Bits,
        /// These two are shares.
        position: Bits,
        payload: Bits,
    }
}

impl Input {
    fn wires(&self, party: PartyId) -> [Bits; 4] {
        let mut roots = [self.root, Bits::zero(SEED_BITS)];
        roots.rotate_left(usize::from(party.number()) - 1);
        [roots[0], roots[1], self.position, self.payload]
    }
}

pub struct FDpf;

impl Functionality for FDpf {
    const NAME: &'static str = "F_DPF";
    const DEFINITION: &'static str = "Each party gives the seed of its root, and XOR shares of a position and of a payload. Both get the correction words with which the two trees differ by that payload at that position, and nowhere else.";
    const PARTIES: RangeInclusive<usize> = 2..=2;
    const PARAMETERS: &'static [Parameter] = &[DEPTH];

    type Input = Input;
    type Output = Vec<bool>;

    fn input(session: &Session, _: PartyId, coins: &mut Coins) -> Input {
        let [root, position, payload] =
            [SEED_BITS, session.get(DEPTH), SEED_BITS].map(|len| Bits::random(len, &mut coins.0));
        Input {
            root,
            position,
            payload,
        }
    }

    fn evaluate(session: &Session, inputs: &ByParty<Input>, _: &mut Coins) -> ByParty<Vec<bool>> {
        let wires = [0, 1, 2, 3].map(|wire| {
            inputs
                .iter()
                .map(|(&party, input)| input.wires(party)[wire])
                .sum()
        });
        let words = Tree::of(session)
            .in_the_clear(&wires, ByWire::default())
            .bits;
        inputs.keys().map(|&party| (party, words.clone())).collect()
    }
}

#[derive(Default)]
pub struct PrgDpf {
    lies: ByWire,
}

impl Realisation for PrgDpf {
    const NAME: &'static str = "prg-dpf";
    const DESCRIPTION: &'static str = "Two parties make the keys of a DPF, by evaluating the PRG from alternating moduli on shares.";
    const PASSIVE: bool = true;
    const OWN_PARAMETERS: &'static [Parameter] = &[CORRELATIONS];
    const SWEEP: &'static [&'static str] = &["correlations=dealer,ot", "depth=8,13,20,24"];

    type Functionality = FDpf;

    async fn party(&self, party: &Party, own: Input) -> Result<Vec<bool>, Abort> {
        Ok(
            evaluate::<Tree>(party, &own.wires(party.me()), self.lies.clone())
                .await?
                .output
                .bits,
        )
    }

    /// It runs on zeros, and shifts its share of each word to where the box has it.
    async fn simulate(&self, party: &Party, simulation: &Simulation<FDpf>) -> Result<(), Abort> {
        let (tree, corrupt) = (Tree::of(party.session()), simulation.first_corrupt());
        let wires = simulation
            .input_of(corrupt)
            .expect("the claim is passive")
            .wires(corrupt);
        let (words, mut shifts) = (simulation.output(corrupt).await?, ByWire::default());
        // A word depends on those before it.
        for (level, word) in words.chunks(WORD_BITS).enumerate() {
            let unshifted = tree.in_the_clear(&wires, shifts.clone()).bits;
            shifts.words.bits.extend(
                word.iter()
                    .zip(&unshifted[WORD_BITS * level..])
                    .map(|(a, b)| a ^ b),
            );
        }
        evaluate::<Tree>(party, &tree.zeros(), shifts)
            .await
            .map(drop)
    }

    fn vet(_: &Session) -> Result<Option<&'static str>, String> {
        Ok(Some(PASSIVE_LABEL))
    }

    fn figures(session: &Session) -> Vec<(&'static str, u64)> {
        let (bill, depth) = (Bill::of(Tree::of(session)), session.get(DEPTH));
        let aes_tree::Cost {
            bits,
            rounds,
            transfers: aes_transfers,
            time,
        } = aes_tree::cost(depth);
        let used = if has_a_dealer(session) {
            0
        } else {
            transfers(&bill) + bill.selections
        };
        figures(
            ["OTs", "AES: bits", "AES: rounds", "AES: OTs", "AES: µs"],
            [used, bits, rounds, aes_transfers, time.as_micros() as usize],
        )
    }

    fn hybrids() -> Vec<Hybrid> {
        let back = Hybrid::realised_by::<BaseOt>()
            .sized(|session| vec![(TRANSFERS, session.get(DEPTH)), (BASE_SENDER, 2)]);
        evaluation::hybrids::<Tree>()
            .into_iter()
            .chain([back.costly()])
            .collect()
    }

    fn attacks(&self) -> Vec<Variant<Self>> {
        // The position's bit comes first, and then a control bit.
        let selections = Digits {
            bits: vec![false, false, true],
            trits: Vec::new(),
        };
        vec![Variant::new(
            "shift-the-gap",
            "The party adds an error to what the position's first bit multiplies. That spoils the keys only if the bit is 1.",
            Self {
                lies: ByWire {
                    selections,
                    ..ByWire::default()
                },
            },
        )]
    }
}
