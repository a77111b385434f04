//! Two coin tosses among all parties, which commit to both in one round.
//!
//! The coin for the key checks is opened at once. The one for the ring's public polynomials is opened
//! only after the checks, so a cheater must make its guess at the noise without seeing them.

use crate::{
    crypto::{
        dpf::random_bytes,
        fields::{Fields, message},
        hash::{Digest, Oracle},
        pcg::RingCoin,
    },
    protocols::{
        draws::Draw,
        interfaces::{Cause, Session, Stage},
        seedgen::generator::Generator,
    },
    uc::{Abort, ByParty, PartyId, Tag},
};

pub const COMMIT: Tag = Stage::Checks.tag("coin-commit");
pub const REVEAL: Tag = Stage::Checks.tag("coin-reveal");
pub const CONFIRM: Tag = Stage::Checks.tag("confirm");

const FOR_THE_CHECKS: &str = "coin commitment";
const FOR_THE_RING: &str = "ring commitment";

message! {
    struct Commit {
        commitment: Digest,
        ring_commitment: Digest,
    }
}

message! {
    struct Reveal {
        coin: Digest,
    }
}

message! {
    struct Confirm {
        /// Of what all parties must have seen alike.
        digest: Digest,
        ring_coin: Digest,
    }
}

/// The coin for the ring, while every party is bound to its part and none has shown it.
pub struct SealedRing {
    own: Digest,
    commits: ByParty<Commit>,
}

fn commit(session: &Session, purpose: &'static str, party: PartyId, coin: &Digest) -> Digest {
    session
        .oracle(purpose)
        .with(&party.label())
        .with(coin)
        .digest()
}

/// Returns the coin for the checks, which covers every commitment. A party may tell its peers different
/// things, so the caller must compare that coin with theirs.
pub async fn toss(party: &Generator) -> Result<(Oracle, SealedRing), Abort> {
    let Generator {
        channel, session, ..
    } = party;
    let coin = random_bytes(&mut party.rng(Draw::Coin));
    let ring_coin = random_bytes(&mut party.rng(Draw::RingCoin));
    let reveal = channel.settle(REVEAL, Reveal { coin });
    let own = Commit {
        commitment: commit(session, FOR_THE_CHECKS, channel.me, &reveal.coin),
        ring_commitment: commit(session, FOR_THE_RING, channel.me, &ring_coin),
    };
    let commits = channel.broadcast(COMMIT, own).await?;
    let reveals = channel.broadcast(REVEAL, reveal).await?;

    let mut tossed = session.oracle("tossed coin");
    for (party, Reveal { coin }) in reveals {
        let opened = Commit {
            commitment: commit(session, FOR_THE_CHECKS, party, &coin),
            ..commits[&party]
        };
        let opens = opened.commitment == commits[&party].commitment;
        channel.require(opens, Abort::caught(party, Cause::BadOpening, REVEAL))?;
        tossed = tossed.bytes(&opened.encoded().bytes).with(&coin);
    }
    Ok((
        tossed,
        SealedRing {
            own: ring_coin,
            commits,
        },
    ))
}

impl SealedRing {
    /// The last round: confirms that all parties hold this `digest`, and opens the coin.
    pub async fn open(self, party: &Generator, digest: Digest) -> Result<RingCoin, Abort> {
        let Generator {
            channel, session, ..
        } = party;
        let own = Confirm {
            digest,
            ring_coin: self.own,
        };
        let confirms = channel.broadcast(CONFIRM, own).await?;
        let agreed = confirms.values().all(|confirm| confirm.digest == digest);
        channel.require(agreed, Abort::new(Cause::Disagreement, CONFIRM))?;

        let mut tossed = session.oracle("ring coin");
        for (party, Confirm { ring_coin, .. }) in confirms {
            let opens = commit(session, FOR_THE_RING, party, &ring_coin)
                == self.commits[&party].ring_commitment;
            channel.require(opens, Abort::caught(party, Cause::BadOpening, CONFIRM))?;
            tossed = tossed.with(&ring_coin);
        }
        Ok(RingCoin::Tossed(tossed.digest()))
    }
}
