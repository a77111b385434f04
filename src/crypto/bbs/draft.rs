//! What the IETF draft's two ciphersuites define: generators, scalars for messages, and the domain.
//! They differ only in how they expand a message.

use crate::crypto::{
    codec::{Wire, encode_all},
    hash::expand_message,
    shake,
};
use blstrs::{G1Projective, G2Projective, Scalar};

#[derive(Clone, Copy)]
pub enum Ciphersuite {
    Sha256,
    Shake256,
}

impl Ciphersuite {
    /// Every tag starts with this.
    fn api_id(self) -> &'static str {
        match self {
            Self::Sha256 => "BBS_BLS12381G1_XMD:SHA-256_SSWU_RO_H2G_HM2S_",
            Self::Shake256 => "BBS_BLS12381G1_XOF:SHAKE-256_SSWU_RO_H2G_HM2S_",
        }
    }

    fn tag(self, purpose: &str) -> String {
        format!("{}{purpose}", self.api_id())
    }

    fn expand(self, message: &[u8], purpose: &str) -> [u8; 48] {
        match self {
            Self::Sha256 => expand_message(message, &self.tag(purpose)),
            Self::Shake256 => shake::expand_message(message, &self.tag(purpose)),
        }
    }

    /// `messages_to_scalars`, for one message.
    pub fn scalar(self, message: &[u8]) -> Scalar {
        Scalar::from_be_bytes_mod_order(&self.expand(message, "MAP_MSG_TO_SCALAR_AS_HASH_"))
    }

    /// `calculate_domain`. `generators` is Q1, and then one for each message.
    pub fn domain(
        self,
        public_key: &G2Projective,
        generators: &[G1Projective],
        header: &[u8],
    ) -> Scalar {
        let input = [
            &(*public_key, generators.len() as u64 - 1).encode()[..],
            &encode_all(generators),
            self.api_id().as_bytes(),
            &(header.len() as u64).encode(),
            header,
        ];
        Scalar::from_be_bytes_mod_order(&self.expand(&input.concat(), "H2S_"))
    }

    /// P1.
    pub fn origin(self) -> G1Projective {
        self.create_generator("BP_MESSAGE_GENERATOR_SEED", 0)
    }

    /// Q1 for index 0, and then H_1, H_2 and so on.
    pub fn generator(self, index: u64) -> G1Projective {
        self.create_generator("MESSAGE_GENERATOR_SEED", index)
    }

    /// One entry of `create_generators`.
    fn create_generator(self, seed: &str, index: u64) -> G1Projective {
        let advance = |state: &[u8]| self.expand(state, "SIG_GENERATOR_SEED_");
        let start = advance(self.tag(seed).as_bytes());
        let state = (1..=index + 1).fold(start, |state, count| advance(&(state, count).encode()));
        let tag = self.tag("SIG_GENERATOR_DST_");
        match self {
            Self::Sha256 => G1Projective::hash_to_curve(&state, tag.as_bytes(), &[]),
            Self::Shake256 => shake::hash_to_curve(&state, &tag),
        }
    }
}
