//! The public parameters of each scheme: its generators, and how attributes become scalars.

use super::draft::Ciphersuite;
use crate::crypto::{codec::Wire, fixed_base::FixedBase, hash::hash_to_scalar};
use blstrs::{G1Projective, G2Projective, Scalar};
use group::Group;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Mutex, PoisonError};

const GENERATOR_TAG: &str = "TBBS-V01-GENERATOR-BLS12381G1_XMD:SHA-256_SSWU_RO_";
const ATTRIBUTE_TAG: &str = "TBBS-V01-ATTRIBUTE-BLS12381FR_XMD:SHA-256_";

/// Which kind of signature the committee makes.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Scheme {
    /// BBS+, with signatures (A, e, s).
    #[default]
    #[serde(rename = "bbs+")]
    #[value(name = "bbs+")]
    BbsPlus,
    /// The short signatures (A, e) of Tessaro and Zhu.
    Bbs,
    /// Short signatures in the IETF draft's BLS12-381-SHA-256 suite.
    Ietf,
    /// Short signatures in the IETF draft's BLS12-381-SHAKE-256 suite.
    IetfShake,
}

impl Scheme {
    fn ciphersuite(self) -> Option<Ciphersuite> {
        match self {
            Self::BbsPlus | Self::Bbs => None,
            Self::Ietf => Some(Ciphersuite::Sha256),
            Self::IetfShake => Some(Ciphersuite::Shake256),
        }
    }

    /// Whether the draft defines it. Then it has a header, and signs only text and bytes.
    pub(crate) fn is_ietf(self) -> bool {
        self.ciphersuite().is_some()
    }

    pub(crate) fn has_s(self) -> bool {
        self == Self::BbsPlus
    }

    /// The OLEs that each ordered pair of parties needs: a·e, and a·s if there is an s.
    pub(crate) fn oles(self) -> usize {
        1 + usize::from(self.has_s())
    }
}

/// One signed value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Attribute {
    /// Text, whose UTF-8 is hashed to a scalar.
    Text(String),
    /// An integer below 2^64, taken as that scalar. The IETF suites have none.
    Integer(u64),
    /// Bytes, which are hashed as text is.
    #[serde(serialize_with = "as_hex_object")]
    #[schemars(with = "Hex")]
    Bytes(Vec<u8>),
}

/// Bytes as a file has them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hex {
    /// Two hex digits for each byte.
    #[serde(with = "hex")]
    #[schemars(with = "String")]
    pub hex: Vec<u8>,
}

fn as_hex_object<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    Hex { hex: bytes.into() }.serialize(serializer)
}

impl From<&[u8]> for Attribute {
    fn from(bytes: &[u8]) -> Self {
        Self::Bytes(bytes.into())
    }
}

impl From<&str> for Attribute {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<u64> for Attribute {
    fn from(integer: u64) -> Self {
        Self::Integer(integer)
    }
}

/// The attributes that a signature covers, as scalars.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Message {
    pub(crate) scalars: Vec<Scalar>,
    /// Empty except in the IETF suite.
    pub(crate) header: Vec<u8>,
}

impl Message {
    /// One scalar for each attribute.
    pub fn scalars(&self) -> &[Scalar] {
        &self.scalars
    }
}

/// A scheme with the generators for k attributes.
#[derive(Clone)]
pub struct Suite {
    scheme: Scheme,
    /// g1, or the draft's P1.
    origin: G1Projective,
    /// h0 (the draft's Q1), then h1 to hk.
    generators: Vec<Arc<FixedBase>>,
}

impl Suite {
    /// Each attribute costs a table of 400 kB.
    pub const MAX_ATTRIBUTES: u64 = 256;

    /// The generators come from hashing to the curve, so nobody knows a relation between them.
    pub fn new(scheme: Scheme, attributes: u64) -> Result<Self, String> {
        let fewest = u64::from(!scheme.is_ietf());
        if !(fewest..=Self::MAX_ATTRIBUTES).contains(&attributes) {
            return Err(format!(
                "a message has from {fewest} to {} attributes, not {attributes}",
                Self::MAX_ATTRIBUTES
            ));
        }
        // Generators are constants, and their tables are worth keeping for the whole process.
        static KNOWN: Mutex<[Vec<Arc<FixedBase>>; 3]> = Mutex::new([const { Vec::new() }; 3]);
        let draft = scheme.ciphersuite();
        let family = draft.map_or(0, |draft| 1 + draft as usize);
        let known = &mut KNOWN.lock().unwrap_or_else(PoisonError::into_inner)[family];
        for index in known.len() as u64..=attributes {
            let point = draft.map_or_else(|| generator(index), |draft| draft.generator(index));
            known.push(Arc::new(FixedBase::new(point)));
        }
        Ok(Self {
            scheme,
            origin: draft.map_or_else(G1Projective::generator, Ciphersuite::origin),
            generators: known[..=attributes as usize].to_vec(),
        })
    }

    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    /// k.
    pub fn attributes(&self) -> usize {
        self.generators.len() - 1
    }

    pub fn origin(&self) -> G1Projective {
        self.origin
    }

    pub fn h0(&self) -> Option<&FixedBase> {
        self.scheme.has_s().then(|| &*self.generators[0])
    }

    /// The generator of the attribute with this index, from 0.
    pub fn h(&self, attribute: usize) -> G1Projective {
        self.generators[attribute + 1].point
    }

    /// The generators in use: h0 for `bbs+` or Q1 for `ietf`, then one for each attribute.
    pub fn generators(&self) -> Vec<G1Projective> {
        self.generators[usize::from(self.scheme == Scheme::Bbs)..]
            .iter()
            .map(|base| base.point)
            .collect()
    }

    /// Maps attributes to scalars, or says why this scheme cannot sign them.
    pub fn message(
        &self,
        attributes: &[Attribute],
        header: &[u8],
    ) -> Result<Message, &'static str> {
        let draft = self.scheme.ciphersuite();
        if draft.is_none() && !header.is_empty() {
            return Err("only the `ietf` schemes have a header");
        }
        let hash = |bytes: &[u8]| match draft {
            Some(draft) => draft.scalar(bytes),
            None => hash_to_scalar(bytes, ATTRIBUTE_TAG),
        };
        let scalar = |attribute: &Attribute| match attribute {
            Attribute::Text(text) => Ok(hash(text.as_bytes())),
            Attribute::Bytes(bytes) => Ok(hash(bytes)),
            Attribute::Integer(_) if draft.is_some() => {
                Err("the `ietf` schemes sign strings and bytes only; put the number in quotes")
            }
            Attribute::Integer(integer) => Ok(Scalar::from(*integer)),
        };
        Ok(Message {
            scalars: attributes.iter().map(scalar).collect::<Result<_, _>>()?,
            header: header.to_vec(),
        })
    }

    /// The origin times the given public attributes' powers, and the draft's domain if it has one.
    pub fn base<'a>(
        &self,
        public_key: &G2Projective,
        header: &[u8],
        attributes: impl Iterator<Item = (usize, &'a Scalar)>,
    ) -> G1Projective {
        let powers = attributes.filter_map(|(index, scalar)| {
            Some(self.generators.get(index + 1)?.times_public(scalar))
        });
        let domain = self.scheme.ciphersuite().map(|draft| {
            self.generators[0].times_public(&draft.domain(public_key, &self.generators(), header))
        });
        powers
            .chain(domain)
            .fold(self.origin, |sum, power| sum + power)
    }
}

fn generator(index: u64) -> G1Projective {
    G1Projective::hash_to_curve(&index.encode(), GENERATOR_TAG.as_bytes(), &[])
}
