//! The three files of a private check of a revocation list. docs/silent-ot.md has their format.

use super::files::{self, Readers, require_free};
use crate::{
    crypto::{
        codec::{DecodeError, Reader, Wire, decode_with, pack_bits},
        fields::Fields,
        hash::Digest,
        silent::Params,
    },
    protocols::nisc::{Pending, Reply, Request},
    uc::Tape,
};
use std::{
    fs::File,
    io::{self, Read, Seek},
    path::Path,
};
use strum::VariantArray;
use zeroize::Zeroizing;

/// More than the largest file has.
const LIMIT: u64 = 4 << 20;

#[derive(Clone, Copy, PartialEq, strum::Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
enum Kind {
    Request,
    Reply,
    State,
    /// What is left of a state.
    Spent,
}

impl Kind {
    fn first_line(self) -> String {
        format!("tbbs nisc {self} 1\n")
    }

    /// The checksum is against accidents only. With it, a damaged reply costs no request.
    fn wrap(self, parts: &[&[u8]]) -> Zeroizing<Vec<u8>> {
        let head = self.first_line();
        let mut bytes = Zeroizing::new(Vec::with_capacity(LIMIT as usize));
        [head.as_bytes()]
            .iter()
            .chain(parts)
            .for_each(|part| bytes.extend(*part));
        let checksum = blake3::hash(&bytes);
        bytes.extend(checksum.as_bytes());
        bytes
    }

    /// What is between the first line and the checksum.
    fn read(self, path: &Path, file: io::Result<impl Read>) -> Result<Zeroizing<Vec<u8>>, String> {
        let (name, mut bytes) = (
            path.display(),
            Zeroizing::new(Vec::with_capacity(LIMIT as usize)),
        );
        file.and_then(|file| file.take(LIMIT).read_to_end(&mut bytes))
            .map_err(|error| format!("cannot open {name}: {error}"))?;
        let mut kinds = Self::VARIANTS.iter();
        match kinds.find(|kind| bytes.starts_with(kind.first_line().as_bytes())) {
            Some(&kind) if kind == self => {}
            Some(Self::Spent) if self == Self::State => {
                return Err(format!(
                    "{name} is spent: a request serves one reply, so make a new request"
                ));
            }
            Some(other) => return Err(format!("{name} is a {other} file, and not a {self}")),
            None => {
                return Err(format!(
                    "{name} is not a {self} of `tbbs nisc`, which starts with the line `{}`",
                    self.first_line().trim()
                ));
            }
        }
        let intact = bytes
            .split_last_chunk::<32>()
            .filter(|(content, checksum)| blake3::hash(content) == **checksum);
        let body = intact.and_then(|(content, _)| content.get(self.first_line().len()..));
        Ok(Zeroizing::new(
            body.ok_or(format!("{name} is damaged or cut short"))?
                .into(),
        ))
    }

    fn create(self, path: &Path, parts: &[&[u8]]) -> Result<u64, String> {
        let (bytes, readers) = (
            self.wrap(parts),
            if self == Self::State {
                Readers::Owner
            } else {
                Readers::Anyone
            },
        );
        files::create(path, &bytes, readers).map(|()| bytes.len() as u64)
    }
}

fn decode<T>(
    path: &Path,
    body: &[u8],
    read: impl FnOnce(&mut Reader<'_>) -> Result<T, DecodeError>,
) -> Result<T, String> {
    decode_with(body, read).map_err(|error| format!("{} is malformed: {error}", path.display()))
}

/// How many serial numbers a request or a state is about, and the rest of it.
fn universe<'a>(path: &Path, body: &'a [u8]) -> Result<(usize, &'a [u8]), String> {
    let read = body
        .split_first_chunk()
        .map(|(&count, rest)| (u64::from_be_bytes(count), rest));
    let valid = read.filter(|(count, _)| (1..=Params::MOST as u64).contains(count));
    let (count, rest) = valid.ok_or(format!(
        "{} does not have a universe of 1 to 2^24 serial numbers",
        path.display()
    ))?;
    Ok((count as usize, rest))
}

/// Writes the state and the request, and returns the size of the request. `held` has a bit for each
/// serial number, and `seed` must be secret and new.
pub fn request(held: &[bool], seed: &Digest, state: &Path, out: &Path) -> Result<u64, String> {
    [state, out].into_iter().try_for_each(require_free)?;
    let request = Pending::new(held, &Tape::from_secret(seed)).request;
    let count = (held.len() as u64).encode();
    Kind::State.create(state, &[&count, seed, &Zeroizing::new(pack_bits(held))])?;
    Kind::Request
        .create(out, &[&count, &request.encoded().bytes])
        .inspect_err(|_| drop(std::fs::remove_file(state)))
}

pub fn read_request(path: &Path) -> Result<Request, String> {
    let body = Kind::Request.read(path, File::open(path))?;
    let (count, rest) = universe(path, &body)?;
    decode(path, rest, |reader| Request::blank(count).read_like(reader))
}

/// Writes the reply, and returns its size.
pub fn reply(request: &Request, revoked: &[bool], tape: &Tape, out: &Path) -> Result<u64, String> {
    require_free(out)?;
    Kind::Reply.create(
        out,
        &[
            &request.digest(),
            &request.reply(revoked, tape).encoded().bytes,
        ],
    )
}

pub struct Finished {
    pub held: Zeroizing<Vec<bool>>,
    /// `None` if the reply fails its checks.
    pub revoked: Option<Vec<bool>>,
}

/// An error depends on no secret. Unless it says that the state cannot be destroyed, that is untouched.
pub fn finish(reply_path: &Path, state: &Path) -> Result<Finished, String> {
    let reply = Kind::Reply.read(reply_path, File::open(reply_path))?;
    if state.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(format!(
            "{} is not a plain file, so it cannot be destroyed after use",
            state.display()
        ));
    }
    // A second run waits for the lock, and then finds the state spent.
    let locked = File::options()
        .read(true)
        .write(true)
        .open(state)
        .and_then(|file| file.lock().map(|()| file));
    let file = locked.map_err(|error| {
        format!(
            "cannot open {} to read and then destroy it: {error}",
            state.display()
        )
    })?;
    let body = Kind::State.read(state, Ok(&file))?;
    let (count, rest) = universe(state, &body)?;
    let (tape, held) = decode(state, rest, |reader| {
        Ok((
            Tape::from_secret(&reader.read()?),
            Zeroizing::new(reader.bits(count)?),
        ))
    })?;

    let pending = Pending::new(&held, &tape);
    let other = || {
        format!(
            "{} answers another request than that of {}",
            reply_path.display(),
            state.display()
        )
    };
    let rest = reply
        .strip_prefix(&pending.request.digest())
        .ok_or_else(other)?;
    let reply = decode(reply_path, rest, |reader| {
        Reply::blank(count).read_like(reader)
    })?;

    // A crash may come at any time, so the state must be gone from the disk before the first check.
    spend(&file).map_err(|error| format!("cannot destroy {}: {error}", state.display()))?;
    let revoked = pending.finish(&reply);
    Ok(Finished { held, revoked })
}

/// In place, so that no link to the file keeps the secret.
fn spend(mut file: &File) -> io::Result<()> {
    let mark = Kind::Spent.first_line();
    let mut overwriting = mark
        .as_bytes()
        .chain(io::repeat(0))
        .take(file.metadata()?.len());
    file.rewind()?;
    io::copy(&mut overwriting, &mut file)?;
    file.sync_all()
}
