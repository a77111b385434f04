//! A commitment from a random oracle realises F_com.

use crate::{
    model::{
        Abort, ByParty, Coins, Digest, Functionality, Hash, Party, Realisation, Session,
        Simulation, Variant, message,
    },
    uc::PartyId,
};
use blstrs::Scalar;
use ff::Field;

/// F_com: every party commits to a scalar, and later all of them are opened to everyone.
#[non_exhaustive]
pub struct CommitAndOpen;

impl Functionality for CommitAndOpen {
    const NAME: &'static str = "F_com";
    const DEFINITION: &'static str = "\
Commitments by all parties at once, in two phases.
- Commit. Each party gives a scalar, which it cannot change afterwards. Nobody learns anything.
- Open. Every party gets the list of all scalars. The adversary gets it first, and may make any honest party abort.";
    const PAUSES: bool = true;

    type Input = Scalar;
    /// All parties' scalars, in the order of their numbers.
    type Output = Vec<Scalar>;

    fn input(_: &Session, _: PartyId, coins: &mut Coins) -> Scalar {
        coins.scalar()
    }

    fn evaluate(_: &Session, inputs: &ByParty<Scalar>, _: &mut Coins) -> ByParty<Vec<Scalar>> {
        inputs
            .keys()
            .map(|&party| (party, inputs.values().copied().collect()))
            .collect()
    }
}

/// The statement `commitment`: a party commits with the hash of its number, its value and a nonce.
#[derive(Default)]
pub struct Commitment {
    flaw: Option<Flaw>,
}

#[derive(PartialEq)]
enum Flaw {
    NoNonce,
    NoSender,
}

message! {
    struct Opening { value: Scalar, nonce: u128 }
}

impl Commitment {
    fn opening(&self, party: &Party, value: Scalar) -> Opening {
        let nonce = if self.flaw == Some(Flaw::NoNonce) {
            0
        } else {
            party.coins().block()
        };
        Opening { value, nonce }
    }

    fn hash(&self, party: &Party, sender: PartyId, opening: &Opening) -> Hash {
        let hash = party.hash("commitment").with(opening);
        if self.flaw == Some(Flaw::NoSender) {
            hash
        } else {
            hash.with(&sender)
        }
    }

    async fn commit(party: &Party, own: Digest) -> Result<ByParty<Digest>, Abort> {
        let commitments = party.exchange("commit", own).await?;
        party
            .agree("echo", &commitments.values().copied().collect::<Vec<_>>())
            .await?;
        Ok(commitments)
    }

    async fn open(
        &self,
        party: &Party,
        commitments: &ByParty<Digest>,
        own: Opening,
    ) -> Result<Vec<Scalar>, Abort> {
        let openings = party.exchange("open", own).await?;
        for (&sender, opening) in &openings {
            party.check(
                self.hash(party, sender, opening).digest() == commitments[&sender],
                "bad-opening",
                sender,
            )?;
        }
        Ok(openings.values().map(|opening| opening.value).collect())
    }
}

impl Realisation for Commitment {
    const NAME: &'static str = "commitment";
    const DESCRIPTION: &'static str =
        "Every party commits to a scalar with a random oracle, and later opens it.";

    type Functionality = CommitAndOpen;

    async fn party(&self, party: &Party, value: Scalar) -> Result<Vec<Scalar>, Abort> {
        let opening = self.opening(party, value);
        let commitments =
            Self::commit(party, self.hash(party, party.me(), &opening).digest()).await?;
        party.pause().await?;
        self.open(party, &commitments, opening).await
    }

    async fn simulate(
        &self,
        party: &Party,
        simulation: &Simulation<CommitAndOpen>,
    ) -> Result<(), Abort> {
        // Commit to nothing yet.
        let own = party.coins().digest();
        let commitments = Self::commit(party, own).await?;

        // Extract. A commitment that the oracle has not made cannot be opened, so any value will do.
        for corrupt in simulation.corrupt().iter() {
            let opening: Option<Opening> = simulation.preimage(&commitments[&corrupt], 0);
            simulation.input(
                corrupt,
                &opening.map_or(Scalar::ZERO, |opening| opening.value),
            );
        }
        party.pause().await?;

        // Equivocate: make the oracle say that the commitment was to the true value all along.
        let values = simulation.output(simulation.first_corrupt()).await?;
        let opening = self.opening(party, values[usize::from(party.me().number()) - 1]);
        simulation.program(self.hash(party, party.me(), &opening), &own);
        self.open(party, &commitments, opening).await.map(drop)
    }

    fn flaws() -> Vec<Variant<Self>> {
        vec![
            Variant::new(
                "commitment-without-nonce",
                "The commitment has no nonce, so it does not hide: whoever guesses the value can check the guess.",
                Self {
                    flaw: Some(Flaw::NoNonce),
                },
            ),
            Variant::new(
                "commitment-without-sender",
                "The commitment does not name its sender, so a party can copy another's, and then its opening.",
                Self {
                    flaw: Some(Flaw::NoSender),
                },
            ),
        ]
    }
}
