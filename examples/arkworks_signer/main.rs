//! A threshold BBS+ signer on arkworks, to be tested with `tbbs run --signer`. It uses nothing of
//! the `tbbs` library; docs/outside-signers.md describes the protocol that it speaks.
//!
//! ```sh
//! cargo build --release --features peers --example arkworks_signer
//! tbbs run --signer target/release/examples/arkworks_signer
//! tbbs run --signer 'target/release/examples/arkworks_signer --without subgroup-check'
//! ```

mod bbs;
mod signer;

use serde_json::{Value, json};
use signer::Signer;
use std::io::{self, Write};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// What `--without` can leave out, to show what the harness says then.
#[derive(Clone, Copy, PartialEq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Safeguard {
    SlotGuard,
    Persistence,
    /// The slot is marked on disk before the share leaves.
    WriteAhead,
    SubgroupCheck,
    FinalVerification,
    /// A share counts only for the session, the slot and the signers that its header names.
    SidCheck,
    SsidCheck,
    SignersCheck,
    /// A header's slot and parties are not used as indices.
    SlotRangeCheck,
    PartyRangeCheck,
    /// One sender's early shares do not push out another's.
    FairBuffer,
    /// A request waits one round more, and not two.
    Deadline,
    /// Nothing is sent but shares.
    Silence,
}

/// The harness's next line, or `None` once it has closed our input.
fn hear() -> Result<Option<Value>> {
    Ok(io::stdin()
        .lines()
        .next()
        .transpose()?
        .map(|line| serde_json::from_str(&line))
        .transpose()?)
}

fn say(line: Value) -> Result<()> {
    let mut output = io::stdout();
    writeln!(output, "{line}")?;
    Ok(output.flush()?)
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let safeguard = |pair: &[String]| match pair {
        [flag, name] if flag == "--without" => Ok(serde_json::from_value(json!(name))?),
        _ => Err("usage: [--without SAFEGUARD]...".into()),
    };
    let without = arguments.chunks(2).map(safeguard).collect::<Result<_>>()?;
    let mut signer = Signer::new(hear()?.ok_or("no `init`")?, without)?;
    say(json!({ "type": "ready", "version": 1, "features": ["no-attributes", "client"] }))?;
    say(json!({ "type": "done" }))?;
    while let Some(line) = hear()? {
        match line["type"].as_str() {
            Some("sign") => signer.sign(&line)?,
            Some("receive") => signer.receive(&line)?,
            Some("tick") => signer.tick()?,
            _ => return Err(format!("unknown line: {line}").into()),
        }
        say(json!({ "type": "done" }))?;
    }
    Ok(())
}
