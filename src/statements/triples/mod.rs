//! The PCG for authenticated triples realises F_Triples.

mod attacks;
mod boxes;
mod flaws;
mod functionality;
mod hybrid;
mod simulator;

mod uniform;

use crate::{
    crypto::{fixed_base::G2, hash::Oracle},
    model::{Abort, Hybrid, Party, Realisation, Simulation, Variant},
    protocols::{
        interfaces::Session,
        seedgen::{Generator, SeedRules},
        triples::{self, Helpers, Native, TripleRules},
    },
    uc::{self, Channel},
};
use attacks::{Attack, Cheater};
use blstrs::Scalar;
use boxes::{FirstProduct, RandomOt, SecondProduct, SumTest, ZeroTest};
use flaws::Flaw;
use functionality::{BATCHES, FTriples, Holdings, Input, order};
use hybrid::Boxes;
use std::rc::Rc;
use zeroize::Zeroizing;

/// What a scenario's `protocols` says to do without every box.
const NATIVE: &str = "native";

/// The statement `triples`.
#[derive(Clone, Copy, Default)]
pub struct Triples {
    flaw: Option<Flaw>,
    attack: Option<Attack>,
}

impl Triples {
    fn rules(&self) -> TripleRules {
        self.flaw.map_or(TripleRules::SAFE, Flaw::rules)
    }

    fn generator(&self, party: &Party, channel: Channel) -> Generator {
        let session = Session::of_a_pair([0; 32], order(party.session()).pcg);
        Generator {
            rules: self.flaw.map_or_else(SeedRules::safe, Flaw::seed_rules),
            ..Generator::honest(channel, session, party.tape())
        }
    }

    async fn batches(
        &self,
        party: &Party,
        generator: &mut Generator,
        helpers: &impl Helpers,
        key_share: Scalar,
    ) -> Result<Holdings, uc::Abort> {
        let (order, mut holdings) = (order(party.session()), Holdings::default());
        for batch in 0..party.session().get(BATCHES) {
            start_batch(party, generator, batch);
            let key_share = self
                .attack
                .map_or(key_share, |attack| attack.key_share(batch, key_share));
            holdings.add(
                &triples::run(generator.pair(), helpers, &self.rules(), &order, &key_share).await?,
            );
        }
        Ok(holdings)
    }
}

/// Each batch has a session and coins of its own.
fn start_batch(party: &Party, generator: &mut Generator, batch: usize) {
    generator.session.id = Oracle::new("batch").with(&(batch as u64)).digest();
    generator.tape = party.tape();
}

impl Realisation for Triples {
    const NAME: &'static str = "triples";
    const DESCRIPTION: &'static str = "Two parties make authenticated triples, masks, bits and inverses with a PCG, at toy sizes.";

    type Functionality = FTriples;

    async fn party(
        &self,
        party: &Party,
        Input { key_share, .. }: Input,
    ) -> Result<Holdings, Abort> {
        let cheater = self
            .attack
            .map(|attack| Rc::new(Cheater::new(attack, party, key_share)));
        let edit = |packet: &mut _| cheater.iter().for_each(|cheater| cheater.edit(packet));
        let run = async |channel| {
            let mut generator = self.generator(party, channel);
            generator
                .probes
                .extend(cheater.clone().map(|cheater| cheater as _));
            if party.has_protocol(NATIVE) {
                let public = party
                    .exchange("public-key-share", G2.times_secret(&key_share))
                    .await?;
                let public_shares = [1, 2].map(|number| public[&party.session().party(number)]);
                let native = Native {
                    key_share: Zeroizing::new(key_share),
                    public_shares,
                };
                self.batches(party, &mut generator, &native, key_share)
                    .await
            } else {
                let boxes = Boxes::new(party, key_share, self.flaw).await?;
                self.batches(party, &mut generator, &boxes, key_share).await
            }
        };
        party.over_a_channel(edit, run).await
    }

    async fn simulate(
        &self,
        party: &Party,
        simulation: &Simulation<FTriples>,
    ) -> Result<(), Abort> {
        let run = async |channel| {
            let (mut generator, rules) = (self.generator(party, channel), self.rules());
            let boxes = Boxes::new(party, party.coins().scalar(), self.flaw).await?;
            let mut input = Input::default();
            for batch in 0..party.session().get(BATCHES) {
                start_batch(party, &mut generator, batch);
                let theirs = simulator::batch(&boxes, simulation, generator.pair(), &rules).await?;
                input.key_share = *theirs.key_share();
                input.chosen.add(&theirs);
            }
            simulation.input(simulation.first_corrupt(), &input);
            Ok(())
        };
        party.over_a_channel(|_| (), run).await
    }

    fn hybrids() -> Vec<Hybrid> {
        vec![
            Hybrid::inlined::<RandomOt>(NATIVE),
            Hybrid::inlined::<FirstProduct>(NATIVE),
            Hybrid::inlined::<SecondProduct>(NATIVE),
            Hybrid::inlined::<ZeroTest>(NATIVE),
            Hybrid::inlined::<SumTest>(NATIVE),
        ]
    }

    fn flaws() -> Vec<Variant<Self>> {
        let variant = |&(flaw, name, description): &_| {
            Variant::new(
                name,
                description,
                Self {
                    flaw: Some(flaw),
                    attack: None,
                },
            )
        };
        flaws::ALL.iter().map(variant).collect()
    }

    fn attacks(&self) -> Vec<Variant<Self>> {
        let variant = |&(attack, name, description): &_| {
            Variant::new(
                name,
                description,
                Self {
                    attack: Some(attack),
                    ..*self
                },
            )
        };
        attacks::ALL.iter().map(variant).collect()
    }
}
