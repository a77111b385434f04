//! F_KG (section 5): a Shamir sharing of a random key, through the corrupt parties' chosen shares.

use crate::{
    crypto::{fixed_base::G2, shamir::interpolate},
    protocols::interfaces::{Body, Frame, Interface::KeyGen, KeyShare, Outbox, Port},
    uc::{Abort, ByParty, Committee, Fault, Node, PartyId, PartySet, Tape},
};
use blstrs::Scalar;

/// Every party's output, given the shares that the adversary chose.
type Share = Box<dyn Fn(&ByParty<Scalar>) -> ByParty<KeyShare>>;

pub struct FKeyGen {
    all: PartySet,
    corrupt: PartySet,
    share: Share,
    /// Who has asked, and from which port.
    callers: ByParty<Port>,
    chosen: ByParty<Scalar>,
    finished: bool,
}

impl FKeyGen {
    pub fn new(committee: Committee, corrupt: PartySet, tape: Tape) -> Self {
        Self::sharing(committee.all(), corrupt, move |chosen| {
            random_sharing(committee, chosen, &tape)
        })
    }

    /// For a simulator, which must hit a public key that it was given.
    pub fn sharing(
        all: PartySet,
        corrupt: PartySet,
        share: impl Fn(&ByParty<Scalar>) -> ByParty<KeyShare> + 'static,
    ) -> Self {
        Self {
            all,
            corrupt,
            share: Box::new(share),
            callers: ByParty::new(),
            chosen: ByParty::new(),
            finished: false,
        }
    }
}

impl Node<Body> for FKeyGen {
    fn ports(&self) -> Vec<Port> {
        KeyGen.ports(self.all)
    }

    fn receive(&mut self, frame: Frame, _: &mut Outbox) -> Result<(), Fault> {
        match (frame.to, frame.body) {
            (Port::Party(_, party), Body::Init) => {
                self.callers.insert(party, frame.from);
            }
            // The adversary has no say in an honest party's share.
            (Port::Backdoor(_), Body::ChosenShare(party, share))
                if self.corrupt.contains(party) =>
            {
                self.chosen.insert(party, share);
            }
            _ => {}
        }
        Ok(())
    }

    /// The deadline is the end of the round in which an honest party asks. A corrupt party aborts by
    /// not asking.
    fn end_round(&mut self, out: &mut Outbox) -> Result<(), Fault> {
        let asked: PartySet = self.callers.keys().copied().collect();
        if self.finished || asked.minus(self.corrupt).is_empty() {
            return Ok(());
        }
        self.finished = true;

        let missing = self.all.minus(asked);
        let shares = missing.is_empty().then(|| (self.share)(&self.chosen));
        for (&party, &caller) in &self.callers {
            let output = match &shares {
                Some(shares) => Body::Key(shares[&party].clone().into()),
                None => Body::Abort(Abort::silence(missing, KeyGen)),
            };
            out.send(KeyGen.of(party), caller, output);
        }
        Ok(())
    }
}

/// Steps 1 to 3.
pub fn random_sharing(
    committee: Committee,
    chosen: &ByParty<Scalar>,
    tape: &Tape,
) -> ByParty<KeyShare> {
    // Step 1: t points fix the polynomial F. Those that the adversary left open are random.
    let all = committee.all();
    let open = all.iter().filter(|party| !chosen.contains_key(party));
    let points: Vec<_> = (chosen.clone().into_iter())
        .chain(open.map(|party| (party, tape.of(party).scalar())))
        .map(|(party, share)| (party.number(), share))
        .take(committee.threshold())
        .collect();

    // Step 2: sk = F(0) and sk_i = F(i), with pk = g2^sk and pk_i = g2^(sk_i).
    let public = |x| G2.times_public(&interpolate(&points, x));
    let public_key = public(0);
    let public_shares: Vec<_> = all.iter().map(|party| public(party.number())).collect();

    // Step 3: each party gets (sk_i, pk, {pk_ℓ}).
    let output = |party: PartyId| KeyShare {
        secret: interpolate(&points, party.number()),
        public_key,
        public_shares: public_shares.clone(),
    };
    all.iter().map(|party| (party, output(party))).collect()
}
