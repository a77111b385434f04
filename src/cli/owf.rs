//! `tbbs owf`.

use super::{
    output::{print, print_json},
    status::{Status, Stop, good_if, usage},
};
use crate::{
    crypto::{
        codec::{DecodeError, Wire, decode_with},
        hash::Digest,
    },
    input::{Text, USUAL_MIB, json::VERSION, problem::At},
    protocols::moduli::signature::{PublicKey, SETS, Scheme, SecretKey, Set},
    report::text::plain,
    runtime::files::{Readers, create, require_free},
    uc::Tape,
};
use clap::builder::PossibleValuesParser;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

/// More than any signature has.
const LONGEST_SIGNATURE: u64 = 1 << 16;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a key pair
    Keygen {
        /// Where to write the secret key
        #[arg(long, value_name = "FILE")]
        secret: PathBuf,
        /// Where to write the public key
        #[arg(long, value_name = "FILE")]
        public: PathBuf,
        /// A row of the paper's table 4, by its N and M
        #[arg(long, default_value = "n16-m250", value_parser = PossibleValuesParser::new(SETS.map(|(name, _)| name)))]
        set: String,
    },
    /// Sign a file's exact bytes
    Sign {
        /// The file to sign
        message: PathBuf,
        /// The secret key
        #[arg(long, value_name = "FILE")]
        secret: PathBuf,
        /// Where to write the signature
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Verify a file's signature
    Verify {
        /// The file that was signed
        message: PathBuf,
        /// The public key
        #[arg(long, value_name = "FILE")]
        public: PathBuf,
        /// The signature
        #[arg(long, value_name = "FILE")]
        signature: PathBuf,
    },
}

/// It has one of the two keys, in hex.
#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a key from `tbbs owf keygen`")]
struct KeyFile {
    version: u64,
    set: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    secret_key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    public_key: Option<String>,
}

impl KeyFile {
    fn create(&self, path: &Path) -> Result<(), Stop> {
        let readers = if self.secret_key.is_some() {
            Readers::Owner
        } else {
            Readers::Anyone
        };
        create(path, format!("{:#}\n", json!(self)).as_bytes(), readers).map_err(usage)
    }

    /// The key that `field` takes from the file, where it has this name.
    fn read<K: Wire>(
        path: &Path,
        name: &str,
        field: fn(Self) -> Option<String>,
    ) -> Result<(Scheme, K), Stop> {
        let text = Text::read(path, USUAL_MIB)
            .map_err(|error| usage(format_args!("not a key from `tbbs owf keygen`: {error}")))?;
        let file: Self = text.parse().map_err(usage)?;
        let refuse = |key, cause: String| usage(text.locate(At::root(key).problem(cause)));
        let set = Set::named(&file.set).ok_or_else(|| {
            refuse(
                "set",
                format!(
                    "`set` must be one of {}",
                    SETS.iter().map(|(name, _)| name).join(", ")
                ),
            )
        })?;
        let digits = field(file).ok_or_else(|| {
            refuse(
                name,
                format!("this file has no `{name}`; is it the other key of the pair?"),
            )
        })?;
        let bytes = hex::decode(digits)
            .map_err(|error| refuse(name, format!("`{name}` is not in hex: {error}")))?;
        let key = decode_with(&bytes, K::read).map_err(|error| {
            refuse(
                name,
                match error {
                    DecodeError::Truncated => format!("`{name}` is too short"),
                    DecodeError::TrailingBytes => format!("`{name}` is too long"),
                    _ => format!("`{name}` is damaged"),
                },
            )
        })?;
        Ok((Scheme::new(set), key))
    }
}

fn reading<T>(path: &Path, read: impl FnOnce(File) -> io::Result<T>) -> Result<T, Stop> {
    File::open(path)
        .and_then(read)
        .map_err(|error| usage(format_args!("cannot read {}: {error}", path.display())))
}

fn digest(message: &Path) -> Result<Digest, Stop> {
    reading(message, |file| {
        Ok(blake3::Hasher::new().update_reader(file)?.finalize().into())
    })
}

pub fn main(command: Command, as_json: bool) -> Result<Status, Stop> {
    let name = |path: &Path| path.display().to_string();
    let (json, text, is_good) = match command {
        Command::Keygen {
            secret,
            public,
            set,
        } => {
            [&secret, &public]
                .into_iter()
                .try_for_each(|path| require_free(path))
                .map_err(usage)?;
            let key = SecretKey::random(&mut Tape::from_os()?.rng());
            let blank = || KeyFile {
                version: VERSION,
                set: set.clone(),
                ..KeyFile::default()
            };
            KeyFile {
                secret_key: Some(hex::encode(key.encode())),
                ..blank()
            }
            .create(&secret)?;
            KeyFile {
                public_key: Some(hex::encode(key.public.encode())),
                ..blank()
            }
            .create(&public)
            .inspect_err(|_| drop(std::fs::remove_file(&secret)))?;
            let text = format!(
                "Wrote {} and {}, with the paper's parameters {set}. They are for study, and not for deployment.",
                name(&secret),
                name(&public)
            );
            (
                json!({ "version": VERSION, "secret": name(&secret), "public": name(&public), "set": set }),
                text,
                true,
            )
        }
        Command::Sign {
            message,
            secret,
            out,
        } => {
            require_free(&out).map_err(usage)?;
            let (scheme, key): (_, SecretKey) =
                KeyFile::read(&secret, "secret_key", |file| file.secret_key)?;
            let signature = scheme.sign(&key, &digest(&message)?, &mut Tape::from_os()?.rng());
            create(&out, &signature, Readers::Anyone).map_err(usage)?;
            let text = format!("Wrote {} ({} bytes).", name(&out), signature.len());
            (
                json!({ "version": VERSION, "file": name(&out), "bytes": signature.len() }),
                text,
                true,
            )
        }
        Command::Verify {
            message,
            public,
            signature,
        } => {
            let (scheme, key): (_, PublicKey) =
                KeyFile::read(&public, "public_key", |file| file.public_key)?;
            let mut bytes = Vec::new();
            reading(&signature, |file| {
                file.take(LONGEST_SIGNATURE).read_to_end(&mut bytes)
            })?;
            let reason = scheme
                .verify(&key, &digest(&message)?, &bytes)
                .err()
                .map(|error| error.to_string());
            let text = reason
                .as_ref()
                .map_or("valid".into(), |reason| format!("invalid: {reason}"));
            (
                json!({ "version": VERSION, "valid": reason.is_none(), "reason": reason }),
                text,
                reason.is_none(),
            )
        }
    };
    if as_json {
        print_json(&json)
    } else {
        print(&(plain(&text) + "\n"))
    }?;
    Ok(good_if(is_good))
}
