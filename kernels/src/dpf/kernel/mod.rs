//! The DPF's inner loops, 32 tree nodes at a time, on the best AES that the processor has.

#![allow(unsafe_code)]

mod portable;
mod prg;
mod row;
mod table;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(test)]
pub use crate::dpf::kernel::portable::hash_block as reference_hash;
pub use portable::encrypt_in_bulk;
pub use prg::{CHILD_KEYS, LEAF_KEYS, Prg};
pub use row::{Block, LANES, Row, RowSum, control_mask};
use std::sync::LazyLock;
pub use table::Kernel;

impl Kernel {
    /// Every kernel that this processor can run, the fastest first.
    pub fn available() -> Vec<Self> {
        let mut kernels = Vec::new();
        #[cfg(target_arch = "x86_64")]
        kernels.extend(x86::detect());
        kernels.push(portable::KERNEL);
        kernels
    }

    /// The fastest kernel that this processor can run.
    pub fn best() -> Self {
        static BEST: LazyLock<Kernel> = LazyLock::new(|| Kernel::available()[0]);
        *BEST
    }
}

impl Prg {
    /// A node's two children, before any correction. They do not depend on its control bit.
    pub fn children(&self, node: Block) -> [Block; 2] {
        CHILD_KEYS.map(|key| Kernel::best().hash_block(self, key, node & !1))
    }

    /// H_key of each node's seed.
    pub fn hash_seeds(&self, key: usize, nodes: &[Block]) -> Vec<Block> {
        let mut hashes = nodes.to_vec();
        Kernel::best().sweep(self, key, !1, &mut hashes);
        hashes
    }
}
