//! The gates on one party's shares (sections 5.1 and 5.2).

use super::{
    circuits::WIDTH,
    gates::{ByWire, Gates, Opening},
    modulus::{Modulus, Other, constant},
};
use crate::{
    crypto::{
        fields::Writer,
        planes::{Bits, Mod2, Trits, Vector},
    },
    model::{Abort, Data, Party, inner::Parts},
    uc::PartyId,
};
use std::array::from_fn;

/// Shares of a mask and of its hints. One conversion spends them.
pub struct Conversion<M: Modulus> {
    pub mask: Vector<M>,
    pub hints: Vec<Other<M>>,
}

/// Where a party's shares of correlated randomness come from. Nothing is handed out twice.
pub trait Supply {
    fn mask<M: Modulus>(&mut self, len: usize) -> Vector<M>;

    fn conversion<M: Modulus>(&mut self, len: usize) -> Conversion<M>;

    /// The cyclic product of two masks.
    async fn product<M: Modulus>(&mut self, masks: [Vector<M>; 2]) -> Result<Vector<M>, Abort>;

    /// A conversion with that product added to its mask, which saves a dealer one vector.
    async fn masked_product<M: Modulus>(
        &mut self,
        masks: [Vector<M>; 2],
    ) -> Result<Conversion<M>, Abort>;

    /// A bit, a vector, and their product.
    fn selection(&mut self, len: usize) -> [Bits; 3];
}

/// The way to the other party.
pub trait Link {
    /// Sends one or two shares, and returns their sums with the other party's.
    async fn open<M: Modulus, const N: usize>(
        &mut self,
        opening: Opening,
        own: [Vector<M>; N],
    ) -> Result<[Vector<M>; N], Abort>;
}

pub struct Shared<S, L> {
    pub is_first: bool,
    pub supply: S,
    pub link: L,
}

impl<S: Supply, L: Link> Shared<S, L> {
    /// Opens the factors as â and b̂. Their product is â·b̂ − â·b̃ − ã·b̂ + ã·b̃, and this is
    /// a share of the first three terms.
    async fn open_factors<M: Modulus>(
        &mut self,
        factors: [Vector<M>; 2],
        masks: [Vector<M>; 2],
    ) -> Result<([Vector<M>; 2], Vector<M>), Abort> {
        let [a, b] = self
            .link
            .open(
                Opening::Factors,
                from_fn(|each| factors[each] + masks[each]),
            )
            .await?;
        Ok((
            [a, b],
            a.cyclic(&(constant(b, self.is_first) - masks[1])) - masks[0].cyclic(&b),
        ))
    }

    async fn spend<M: Modulus, const N: usize>(
        &mut self,
        conversions: [Conversion<M>; N],
        wires: [Vector<M>; N],
    ) -> Result<[Other<M>; N], Abort> {
        let masked: [_; N] = from_fn(|each| wires[each] + conversions[each].mask);
        let opened = self.link.open(Opening::Conversion, masked).await?;
        Ok(from_fn(|each| {
            M::convert(opened[each], &conversions[each].hints, self.is_first)
        }))
    }
}

impl<S: Supply, L: Link> Gates for Shared<S, L> {
    fn is_first(&self) -> bool {
        self.is_first
    }

    async fn convert<M: Modulus, const N: usize>(
        &mut self,
        wires: [Vector<M>; N],
    ) -> Result<[Other<M>; N], Abort> {
        let conversions = wires.map(|wire| self.supply.conversion(wire.len()));
        self.spend(conversions, wires).await
    }

    async fn convert_product<M: Modulus>(
        &mut self,
        factors: [Vector<M>; 2],
    ) -> Result<Other<M>, Abort> {
        let masks = from_fn(|_| self.supply.mask(WIDTH));
        let conversion = self.supply.masked_product(masks).await?;
        let (_, terms) = self.open_factors(factors, masks).await?;
        let [converted] = self.spend([conversion], [terms]).await?;
        Ok(converted)
    }

    async fn multiply_and_convert(
        &mut self,
        factors: [Bits; 2],
    ) -> Result<(Bits, [Trits; 2]), Abort> {
        let conversions: [Conversion<Mod2>; 2] = from_fn(|_| self.supply.conversion(WIDTH));
        let masks = from_fn(|each| conversions[each].mask);
        let of_masks = self.supply.product(masks).await?;
        let (opened, terms) = self.open_factors(factors, masks).await?;
        Ok((
            terms + of_masks,
            from_fn(|each| Mod2::convert(opened[each], &conversions[each].hints, self.is_first)),
        ))
    }

    async fn select(&mut self, bit: Bits, wire: Bits) -> Result<Bits, Abort> {
        let [bit_mask, mask, of_masks] = self.supply.selection(wire.len());
        let [bit, wire] = self
            .link
            .open(Opening::Selection, [bit + bit_mask, wire + mask])
            .await?;
        Ok((constant(wire, self.is_first) + mask).scaled(&bit, 0)
            + wire.scaled(&bit_mask, 0)
            + of_masks)
    }

    async fn reveal(&mut self, wire: Bits) -> Result<Bits, Abort> {
        let [revealed] = self.link.open(Opening::Word, [wire]).await?;
        Ok(revealed)
    }
}

/// The message of one round. If it opens one wire, `b` is empty.
#[derive(Clone)]
pub struct Pair<M>(pub [Vector<M>; 2]);

impl<M: Modulus> Data for Pair<M> {
    fn put(&self, out: &mut Writer) {
        for (name, share) in ["a", "b"].into_iter().zip(&self.0) {
            out.within(name, |out| share.put(out));
        }
    }

    fn take(parts: &mut Parts<'_>) -> Option<Self> {
        Some(Self([Data::take(parts)?, Data::take(parts)?]))
    }
}

/// Both parties' shares of the opened wires.
#[derive(Default)]
pub struct Transcript {
    sent: ByWire,
    heard: ByWire,
}

pub struct Peer<'a> {
    pub party: &'a Party,
    pub peer: PartyId,
    /// What it adds to its shares, which is nothing if it is honest.
    pub lies: ByWire,
    pub transcript: Transcript,
}

impl Link for Peer<'_> {
    async fn open<M: Modulus, const N: usize>(
        &mut self,
        opening: Opening,
        own: [Vector<M>; N],
    ) -> Result<[Vector<M>; N], Abort> {
        let own = self.lies.added_to(opening, own);
        let sent = Pair(from_fn(|each| own.get(each).copied().unwrap_or_default()));
        self.party.send(self.peer, opening.into(), &sent);
        let Pair::<M>(heard) = self.party.receive(self.peer, opening.into()).await?;
        self.party.check(
            heard.map(|share| share.len()) == sent.0.map(|share| share.len()),
            "wrong-length",
            self.peer,
        )?;
        Ok(from_fn(|each| {
            self.transcript.sent.at(opening).push(own[each]);
            self.transcript.heard.at(opening).push(heard[each]);
            own[each] + heard[each]
        }))
    }
}

/// Takes the other party's place in a finished run, to find out what that party has added to its shares.
/// With no transcript, it opens every wire as zero.
#[derive(Default)]
pub struct Replay {
    pub transcript: Transcript,
    pub lies: ByWire,
}

impl Link for Replay {
    async fn open<M: Modulus, const N: usize>(
        &mut self,
        opening: Opening,
        due: [Vector<M>; N],
    ) -> Result<[Vector<M>; N], Abort> {
        Ok(due.map(|due| {
            let Transcript { sent, heard } = &mut self.transcript;
            let [sent, heard] =
                [sent, heard].map(|shares| shares.at(opening).take_or_zero(due.len()));
            self.lies.at(opening).push(heard - due);
            sent + heard
        }))
    }
}
