//! A protocol of your own, with its box and its simulator: the parties add up their secret numbers.
//!
//! ```sh
//! cargo run --example secure_sum -- run examples/secure_sum/scenarios
//! cargo run --example secure_sum -- search --flaw one-mask-for-all --first
//! ```

use std::process::ExitCode;
use tbbs::{
    Catalogue, PartyId, Scalar,
    model::{
        Abort, ByParty, Coins, Field, Functionality, Hybrid, Party, Realisation, Session,
        Simulation, Variant,
    },
    primitives::{CommitAndOpen, Commitment},
};

/// The box: it takes a number from every party, and tells every party the sum.
struct Adder;

impl Functionality for Adder {
    const NAME: &'static str = "F_sum";
    const DEFINITION: &'static str = "Each party gives a scalar, and all get the sum.";

    type Input = Scalar;
    type Output = Scalar;

    fn input(_: &Session, _: PartyId, coins: &mut Coins) -> Scalar {
        coins.scalar()
    }

    fn evaluate(_: &Session, inputs: &ByParty<Scalar>, _: &mut Coins) -> ByParty<Scalar> {
        let sum = inputs.values().sum();
        inputs.keys().map(|&party| (party, sum)).collect()
    }
}

/// The protocol: the parties mask their numbers with masks that cancel, and publish the results.
#[derive(Default)]
struct SecureSum {
    reuses_its_mask: bool,
}

impl SecureSum {
    /// Subtracts the masks that this party sends, and adds those that it receives.
    async fn masked(&self, party: &Party, mut number: Scalar) -> Result<Scalar, Abort> {
        let mut coins = party.coins();
        let first_mask = coins.scalar();
        for peer in party.peers().iter() {
            let mask = if self.reuses_its_mask {
                first_mask
            } else {
                coins.scalar()
            };
            party.send(peer, "mask", &mask);
            number -= mask;
        }
        for peer in party.peers().iter() {
            number += party.receive::<Scalar>(peer, "mask").await?;
        }
        Ok(number)
    }
}

impl Realisation for SecureSum {
    const NAME: &'static str = "secure-sum";
    const DESCRIPTION: &'static str =
        "The parties learn the sum of their numbers, and nothing else.";

    type Functionality = Adder;

    async fn party(&self, party: &Party, number: Scalar) -> Result<Scalar, Abort> {
        let masked = self.masked(party, number).await?;
        // Without commitments, the last party to speak could choose the sum.
        Ok(party.call::<CommitAndOpen>(&masked).await?.iter().sum())
    }

    async fn simulate(&self, party: &Party, simulation: &Simulation<Adder>) -> Result<(), Abort> {
        // Run the protocol on the input 0, as far as the commitments.
        let masked = self.masked(party, Scalar::ZERO).await?;
        let call = party.begin::<CommitAndOpen>(&masked).await?;
        let commitments = simulation.play(&call);
        let committed = || commitments.inputs().values().sum::<Scalar>();

        // Extract. The masks cancel, so the committed values add up to the corrupt parties' inputs.
        let first = simulation.first_corrupt();
        for corrupt in simulation.corrupt().iter() {
            simulation.input(
                corrupt,
                &if corrupt == first {
                    committed()
                } else {
                    Scalar::ZERO
                },
            );
        }

        // Ask the box, and patch. Only the first simulated party to get here finds something missing.
        let missing = simulation.output(first).await? - committed();
        if missing != Scalar::ZERO {
            commitments.set_input(party.me(), &(masked + missing));
        }
        call.finish().await.map(drop)
    }

    fn hybrids() -> Vec<Hybrid> {
        vec![Hybrid::realised_by::<Commitment>()]
    }

    fn flaws() -> Vec<Variant<Self>> {
        let description =
            "A party sends every peer the same mask, so any one of them can take it off.";
        vec![Variant::new(
            "one-mask-for-all",
            description,
            Self {
                reuses_its_mask: true,
            },
        )]
    }
}

fn main() -> ExitCode {
    Catalogue::built_in().with::<SecureSum>().main()
}
