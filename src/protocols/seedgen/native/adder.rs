//! Steps 10 and 11: shares of the bits of each tree's position, the sum of one offset from each party.
//!
//! It is a ripple-carry adder. With x and y the offsets' bits and c = c_0 ⊕ c_1 the carry, the sum's
//! bit is x ⊕ y ⊕ c, and the next carry is x·c_0 ⊕ y·c_1 ⊕ x·(c_1 ⊕ y) ⊕ y·c_0. In the last two
//! products a party chooses by a bit of its own offset, so one OT serves every tree of that offset.

use super::transfers::Transfers;
use crate::{
    crypto::{dpf::Side, fields::message},
    protocols::{
        interfaces::Stage,
        seedgen::{batch::PairInput, generator::Pair},
    },
    uc::{Abort, Tag},
};
use zeroize::Zeroizing;

pub const CHOICES: Tag = Stage::Positions.tag("offset-choices");
pub const CARRIES: Tag = Stage::Positions.tag("carries");

/// The purpose of the oracle that stretches a pad.
pub const PADS: &str = "adder pads";

message! {
    pub struct Carries {
        /// For each product: pad_0 ⊕ pad_1 ⊕ what the peer's bit is to multiply.
        pub corrections: Vec<bool>,
    }
}

/// Where a tree finds its bit of an offset's pads.
struct PadBit {
    /// Among the terms of a and then the factors.
    offset: usize,
    /// Among the trees of that offset.
    tree: usize,
}

/// For each level from the top, this party's share of each tree's bit.
pub async fn add(
    pair: Pair<'_>,
    transfers: &mut Transfers<'_>,
    input: &PairInput,
) -> Result<Zeroizing<Vec<Vec<bool>>>, Abort> {
    let width = pair.party.session.pcg.depth() - 1;
    let terms = input.vector.offsets.len();
    let factors = input.factors.offsets.len();
    let places = |tree| {
        let meeting = input.meeting(tree);
        let of_a = PadBit {
            offset: meeting.k,
            tree: meeting.l,
        };
        let of_factor = PadBit {
            offset: terms + meeting.l,
            tree: meeting.k,
        };
        if meeting.own_a {
            [of_a, of_factor]
        } else {
            [of_factor, of_a]
        }
    };

    // Step 10: choose by every offset's lowest bit, then by every second bit, and so on.
    let offsets = input.vector.offsets.iter().chain(&input.factors.offsets);
    let choices =
        (0..width).flat_map(|bit| offsets.clone().map(move |offset| offset >> bit & 1 == 1));
    let mut all_pads = transfers.choose(CHOICES, choices.collect()).await?;
    let [ours, theirs] = [pair.ours(PADS), pair.theirs(PADS)].map(|oracle| oracle.indexed());

    // Step 11.
    let mut sums = Zeroizing::new(Vec::new());
    let mut carries = vec![false; input.trees()];
    for bit in 0..width {
        // Each tree gets a bit of its own from a pad. If trees shared one, the XOR of their
        // corrections would be that of their secrets.
        let pads = all_pads.take(terms + factors);
        let stretch = |hash, offset: usize, pad| {
            Zeroizing::new((pair.party.rules.stretch)(
                hash,
                pads.first + offset,
                pad,
                factors,
            ))
        };
        let chosen: Vec<_> = (0..terms + factors)
            .map(|i| stretch(&theirs, i, pads.chosen[i]))
            .collect();
        let offered: Vec<_> = (0..terms + factors)
            .map(|i| pads.offered[i].map(|pad| stretch(&ours, i, pad)))
            .collect();

        let mut sum = Vec::with_capacity(carries.len());
        let mut corrections = Vec::with_capacity(carries.len());
        for (tree, &c) in carries.iter().enumerate() {
            let [own, peers] = places(tree);
            let b = pads.choices[own.offset];
            let [pad_0, pad_1] = offered[peers.offset]
                .each_ref()
                .map(|bits| bits[peers.tree]);
            sum.push(b ^ c);
            corrections.push(pad_0 ^ pad_1 ^ c ^ (b & (input.side == Side::One)));
        }
        sums.push(sum);
        let received = pair
            .link
            .exchange(CARRIES.nth(bit), &Carries { corrections })
            .await?;

        for (tree, (c, m)) in carries.iter_mut().zip(received.corrections).enumerate() {
            let [own, peers] = places(tree);
            let b = pads.choices[own.offset];
            let pad_0 = offered[peers.offset][0][peers.tree];
            *c = (b & (*c ^ m)) ^ chosen[own.offset][own.tree] ^ pad_0;
        }
    }

    // The last carry is the top bit.
    sums.push(carries);
    sums.reverse();
    Ok(sums)
}
