//! The gates that a circuit is written over, and their meaning in the clear.

use super::modulus::{Digits, Modulus, Other};
use crate::{
    crypto::planes::{Bits, Trits, Vector},
    model::{Abort, message},
};
use std::{
    pin::pin,
    task::{Context, Poll, Waker},
};

/// A wire is a vector, or one party's share of it. A linear map is the same on both, and so needs no gate.
/// Each gate opens the wires that it takes, under masks, in one round.
pub trait Gates {
    /// Whether the wires take constants, which only one party may add.
    fn is_first(&self) -> bool;

    async fn convert<M: Modulus, const N: usize>(
        &mut self,
        wires: [Vector<M>; N],
    ) -> Result<[Other<M>; N], Abort>;

    /// Converts the cyclic product, which takes a second round.
    async fn convert_product<M: Modulus>(
        &mut self,
        factors: [Vector<M>; 2],
    ) -> Result<Other<M>, Abort>;

    /// The cyclic product, and each factor converted.
    async fn multiply_and_convert(
        &mut self,
        factors: [Bits; 2],
    ) -> Result<(Bits, [Trits; 2]), Abort>;

    /// One bit times a vector.
    async fn select(&mut self, bit: Bits, wire: Bits) -> Result<Bits, Abort>;

    /// Opens a wire with no mask. The result is public, and not a wire.
    async fn reveal(&mut self, wire: Bits) -> Result<Bits, Abort>;
}

/// Why wires are opened.
#[derive(Clone, Copy, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Opening {
    Factors,
    Conversion,
    Selection,
    Word,
}

message! {
    /// A vector for each wire that a circuit opens, in order.
    #[derive(Default)]
    pub struct ByWire {
        pub factors: Digits,
        pub conversions: Digits,
        pub selections: Digits,
        pub words: Digits,
    }
}

impl ByWire {
    pub fn at(&mut self, opening: Opening) -> &mut Digits {
        match opening {
            Opening::Factors => &mut self.factors,
            Opening::Conversion => &mut self.conversions,
            Opening::Selection => &mut self.selections,
            Opening::Word => &mut self.words,
        }
    }

    /// Spends the next vectors as errors on these wires.
    pub fn added_to<M: Modulus, const N: usize>(
        &mut self,
        opening: Opening,
        wires: [Vector<M>; N],
    ) -> [Vector<M>; N] {
        match self.at(opening) {
            errors if errors.bits.is_empty() && errors.trits.is_empty() => wires,
            errors => wires.map(|wire| wire + errors.take_or_zero(wire.len())),
        }
    }
}

/// What a box computes. Only a relaxed box has errors.
#[derive(Default)]
pub struct Clear {
    pub errors: ByWire,
}

impl Gates for Clear {
    fn is_first(&self) -> bool {
        true
    }

    async fn convert<M: Modulus, const N: usize>(
        &mut self,
        wires: [Vector<M>; N],
    ) -> Result<[Other<M>; N], Abort> {
        Ok(self
            .errors
            .added_to(Opening::Conversion, wires)
            .map(M::converted))
    }

    async fn convert_product<M: Modulus>(
        &mut self,
        factors: [Vector<M>; 2],
    ) -> Result<Other<M>, Abort> {
        let [a, b] = self.errors.added_to(Opening::Factors, factors);
        let [converted] = self.convert([a.cyclic(&b)]).await?;
        Ok(converted)
    }

    async fn multiply_and_convert(
        &mut self,
        factors: [Bits; 2],
    ) -> Result<(Bits, [Trits; 2]), Abort> {
        let [a, b] = self.errors.added_to(Opening::Factors, factors);
        Ok((a.cyclic(&b), [a.lifted(), b.lifted()]))
    }

    async fn select(&mut self, bit: Bits, wire: Bits) -> Result<Bits, Abort> {
        let [bit, wire] = self.errors.added_to(Opening::Selection, [bit, wire]);
        Ok(wire.scaled(&bit, 0))
    }

    async fn reveal(&mut self, wire: Bits) -> Result<Bits, Abort> {
        let [revealed] = self.errors.added_to(Opening::Word, [wire]);
        Ok(revealed)
    }
}

/// The result of gates that have no peer, and so neither wait nor abort.
pub fn alone<T>(evaluation: impl Future<Output = Result<T, Abort>>) -> T {
    match pin!(evaluation).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(Ok(result)) => result,
        _ => unreachable!("these gates have a peer"),
    }
}
