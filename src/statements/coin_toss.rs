//! Blum's coin toss realises F_coin, over F_com.

use super::commitment::{CommitAndOpen, Commitment};
use crate::{
    model::{
        Abort, ByParty, Coins, Functionality, Hybrid, Party, Realisation, Session, Simulation,
        Variant, message,
    },
    uc::PartyId,
};
use blstrs::Scalar;
use ff::PrimeField;
use itertools::Itertools;

message! {
    /// The output of [`FairCoin`].
    pub struct Toss {
        /// The same bit for every party.
        pub coin: bool,
    }
}

/// F_coin: every party gets the same random bit.
#[non_exhaustive]
pub struct FairCoin;

impl Functionality for FairCoin {
    const NAME: &'static str = "F_coin";
    const DEFINITION: &'static str = "The box draws a random bit, and gives it to every party. The adversary gets it first, and may make any honest party abort.";

    type Input = ();
    type Output = Toss;

    fn input(_: &Session, _: PartyId, _: &mut Coins) {}

    fn evaluate(session: &Session, _: &ByParty<()>, coins: &mut Coins) -> ByParty<Toss> {
        let coin = coins.bit();
        session
            .parties()
            .iter()
            .map(|party| (party, Toss { coin }))
            .collect()
    }

    fn allows(_: &Session, _: &ByParty<()>, outputs: &ByParty<Toss>) -> bool {
        outputs.values().map(|toss| toss.coin).all_equal()
    }
}

/// The statement `coin-toss`: every party commits to a random share, and the coin is the parity of their sum.
#[derive(Default)]
pub struct CoinToss {
    sends_in_the_clear: bool,
}

fn parity(shares: impl IntoIterator<Item = Scalar>) -> bool {
    shares.into_iter().sum::<Scalar>().is_odd().into()
}

impl Realisation for CoinToss {
    const NAME: &'static str = "coin-toss";
    const DESCRIPTION: &'static str =
        "The parties commit to random shares, open them, and output the parity of their sum.";

    type Functionality = FairCoin;

    async fn party(&self, party: &Party, (): ()) -> Result<Toss, Abort> {
        let share = party.coins().scalar();
        let shares = match self.sends_in_the_clear {
            false => party.call::<CommitAndOpen>(&share).await?,
            true => party
                .exchange("share", share)
                .await?
                .into_values()
                .collect(),
        };
        Ok(Toss {
            coin: parity(shares),
        })
    }

    async fn simulate(
        &self,
        party: &Party,
        simulation: &Simulation<FairCoin>,
    ) -> Result<(), Abort> {
        simulation
            .corrupt()
            .iter()
            .for_each(|corrupt| simulation.input(corrupt, &()));
        let Toss { coin } = simulation.output(simulation.first_corrupt()).await?;
        let mut coins = party.coins();
        if self.sends_in_the_clear {
            // The share is out before the others are known, so nothing can make it fit the coin.
            return party.exchange("share", coins.scalar()).await.map(drop);
        }

        // F_com has shown nobody this party's share, so it can be drawn again until it fits the coin.
        let call = party.begin::<CommitAndOpen>(&coins.scalar()).await?;
        let commitments = simulation.play(&call);
        while parity(commitments.inputs().into_values()) != coin {
            commitments.set_input(party.me(), &coins.scalar());
        }
        call.finish().await.map(drop)
    }

    fn hybrids() -> Vec<Hybrid> {
        vec![Hybrid::realised_by::<Commitment>()]
    }

    fn flaws() -> Vec<Variant<Self>> {
        let description = "The shares are sent without commitments, so the last party sees the others' first, and chooses the coin.";
        vec![Variant::new(
            "share-in-the-clear",
            description,
            Self {
                sends_in_the_clear: true,
            },
        )]
    }
}
