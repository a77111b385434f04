//! The PRG of a few trees: H_k(s) = AES_k(s) ⊕ s under five public keys.
//!
//! One guess at a seed can be tested against every hidden node under the same keys. So each group of
//! trees has keys of its own, and an attack gains nothing from more trees, peers or runs.

use super::row::Block;

use aes::{Aes128Enc, cipher::KeyInit};
use std::sync::OnceLock;

/// The keys that make the left and the right child.
pub const CHILD_KEYS: [usize; 2] = [0, 1];
/// The keys that make a leaf's three blocks, the lowest first.
pub const LEAF_KEYS: [usize; 3] = [2, 3, 4];

/// The round keys of AES-128.
#[cfg(target_arch = "x86_64")]
pub(super) type Schedule = [Block; 11];

/// Each kernel expands the keys in its own way, when it first needs them.
pub struct Prg {
    pub(super) keys: [Block; 5],
    ciphers: OnceLock<Box<[Aes128Enc; 5]>>,
    #[cfg(target_arch = "x86_64")]
    pub(super) schedules: OnceLock<[Schedule; 5]>,
}

impl Prg {
    /// How many trees may share one. A DPF hides one node at each of at most 25 levels. So a group has
    /// fewer than 2^8 hidden nodes, which leaves 119 of a seed's 127 bits.
    pub const GROUP: usize = 8;

    pub fn new(keys: [[u8; 16]; 5]) -> Self {
        Self {
            keys: keys.map(Block::from_le_bytes),
            ciphers: OnceLock::new(),
            #[cfg(target_arch = "x86_64")]
            schedules: OnceLock::new(),
        }
    }

    /// Makes the same children, and the leaves of `other`.
    pub fn with_leaves_of(&self, other: &Self) -> Self {
        let source = |key| {
            if LEAF_KEYS.contains(&key) {
                other
            } else {
                self
            }
        };
        Self::new(std::array::from_fn(|key| {
            source(key).keys[key].to_le_bytes()
        }))
    }

    pub(super) fn cipher(&self, key: usize) -> &Aes128Enc {
        let expand = |key: Block| Aes128Enc::new(&key.to_le_bytes().into());
        &self.ciphers.get_or_init(|| Box::new(self.keys.map(expand)))[key]
    }
}
