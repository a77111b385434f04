//! Step 3 of π_TBBS+: buffering shares, combining them, and the deadline.

use super::rules::SigningRules;
use crate::{
    crypto::bbs::{Message, Share, Signature, Verifier},
    protocols::interfaces::{AbortReason, Admitted, Dropped, Session, SignOutput},
    uc::{ByParty, PartyId, PartySet},
};
use std::{
    collections::{BTreeMap, VecDeque, btree_map::Entry},
    sync::Arc,
};

/// How many of one sender's shares are kept for requests that have not come. One more evicts that
/// sender's oldest, so a flood costs nobody else a share.
pub const EARLY_SHARES: usize = 1024;

struct Pending {
    request: Admitted,
    message: Message,
    own: Share,
    rounds_waited: u64,
}

/// The receiving half of a signer or a client.
pub struct Collector {
    pub session: Session,
    pub verifier: Arc<Verifier>,
    rules: SigningRules,
    /// The signer that collects; empty for a client.
    own: PartySet,
    shares: BTreeMap<Admitted, ByParty<Share>>,
    /// For each sender, which of its `shares` have no pending request, the oldest first.
    early: ByParty<VecDeque<Admitted>>,
    pending: Vec<Pending>,
}

impl Collector {
    pub fn new(
        session: &Session,
        verifier: Arc<Verifier>,
        own: PartySet,
        rules: SigningRules,
    ) -> Self {
        Self {
            session: session.clone(),
            verifier,
            rules,
            own,
            shares: BTreeMap::new(),
            early: ByParty::new(),
            pending: Vec::new(),
        }
    }

    /// Waits for the other signers' shares, to add them to `own`.
    pub fn expect(&mut self, request: Admitted, message: Message, own: Share) {
        for early in self.early.values_mut() {
            early.retain(|other| *other != request);
        }
        self.pending.push(Pending {
            request,
            message,
            own,
            rounds_waited: 0,
        });
    }

    /// Keeps a share, even one that comes before its request.
    pub fn receive(&mut self, from: PartyId, bytes: &[u8]) -> Result<(), Dropped> {
        let message = (self.rules.decode)(&self.session, bytes)?;
        if message.sid != self.session.id {
            return Err(Dropped::OtherSession);
        }
        let signers = message.signers;
        let of_committee = signers.minus(self.session.committee.all()).is_empty();
        let has_sender = signers.minus(self.own).contains(from);
        let has_recipient = self.own.minus(signers).is_empty();
        if !(of_committee && has_sender && has_recipient) {
            return Err(Dropped::Outsider);
        }

        let request = message.request();
        match self.shares.entry(request).or_default().entry(from) {
            Entry::Vacant(first) => {
                first.insert(message.share);
                self.note_if_early(from, request);
            }
            Entry::Occupied(mut earlier) => {
                let counted = (self.rules.choose)(*earlier.get(), message.share);
                if earlier.insert(counted) == counted {
                    return Err(Dropped::Duplicate);
                }
            }
        }
        Ok(())
    }

    fn note_if_early(&mut self, sender: PartyId, request: Admitted) {
        if self
            .pending
            .iter()
            .any(|pending| pending.request == request)
        {
            return;
        }
        let early = self.early.entry(sender).or_default();
        early.push_back(request);
        if early.len() > EARLY_SHARES
            && let Some(oldest) = early.pop_front()
            && let Entry::Occupied(mut shares) = self.shares.entry(oldest)
        {
            shares.get_mut().remove(&sender);
            if shares.get().is_empty() {
                shares.remove();
            }
        }
    }

    /// Concludes each request that has all its shares or has run out of time.
    pub fn end_round(&mut self) -> Vec<SignOutput> {
        let mut outputs = Vec::new();
        for mut pending in std::mem::take(&mut self.pending) {
            let request = pending.request;
            let received = self.shares.get(&request).cloned().unwrap_or_default();
            let senders: PartySet = received.keys().copied().collect();
            let missing = request.signers.minus(self.own).minus(senders);

            let result = if missing.is_empty() {
                self.combine(&pending, received)
            } else if self.rules.patience == Some(pending.rounds_waited) {
                Err(AbortReason::MissingShare)
            } else {
                pending.rounds_waited += 1;
                self.pending.push(pending);
                continue;
            };
            self.shares.remove(&request);
            outputs.push(SignOutput {
                ssid: request.ssid,
                result,
                missing,
            });
        }
        outputs
    }

    fn combine(
        &self,
        pending: &Pending,
        received: ByParty<Share>,
    ) -> Result<Signature, AbortReason> {
        // Step 3(a): e = Σ e_ℓ, s = Σ s_ℓ and A = (∏ A_ℓ)^(1/Σ δ_ℓ).
        let sum = received
            .into_values()
            .fold(pending.own, |sum, share| sum + share);
        let signature = sum.into_signature().ok_or(AbortReason::ZeroDelta)?;

        // Step 3(b): this is the only check of the other signers' shares.
        let valid = (self.rules.verify)(&self.verifier, &pending.message, &signature);
        valid
            .then_some(signature)
            .ok_or(AbortReason::InvalidSignature)
    }

    pub fn clear(&mut self) {
        self.shares.clear();
        self.early.clear();
        self.pending.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocols::interfaces::ShareMessage;
    use blstrs::{G1Projective, G2Projective, Scalar};
    use group::Group;

    #[test]
    fn a_flood_evicts_only_the_flooders_oldest_early_shares() {
        let session = Session::toy(3, 3);
        let signers = session.committee.all();
        let [me, honest, flooder] = [1, 2, 3].map(|number| PartyId::new(number).unwrap());
        let verifier = Arc::new(Verifier::new(
            session.suite.clone(),
            G2Projective::generator(),
        ));
        let mut collector = Collector::new(&session, verifier, me.into(), SigningRules::SAFE);

        let share = Share {
            a: G1Projective::generator(),
            delta: Scalar::from(1),
            e: Scalar::from(1),
            s: None,
        };
        let request = |ssid| Admitted { ssid, signers };
        let send = |collector: &mut Collector, from, ssid| {
            let bytes = ShareMessage::new(&session, request(ssid), share).encode();
            collector.receive(from, &bytes).unwrap();
        };
        let message = session.suite.message(&["m".into()], &[]).unwrap();

        // Slot 0 is asked for before the flood, and slot 1 after it.
        for ssid in [0, 1] {
            send(&mut collector, honest, ssid);
            send(&mut collector, flooder, ssid);
        }
        collector.expect(request(0), message.clone(), share);
        for ssid in 2..2 + 2 * EARLY_SHARES as u64 {
            send(&mut collector, flooder, ssid);
        }
        assert_eq!(collector.shares.len(), EARLY_SHARES + 2);
        collector.expect(request(1), message, share);

        let outputs = [collector.end_round(), collector.end_round()].concat();
        let missing: Vec<_> = outputs.iter().map(|output| output.missing).collect();
        assert_eq!(missing, [PartySet::default(), flooder.into()]);
    }
}
