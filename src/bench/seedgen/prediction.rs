//! What `native` sends, worked out without a run. tests/costs.rs holds it to runs.

use crate::{
    crypto::ot::{
        digits::DIGITS,
        extension::{self, TREES, WIDTH},
        punctured::BITS,
    },
    protocols::{interfaces::Session, seedgen::native},
};

const BLOCK: usize = 16;
const DIGEST: usize = 32;
const SCALAR: usize = 32;
const G1: usize = 48;
const G2: usize = 96;
/// The two sums of each level of a punctured tree, and the sum and the hash of its tags.
const OPENING: usize = 2 * BITS * BLOCK + 2 * DIGEST;
/// An ElGamal ciphertext, with the challenge and two responses of its proof.
const PROVEN: usize = 2 * G2 + 3 * SCALAR;

/// The bytes that a party sends each peer, in each round of key and seed generation.
pub fn rounds(session: &Session) -> Vec<usize> {
    let (terms, depth) = (session.pcg.terms(), session.pcg.depth());
    let (factors, trees) = (
        1 + session.oles() * terms,
        session.pcg.trees_per_pair(session.oles()),
    );
    let bits = |count: usize| count.div_ceil(8);

    let reveal = 1 + session.committee.threshold() * G2 + 2 * SCALAR + DIGEST + SCALAR;
    let keygen = [DIGEST, DIGEST, reveal, DIGEST, DIGEST];

    let column = (extension::blocks(native::transfers(session)) + 1) * BLOCK;
    let pairing = [
        G1 + 2 * WIDTH * G1 + DIGEST,
        TREES * (OPENING + column),
        DIGEST,
        BLOCK + DIGEST,
    ];

    let digits = (terms + 1) * DIGITS;
    let offers = digits * (OPENING + (factors + 1) * SCALAR);
    let product = [
        bits(digits * BITS),
        offers,
        DIGEST,
        SCALAR + DIGEST,
        DIGEST + terms * SCALAR,
    ];

    let positions = [
        vec![bits((terms + factors) * (depth - 1))],
        vec![bits(trees); depth - 1],
    ]
    .concat();
    let levels = [
        vec![bits(trees * depth)],
        [trees * BLOCK, trees * BLOCK + bits(trees)].repeat(depth),
    ]
    .concat();
    let leaves = [bits(trees), trees * SCALAR, trees * SCALAR];

    let checks = [
        2 * DIGEST,
        DIGEST,
        G2 + 2 * PROVEN,
        DIGEST,
        PROVEN,
        PROVEN + G2 + DIGEST,
        G2,
        2 * DIGEST,
    ];
    [
        &keygen[..],
        &pairing,
        &product,
        &positions,
        &levels,
        &leaves,
        &checks,
    ]
    .concat()
}
