//! The base OT of Masny and Rindal, with its keys as one-time pads, realises F_OT.

use super::extraction::base::{self, Trapdoor};
use crate::{
    crypto::{
        hash::Oracle,
        ot::base::{Context, Receiver, Sender},
    },
    model::{
        Abort, ByParty, Coins, Functionality, Parameter, Party, Realisation, Session, Simulation,
        Variant, message,
    },
    uc::{PartyId, Tape},
};
use blstrs::G1Projective;
use itertools::izip;

message! {
    /// An input of [`OneOfTwo`], with one entry for each transfer in each list that the party uses.
    #[derive(Default)]
    pub struct Transfers {
        /// P1's first messages.
        pub zero: Vec<u128>,
        /// P1's second messages.
        pub one: Vec<u128>,
        /// P2's choices.
        pub choice: Vec<bool>,
    }
}

/// F_OT: P1 has two messages. P2 learns the one that it chooses, and P1 learns nothing.
#[non_exhaustive]
pub struct OneOfTwo;

impl OneOfTwo {
    /// How many transfers run side by side.
    pub const TRANSFERS: Parameter = Parameter::new("transfers", 1, 128);
}

const SENDER: u8 = 1;
const RECEIVER: u8 = 2;

impl Functionality for OneOfTwo {
    const NAME: &'static str = "F_OT";
    const DEFINITION: &'static str = "Oblivious transfer. P1 gives two messages, `zero` and `one`, and P2 gives a bit, `choice`. P2 gets the message that it has chosen, and P1 gets nothing. The adversary may make an honest party abort.";
    const PARTIES: std::ops::RangeInclusive<usize> = 2..=2;
    const PARAMETERS: &'static [Parameter] = &[Self::TRANSFERS];

    type Input = Transfers;
    /// The chosen messages for P2, and an empty list for P1.
    type Output = Vec<u128>;

    fn input(session: &Session, party: PartyId, coins: &mut Coins) -> Transfers {
        let transfers = || 0..session.get(Self::TRANSFERS);
        if party.number() == RECEIVER {
            return Transfers {
                choice: transfers().map(|_| coins.bit()).collect(),
                ..Transfers::default()
            };
        }
        let (zero, one) = transfers().map(|_| (coins.block(), coins.block())).unzip();
        Transfers {
            zero,
            one,
            ..Transfers::default()
        }
    }

    fn evaluate(
        session: &Session,
        inputs: &ByParty<Transfers>,
        _: &mut Coins,
    ) -> ByParty<Vec<u128>> {
        let [sender, receiver] = [SENDER, RECEIVER].map(|number| session.party(number));
        let chosen = select(
            &inputs[&sender].zero,
            &inputs[&sender].one,
            &inputs[&receiver].choice,
        );
        ByParty::from([(sender, Vec::new()), (receiver, chosen)])
    }
}

pub fn select(zero: &[u128], one: &[u128], choices: &[bool]) -> Vec<u128> {
    izip!(zero, one, choices)
        .map(|(&zero, &one, &choice)| if choice { one } else { zero })
        .collect()
}

/// The statement `ot`. The receiver makes two public keys, and can know the secret of only one.
#[derive(Clone, Copy, Default)]
pub struct Ot {
    flaw: Option<Flaw>,
    offers_zero: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    FixedDecoy,
    RefusesZero,
}

message! {
    /// The public key for choice b is r_b + H(b, r_{1−b}).
    struct Answers { r0: Vec<G1Projective>, r1: Vec<G1Projective> }
    struct Ciphertexts { zero: Vec<u128>, one: Vec<u128> }
}

type Pair = [G1Projective; 2];

pub fn context(party: &Party) -> Context {
    Context {
        oracle: party.hash("base OT").oracle,
        to_point: Oracle::point,
    }
}

/// The sender's first round.
async fn offer(party: &Party) -> Result<(Sender, Vec<Pair>), Abort> {
    let (sender, receiver) = (
        Sender::new(&mut party.coins().0),
        party.session().party(RECEIVER),
    );
    party.send(receiver, "offer", &sender.offer);
    let Answers { r0, r1 } = party.receive(receiver, "answers").await?;
    party.check(
        [r0.len(), r1.len()] == [party.session().get(OneOfTwo::TRANSFERS); 2],
        "wrong-length",
        receiver,
    )?;
    Ok((sender, izip!(r0, r1).map(Pair::from).collect()))
}

/// The sender's second round.
fn encrypt(party: &Party, sender: &Sender, answers: &[Pair], messages: &Transfers) {
    let keys = sender.keys(&context(party), answers);
    let (zero, one) = izip!(keys, &messages.zero, &messages.one)
        .map(|([k0, k1], m0, m1)| (k0 ^ m0, k1 ^ m1))
        .unzip();
    party.send(
        party.session().party(RECEIVER),
        "ciphertexts",
        &Ciphertexts { zero, one },
    );
}

/// The receiver's two rounds. It returns the offer and the ciphertexts.
async fn answer(party: &Party, answers: &[Pair]) -> Result<(G1Projective, Ciphertexts), Abort> {
    let sender = party.session().party(SENDER);
    let (r0, r1) = answers.iter().map(|&[r0, r1]| (r0, r1)).unzip();
    party.send(sender, "answers", &Answers { r0, r1 });
    let offer = party.receive(sender, "offer").await?;
    let sealed: Ciphertexts = party.receive(sender, "ciphertexts").await?;
    party.check(
        [sealed.zero.len(), sealed.one.len()] == [answers.len(); 2],
        "wrong-length",
        sender,
    )?;
    Ok((offer, sealed))
}

impl Realisation for Ot {
    const NAME: &'static str = "ot";
    const DESCRIPTION: &'static str =
        "Oblivious transfer of one message out of two, from P1 to P2, with a random oracle.";

    type Functionality = OneOfTwo;

    async fn party(&self, party: &Party, mut input: Transfers) -> Result<Vec<u128>, Abort> {
        if party.me().number() == SENDER {
            if self.offers_zero {
                input.zero.fill(0);
            }
            let (sender, answers) = offer(party).await?;
            encrypt(party, &sender, &answers, &input);
            return Ok(Vec::new());
        }
        let decoys = if self.flaw == Some(Flaw::FixedDecoy) {
            Tape::from_seed(0).rng()
        } else {
            party.coins().0
        };
        let receiver = Receiver::new(
            &context(party),
            input.choice.clone(),
            [party.coins().0, decoys],
        );
        let (offer, sealed) = answer(party, &receiver.answers).await?;
        let keys = receiver.keys(&context(party), &offer);
        let chosen: Vec<u128> = izip!(select(&sealed.zero, &sealed.one, &input.choice), keys)
            .map(|(sealed, key)| sealed ^ key)
            .collect();
        if self.flaw == Some(Flaw::RefusesZero) {
            party.check(
                !chosen.contains(&0),
                "zero-message",
                party.session().party(SENDER),
            )?;
        }
        Ok(chosen)
    }

    async fn simulate(
        &self,
        party: &Party,
        simulation: &Simulation<OneOfTwo>,
    ) -> Result<(), Abort> {
        match party.me().number() {
            SENDER => simulate_sender(party, simulation).await,
            _ => simulate_receiver(party, simulation).await,
        }
    }

    fn flaws() -> Vec<Variant<Self>> {
        let with = |flaw| Self {
            flaw: Some(flaw),
            ..Self::default()
        };
        vec![
            Variant::new(
                "ot-with-fixed-decoy",
                "The receiver's point for the message that it does not want is not random, so the sender sees the choice.",
                with(Flaw::FixedDecoy),
            ),
            Variant::new(
                "ot-with-selective-failure",
                "The receiver aborts if its message is zero, so a sender that offers one zero learns the choice.",
                with(Flaw::RefusesZero),
            ),
        ]
    }

    fn attacks(&self) -> Vec<Variant<Self>> {
        vec![Variant::new(
            "offer-zero",
            "The sender's first message is zero.",
            Self {
                offers_zero: true,
                ..*self
            },
        )]
    }
}

async fn simulate_sender(party: &Party, simulation: &Simulation<OneOfTwo>) -> Result<(), Abort> {
    let (sender, answers) = offer(party).await?;
    let choice = base::choices(&context(party), &answers);
    let receiver = party.session().party(RECEIVER);
    simulation.input(
        receiver,
        &Transfers {
            choice: choice.clone(),
            ..Transfers::default()
        },
    );

    let mut coins = party.coins();
    let place = |(chosen, choice)| {
        if choice {
            (coins.block(), chosen)
        } else {
            (chosen, coins.block())
        }
    };
    let (zero, one) = izip!(simulation.output(receiver).await?, choice)
        .map(place)
        .unzip();
    encrypt(
        party,
        &sender,
        &answers,
        &Transfers {
            zero,
            one,
            ..Transfers::default()
        },
    );
    Ok(())
}

/// The simulator programs the oracle so that it knows the secrets of both public keys, and decrypts both.
async fn simulate_receiver(party: &Party, simulation: &Simulation<OneOfTwo>) -> Result<(), Abort> {
    let (context, dummies) = (
        context(party),
        vec![false; party.session().get(OneOfTwo::TRANSFERS)],
    );
    let receiver = Receiver::new(&context, dummies, [party.coins().0, party.coins().0]);
    let trapdoor = Trapdoor::new(&context, &receiver, &mut party.coins().0);
    let (offer, sealed) = answer(party, &receiver.answers).await?;
    let keys = trapdoor.keys(&offer);
    let (zero, one) = izip!(&*keys, sealed.zero, sealed.one)
        .map(|([k0, k1], c0, c1)| (k0 ^ c0, k1 ^ c1))
        .unzip();
    simulation.input(
        party.session().party(SENDER),
        &Transfers {
            zero,
            one,
            ..Transfers::default()
        },
    );
    Ok(())
}
