//! One party's evaluation of a circuit, with correlations from a dealer or from OT.

use super::setting::has_a_dealer;
use crate::{
    crypto::{
        dpf::Block,
        hash::Oracle,
        ot::random::Chosen,
        planes::{Bits, Vector},
    },
    model::{Abort, ByParty, Coins, Functionality, Hybrid, Party, Session},
    protocols::moduli::{
        circuits::{Circuit, WIDTH},
        dealer::{Bill, Dealer, Stock},
        from_ot::{Conversions, Order},
        gates::ByWire,
        modulus::{Digits, Modulus},
        shared::{Conversion, Pair, Peer, Shared, Supply, Transcript},
    },
    statements::transfers::{FPads, FRot, SoftSpoken, TRANSFERS, roles},
    uc::PartyId,
};
use itertools::{Itertools, izip};
use std::{marker::PhantomData, ops::RangeInclusive};

/// A circuit that a scenario's parameters describe.
pub trait Described: Circuit {
    fn of(session: &Session) -> Self;
}

pub struct Evaluated {
    pub output: Digits,
    pub transcript: Transcript,
    /// Only a simulator that plays the dealer has this.
    pub peers_stock: Option<Stock>,
}

pub async fn evaluate<C: Described>(
    party: &Party,
    inputs: &[Bits],
    lies: ByWire,
) -> Result<Evaluated, Abort> {
    let ([first, second], circuit) = (roles(party.session()), C::of(party.session()));
    let is_first = party.me() == first;
    let peer = if is_first { second } else { first };
    let link = Peer {
        party,
        peer,
        lies,
        transcript: Transcript::default(),
    };
    let (output, link, peers_stock) = if has_a_dealer(party.session()) {
        let (own, played) = party.call_playing::<FDeal<C>>(&()).await?;
        let mut gates = Shared {
            is_first,
            supply: Stock(own),
            link,
        };
        let peers_stock = played.map(|played| Stock(played.outputs()[&peer].clone()));
        (
            circuit.evaluate(&mut gates, inputs).await?,
            gates.link,
            peers_stock,
        )
    } else {
        let mut gates = Shared {
            is_first,
            supply: FromOt::new(party, &Bill::of(circuit)).await?,
            link,
        };
        (
            circuit.evaluate(&mut gates, inputs).await?,
            gates.link,
            None,
        )
    };
    Ok(Evaluated {
        output,
        transcript: link.transcript,
        peers_stock,
    })
}

/// The OTs from P1 to P2.
pub fn transfers(bill: &Bill) -> usize {
    Order::of(bill).transfers() + bill.selections
}

pub fn hybrids<C: Described>() -> [Hybrid; 2] {
    let ots = Hybrid::realised_by::<SoftSpoken>()
        .sized(|session| vec![(TRANSFERS, transfers(&Bill::of(C::of(session))))]);
    [Hybrid::of::<FDeal<C>>(), ots.costly()]
}

struct FDeal<C>(PhantomData<C>);

impl<C: Described> Functionality for FDeal<C> {
    const NAME: &'static str = "F_deal";
    const DEFINITION: &'static str = "The dealer. For each wire that will be opened, the parties get random shares of a mask, and of what the gate needs to know about that mask.";
    const PARTIES: RangeInclusive<usize> = 2..=2;

    type Input = ();
    type Output = Digits;

    fn input(_: &Session, _: PartyId, _: &mut Coins) {}

    fn evaluate(session: &Session, _: &ByParty<()>, coins: &mut Coins) -> ByParty<Digits> {
        izip!(
            roles(session),
            Dealer::deal(C::of(session), Coins(coins.0.clone()))
        )
        .collect()
    }
}

/// What is left of the dealer where OT makes the conversions.
pub struct FProduct<M>(PhantomData<M>);

impl<M: Modulus> Functionality for FProduct<M> {
    const NAME: &'static str = if M::RADIX == 2 {
        "F_times2"
    } else {
        "F_times3"
    };
    const DEFINITION: &'static str =
        "The parties give shares of two vectors, and get random shares of their cyclic product.";
    const PARTIES: RangeInclusive<usize> = 2..=2;

    type Input = Pair<M>;
    type Output = Vector<M>;

    fn input(_: &Session, _: PartyId, coins: &mut Coins) -> Pair<M> {
        Pair([WIDTH; 2].map(|len| Vector::random(len, &mut coins.0)))
    }

    fn evaluate(
        session: &Session,
        inputs: &ByParty<Pair<M>>,
        coins: &mut Coins,
    ) -> ByParty<Vector<M>> {
        let [a, b]: [Vector<M>; 2] =
            [0, 1].map(|factor| inputs.values().map(|shares| shares.0[factor]).sum());
        let share = Vector::random(WIDTH, &mut coins.0);
        izip!(roles(session), [share, a.cyclic(&b) - share]).collect()
    }
}

struct FromOt<'a> {
    party: &'a Party,
    conversions: Conversions,
    selections: Vec<BothWays>,
}

/// This party's ends of one OT in each direction.
struct BothWays {
    offered: [Block; 2],
    choice: bool,
    chosen: Block,
}

impl BothWays {
    fn all(offered: &[[Block; 2]], choices: &[bool], chosen: &[Block]) -> Vec<Self> {
        izip!(offered, choices, chosen)
            .map(|(&offered, &choice, &chosen)| Self {
                offered,
                choice,
                chosen,
            })
            .collect()
    }
}

impl<'a> FromOt<'a> {
    async fn new(party: &'a Party, bill: &Bill) -> Result<Self, Abort> {
        let ([sender, receiver], order) = (roles(party.session()), Order::of(bill));
        let (is_sender, mut coins) = (party.me() == sender, party.coins());
        let ots = party.call::<FRot>(&()).await?;
        // So few OTs go the other way that they need no extension.
        let choices = (0..bill.selections)
            .filter(|_| is_sender)
            .map(|_| coins.bit())
            .collect_vec();
        let back = if bill.selections > 0 {
            party.call::<FPads>(&choices).await?
        } else {
            Default::default()
        };

        let used = order.transfers();
        let (conversions, selections) = if is_sender {
            let offered = ots.offered();
            let conversions =
                Conversions::of_sender(party, receiver, order, &offered[..used]).await?;
            (
                conversions,
                BothWays::all(&offered[used..], &back.choices, &back.chosen),
            )
        } else {
            let chosen = Chosen {
                choices: ots.choices[..used].into(),
                pads: ots.chosen[..used].into(),
            };
            let selections =
                BothWays::all(&back.offered(), &ots.choices[used..], &ots.chosen[used..]);
            (
                Conversions::of_receiver(party, sender, order, &chosen).await?,
                selections,
            )
        };
        Ok(Self {
            party,
            conversions,
            selections,
        })
    }
}

impl Supply for FromOt<'_> {
    fn mask<M: Modulus>(&mut self, len: usize) -> Vector<M> {
        Vector::random(len, &mut self.party.coins().0)
    }

    fn conversion<M: Modulus>(&mut self, len: usize) -> Conversion<M> {
        self.conversions.take(len)
    }

    async fn product<M: Modulus>(&mut self, masks: [Vector<M>; 2]) -> Result<Vector<M>, Abort> {
        self.party.call::<FProduct<M>>(&Pair(masks)).await
    }

    async fn masked_product<M: Modulus>(
        &mut self,
        masks: [Vector<M>; 2],
    ) -> Result<Conversion<M>, Abort> {
        let Conversion { mask, hints } = self.conversion(WIDTH);
        Ok(Conversion {
            mask: mask + self.product(masks).await?,
            hints,
        })
    }

    /// The chosen pad and the sender's first are shares of the choice times the sum of the sender's pads.
    fn selection(&mut self, len: usize) -> [Bits; 3] {
        let BothWays {
            offered: [zero, one],
            choice,
            chosen,
        } = self.selections.pop().expect("the bill has counted it");
        let [zero, one, chosen] = [zero, one, chosen]
            .map(|pad| Bits::random(len, &mut Oracle::new("long pad").with(&pad).rng()));
        let (bit, mask) = (Bits::of(&[choice]), zero + one);
        [bit, mask, mask.scaled(&bit, 0) + zero + chosen]
    }
}
