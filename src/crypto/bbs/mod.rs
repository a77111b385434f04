//! BBS+ (appendix A), its short form (appendix N) and the IETF draft's suite, as one scheme with
//! an optional h0 and s.

pub mod blind;
mod draft;
mod signature;
mod suite;
mod threshold;
mod verdict;

pub use signature::{Signature, Verifier};
pub use suite::{Attribute, Hex, Message, Scheme, Suite};
pub use threshold::{Presignature, Share, TupleValues};
pub use verdict::{VerifyError, decode_public_key, verify};
