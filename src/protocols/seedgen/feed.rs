//! The points at which a corrupt party can read and change its own state, and so lie consistently.

use super::batch::PairInput;
use crate::{
    crypto::{
        dpf::{Block, LeafSums, Prg},
        hash::Oracle,
        ot::{digits::Vector, extension::Column, punctured::Seeds},
    },
    protocols::interfaces::RandomOts,
    uc::PartyId,
};
use blstrs::{G1Projective, Scalar};
use std::rc::Rc;

macro_rules! hooks {
    ($($(#[$doc:meta])* fn $hook:ident($($name:ident: $type:ty),*);)*) => {
        /// Each method is called once the value has been computed, and before it is used. The steps
        /// are those of docs/seed-generation.md.
        #[expect(unused_variables, reason = "an honest party changes nothing")]
        pub trait Feed {
            $($(#[$doc])* fn $hook(&self, $($name: $type),*) {})*
        }

        /// One after the other.
        impl Feed for [Rc<dyn Feed>; 2] {
            $(fn $hook(&self, $($name: $type),*) {
                for feed in self {
                    feed.$hook($($name),*);
                }
            })*
        }
    };
}

hooks! {
    fn input(peer: PartyId, input: &mut PairInput);
    /// Step 1: the digits of Δ.
    fn ot_digits(peer: PartyId, digits: &mut [u8]);
    /// Step 1: both keys of each base OT that it sends.
    fn base_keys(peer: PartyId, keys: &mut [[Block; 2]]);
    /// Step 1: computes one value of the oracle Point.
    fn hashed_point(point: &dyn Fn() -> G1Projective);

    /// A PRG that must not be one of its others: that of a punctured tree, or of a group of DPFs.
    fn prg(prg: &Prg);

    /// Steps 2 and 6: the seeds of one punctured tree that it has built.
    fn tree_seeds(seeds: &Seeds);

    /// Step 4: the coefficients with which it checks its peer.
    fn ot_coefficients(chi: &[Block]);

    /// Steps 8, 9 and 18: other coefficients that its peer must not foresee.
    fn weights(name: &'static str, weights: &[Scalar]);

    /// Step 2: u and the 128 columns V, once the corrections are made.
    fn ot_columns(peer: PartyId, u: &mut [Block], v: &mut [Column]);
    /// After step 4.
    fn random_ots(peer: PartyId, ots: &mut RandomOts);
    /// The pads that it has chosen in the OTs that it now spends.
    fn spent_ots(chosen: &[Block]);
    /// Step 5: the digits of its rows, the spare one last.
    fn rows(peer: PartyId, digits: &mut [u8]);
    /// Step 6: for each digit, its share v.
    fn digit_shares(peer: PartyId, v: &mut [Vector]);
    /// After step 9: its share of each tree's payload.
    fn payload_shares(peer: PartyId, shares: &mut [Scalar]);
    /// After step 11: for each level from the top, its share of each tree's position bit.
    fn position_bits(peer: PartyId, bits: &mut [Vec<bool>]);
    fn level_sums(peer: PartyId, level: usize, sums: &mut [[Block; 2]]);
    fn leaf_sums(peer: PartyId, sums: &mut [LeafSums]);
    /// Step 18: its A and B, with the coin in view.
    fn folded_noise(coin: &Oracle, a: &mut Scalar, b: &mut Scalar);
    /// Step 18: its Z.
    fn folded_keys(peer: PartyId, z: &mut Scalar);
}

pub struct Truthful;

impl Feed for Truthful {}
