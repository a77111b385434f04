//! Feldman's verifiable secret sharing: a model with a dealer, a threshold and an honest majority.
//!
//! ```sh
//! cargo run --example feldman -- search --flaw no-degree-check-on-the-dealing --first
//! ```

use std::process::ExitCode;
use tbbs::{Catalogue, G1Projective, PartyId, PartySet, Scalar, model::*};

message! {
    /// The dealer's polynomial, the secret first. The other parties leave it empty.
    struct Polynomial { coefficients: Vec<Scalar> }
    struct Share { value: Scalar, commitments: Vec<G1Projective> }
}

const NOTHING: Polynomial = Polynomial {
    coefficients: Vec::new(),
};

fn dealer(session: &Session) -> PartyId {
    session.party(1)
}

fn point(party: PartyId) -> Scalar {
    u64::from(party.number()).into()
}

impl Polynomial {
    fn with_secret(&self, session: &Session, coins: &mut Coins) -> Self {
        let rest = (1..session.threshold()).map(|_| coins.scalar());
        Self {
            coefficients: [self.coefficients[0]].into_iter().chain(rest).collect(),
        }
    }

    fn share(&self, party: PartyId) -> Share {
        let coefficients = self.coefficients.iter();
        Share {
            value: coefficients
                .clone()
                .rfold(Scalar::ZERO, |sum, c| sum * point(party) + c),
            commitments: coefficients
                .map(|c| G1Projective::generator() * c)
                .collect(),
        }
    }

    /// Lagrange's formula, multiplied out.
    fn through(points: &[(Scalar, Scalar)]) -> Self {
        let mut coefficients = vec![Scalar::ZERO; points.len()];
        for (x, y) in points {
            let mut term = vec![*y];
            for (other, _) in points.iter().filter(|(other, _)| other != x) {
                let scale = (x - other).invert().expect("the points differ");
                let shifted = [&Scalar::ZERO].into_iter().chain(&term);
                let padded = term.iter().chain([&Scalar::ZERO]);
                term = shifted
                    .zip(padded)
                    .map(|(low, own)| (low - own * other) * scale)
                    .collect();
            }
            coefficients
                .iter_mut()
                .zip(term)
                .for_each(|(sum, c)| *sum += c);
        }
        Self { coefficients }
    }
}

struct Sharing;

impl Functionality for Sharing {
    const NAME: &'static str = "F_vss";
    const PARTIES: std::ops::RangeInclusive<usize> = 3..=8;
    const HAS_THRESHOLD: bool = true;
    type Input = Polynomial;
    type Output = Share;

    fn input(session: &Session, party: PartyId, coins: &mut Coins) -> Polynomial {
        let length = if party == dealer(session) {
            session.threshold()
        } else {
            0
        };
        Polynomial {
            coefficients: (0..length).map(|_| coins.scalar()).collect(),
        }
    }

    fn evaluate(
        session: &Session,
        inputs: &ByParty<Polynomial>,
        coins: &mut Coins,
    ) -> ByParty<Share> {
        Self::evaluate_against(session, PartySet::default(), inputs, coins)
    }

    /// An honest dealer chooses only the secret. A corrupt one chooses the whole polynomial.
    fn evaluate_against(
        session: &Session,
        corrupt: PartySet,
        inputs: &ByParty<Polynomial>,
        coins: &mut Coins,
    ) -> ByParty<Share> {
        let mut polynomial = inputs[&dealer(session)].clone();
        if !corrupt.contains(dealer(session)) {
            polynomial = polynomial.with_secret(session, coins);
        }
        inputs
            .keys()
            .map(|&party| (party, polynomial.share(party)))
            .collect()
    }

    fn allows(session: &Session, inputs: &ByParty<Polynomial>, shares: &ByParty<Share>) -> bool {
        let polynomial = interpolate(session, shares);
        polynomial.coefficients[0] == inputs[&dealer(session)].coefficients[0]
            && shares
                .iter()
                .all(|(&party, share)| share.value == polynomial.share(party).value)
    }
}

fn interpolate(session: &Session, shares: &ByParty<Share>) -> Polynomial {
    let points = shares
        .iter()
        .map(|(&party, share)| (point(party), share.value));
    Polynomial::through(&points.take(session.threshold()).collect::<Vec<_>>())
}

#[derive(Default)]
struct Feldman {
    skips_the_degree: bool,
    raises_the_degree: bool,
}

impl Feldman {
    async fn verified(&self, party: &Party) -> Result<Share, Abort> {
        let (dealer, x) = (dealer(party.session()), point(party.me()));
        let share: Share = party.receive(dealer, "share").await?;
        let has_the_degree = share.commitments.len() == party.session().threshold();
        party.check(
            has_the_degree || self.skips_the_degree,
            "bad-degree",
            dealer,
        )?;
        let expected =
            (share.commitments.iter()).rfold(G1Projective::identity(), |sum, c| sum * x + c);
        party.check(
            expected == G1Projective::generator() * share.value,
            "bad-share",
            dealer,
        )?;
        Ok(share)
    }
}

impl Realisation for Feldman {
    const NAME: &'static str = "feldman";
    const DESCRIPTION: &'static str = "P1 shares a secret, and every party checks its share.";
    type Functionality = Sharing;

    /// The simulator interpolates the honest parties' shares.
    fn tolerates(session: &Session, corrupt: PartySet) -> bool {
        session.parties().minus(corrupt).len() >= session.threshold()
    }

    async fn party(&self, party: &Party, input: Polynomial) -> Result<Share, Abort> {
        let share = if party.me() == dealer(party.session()) {
            let mut polynomial = input.with_secret(party.session(), &mut party.coins());
            if self.raises_the_degree {
                polynomial.coefficients.push(Scalar::ONE);
            }
            for peer in party.peers().iter() {
                party.send(peer, "share", &polynomial.share(peer));
            }
            polynomial.share(party.me())
        } else {
            self.verified(party).await?
        };
        party.agree("echo", &share.commitments).await?;
        Ok(share)
    }

    async fn simulate(&self, party: &Party, simulation: &Simulation<Sharing>) -> Result<(), Abort> {
        let (session, corrupt) = (party.session(), simulation.corrupt());
        let dealer = dealer(session);
        for receiver in corrupt.minus(dealer).iter() {
            simulation.input(receiver, &NOTHING);
        }

        // An honest dealer passes on the box's shares. Honest receivers need only the commitments, but
        // must get them when the real ones do.
        if !corrupt.contains(dealer) {
            let mut share = simulation.output(simulation.first_corrupt()).await?;
            if party.me() != dealer {
                share = party.receive(dealer, "share").await?;
            }
            for receiver in party.peers().iter().filter(|_| party.me() == dealer) {
                match corrupt.contains(receiver) {
                    true => party.send(receiver, "share", &simulation.output(receiver).await?),
                    false => party.send(receiver, "share", &share),
                }
            }
            return party.agree("echo", &share.commitments).await;
        }

        // Once the echoes agree, every honest party has a good share of one polynomial.
        let share = self.verified(party).await?;
        let shares = simulation.gather("shares", share.clone()).await;
        party.agree("echo", &share.commitments).await?;
        simulation.input(dealer, &interpolate(session, &shares));
        Ok(())
    }

    /// The shares, the commitments and the echo must agree on this lie, which no single `tamper` gives.
    fn attacks(&self) -> Vec<Variant<Self>> {
        let cheat = Self {
            raises_the_degree: true,
            ..*self
        };
        vec![Variant::new(
            "raise-degree",
            "The dealer adds a coefficient.",
            cheat,
        )]
    }

    fn flaws() -> Vec<Variant<Self>> {
        let flawed = Self {
            skips_the_degree: true,
            ..Self::default()
        };
        vec![Variant::new(
            "no-degree-check-on-the-dealing",
            "A party accepts any number of commitments.",
            flawed,
        )]
    }
}

fn main() -> ExitCode {
    Catalogue::built_in().with::<Feldman>().main()
}
