//! `tbbs verify`.

use super::{
    output::{print, print_json},
    status::{Status, Stop, good_if, usage},
};
use crate::statements::bbs::scenario::signed;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A JSON object with `scheme`, `public_key`, `signature`, `message` and `header`
    file: PathBuf,
}

pub fn main(args: Args, as_json: bool) -> Result<Status, Stop> {
    let reason = signed::verify(&args.file)
        .map_err(usage)?
        .err()
        .map(|error| error.to_string());
    match &reason {
        _ if as_json => {
            print_json(&json!({ "version": 1, "valid": reason.is_none(), "reason": reason }))?
        }
        None => print("valid\n")?,
        Some(reason) => print(&format!("invalid: {reason}\n"))?,
    }
    Ok(good_if(reason.is_none()))
}
