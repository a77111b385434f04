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

    /// The children of all nodes, in order, likewise.
    pub fn next_level(&self, nodes: &[Block]) -> Vec<Block> {
        let [mut parents, mut left, mut right] = [Row::default(); 3];
        let mut children = Vec::with_capacity(2 * nodes.len());
        for nodes in nodes.chunks(LANES) {
            parents.0[..nodes.len()].copy_from_slice(nodes);
            Kernel::best().split(self, &parents, &[0; 2], &mut left, &mut right);
            children.extend((0..nodes.len()).flat_map(|lane| [left.0[lane], right.0[lane]]));
        }
        children
    }

    /// H_key of each node's seed.
    pub fn hash_seeds(&self, key: usize, nodes: &[Block]) -> Vec<Block> {
        let row = |nodes: &[Block]| {
            Row(std::array::from_fn(|lane| {
                nodes.get(lane).map_or(0, |node| node & !1)
            }))
        };
        let mut rows: Vec<Row> = nodes.chunks(LANES).map(row).collect();
        Kernel::best().hash(self, key, &mut rows);
        rows.iter()
            .flat_map(|row| row.0)
            .take(nodes.len())
            .collect()
    }
}
