//! Distributed seed generation, in place of F_Setup^PCG. docs/seed-generation.md numbers its steps.
//!
//! Each pair of parties grows its DPFs together. The PRG stays outside the secure computation, which
//! only adds positions, selects one of two sums at each level, and multiplies payloads. An engine
//! supplies those three; the rest is shared.

mod backend;
mod batch;
pub mod checks;
mod computation;
mod generator;
mod grow;
pub mod mp_spdz;
pub mod native;
mod probe;
mod rules;

use super::interfaces::{PcgKeys, Session, SetupInput};
use crate::uc::Abort;
pub use backend::{Backend, MpcProtocol, OtProtocol};
pub use batch::{Meeting, PairInput};
use checks::{Encrypted, IdealZeroTest, PUBLIC_SHARES};
pub use computation::{CORRECTION_WORDS, LAST_CORRECTIONS};
pub use generator::{Generator, Pair};
use grow::grow;
pub use grow::{DPF_PRG, grow_levels, sum_leaves};
use mp_spdz::{Mascot, Semi};
use native::{Native, RandomOt};
pub use probe::{Probe, Probed, Probes};
pub use rules::SeedRules;

/// One party's side of F_Setup, with every peer at once. `ot` is the backend's, or a simulator of that.
pub async fn run(
    party: &Generator,
    backend: Backend,
    ot: &impl RandomOt,
    input: &SetupInput,
) -> Result<PcgKeys, Abort> {
    // Step 1 of F_Setup, first half. The checks tie each key share to this list.
    let session = &party.session;
    let list = (input.public_shares.iter())
        .fold(session.oracle("public key shares"), |oracle, share| {
            oracle.with(share)
        });
    party.channel.agree(PUBLIC_SHARES, list.digest()).await?;

    // Steps 1(a) to 1(c) of F_Setup: each pair's VOLE and OLE keys.
    let noise = input.noise(session);
    let with_peer = async |pair: Pair<'_>| {
        let mut own = PairInput::new(pair.side(), &noise, input.key_share);
        pair.probe(Probed::Input(&mut own));
        match backend {
            Backend::MpSpdz(MpcProtocol::Semi) => grow(pair, &own, Semi::new(pair)).await,
            Backend::MpSpdz(MpcProtocol::Mascot) => grow(pair, &own, Mascot::new(pair)).await,
            _ => grow(pair, &own, Native::start(pair, ot, &own).await?).await,
        }
    };
    let peers = party.with_each(with_peer).await?;

    // No key leaves this function before every party has confirmed.
    let ring = match backend.calls_f_zero() {
        true => checks::run::<IdealZeroTest>(party, input, &noise, &peers).await?,
        false => checks::run::<Encrypted>(party, input, &noise, &peers).await?,
    };
    Ok(PcgKeys { peers, ring })
}

/// An upper bound on the size of any message of key or seed generation.
pub fn largest_message(session: &Session) -> usize {
    (1 << 18) + 4096 * session.pcg.trees_per_pair(session.oles())
}
