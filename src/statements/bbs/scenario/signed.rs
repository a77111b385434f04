//! The file of `tbbs verify`: one signature, with all that is needed to verify it.

use super::message;
use crate::{
    crypto::bbs::{self, Scheme, VerifyError},
    input::{
        Text, USUAL_MIB,
        problem::{At, Problem, ScenarioError},
    },
};
use serde::Deserialize;
use serde_json::Value;
use std::path::Path;

/// Other keys are ignored, so that a test vector can be given as it is.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct SignedFile {
    scheme: Scheme,
    #[serde(with = "hex")]
    public_key: Vec<u8>,
    #[serde(with = "hex")]
    signature: Vec<u8>,
    message: Vec<Value>,
    header: Option<Value>,
}

pub type Verified = Result<(), VerifyError>;

pub fn verify(path: &Path) -> Result<Verified, ScenarioError> {
    let text = Text::read(path, USUAL_MIB)?;
    judge(text.parse()?).map_err(|problem| text.locate(problem))
}

fn judge(file: SignedFile) -> Result<Verified, Problem> {
    let root = At::default();
    let attributes = message::attributes(&root, &file.message)?;
    // An empty header is none, whatever the scheme.
    let header = file
        .header
        .filter(|header| header != "" && header["hex"] != "");
    let header = message::header(&root, file.scheme, header.as_ref())?;
    match bbs::verify(
        file.scheme,
        &file.public_key,
        &attributes,
        &header,
        &file.signature,
    ) {
        Err(VerifyError::Message(cause)) => Err(root.then("message").problem(cause)),
        verdict => Ok(verdict),
    }
}
