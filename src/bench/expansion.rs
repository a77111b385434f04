//! Step 3 of π_Prep for one party: from keys to field elements.

use super::support::{Dealt, deal, median, timed};
use crate::{
    crypto::{
        bbs::{Scheme, Suite, TupleValues},
        dpf::{Kernel, kernel::Row},
        pcg::{FieldKernel, PcgParams, Ring, RingCoin},
    },
    protocols::{
        interfaces::{Layout, Session},
        prep::Store,
    },
    runtime::process::peak_memory,
    uc::{Committee, Estimate, Limits, PartyId, PartySet},
};
use serde::Serialize;
use std::time::Duration;

/// Two AES blocks in the tree and three for the field element.
const BLOCKS_PER_LEAF: f64 = 5.0;

/// Keys that are ready to be expanded.
pub struct Expansion {
    session: Session,
    kernel: Kernel,
    field: FieldKernel,
    dealt: Dealt,
}

/// Times are medians, by the wall clock.
#[derive(Serialize)]
#[allow(missing_docs)]
pub struct Measurement {
    pub aes: &'static str,
    pub(crate) field: FieldKernel,
    pub threads: usize,
    pub repetitions: usize,
    pub ns_per_presignature: f64,
    pub ns_per_aes_block: f64,
    pub leaves_per_presignature: f64,
    /// Five raw AES blocks for each leaf, on one thread of the same kernel.
    pub ns_aes_baseline: f64,
    pub ratio_to_aes_baseline: f64,
    pub output_bytes: usize,
    /// The whole process, up to the end of the timed runs.
    pub peak_memory_bytes: Option<u64>,
    /// Equation (4) holds in every slot of the timed output, with every peer.
    pub checked: bool,
}

impl Expansion {
    /// Deals the keys.
    pub fn new(
        parties: u64,
        threshold: u64,
        scheme: Scheme,
        pcg: PcgParams,
        kernel: Kernel,
    ) -> Result<Self, String> {
        let committee = Committee::new(parties, threshold).map_err(|error| error.to_string())?;
        let session = Session::new([0; 32], committee, Suite::new(scheme, 1)?, pcg);
        Estimate::expansion(&session, committee.size()).within(Limits::MEASUREMENT)?;
        Ok(Self {
            dealt: deal(&session),
            session,
            kernel,
            field: FieldKernel::Ifma,
        })
    }

    /// With this field kernel, where it can run.
    pub(crate) fn preferring(self, field: FieldKernel) -> Self {
        Self { field, ..self }
    }

    fn ring(&self) -> Ring {
        Ring::preferring(self.session.pcg, RingCoin::Fixed, self.kernel, self.field)
    }

    /// The transform's tables and the public polynomials are part of the work.
    fn expand(&self, party: PartyId) -> Store {
        let session = &self.session;
        Store::open(
            &self.dealt.holding(session, party),
            Layout::best_for(session.committee),
            |_| self.ring().into(),
        )
    }

    fn first(&self) -> PartyId {
        *self
            .dealt
            .keys
            .keys()
            .next()
            .expect("a committee has parties")
    }

    /// Expands party 1's keys, and returns the size of the result.
    pub fn run(&self) -> usize {
        self.expand(self.first()).bytes()
    }

    /// Times party 1 on the current rayon pool, for about three seconds or once, and checks the result.
    pub fn measure(&self) -> Measurement {
        let mut times = Vec::new();
        let mut blocks = vec![self.aes_block()];
        let store = loop {
            let (store, time) = timed(|| self.expand(self.first()));
            times.push(time);
            blocks.push(self.aes_block());
            if times.len() == 15 || times.iter().sum::<Duration>() > Duration::from_secs(3) {
                break store;
            }
        };
        let pcg = &self.session.pcg;
        let peak_memory_bytes = peak_memory().map(|peak| peak.own);
        // In each direction, an OLE tree has two blocks of leaves and a VOLE tree needs one.
        let leaves = 2
            * pcg.terms()
            * pcg.block()
            * (2 * self.session.oles() * pcg.terms() + 1)
            * (self.session.committee.size() - 1);
        let leaves_per_presignature = leaves as f64 / pcg.slots() as f64;
        let ns_per_aes_block = median(blocks) / (AES_ROUNDS * AES_ROWS * 32) as f64;
        let ns_aes_baseline = BLOCKS_PER_LEAF * leaves_per_presignature * ns_per_aes_block;
        let repetitions = times.len();
        let ns_per_presignature = median(times) / pcg.slots() as f64;
        Measurement {
            aes: self.kernel.name(),
            field: self.ring().field(),
            threads: rayon::current_num_threads(),
            repetitions,
            ns_per_presignature,
            ns_per_aes_block,
            leaves_per_presignature,
            ns_aes_baseline,
            ratio_to_aes_baseline: ns_per_presignature / ns_aes_baseline,
            output_bytes: store.bytes(),
            peak_memory_bytes,
            checked: self.correlates(&store),
        }
    }

    /// AES over a buffer that stays in the L1 cache.
    fn aes_block(&self) -> Duration {
        let mut rows = vec![Row::default(); AES_ROWS];
        let prg = self.session.oracle("AES baseline").prg();
        timed(|| {
            (0..AES_ROUNDS).for_each(|_| self.kernel.hash(&prg, 0, std::hint::black_box(&mut rows)))
        })
        .1
    }

    fn correlates(&self, store: &Store) -> bool {
        let committee = self.session.committee;
        let first = self.first();
        let secret_key = self.dealt.secret_key();
        let peers = committee.all().minus(first);
        let others = committee.threshold() - 1;
        (0..peers.len()).step_by(others.max(1)).all(|start| {
            let signers: PartySet = peers
                .iter()
                .cycle()
                .skip(start)
                .take(others)
                .chain([first])
                .collect();
            let lagrange = signers.lagrange();
            let mut sums: Vec<TupleValues> = (0..store.slots())
                .map(|slot| store.tuple(slot, signers, &lagrange))
                .collect();
            for peer in signers.minus(first).iter().map(|peer| self.expand(peer)) {
                sums.iter_mut()
                    .enumerate()
                    .for_each(|(slot, sum)| *sum = *sum + peer.tuple(slot, signers, &lagrange));
            }
            sums.iter().all(|sum| {
                sum.a != 0.into()
                    && sum.delta == sum.a * (secret_key + sum.e)
                    && sum.alpha == sum.a * sum.s
            })
        })
    }
}

const AES_ROWS: usize = 16;
const AES_ROUNDS: usize = 1 << 16;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crypto::{pcg::Preset, testing::seeded};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(24))]

        #[test]
        fn equation_4_holds_in_every_slot_and_a_wrong_slot_is_noticed(
            parties in 2..6u64, fewer in 0..4u64, log in 1..7u32, regular: bool, lean: bool, slot: usize,
        ) {
            let pcg = PcgParams::new(if regular { Preset::Regular } else { Preset::Toy }, 1 << log, Some(3), Some(2)).unwrap();
            let scheme = if lean { Scheme::Bbs } else { Scheme::BbsPlus };
            let expansion = Expansion::new(parties, parties.saturating_sub(fewer).max(2), scheme, pcg, Kernel::best()).unwrap();
            let mut store = expansion.expand(expansion.first());
            prop_assert!(expansion.correlates(&store));
            store.erase(slot % pcg.slots());
            prop_assert!(!expansion.correlates(&store));
        }
    }
}
