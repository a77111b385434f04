//! Conversions from random OTs (section 5.5), for parties that follow the protocol. P1 is the OTs' sender.

use super::{
    dealer::Bill,
    modulus::{Digits, Modulus},
    shared::Conversion,
};
use crate::{
    crypto::{
        dpf::Block,
        ot::random::{Chosen, flipped, flips},
    },
    model::{Abort, Party, Trit, message},
    uc::PartyId,
};
use itertools::{Itertools, izip};

/// How many entries are converted.
#[derive(Clone, Copy)]
pub struct Order {
    pub bits: usize,
    pub trits: usize,
}

impl Order {
    pub fn of(Bill { converted, .. }: &Bill) -> Self {
        Self {
            bits: converted.bits.len(),
            trits: converted.trits.len(),
        }
    }

    /// A bit takes 1.5 OTs on average. With this margin they run out with a chance below 2^-40.
    fn for_bits(self) -> usize {
        3 * self.bits / 2 + 8 * self.bits.isqrt()
    }

    pub fn transfers(self) -> usize {
        self.for_bits() + 2 * self.trits
    }

    /// What a code could shrink the list of usable OTs to.
    pub fn entropy(self) -> f64 {
        1.5 * self.bits as f64 * (3_f64.log2() - 2.0 / 3.0)
    }
}

message! {
    struct Tables {
        /// For each OT until there are enough, whether its two pads differ modulo 3.
        usable: Vec<bool>,
        /// For each trit and each share that P2 may have of its mask, P2's two hints under a pad.
        hints: Vec<bool>,
    }
}

/// One party's shares, entry by entry.
#[derive(Default)]
pub struct Conversions {
    masks: Digits,
    hints: [Digits; 2],
}

fn trit(pad: Block) -> Trit {
    Trit::new((pad % 3) as u8)
}

/// The pad of row `row` in a 1-of-3 OT, from the two pads that its bits choose. No two rows use the same bit of a pad.
fn row_pad([low, high]: [Block; 2], row: u8) -> [bool; 2] {
    [0, 1].map(|bit| (low ^ high) >> (2 * row + bit) & 1 == 1)
}

fn row_bits(row: u8) -> [bool; 2] {
    [row & 1 == 1, row >> 1 == 1]
}

impl Conversions {
    pub fn take<M: Modulus>(&mut self, len: usize) -> Conversion<M> {
        let hints = self.hints[..M::HINTS].iter_mut().map(|hint| hint.take(len));
        Conversion {
            hints: hints.collect(),
            mask: self.masks.take(len),
        }
    }

    fn push_bit(&mut self, mask: bool, hint: Trit) {
        self.masks.bits.push(mask);
        self.hints[0].trits.push(hint);
    }

    fn push_trit(&mut self, mask: Trit, hints: [bool; 2]) {
        self.masks.trits.push(mask);
        izip!(&mut self.hints, hints).for_each(|(list, hint)| list.bits.push(hint));
    }

    pub async fn of_sender(
        party: &Party,
        receiver: PartyId,
        order: Order,
        pads: &[[Block; 2]],
    ) -> Result<Self, Abort> {
        let (for_bits, for_trits) = pads.split_at(order.for_bits());
        let (mut own, mut usable, mut hints) = (Self::default(), Vec::new(), Vec::new());

        // Protocol 5.2. If the pads differ, one of them is the other less one.
        for [zero, one] in for_bits.iter().map(|pads| pads.map(trit)) {
            if own.masks.bits.len() == order.bits {
                break;
            }
            usable.push(zero != one);
            if zero != one {
                let mask = one != zero - Trit::new(1);
                own.push_bit(mask, if mask { one } else { zero });
            }
        }
        party.check(own.masks.bits.len() == order.bits, "too-few-ots", None)?;

        // Protocol 5.4.
        let flips: Vec<bool> = if order.trits > 0 {
            party.receive(receiver, "flips").await?
        } else {
            Vec::new()
        };
        party.check(flips.len() == for_trits.len(), "wrong-length", receiver)?;
        let mut coins = party.coins();
        for pads in flipped(for_trits, &flips).chunks(2) {
            let (mask, [is_one, is_zero]) = (coins.trit(), [coins.bit(), coins.bit()]);
            own.push_trit(mask, [is_one, is_zero]);
            for row in 0..3 {
                let pad = row_pad(
                    [0, 1].map(|ot| pads[ot][usize::from(row_bits(row)[ot])]),
                    row,
                );
                let whole = (mask + Trit::new(row)).value();
                hints.extend([
                    is_one ^ (whole == 1) ^ pad[0],
                    is_zero ^ (whole == 0) ^ pad[1],
                ]);
            }
        }
        party.send(receiver, "tables", &Tables { usable, hints });
        Ok(own)
    }

    pub async fn of_receiver(
        party: &Party,
        sender: PartyId,
        order: Order,
        ots: &Chosen,
    ) -> Result<Self, Abort> {
        let (mut own, mut coins, first) = (Self::default(), party.coins(), order.for_bits());
        let masks = (0..order.trits).map(|_| coins.trit()).collect_vec();
        if order.trits > 0 {
            let choices = masks
                .iter()
                .flat_map(|mask| row_bits(mask.value()))
                .collect_vec();
            party.send(sender, "flips", &flips(&ots.choices[first..], &choices));
        }
        let Tables { usable, hints } = party.receive(sender, "tables").await?;
        for ot in usable.iter().take(first).positions(|&is_usable| is_usable) {
            own.push_bit(ots.choices[ot], -trit(ots.pads[ot]));
        }
        party.check(
            own.masks.bits.len() == order.bits && hints.len() == 6 * order.trits,
            "wrong-length",
            sender,
        )?;

        for (mask, rows, pads) in izip!(masks, hints.chunks(6), ots.pads[first..].as_chunks().0) {
            // The paper leaves this pad on.
            let (pad, row) = (
                row_pad(*pads, mask.value()),
                &rows[2 * usize::from(mask.value())..],
            );
            own.push_trit(mask, [row[0] ^ pad[0], row[1] ^ pad[1]]);
        }
        Ok(own)
    }
}
