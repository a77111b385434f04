//! The interface of the zero test, and the calls to its functionality.

use super::fold::Folded;
use crate::{
    crypto::hash::Oracle,
    protocols::{
        interfaces::{Binding, Bound, Cause, Challenges, KeySum, SetupInput, Stage, Tested},
        seedgen::generator::{Generator, Pair},
    },
    uc::{Abort, Helper, Tag},
};
use blstrs::Scalar;

pub const BIND: Tag = Stage::Checks.tag("bind");
pub const TEST: Tag = Stage::Checks.tag("test");

pub trait ZeroTest: Sized {
    /// Binds this party to its A, B and key share, and aborts unless all parties have this coin.
    async fn bind(
        party: &Generator,
        coin: &Oracle,
        own: Folded,
        input: &SetupInput,
    ) -> Result<Self, Abort>;

    fn challenges(&self) -> Challenges;

    /// Aborts unless the pair's equation holds, with `z` for this party's Z.
    async fn require_equation(&self, pair: Pair<'_>, z: &Scalar) -> Result<(), Abort>;
}

/// F_zero.
pub struct IdealZeroTest(Challenges);

impl ZeroTest for IdealZeroTest {
    async fn bind(
        party: &Generator,
        coin: &Oracle,
        own: Folded,
        input: &SetupInput,
    ) -> Result<Self, Abort> {
        let binding = Binding {
            coin: coin.digest(),
            a: own.a,
            b: own.b,
            key_share: input.key_share,
            public_shares: input.public_shares.clone(),
        };
        let shape = Bound {
            agreed: vec![true],
            challenges: Challenges::default(),
        };
        let bind = async |pair: Pair<'_>| {
            pair.link
                .consult(Helper::ZERO_TEST, BIND, &binding, &shape)
                .await
        };
        let mut challenges = Challenges::default();
        for bound in party.with_each(bind).await?.into_values() {
            party
                .channel
                .require(bound.agreed[0], Abort::new(Cause::Disagreement, BIND))?;
            challenges = bound.challenges;
        }
        Ok(Self(challenges))
    }

    fn challenges(&self) -> Challenges {
        self.0
    }

    async fn require_equation(&self, pair: Pair<'_>, z: &Scalar) -> Result<(), Abort> {
        let shape = Tested { holds: vec![true] };
        let tested = pair
            .link
            .consult(Helper::ZERO_TEST, TEST, &KeySum { z: *z }, &shape)
            .await?;
        pair.link.require(tested.holds[0], Cause::KeyCheck, TEST)
    }
}
