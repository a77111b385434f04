//! What an adversary decides.

use super::view::View;
use crate::{
    crypto::bbs::{Message, Signature},
    sim::view::{SetupMessage, SetupView},
    uc::{Address, PartyId},
};
use blstrs::Scalar;

/// Controls the corrupt parties. The same code runs in both worlds, and its [`View`] does not say
/// which.
///
/// An `Err` fails the scenario with that text.
///
/// ```
/// use tbbs::{Adversary, Envelope, Scalar, Scenario, View};
///
/// /// Sends every honest signer a share whose e is off by one.
/// struct WrongE;
///
/// impl Adversary for WrongE {
///     fn round(&mut self, view: &View, outbox: &mut Vec<Envelope>) -> Result<(), String> {
///         for request in view.requests().iter().filter(|request| request.round == view.round()) {
///             for party in view.corrupt().iter() {
///                 let mut message = view.share(party, request).ok_or("not a signer")?;
///                 message.share.e += Scalar::from(1);
///                 outbox.extend(request.to.iter().map(|to| Envelope::new(party, to, message.encode())));
///             }
///         }
///         Ok(())
///     }
/// }
///
/// let scenario = Scenario::from_json(r#"{
///     "parties": 2, "threshold": 2, "corrupt": [2],
///     "steps": [{ "sign": { "ssid": 0, "signers": [1, 2], "message": ["Ada"], "expect": "abort" } }]
/// }"#)?;
/// assert!(scenario.run_with(|| WrongE)?.passed());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Adversary {
    /// Moves last in each round, after the honest parties' messages have arrived.
    fn round(&mut self, view: &View, outbox: &mut Vec<Envelope>) -> Result<(), String>;

    /// Moves last in each round of key and seed generation, under any engine but `ideal`. `outbox`
    /// has what the corrupt parties are about to send the honest ones, to change, drop or add to.
    fn setup_round(
        &mut self,
        view: &SetupView,
        outbox: &mut Vec<SetupMessage>,
    ) -> Result<(), String> {
        let _ = (view, outbox);
        Ok(())
    }

    /// May change a corrupt party's noise before seed generation, under any engine but `ideal`.
    /// `vectors` has the cτ terms of a, of e, and of s if the scheme has it.
    fn choose_noise(
        &mut self,
        party: PartyId,
        vectors: &mut [&mut [NoiseTerm]],
    ) -> Result<(), String> {
        let _ = (party, vectors);
        Ok(())
    }

    /// What it has to say about its moves since the last call, for `explain` and the page.
    fn notes(&mut self) -> Vec<String> {
        Vec::new()
    }

    /// The signature for a `verify` step whose `forgery` is `name`, if the adversary has one.
    fn forge(
        &mut self,
        view: &View,
        name: &str,
        message: &Message,
    ) -> Result<Option<Signature>, String> {
        let _ = (view, message);
        Err(format!(
            "the forgery `{name}` needs an adversary that can forge, such as a script with `fn \
             forge`"
        ))
    }
}

/// Bytes from a corrupt party to an honest one or to the client.
#[derive(Clone, Debug)]
pub struct Envelope {
    pub(crate) from: PartyId,
    pub(crate) to: Address,
    pub(crate) bytes: Vec<u8>,
    pub(crate) delay: u64,
    pub(crate) step: Option<usize>,
    pub(crate) tampering: Vec<String>,
}

impl Envelope {
    /// A message that arrives in this round.
    pub fn new(from: PartyId, to: impl Into<Address>, bytes: Vec<u8>) -> Self {
        Self {
            from,
            to: to.into(),
            bytes,
            delay: 0,
            step: None,
            tampering: Vec::new(),
        }
    }

    /// Makes it arrive this many rounds later.
    pub fn delayed(self, rounds: u16) -> Self {
        Self {
            delay: rounds.into(),
            ..self
        }
    }

    /// Says in reports what is wrong with it.
    pub fn noted(mut self, tampering: impl Into<String>) -> Self {
        self.tampering.push(tampering.into());
        self
    }
}

/// One term of a sparse noise polynomial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NoiseTerm {
    /// Its position within its block: below N, or below N/τ with regular noise.
    pub offset: usize,
    /// Its coefficient.
    pub payload: Scalar,
}
