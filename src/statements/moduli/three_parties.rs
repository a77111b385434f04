//! Three parties evaluate a function in one round, with no dealer (section 5.3).
//!
//! The paper has no shares of zero. Both flaws are the protocol as it is printed.

use super::{
    setting::{PASSIVE_LABEL, figures, function},
    shares::{FShared, Shares, holders},
};
use crate::{
    crypto::{
        hash::Oracle,
        planes::{Bits, Matrix, Mod2, Mod3, Trits, Vector},
    },
    model::{
        Abort, ByParty, Coins, Digest, Functionality, Hybrid, Parameter, Party, Realisation,
        Session, Simulation, Variant, message,
    },
    protocols::moduli::{
        circuits::{Circuit, Function, PUBLIC, TRITS},
        gates::ByWire,
        modulus::{Digits, Modulus},
    },
    uc::{PartyId, PartySet},
};
use std::ops::RangeInclusive;

message! {
    /// One of three additive shares, with a seed. Part i is known to all parties but party i.
    struct Part {
        key: Bits,
        input: Bits,
        seed: Digest,
    }

    /// The parts with the numbers after a party's own, and before it.
    struct Parts {
        next: Part,
        previous: Part,
    }

    struct Message {
        /// A share of ŵ.
        masked: Bits,
        /// Only from P1 to P3: a share of ŵ's mask, modulo 3.
        hint: Trits,
    }
}

/// The indices of a party's two parts.
fn held(party: PartyId) -> [usize; 2] {
    [0, 1].map(|step| (usize::from(party.number()) + step) % 3)
}

struct FReplicate;

impl Functionality for FReplicate {
    const NAME: &'static str = "F_replicate";
    const DEFINITION: &'static str = "It splits the sum of the parties' shares anew into three parts, each with a random seed. Every party gets two of the parts. A corrupt party chooses those that it gets.";
    const PARTIES: RangeInclusive<usize> = 3..=3;
    const CORRUPTIBLE: bool = true;

    type Input = Shares;
    type Output = Parts;

    fn input(session: &Session, party: PartyId, coins: &mut Coins) -> Shares {
        FShared::<3>::input(session, party, coins)
    }

    fn evaluate(session: &Session, inputs: &ByParty<Shares>, coins: &mut Coins) -> ByParty<Parts> {
        Self::evaluate_around(session, inputs, &ByParty::new(), coins)
    }

    fn evaluate_around(
        session: &Session,
        inputs: &ByParty<Shares>,
        chosen: &ByParty<Parts>,
        coins: &mut Coins,
    ) -> ByParty<Parts> {
        let mut parts = [session.party(1); 3].map(|any| {
            let Shares { key, input, .. } = Self::input(session, any, coins);
            Part {
                key,
                input,
                seed: coins.digest(),
            }
        });
        let mut free = 0;
        if let Some((&corrupt, own)) = chosen.first_key_value() {
            let [next, previous] = held(corrupt);
            (parts[next], parts[previous]) = (own.next.clone(), own.previous.clone());
            free = usize::from(corrupt.number()) - 1;
        }
        let [a, b] = [1, 2].map(|step| parts[(free + step) % 3].clone());
        parts[free].key = inputs.values().map(|shares| shares.key).sum::<Bits>() + a.key + b.key;
        parts[free].input =
            inputs.values().map(|shares| shares.input).sum::<Bits>() + a.input + b.input;
        let own = |party| {
            let [next, previous] = held(party).map(|index| parts[index].clone());
            (party, Parts { next, previous })
        };
        session.parties().iter().map(own).collect()
    }
}

impl Part {
    fn expanded<M: Modulus>(&self, purpose: &str, len: usize) -> Vector<M> {
        Vector::random(len, &mut Oracle::new(purpose).with(&self.seed).rng())
    }
}

impl Parts {
    /// This party's share of w, and the matrix that compresses w.
    fn first_layer(&self, function: Function) -> (Bits, &'static Matrix<Mod3>) {
        let Self { next, previous } = self;
        match function {
            Function::Owf => (PUBLIC.one_way.a.times(&next.input), &PUBLIC.one_way.b),
            _ => (
                next.key.cyclic(&(next.input + previous.input)) + previous.key.cyclic(&next.input),
                &PUBLIC.weak.b,
            ),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct ThreeParties {
    has_bare_products: bool,
    has_bare_outputs: bool,
}

impl ThreeParties {
    /// A party's share of w, which it adds to ŵ.
    fn share(&self, session: &Session, parts: &Parts) -> Bits {
        let (share, _) = parts.first_layer(function(session));
        // Two parties add what each seed expands to, so the sum stays the same.
        let zero =
            parts.next.expanded("zero", share.len()) + parts.previous.expanded("zero", share.len());
        if self.has_bare_products {
            share
        } else {
            share + zero
        }
    }

    /// Sends this party's messages, and returns them by their recipients.
    fn speak(&self, party: &Party, parts: &Parts) -> ByParty<Message> {
        let ([second, third], mut masked) =
            (holders(party.session()), self.share(party.session(), parts));
        let mut hint = Trits::default();
        if ![second, third].contains(&party.me()) {
            let mask = Bits::random(masked.len(), &mut party.coins().0);
            (masked, hint) = (
                masked + mask,
                mask.lifted() - parts.previous.expanded("hint", mask.len()),
            );
        }
        let mut messages = ByParty::from([
            (
                second,
                Message {
                    masked,
                    hint: Trits::default(),
                },
            ),
            (third, Message { masked, hint }),
        ]);
        messages.remove(&party.me());
        messages
            .iter()
            .for_each(|(&to, message)| party.send(to, "share", message));
        messages
    }

    /// The output of P2 or P3. `heard` has P1's message first.
    fn finish(
        &self,
        session: &Session,
        holder: PartyId,
        parts: &Parts,
        heard: &[Message],
    ) -> Digits {
        let opened = self.share(session, parts) + heard.iter().map(|message| message.masked).sum();
        let (is_second, (_, b)) = (
            holder == holders(session)[0],
            parts.first_layer(function(session)),
        );
        let hint = if is_second {
            parts.next.expanded("hint", opened.len())
        } else {
            heard[0].hint
        };
        let share = b.times(&Mod2::convert(opened, &[hint], is_second));
        // P1 knows both hints, so only the seed that it lacks can hide the shares from it.
        Digits::from(match (self.has_bare_outputs, is_second) {
            (true, _) => share,
            (false, true) => share + parts.previous.expanded("output", TRITS),
            (false, false) => share - parts.next.expanded("output", TRITS),
        })
    }

    async fn listen(&self, party: &Party, parts: &Parts) -> Result<Digits, Abort> {
        let (session, me, mut heard) = (party.session(), party.me(), Vec::new());
        if !holders(session).contains(&me) {
            return Ok(Digits::default());
        }
        let len = self.share(session, parts).len();
        for sender in party.peers().iter() {
            let message: Message = party.receive(sender, "share").await?;
            let hints = if (sender.number(), me.number()) == (1, 3) {
                len
            } else {
                0
            };
            party.check(
                (message.masked.len(), message.hint.len()) == (len, hints),
                "wrong-length",
                sender,
            )?;
            heard.push(message);
        }
        Ok(self.finish(session, me, parts, &heard))
    }
}

impl Realisation for ThreeParties {
    const NAME: &'static str = "three-party-wprf";
    const DESCRIPTION: &'static str = "Three parties, of whom one may be corrupt, evaluate the weak PRF or the one-way function in one round.";
    const PASSIVE: bool = true;
    const OWN_PARAMETERS: &'static [Parameter] = &[Parameter::choice("function", &["wprf", "owf"])];
    const SWEEP: &'static [&'static str] = &["function=wprf,owf"];

    type Functionality = FShared<3>;

    async fn party(&self, party: &Party, own: Shares) -> Result<Digits, Abort> {
        let parts = party.call::<FReplicate>(&own).await?;
        self.speak(party, &parts);
        self.listen(party, &parts).await
    }

    /// It runs on zeros, and has the box give a corrupt P2 or P3 the share that its view leads to.
    async fn simulate(
        &self,
        party: &Party,
        simulation: &Simulation<FShared<3>>,
    ) -> Result<(), Abort> {
        let (session, corrupt) = (party.session(), simulation.first_corrupt());
        let zeros = Shares::of(&function(session).zeros(), ByWire::default());
        let call = party.begin::<FReplicate>(&zeros).await?;
        let (played, parts) = (simulation.play(&call), call.finish().await?);
        if let Some(message) = self.speak(party, &parts).remove(&corrupt) {
            let heard: Vec<_> = simulation
                .gather("sent", message)
                .await
                .into_values()
                .collect();
            if heard.len() == 2 {
                simulation.choose(
                    corrupt,
                    &self.finish(session, corrupt, &played.outputs()[&corrupt], &heard),
                );
            }
        }
        self.listen(party, &parts).await.map(drop)
    }

    fn tolerates(_: &Session, corrupt: PartySet) -> bool {
        corrupt.len() <= 1
    }

    fn vet(_: &Session) -> Result<Option<&'static str>, String> {
        Ok(Some(PASSIVE_LABEL))
    }

    fn figures(session: &Session) -> Vec<(&'static str, u64)> {
        let bits = if matches!(function(session), Function::Owf) {
            2525
        } else {
            1430
        };
        figures(
            ["paper: bits", "paper: messages", "paper: rounds"],
            [bits, 4, 1],
        )
    }

    fn hybrids() -> Vec<Hybrid> {
        vec![Hybrid::of::<FReplicate>()]
    }

    fn flaws() -> Vec<Variant<Self>> {
        vec![
            Variant::new(
                "products-as-printed",
                "P2 and P3 swap their shares with no mask. One that knows x gets the key, and under `owf` P3 gets the input.",
                Self {
                    has_bare_products: true,
                    ..Self::default()
                },
            ),
            Variant::new(
                "outputs-as-printed",
                "The output shares get no fresh randomness, so P1's view and the inputs determine them.",
                Self {
                    has_bare_outputs: true,
                    ..Self::default()
                },
            ),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        protocols::moduli::{
            circuits::WIDTH,
            oprf::{inverse, invertible},
        },
        uc::Tape,
    };

    #[test]
    fn as_printed_p2_works_out_the_key_from_one_message_and_the_input() {
        let rng = &mut Tape::from_seed(1).rng();
        let [one, two, three] = [(); 3].map(|()| Part {
            key: Bits::random(WIDTH, rng),
            input: invertible(Bits::random(WIDTH, rng)),
            seed: [0; 32],
        });
        let input = one.input + two.input + three.input;
        let (from_p3, _) = Parts {
            next: one.clone(),
            previous: two.clone(),
        }
        .first_layer(Function::Wprf);

        // P2 has parts 1 and 3.
        let missing =
            (from_p3 + one.key.cyclic(&(input + three.input))).cyclic(&inverse(one.input));
        assert_eq!(missing, two.key);
    }
}
