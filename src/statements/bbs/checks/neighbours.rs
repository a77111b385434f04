//! `unforgeability`, for the bugs that both worlds share. They have one verifier and one encoding of
//! messages, so only a forgery shows that those accept too much. The forgeries here take no skill: they
//! are a valid signature's near neighbours.

use super::subject::Subject;
use crate::{
    crypto::{
        bbs::{self, Attribute, Message, Scheme, Signature, Suite, Verifier},
        codec::Wire,
        fixed_base::G2,
    },
    sim::violation::Findings,
    statements::bbs::adversary::malformed::{TORSION, unreduced},
};
use blstrs::{G1Projective, Scalar};
use clap::ValueEnum;
use ff::Field;
use group::Group;
use itertools::Itertools;
use std::{collections::BTreeSet, sync::OnceLock};

pub fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let mut seen = BTreeSet::new();
    for (step, sign) in subject.plan.signs() {
        let mut outputs = subject.steps[step].outputs.values();
        let Some((signature, event)) =
            outputs.find_map(|output| Some((output.value.signature()?, output.event)))
        else {
            continue;
        };
        let message = sign.wanted();
        if !subject.verifies(message, &signature) || !seen.insert(message) {
            continue;
        }
        findings.instances += 1;
        if let Some((change, _)) =
            (neighbours(message).into_iter()).find(|(_, other)| subject.verifies(other, &signature))
        {
            let detail = format!(
                "the signature of step {} also verifies with {change}",
                step + 1
            );
            findings.trip(subject, "neighbour", event, detail);
        }
        if let Some(fault) = fault_in(subject.plan.session.suite.scheme()) {
            findings.trip(subject, "scheme", event, fault.into());
        }
    }
}

/// A loop or an index that is cut short fails at the last attribute, or at a power of two.
fn neighbours(message: &Message) -> Vec<(String, Message)> {
    let count = message.scalars.len();
    let powers = (0..usize::BITS)
        .map(|bit| 1 << bit)
        .take_while(|&place| place < count);
    let mut all = Vec::new();
    let mut add = |name: String, change: &dyn Fn(&mut [Scalar])| {
        let mut other = message.clone();
        change(&mut other.scalars);
        all.extend((other != *message).then_some((name, other)));
    };
    for place in powers.chain(count.checked_sub(1)).unique() {
        let number = place + 1;
        add(format!("attribute {number} changed"), &|m| {
            m[place] += Scalar::ONE
        });
        add(format!("attributes 1 and {number} swapped"), &|m| {
            m.swap(0, place)
        });
    }
    all
}

/// What is wrong with the scheme whatever the message, as a clause. It is the same in every run.
fn fault_in(scheme: Scheme) -> Option<&'static str> {
    static FAULTS: OnceLock<Vec<(Scheme, String)>> = OnceLock::new();
    let of = |&scheme: &Scheme| Some((scheme, Bench::new(scheme).fault()?));
    let faults = FAULTS.get_or_init(|| Scheme::value_variants().iter().filter_map(of).collect());
    let own = faults.iter().find(|(faulty, _)| *faulty == scheme);
    own.map(|(_, fault)| fault.as_str())
}

/// Byte strings that a careless encoding takes for each other.
fn lookalikes() -> Vec<Vec<u8>> {
    let short: [&[u8]; 17] = [
        b"",
        b"\0",
        b"\0\0",
        b"\x01",
        b"a",
        b"a\0",
        b"\0a",
        b"A",
        b"a ",
        b" a",
        b"a\n",
        b"1",
        b"01",
        b"\xfe",
        b"\xff",
        "\u{e9}".as_bytes(),
        "e\u{301}".as_bytes(),
    ];
    let ending_in = |length: usize| [1, 2].map(|last| [vec![0; length - 1], vec![last]].concat());
    let long = [8, 32, 33, 65, 257, 65_537].into_iter().flat_map(ending_in);
    short.into_iter().map(Vec::from).chain(long).collect()
}

const ATTRIBUTES: [&str; 2] = ["a", "b"];

/// A scheme with two attributes, and a key that can sign anything.
struct Bench {
    suite: Suite,
    secret_key: Scalar,
    verifier: Verifier,
}

impl Bench {
    fn new(scheme: Scheme) -> Self {
        let suite = Suite::new(scheme, 2).expect("every scheme takes two attributes");
        Self::under(suite, Scalar::from(3))
    }

    fn under(suite: Suite, secret_key: Scalar) -> Self {
        let verifier = Verifier::new(suite.clone(), G2.times_public(&secret_key));
        Self {
            suite,
            secret_key,
            verifier,
        }
    }

    fn fault(&self) -> Option<String> {
        if let Some(what) = self.confusion() {
            Some(format!("two different {what} have one encoding"))
        } else if let Some(what) = self.forgery() {
            Some(format!("the verifier accepts {what}"))
        } else {
            let is_known =
                hex::encode(self.known_signature().to_bytes()).starts_with(self.known_answer());
            (!is_known)
                .then(|| "the scheme's generators or hashes are not the specified ones".into())
        }
    }

    /// No forgery that takes no skill shows generators whose logarithms someone knows. So the start of one
    /// signature is pinned for each scheme. The values were computed from the definitions with py_ecc.
    fn known_answer(&self) -> &'static str {
        match self.suite.scheme() {
            Scheme::BbsPlus => "984fb7f9085ff39b",
            Scheme::Bbs => "89f5b1866dfbecd2",
            Scheme::Ietf => "8ac0d38d535f36ab",
            Scheme::IetfShake => "85ed1e435fafb1c3",
        }
    }

    fn known_signature(&self) -> Signature {
        let s = self.suite.scheme().has_s().then(|| Scalar::from(7));
        self.sign(&self.known_message(), Scalar::from(5), s)
    }

    fn known_message(&self) -> Message {
        let attributes = ATTRIBUTES.map(Attribute::from);
        self.suite
            .message(&attributes, &[])
            .expect("every scheme takes text")
    }

    /// A = B^(1/(sk + e)), with no regard for what the scheme forbids.
    fn sign(&self, message: &Message, e: Scalar, s: Option<Scalar>) -> Signature {
        let blinding = self.suite.h0().zip(s).map(|(h0, s)| h0.point * s);
        let b = self.verifier.base(message) + blinding.unwrap_or(G1Projective::identity());
        let a = b * (self.secret_key + e).invert().unwrap_or(Scalar::ZERO);
        Signature { a, e, s }
    }

    fn confusion(&self) -> Option<&'static str> {
        let are_distinct = |messages: &mut dyn Iterator<Item = (Attribute, Vec<u8>)>| {
            let encoded = messages
                .filter_map(|(attribute, header)| self.suite.message(&[attribute], &header).ok());
            encoded
                .map(|message| self.verifier.base(&message).encode())
                .all_unique()
        };
        let as_text = |bytes: Vec<u8>| {
            String::from_utf8(bytes).map_or_else(
                |error| Attribute::Bytes(error.into_bytes()),
                Attribute::Text,
            )
        };
        let integers =
            || [0, 1, 1 << 8, 1 << 16, 1 << 32, 1 << 63, u64::MAX].map(Attribute::Integer);
        let forms: [fn(Vec<u8>) -> Attribute; 2] = [as_text, Attribute::Bytes];
        for form in forms {
            let attributes = lookalikes().into_iter().map(form).chain(integers());
            if !are_distinct(&mut attributes.map(|attribute| (attribute, Vec::new()))) {
                return Some("attributes");
            }
        }
        let headers = &mut lookalikes().into_iter().map(|header| ("a".into(), header));
        (!are_distinct(headers)).then_some("headers")
    }

    fn forgery(&self) -> Option<&'static str> {
        let scheme = self.suite.scheme();
        let attributes = ATTRIBUTES.map(Attribute::from);
        let message = self.known_message();
        let valid @ Signature { e, s, .. } = self.known_signature();
        let with = |scalars: &[Scalar]| Message {
            scalars: scalars.into(),
            ..message.clone()
        };
        let (first, second) = (message.scalars[0], message.scalars[1]);
        let (shorter, longer) = (with(&[first]), with(&[first, second, Scalar::ZERO]));

        let accepts = |message: &Message, signature| self.verifier.verify(message, &signature);
        let accepts_bytes = |bench: &Self, signature: &[u8]| {
            let key = bench.verifier.public_key().encode();
            bbs::verify(scheme, &key, &attributes, &[], signature).is_ok()
        };
        let bytes = valid.to_bytes();
        let e_at = valid.a.encode().len();
        let unreduced_e = [&bytes[..e_at], &unreduced(&e.encode()), &bytes[e_at + 32..]].concat();
        let outside = Signature {
            a: valid.a + *TORSION,
            ..valid
        };
        let keyless = Self::under(self.suite.clone(), Scalar::ZERO);
        let by_anyone = keyless.sign(&message, e, s);
        // Were h0 and h1 one point, a signature would survive this trade.
        let traded = Signature {
            s: s.map(|s| s - Scalar::ONE),
            ..valid
        };

        let attempts = [
            (
                "a changed e",
                accepts(
                    &message,
                    Signature {
                        e: e + Scalar::ONE,
                        ..valid
                    },
                ),
            ),
            ("a changed s", s.is_some() && accepts(&message, traded)),
            (
                "a changed first attribute",
                accepts(&with(&[first + Scalar::ONE, second]), traded),
            ),
            (
                "a negated A",
                accepts(
                    &message,
                    Signature {
                        a: -valid.a,
                        ..valid
                    },
                ),
            ),
            (
                "the identity for A",
                accepts(
                    &message,
                    Signature {
                        a: G1Projective::identity(),
                        ..valid
                    },
                ),
            ),
            (
                "an A outside the subgroup",
                accepts(&message, outside) || accepts_bytes(self, &outside.to_bytes()),
            ),
            (
                "a signature that has s where it should not, or lacks it",
                accepts(&message, self.sign(&message, e, s.xor(Some(e)))),
            ),
            (
                "zero for e",
                scheme.is_ietf() && accepts(&message, self.sign(&message, Scalar::ZERO, s)),
            ),
            (
                "too few attributes",
                accepts(&shorter, self.sign(&shorter, e, s)),
            ),
            ("too many attributes", accepts(&longer, valid)),
            ("an unreduced e", accepts_bytes(self, &unreduced_e)),
            (
                "bytes after a signature",
                accepts_bytes(self, &[&bytes[..], &[0]].concat()),
            ),
            (
                "the identity for a public key, under which anyone can sign",
                keyless.verifier.verify(&message, &by_anyone)
                    || accepts_bytes(&keyless, &by_anyone.to_bytes()),
            ),
        ];
        attempts
            .into_iter()
            .find_map(|(what, is_accepted)| is_accepted.then_some(what))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Or a refusal of every forgery would show nothing.
    #[test]
    fn the_bench_signs_validly_and_finds_no_fault() {
        for &scheme in Scheme::value_variants() {
            let bench = Bench::new(scheme);
            assert!(
                bench
                    .verifier
                    .verify(&bench.known_message(), &bench.known_signature())
            );
            assert_eq!(bench.fault(), None);
        }
    }

    #[test]
    fn neighbours_reach_the_last_attribute_and_the_sixty_fifth() {
        let message = Message {
            scalars: (0..70).map(Scalar::from).collect(),
            header: Vec::new(),
        };
        let names: Vec<_> = neighbours(&message)
            .into_iter()
            .map(|(name, _)| name)
            .collect();
        for expected in ["attribute 70 changed", "attributes 1 and 65 swapped"] {
            assert!(names.iter().any(|name| name == expected), "{names:?}");
        }
    }
}
