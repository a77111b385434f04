//! What the sender sends. Against passive parties, only `levels` and `values` have entries.

use crate::crypto::{dpf::Block, fields::message, hash::Digest};

message! {
    #[derive(Default)]
    pub struct Offer<Elements> {
        /// For each tree and level, the left and the right sum, under the two pads of an OT.
        pub levels: Vec<Block>,
        /// For each tree, c = Δ − Σ s.
        pub values: Elements,
        /// c′ = χ − Σ ω.
        pub masks: Elements,
        /// The XOR of its leaves' tags.
        pub tag_sums: Vec<Digest>,
        /// A hash of those tags.
        pub tag_hashes: Vec<Digest>,
    }
}

message! {
    #[derive(Default)]
    pub struct Response<Elements> {
        /// X = χ + τ·Δ.
        pub masked_delta: Elements,
        /// For each tree, V = Σ τ_i·(ω_i + τ·s_i).
        pub folds: Elements,
    }
}

message! {
    /// Both at once, when the challenge is a hash of the offer.
    pub struct Reply<Elements> {
        pub offer: Offer<Elements>,
        pub response: Response<Elements>,
    }
}
