//! The signer's rules: admission, which shares count, and the deadline.

use crate::{
    Result, Safeguard,
    bbs::{PublicKey, Share, Signature, bytes, scalar},
    hear, say,
};
use ark_bls12_381::G1Projective;
use ark_serialize::Validate;
use serde::Deserialize;
use serde_json::{Value, json};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs::File,
    io::ErrorKind,
    path::PathBuf,
};

#[derive(Deserialize)]
struct Parameters {
    party: u64,
    parties: u64,
    threshold: usize,
    slots: u64,
    attributes: usize,
    #[serde(with = "hex")]
    sid: [u8; 32],
    state_dir: PathBuf,
}

/// sid‖ssid‖T, which starts every message about one request.
type Header = [u8; 44];

struct Pending {
    ssid: u64,
    header: Header,
    signers: BTreeSet<u64>,
    base: G1Projective,
    own: Share,
    rounds_left: u32,
}

pub struct Signer {
    parameters: Parameters,
    key: PublicKey,
    without: Vec<Safeguard>,
    spent: BTreeSet<u64>,
    /// By request and sender. A share may arrive before its request.
    shares: BTreeMap<(Header, u64), Share>,
    pending: Vec<Pending>,
}

impl Signer {
    pub fn new(init: Value, without: Vec<Safeguard>) -> Result<Self> {
        let key = PublicKey::from_init(&init)?;
        let parameters = serde_json::from_value(init)?;
        Ok(Self {
            parameters,
            key,
            without,
            spent: BTreeSet::new(),
            shares: BTreeMap::new(),
            pending: Vec::new(),
        })
    }

    /// The slot and the signers, or the reason to ignore the request.
    fn well_formed(
        &self,
        request: &Value,
    ) -> std::result::Result<(u64, BTreeSet<u64>), &'static str> {
        let Parameters {
            party,
            parties,
            threshold,
            slots,
            attributes,
            ..
        } = self.parameters;
        let list = |key: &str| request[key].as_array().map_or(&[][..], Vec::as_slice);
        let ssid = request["ssid"]
            .as_u64()
            .filter(|&ssid| ssid < slots)
            .ok_or("slot-out-of-range")?;
        let member = |number: &Value| {
            number
                .as_u64()
                .filter(|number| (1..=parties).contains(number))
        };
        let signers: BTreeSet<u64> = list("signers")
            .iter()
            .map(member)
            .collect::<Option<_>>()
            .ok_or("unknown-party")?;
        let rules = [
            (signers.len() == list("signers").len(), "repeated-party"),
            (signers.len() == threshold, "wrong-signer-count"),
            (signers.contains(&party), "not-a-signer"),
            (list("message").len() == attributes, "wrong-attribute-count"),
        ];
        rules
            .into_iter()
            .find(|(holds, _)| !holds)
            .map_or(Ok((ssid, signers)), |(_, reason)| Err(reason))
    }

    /// Marks the slot as used, and says whether it was free. The mark is on disk before anything
    /// is computed from the slot, so that no crash can lead to a second use.
    fn spend(&mut self, ssid: u64) -> Result<bool> {
        if self.lacks(Safeguard::SlotGuard) {
            return Ok(true);
        }
        if self.lacks(Safeguard::Persistence) || self.lacks(Safeguard::WriteAhead) {
            return Ok(self.spent.insert(ssid) && !self.mark(ssid).exists());
        }
        match File::create_new(self.mark(ssid)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
            created => Ok(created?.sync_all().map(|()| true)?),
        }
    }

    fn mark(&self, ssid: u64) -> PathBuf {
        self.parameters.state_dir.join(format!("spent-{ssid}"))
    }

    fn lacks(&self, safeguard: Safeguard) -> bool {
        self.without.contains(&safeguard)
    }

    /// The header under which a share is filed and looked up.
    fn filed(&self, mut header: Header) -> Header {
        for (check, place) in [
            (Safeguard::SidCheck, 0..32),
            (Safeguard::SsidCheck, 32..40),
            (Safeguard::SignersCheck, 40..44),
        ] {
            if self.lacks(check) {
                header[place].fill(0);
            }
        }
        header
    }

    pub fn sign(&mut self, request: &Value) -> Result<()> {
        let ignore = |reason: &str| say(json!({ "type": "ignored", "reason": reason }));
        let (ssid, signers) = match self.well_formed(request) {
            Ok(admissible) => admissible,
            Err(reason) => return ignore(reason),
        };
        if !self.spend(ssid)? {
            return ignore("slot-used");
        }
        say(json!({ "type": "presignature", "ssid": ssid, "signers": signers }))?;
        let tuple = hear()?
            .filter(|line| line["type"] == "tuple")
            .ok_or("no tuple")?;

        let message = request["message"]
            .as_array()
            .into_iter()
            .flatten()
            .map(scalar)
            .collect::<Result<Vec<_>>>()?;
        let base = self.key.base(&message, &bytes(&request["header"])?);
        let own = self.key.share(base, &tuple)?;
        let bitmap: u32 = signers.iter().map(|party| 1 << (party - 1)).sum();
        let header = [
            &self.parameters.sid[..],
            &ssid.to_be_bytes(),
            &bitmap.to_be_bytes(),
        ]
        .concat();
        let encoded = hex::encode([&header[..], &own.encode()].concat());
        if request["client"] == true {
            return say(json!({ "type": "send", "to": "client", "bytes": encoded }));
        }
        for peer in signers
            .iter()
            .filter(|&&peer| peer != self.parameters.party)
        {
            say(json!({ "type": "send", "to": peer, "bytes": encoded }))?;
        }
        self.pending.push(Pending {
            ssid,
            header: self.filed(header[..].try_into()?),
            signers,
            base,
            own,
            rounds_left: 1 + u32::from(self.lacks(Safeguard::Deadline)),
        });
        if self.lacks(Safeguard::WriteAhead) {
            File::create(self.mark(ssid))?;
        }
        Ok(())
    }

    /// Keeps each sender's first well-formed share. One with a foreign header is never looked up.
    pub fn receive(&mut self, line: &Value) -> Result<()> {
        let from = line["from"].as_u64().ok_or("no sender")?;
        let bytes = bytes(&line["bytes"])?;
        let subgroup = if self.lacks(Safeguard::SubgroupCheck) {
            Validate::No
        } else {
            Validate::Yes
        };
        if let Some((header, rest)) = bytes.split_first_chunk()
            && let Some(share) = self.key.read_share(rest, subgroup)
        {
            self.shares
                .entry((self.filed(*header), from))
                .or_insert(share);
            self.misbehave(header, from)?;
        }
        Ok(())
    }

    /// What a signer without certain safeguards does with a share.
    fn misbehave(&mut self, header: &Header, from: u64) -> Result<()> {
        if self.lacks(Safeguard::SlotRangeCheck) {
            let ssid = u64::from_be_bytes(header[32..40].try_into()?);
            assert!(ssid < self.parameters.slots, "no slot {ssid}");
        }
        if self.lacks(Safeguard::PartyRangeCheck) {
            let signers = u32::from_be_bytes(header[40..].try_into()?);
            assert!(
                u64::from(signers) >> self.parameters.parties == 0,
                "no parties {signers:b}"
            );
        }
        if self.lacks(Safeguard::FairBuffer) && self.shares.len() > 1024 {
            self.shares.pop_first();
        }
        if self.lacks(Safeguard::Silence) {
            say(json!({ "type": "send", "to": from, "bytes": hex::encode("received") }))?;
        }
        Ok(())
    }

    /// The end of a round. A request that lacks a share gets one more round.
    pub fn tick(&mut self) -> Result<()> {
        for pending in std::mem::take(&mut self.pending) {
            match self.conclude(&pending) {
                Err("missing-share") if pending.rounds_left > 0 => self.pending.push(Pending {
                    rounds_left: pending.rounds_left - 1,
                    ..pending
                }),
                Err(reason) => {
                    say(json!({ "type": "abort", "ssid": pending.ssid, "reason": reason }))?
                }
                Ok(signature) => {
                    let signature = hex::encode(signature.encode());
                    say(json!({
                        "type": "signature",
                        "ssid": pending.ssid,
                        "signature": signature,
                    }))?;
                }
            }
        }
        Ok(())
    }

    fn conclude(&self, pending: &Pending) -> std::result::Result<Signature, &'static str> {
        let share = |&signer: &u64| match signer == self.parameters.party {
            true => Some(&pending.own),
            false => self.shares.get(&(pending.header, signer)),
        };
        let shares: Vec<&Share> = pending
            .signers
            .iter()
            .map(share)
            .collect::<Option<_>>()
            .ok_or("missing-share")?;
        let signature = Signature::combine(&shares).ok_or("zero-delta")?;
        let accepted =
            self.lacks(Safeguard::FinalVerification) || self.key.verifies(pending.base, &signature);
        accepted.then_some(signature).ok_or("invalid-signature")
    }
}
