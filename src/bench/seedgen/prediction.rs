//! What `native` sends, worked out without a run. tests/costs.rs holds it to runs.

use crate::{
    crypto::ot::{
        digits::DIGITS,
        extension::{self, TREES, WIDTH},
        punctured::BITS,
    },
    crypto::silent::Params,
    protocols::{
        interfaces::Session,
        seedgen::{
            OtProtocol,
            native::{self, outer},
        },
        triples::{Order, Tree, seeds, shapes},
    },
    runtime::triples::settings,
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
pub fn rounds(session: &Session, ot: OtProtocol) -> Vec<usize> {
    let (terms, depth) = (session.pcg.terms(), session.pcg.depth());
    let factors = 1 + session.oles() * terms;
    let trees = session.pcg.trees_per_pair(session.oles());
    [
        keygen(session.committee.threshold()),
        vec![DIGEST],
        match ot {
            OtProtocol::SoftSpoken => pairing(native::transfers(session)),
            OtProtocol::Silent => silent(native::transfers(session)),
        },
        product((terms, factors)),
        adder(terms + factors, trees, depth),
        growing(trees, trees, depth),
        key_check(2, 2),
    ]
    .concat()
}

/// The same for triples, from the greeting on.
pub fn rounds_of_triples(order: &Order) -> Vec<usize> {
    let pcg = &order.pcg;
    let (terms, depth, shapes) = (pcg.terms(), pcg.depth(), shapes(pcg));
    let lanes = Tree::all(pcg).map(|tree| tree.lanes().len()).sum();
    let for_products: usize = shapes.iter().map(|&(rows, _)| outer::transfers(rows)).sum();
    let openings = [
        vec![order.spent() * SCALAR, order.bits * SCALAR],
        puzzles(0),
    ]
    .concat();
    [
        vec![1 + settings(order).len() * BLOCK + DIGEST],
        keygen(2),
        pairing(for_products + seeds::transfers(pcg)),
        shapes.map(product).concat(),
        adder(2 * terms, 2 * terms * terms, depth),
        growing(Tree::all(pcg).count(), lanes, depth),
        key_check(4, 4),
        if order.spent() > 0 {
            openings
        } else {
            Vec::new()
        },
    ]
    .concat()
}

fn bits(count: usize) -> usize {
    count.div_ceil(8)
}

fn keygen(threshold: usize) -> Vec<usize> {
    let reveal = 1 + threshold * G2 + 2 * SCALAR + DIGEST + SCALAR;
    vec![DIGEST, DIGEST, reveal, DIGEST]
}

fn pairing(transfers: usize) -> Vec<usize> {
    let column = (extension::blocks(transfers) + 1) * BLOCK;
    vec![
        G1 + 2 * WIDTH * G1 + DIGEST,
        TREES * (OPENING + column),
        DIGEST,
        BLOCK + DIGEST,
    ]
}

fn silent(transfers: usize) -> Vec<usize> {
    let shape = Params::new(transfers).shape();
    let reply = 2 * shape.transfers() * BLOCK + shape.trees * (3 * BLOCK + 2 * DIGEST) + BLOCK;
    [
        pairing(shape.transfers()),
        vec![bits(shape.transfers()), reply],
    ]
    .concat()
}

fn product((rows, entries): (usize, usize)) -> Vec<usize> {
    let digits = (rows + 1) * DIGITS;
    let offers = digits * (OPENING + (entries + 1) * SCALAR);
    vec![
        bits(digits * BITS),
        offers,
        DIGEST,
        SCALAR + DIGEST,
        DIGEST + rows * SCALAR,
    ]
}

fn adder(offsets: usize, products: usize, depth: usize) -> Vec<usize> {
    [
        vec![bits(offsets * (depth - 1))],
        vec![bits(products); depth - 1],
    ]
    .concat()
}

fn growing(trees: usize, lanes: usize, depth: usize) -> Vec<usize> {
    let levels = [trees * BLOCK, trees * BLOCK + bits(trees)].repeat(depth);
    let leaves = vec![bits(trees), lanes * SCALAR, lanes * SCALAR];
    [vec![bits(trees * depth)], levels, leaves].concat()
}

/// For an equation that weighs this many of the peer's plaintexts.
fn puzzles(weights: usize) -> Vec<usize> {
    vec![PROVEN, PROVEN + (weights + 1) * SCALAR + DIGEST, G2]
}

fn key_check(claims: usize, weights: usize) -> Vec<usize> {
    let binding = vec![2 * DIGEST, DIGEST, G2 + claims * PROVEN, DIGEST];
    [binding, puzzles(weights), vec![2 * DIGEST]].concat()
}
