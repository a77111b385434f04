//! Whatever is to be random is new in each run and each place.

use super::sample::{Item, Role, Sample, Tested, leak};
use crate::crypto::fields::Kind;
use std::collections::{BTreeMap, HashMap};

/// In three runs, this many random bytes are the same with probability 2^−64.
const CHUNK: usize = 4;

pub fn values(samples: &[Sample]) -> Tested {
    let first = &samples[0];
    let random = first
        .with(|role| !matches!(role, Role::Known | Role::Echoed))
        .filter(|(_, item)| item.is_wide());

    // What a peer sees comes first, so that a finding names the message if there is one.
    let (sent, kept): (Vec<_>, Vec<_>) = random.partition(|(_, item)| item.role == Role::Received);
    for &(index, item) in sent.iter().chain(&kept) {
        let stays = |(place, chunk): (usize, &[u8])| {
            samples.iter().all(|sample| {
                sample.items[index]
                    .bytes
                    .get(CHUNK * place..CHUNK * (place + 1))
                    == Some(chunk)
            })
        };
        if item.role != Role::Unique && item.bytes.chunks(CHUNK).enumerate().any(stays) {
            return leak(
                "constant",
                format!(
                    "{} is the same in every run, in whole or in part",
                    item.name
                ),
            );
        }
    }

    // Two corrupt parties rightly get the same broadcast, and a coin that is sent is rightly one that
    // was drawn.
    let mut seen: BTreeMap<_, &Item> = BTreeMap::new();
    let is_copy = |one: &Item, other: &Item| match (&one.place, &other.place) {
        (Some(one), Some(other)) => {
            one.recipient != other.recipient
                && (&one.message, &one.field) == (&other.message, &other.field)
        }
        _ => false,
    };
    for (_, item) in sent.iter().chain(&kept) {
        let is_sent = item.role == Role::Received;
        for entry in item.entries() {
            if let Some(earlier) = seen.insert((item.owner, is_sent, entry), item)
                && !is_copy(earlier, item)
            {
                return leak(
                    "repeated",
                    format!("{} and {} have a value in common", earlier.name, item.name),
                );
            }
        }
    }
    Ok(())
}

/// For as many runs as a test on single bits needs.
pub fn bits(samples: &[Sample]) -> Tested {
    for (index, item) in samples[0]
        .with(Role::is_secret)
        .filter(|(_, item)| item.kind == Kind::Bit)
    {
        let stays = |(place, bit): (usize, &u8)| {
            samples
                .iter()
                .all(|sample| sample.items[index].bytes[place] == *bit)
        };
        if item.bytes.iter().enumerate().any(stays) {
            return leak(
                "constant",
                format!("a bit of {} is the same in every run", item.name),
            );
        }
    }
    Ok(())
}

/// No long run of received bits occurs twice, as it is or inverted. It would if a pad came round again.
pub fn runs_of_bits(sample: &Sample) -> Tested {
    // Among a million random bits, two such runs are equal with probability below 10^−6.
    const LENGTH: usize = 60;
    let mut seen = HashMap::new();
    let received = sample.with(|role| role == Role::Received);
    for (_, item) in received.filter(|(_, item)| item.kind == Kind::Bit) {
        let mut run = 0u64;
        for (place, [bit, next]) in item.bytes.array_windows().enumerate() {
            run = (run << 1 | u64::from(bit ^ next)) % (1 << LENGTH);
            if place + 1 >= LENGTH
                && let Some(earlier) = seen.insert(run, &item.name)
            {
                return leak(
                    "repeated",
                    format!(
                        "{earlier} and {} have a run of {LENGTH} bits in common",
                        item.name
                    ),
                );
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        crypto::codec::bit_at,
        uc::{Address, Tape},
    };
    use rand_core::Rng;

    #[test]
    fn a_pad_that_comes_round_again_shows_whatever_constant_it_hides() {
        let mut pad = [0; 1024];
        Tape::from_seed(0).rng().fill_bytes(&mut pad);
        let under = |period: usize| {
            let bits = (0..8192).map(|place| bit_at(&pad, place % period) ^ (place >= 4096));
            let sample = Sample {
                items: vec![Item::of_bits(
                    "it".into(),
                    Address::Client,
                    Role::Received,
                    bits,
                )],
                sid: [0; 32],
                honest_queries: Vec::new(),
                corrupt_queries: Vec::new(),
            };
            runs_of_bits(&sample)
        };
        assert!(under(8192).is_ok() && under(4096).is_err());
    }
}
