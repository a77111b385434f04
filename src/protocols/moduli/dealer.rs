//! The trusted dealer, and the stock that it gives each party.

use super::{
    circuits::{Circuit, WIDTH},
    gates::{ByWire, Opening, alone},
    modulus::{Digits, Modulus},
    shared::{Conversion, Replay, Shared, Supply},
};
use crate::{
    crypto::planes::{Bits, Vector},
    model::{Abort, Coins},
    uc::Tape,
};
use strum::VariantArray;

/// It walks through a circuit as a party does, but makes up each value that a party would take a share of.
pub struct Dealer {
    coins: Coins,
    values: Digits,
    bill: Bill,
}

/// What a circuit uses up.
#[derive(Default)]
pub struct Bill {
    /// In bits, to both parties.
    pub dealt: usize,
    /// Likewise, if each party expands a seed. Only a value that depends on others is then sent, and only once.
    pub with_seeds: usize,
    /// These two have an entry for each that is converted, or opened.
    pub converted: Digits,
    pub opened: ByWire,
    pub selections: usize,
}

impl Bill {
    pub fn of(circuit: impl Circuit) -> Self {
        let mut bill = Dealer::walk(circuit, Coins::new(&Tape::from_seed(0))).bill;
        for &opening in Opening::VARIANTS {
            let wires = bill.opened.at(opening);
            *wires = Digits::zero(wires.bits.len(), wires.trits.len());
        }
        bill
    }
}

impl Dealer {
    pub fn deal(circuit: impl Circuit, coins: Coins) -> [Digits; 2] {
        let Self {
            values, mut coins, ..
        } = Self::walk(circuit, coins);
        values.split(&mut coins)
    }

    fn walk(circuit: impl Circuit, coins: Coins) -> Self {
        let supply = Self {
            coins,
            values: Digits::default(),
            bill: Bill::default(),
        };
        let mut gates = Shared {
            is_first: true,
            supply,
            link: Replay::default(),
        };
        alone(circuit.evaluate(&mut gates, &circuit.zeros()));
        gates.supply.bill.opened = gates.link.lies;
        gates.supply
    }

    fn share<M: Modulus>(&mut self, value: Vector<M>) -> Vector<M> {
        self.values.push(value);
        self.bill.dealt += 2 * M::bits(value.len());
        value
    }

    fn share_dependent<M: Modulus>(&mut self, value: Vector<M>) -> Vector<M> {
        self.bill.with_seeds += M::bits(value.len());
        self.share(value)
    }

    fn hints<M: Modulus>(&mut self, mask: Vector<M>) -> Vec<Vector<M::Other>> {
        self.bill.converted.push(mask);
        M::hints(mask)
            .into_iter()
            .map(|hint| self.share_dependent(hint))
            .collect()
    }
}

impl Supply for Dealer {
    fn mask<M: Modulus>(&mut self, len: usize) -> Vector<M> {
        let mask = Vector::random(len, &mut self.coins.0);
        self.share(mask)
    }

    fn conversion<M: Modulus>(&mut self, len: usize) -> Conversion<M> {
        let mask = self.mask(len);
        Conversion {
            mask,
            hints: self.hints(mask),
        }
    }

    async fn product<M: Modulus>(&mut self, [a, b]: [Vector<M>; 2]) -> Result<Vector<M>, Abort> {
        Ok(self.share_dependent(a.cyclic(&b)))
    }

    async fn masked_product<M: Modulus>(
        &mut self,
        [a, b]: [Vector<M>; 2],
    ) -> Result<Conversion<M>, Abort> {
        let mask = Vector::random(WIDTH, &mut self.coins.0);
        Ok(Conversion {
            mask: self.share_dependent(a.cyclic(&b) + mask),
            hints: self.hints(mask),
        })
    }

    fn selection(&mut self, len: usize) -> [Bits; 3] {
        self.bill.selections += 1;
        let [bit, mask] = [1, len].map(|len| self.mask(len));
        [bit, mask, self.share_dependent(mask.scaled(&bit, 0))]
    }
}

/// One party's shares of the dealer's values, in the dealer's order.
pub struct Stock(pub Digits);

impl Supply for Stock {
    fn mask<M: Modulus>(&mut self, len: usize) -> Vector<M> {
        self.0.take(len)
    }

    fn conversion<M: Modulus>(&mut self, len: usize) -> Conversion<M> {
        Conversion {
            mask: self.0.take(len),
            hints: (0..M::HINTS).map(|_| self.0.take(len)).collect(),
        }
    }

    async fn product<M: Modulus>(&mut self, _: [Vector<M>; 2]) -> Result<Vector<M>, Abort> {
        Ok(self.0.take(WIDTH))
    }

    async fn masked_product<M: Modulus>(
        &mut self,
        _: [Vector<M>; 2],
    ) -> Result<Conversion<M>, Abort> {
        Ok(self.conversion(WIDTH))
    }

    fn selection(&mut self, len: usize) -> [Bits; 3] {
        [1, len, len].map(|len| self.0.take(len))
    }
}
