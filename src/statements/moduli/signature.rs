//! A signature lets P1 send P3 a message through P2, who may cheat. The key goes directly.

use super::setting::figures;
use crate::{
    crypto::{
        codec::{Wire, decode_with},
        hash::Oracle,
        planes::{Bits, Trits},
    },
    model::{
        Abort, ByParty, Coins, Digest, Functionality, Parameter, Party, Realisation, Session,
        Simulation, Variant, message,
    },
    protocols::moduli::{
        circuits::SEED,
        signature::{PublicKey, SETS, Scheme, SecretKey, Set},
    },
    uc::{PartyId, PartySet},
};
use itertools::Itertools;
use std::ops::RangeInclusive;

const SET: Parameter = Parameter::choice(
    "set",
    &[
        "toy", SETS[0].0, SETS[1].0, SETS[2].0, SETS[3].0, SETS[4].0, SETS[5].0,
    ],
)
.unsearched();
/// A forgery passes about once in 2^24 tries, which keeps a scenario's verdict safe and its hundreds of runs quick.
const TOY: Set = Set::new(4, 32, 15);
/// Table 4, in bytes.
const PRINTED: [usize; 6] = [13_300, 12_480, 11_540, 13_590, 11_700, 10_660];
/// A forger tries again until it has imagined this many parties.
const FORGERS_WORK: usize = 128;
/// The challenges that a mean size is taken over.
const CHALLENGES: usize = 1000;

/// The signer, the courier and the verifier.
fn roles(session: &Session) -> [PartyId; 3] {
    [1, 2, 3].map(|number| session.party(number))
}

pub struct FRelay;

impl Functionality for FRelay {
    const NAME: &'static str = "F_relay";
    const DEFINITION: &'static str =
        "P1 gives a message, and every party gets it. So P3 accepts only what was signed.";
    const PARTIES: RangeInclusive<usize> = 3..=3;

    /// Only the signer's has an entry.
    type Input = Vec<Digest>;
    type Output = Digest;

    fn input(session: &Session, party: PartyId, coins: &mut Coins) -> Vec<Digest> {
        Vec::from_iter((party == roles(session)[0]).then(|| coins.digest()))
    }

    fn evaluate(
        session: &Session,
        inputs: &ByParty<Vec<Digest>>,
        _: &mut Coins,
    ) -> ByParty<Digest> {
        inputs
            .keys()
            .map(|&party| (party, inputs[&roles(session)[0]][0]))
            .collect()
    }
}

message! {
    struct Signed {
        message: Digest,
        signature: Vec<u8>,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    HiddenAux,
    UncheckedImage,
    FewInstances,
}

/// How the courier signs a message of its own.
#[derive(Clone, Copy, PartialEq)]
enum Forgery {
    WrongSecret,
    CheatingParty,
    SecretFromAux,
}

#[derive(Clone, Copy, Default)]
pub struct OwfSignature {
    flaw: Option<Flaw>,
    forgery: Option<Forgery>,
}

impl OwfSignature {
    fn scheme(&self, session: &Session) -> Scheme {
        let set = Set::named(session.choice(SET)).unwrap_or(TOY);
        let sound = Scheme::new(set);
        match self.flaw {
            None => sound,
            Some(Flaw::HiddenAux) => Scheme {
                withholds_aux: false,
                ..sound
            },
            Some(Flaw::UncheckedImage) => Scheme {
                checks_the_image: false,
                ..sound
            },
            Some(Flaw::FewInstances) => Scheme::new(Set::new(4, 6, 2)),
        }
    }

    fn sign(&self, party: &Party, message: Digest) -> Digest {
        let ([_, courier, _], rng) = (roles(party.session()), &mut party.coins().0);
        let key = SecretKey::random(rng);
        party
            .peers()
            .iter()
            .for_each(|peer| party.send(peer, "key", &key.public.encode()));
        let signature = self.scheme(party.session()).sign(&key, &message, rng);
        party.send(courier, "signed", &Signed { message, signature });
        message
    }

    async fn key(party: &Party) -> Result<PublicKey, Abort> {
        let signer = roles(party.session())[0];
        let key = decode_with(
            &party.receive::<Vec<u8>>(signer, "key").await?,
            PublicKey::read,
        );
        party.check(key.is_ok(), "bad-key", signer)?;
        Ok(key.expect("it has been checked"))
    }

    async fn carry(&self, party: &Party) -> Result<Digest, Abort> {
        let ([signer, _, verifier], key) = (roles(party.session()), Self::key(party).await?);
        let signed: Signed = party.receive(signer, "signed").await?;
        let forged = self
            .forgery
            .map(|forgery| self.forge(party, forgery, &key, &signed));
        party.send(verifier, "forwarded", forged.as_ref().unwrap_or(&signed));
        Ok(signed.message)
    }

    fn forge(&self, party: &Party, forgery: Forgery, key: &PublicKey, seen: &Signed) -> Signed {
        let (scheme, message) = (self.scheme(party.session()), party.coins().digest());
        let leaked = (forgery == Forgery::SecretFromAux)
            .then(|| scheme.leaked_preimage(key, &seen.signature));
        let cheat = |shares: &mut [Trits]| {
            if forgery == Forgery::CheatingParty {
                shares[0] = key.image - shares[1..].iter().copied().sum();
            }
        };
        let preimage = leaked.flatten().unwrap_or(Bits::zero(SEED));
        let (rng, tries) = (
            &mut party.coins().0,
            FORGERS_WORK.div_ceil(scheme.set.parties * scheme.set.instances),
        );
        let proofs = (0..tries).map(|_| scheme.prove(key, preimage, &message, rng, cheat));
        let signature = proofs.find_or_last(|proof| scheme.verify(key, &message, proof).is_ok());
        Signed {
            message,
            signature: signature.expect("there is at least one try"),
        }
    }

    async fn verify(&self, party: &Party) -> Result<Digest, Abort> {
        let ([_, courier, _], key) = (roles(party.session()), Self::key(party).await?);
        let Signed { message, signature } = party.receive(courier, "forwarded").await?;
        let verdict = self
            .scheme(party.session())
            .verify(&key, &message, &signature);
        // A signer could have made a bad signature too, so nobody is certainly to blame.
        party.check(verdict.is_ok(), "bad-signature", None)?;
        Ok(message)
    }
}

impl Realisation for OwfSignature {
    const NAME: &'static str = "owf-signature";
    const DESCRIPTION: &'static str = "A signature from the one-way function of alternating moduli carries a message past a cheating courier.";
    const OWN_PARAMETERS: &'static [Parameter] = &[SET];
    const SWEEP: &'static [&'static str] =
        &["set=n16-m150,n16-m168,n16-m250,n64-m151,n64-m209,n64-m343"];

    type Functionality = FRelay;

    async fn party(&self, party: &Party, message: Vec<Digest>) -> Result<Digest, Abort> {
        match party.me().number() {
            1 => Ok(self.sign(party, message[0])),
            2 => self.carry(party).await,
            _ => self.verify(party).await,
        }
    }

    /// It signs under a key of its own. If it then accepts a forgery, P3 still gets the message that was signed.
    async fn simulate(&self, party: &Party, simulation: &Simulation<FRelay>) -> Result<(), Abort> {
        let courier = simulation.first_corrupt();
        simulation.input(courier, &Vec::new());
        self.party(party, vec![simulation.output(courier).await?])
            .await
            .map(drop)
    }

    fn tolerates(session: &Session, corrupt: PartySet) -> bool {
        corrupt.minus(roles(session)[1]).is_empty()
    }

    fn vet(session: &Session) -> Result<Option<&'static str>, String> {
        Ok(Some(if session.has(SET, "toy") {
            "insecure toy parameters"
        } else {
            "the paper's parameters"
        }))
    }

    fn figures(session: &Session) -> Vec<(&'static str, u64)> {
        let scheme = Self::default().scheme(session);
        let sizes = (0..CHALLENGES as u64)
            .map(|index| scheme.size(Oracle::new("some challenge").with(&index).digest()));
        let Set {
            parties,
            instances,
            checked,
        } = scheme.set;
        let own = figures(
            ["N", "M", "τ", "mean signature bytes"],
            [
                parties,
                instances,
                checked,
                sizes.sum::<usize>() / CHALLENGES,
            ],
        );
        let printed = SETS
            .iter()
            .zip(PRINTED)
            .filter(|((_, set), _)| *set == scheme.set);
        own.into_iter()
            .chain(printed.flat_map(|(_, bytes)| figures(["paper: bytes"], [bytes])))
            .collect()
    }

    fn flaws() -> Vec<Variant<Self>> {
        let flaws = [
            (
                Flaw::HiddenAux,
                "aux-of-a-hidden-party",
                "A signature has aux even if the last party is hidden, which gives away the secret key.",
            ),
            (
                Flaw::UncheckedImage,
                "image-unchecked",
                "The verifier does not compare the imagined parties' output with the public key.",
            ),
            (
                Flaw::FewInstances,
                "six-instances",
                "The parameters are (N, M, τ) = (4, 6, 2), so a forger who cheats as one party passes once in 16 tries.",
            ),
        ];
        flaws
            .map(|(flaw, name, description)| {
                Variant::new(
                    name,
                    description,
                    Self {
                        flaw: Some(flaw),
                        forgery: None,
                    },
                )
            })
            .into()
    }

    fn attacks(&self) -> Vec<Variant<Self>> {
        let forgeries = [
            (
                Forgery::WrongSecret,
                "sign-with-zero",
                "The courier signs a message of its own, as if the secret key were zero.",
            ),
            (
                Forgery::CheatingParty,
                "cheat-as-one-party",
                "It does the same, but makes one imagined party's share fit the public key, and hopes that this party stays hidden.",
            ),
            (
                Forgery::SecretFromAux,
                "read-the-aux",
                "It looks for the secret key in the signature that it has seen, and signs with that.",
            ),
        ];
        forgeries
            .map(|(forgery, name, description)| {
                Variant::new(
                    name,
                    description,
                    Self {
                        forgery: Some(forgery),
                        ..*self
                    },
                )
                .by(2)
            })
            .into()
    }
}
