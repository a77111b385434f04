//! The files of a batch, in MP-SPDZ's format or a plain one. docs/triples.md describes both.

use crate::{
    protocols::triples::{Batch, Share},
    runtime::process::Scratch,
};
use blstrs::Scalar;
use ff::Field;
use num_bigint::BigUint;
use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};
use zeroize::Zeroizing;

type Element = [u8; 32];

/// The elements in one write.
const BUFFERED: usize = 1 << 13;

#[derive(Clone, Copy, PartialEq, serde::Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// For MP-SPDZ, in DIR/Player-Data/2-p-255
    MpSpdz,
    /// Big-endian numbers with no header, in DIR/plain
    Plain,
}

impl Format {
    /// MP-SPDZ reads ahead, and fails at the end of a file. So it cannot use a file's last records.
    pub fn spare_records(self) -> u64 {
        if self == Self::MpSpdz { 101 } else { 0 }
    }
}

/// A folder that is not there yet, and that no other run can claim while this value lives.
pub struct Destination {
    format: Format,
    parent: PathBuf,
    pub folder: PathBuf,
    lock: File,
}

impl Destination {
    pub fn claim(out: &Path, format: Format) -> Result<Self, String> {
        let (parent, name) = match format {
            Format::MpSpdz => (out.join("Player-Data"), "2-p-255"),
            Format::Plain => (out.into(), "plain"),
        };
        let folder = parent.join(name);
        let failed = |error: io::Error| format!("cannot write to {}: {error}", parent.display());
        fs::create_dir_all(&parent).map_err(failed)?;
        let lock = File::open(&parent).map_err(failed)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => format!(
                "another run is making {}; give each party a folder of its own",
                folder.display()
            ),
            TryLockError::Error(error) => failed(error),
        })?;
        if folder.symlink_metadata().is_ok() {
            return Err(format!(
                "{} is there already, and is never overwritten; a folder serves one run",
                folder.display()
            ));
        }
        // It is better to learn this now than after the run.
        Scratch::within(&parent).map_err(failed)?;
        Ok(Self {
            format,
            parent,
            folder,
            lock,
        })
    }

    /// The folder appears with all its files, or not at all.
    pub fn write<'a>(&self, batches: impl Iterator<Item = &'a Batch>) -> io::Result<()> {
        let staging = Scratch::within(&self.parent)?;
        if self.format == Format::MpSpdz {
            // The 1 stands for Montgomery form.
            let parameters = format!("{}\n1\n", modulus());
            create(
                &staging.path().join("Params-Data"),
                parameters.as_bytes(),
                [],
            )?;
        }
        for batch in batches {
            match self.format {
                Format::MpSpdz => write_for_mp_spdz(staging.path(), batch)?,
                Format::Plain => write_plain(staging.path(), batch)?,
            }
        }
        File::open(staging.path())?.sync_all()?;
        // A rename replaces no file, and no folder that has anything in it.
        staging.keep_as(&self.folder)?;
        self.lock.sync_all()
    }
}

fn number(value: &Scalar) -> BigUint {
    BigUint::from_bytes_be(&value.to_bytes_be())
}

fn modulus() -> BigUint {
    number(&-Scalar::ONE) + 1u8
}

/// One file of shares.
#[derive(Clone, Copy, PartialEq)]
enum List {
    Triples,
    /// Of the party with this index, from 0.
    Masks(usize),
    Bits,
    Inverses,
}

/// Those that are not empty.
fn lists(batch: &Batch) -> impl Iterator<Item = (List, &[Share])> {
    let lists = [
        (List::Triples, batch.triples().as_flattened()),
        (List::Masks(0), &batch.masks[0]),
        (List::Masks(1), &batch.masks[1]),
        (List::Bits, batch.bits()),
        (List::Inverses, batch.inverses().as_flattened()),
    ];
    lists.into_iter().filter(|(_, shares)| !shares.is_empty())
}

/// A new file that only this user can read, with `header` and then the elements.
fn create(
    path: &Path,
    header: &[u8],
    elements: impl IntoIterator<Item = Element>,
) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(path)?;
    file.write_all(header)?;

    // A `BufWriter` would not wipe its buffer.
    let (mut elements, mut buffer) = (
        elements.into_iter().peekable(),
        Zeroizing::new(Vec::with_capacity(BUFFERED)),
    );
    while elements.peek().is_some() {
        buffer.clear();
        buffer.extend(elements.by_ref().take(BUFFERED));
        file.write_all(buffer.as_flattened())?;
    }
    file.sync_all()
}

/// value·2^256, which is how blst holds it too.
fn montgomery(value: &Scalar) -> Element {
    let limbs = blst::blst_fr::from(*value).l.map(u64::to_le_bytes);
    std::array::from_fn(|byte| limbs[byte / 8][byte % 8])
}

fn write_for_mp_spdz(folder: &Path, batch: &Batch) -> io::Result<()> {
    let me = batch.side as usize;
    let key = Zeroizing::new(format!("2 {}\n", number(batch.key_share())));
    create(
        &folder.join(format!("Player-MAC-Keys-p-P{me}")),
        key.as_bytes(),
        [],
    )?;

    let header: [&[u8]; 7] = [
        &81u64.to_le_bytes(), // the length of what follows
        b"SPDZ gfp",
        &[0], // the sign of the modulus
        &32u32.to_le_bytes(),
        &modulus().to_bytes_be(),
        &1u32.to_le_bytes(), // Montgomery form
        &montgomery(batch.key_share()),
    ];
    let header = Zeroizing::new(header.concat());
    lists(batch).try_for_each(|(list, shares)| {
        let name = match list {
            List::Triples => format!("Triples-p-P{me}"),
            List::Masks(owner) => format!("Inputs-p-P{me}-{owner}"),
            List::Bits => format!("Bits-p-P{me}"),
            List::Inverses => format!("Inverses-p-P{me}"),
        };
        // A mask's owner also gets it in the clear.
        let width = if list == List::Masks(me) { 3 } else { 2 };
        let values = shares
            .iter()
            .flat_map(|Share { value, mac }| [value, mac, value].into_iter().take(width));
        create(&folder.join(name), &header, values.map(montgomery))
    })
}

fn write_plain(folder: &Path, batch: &Batch) -> io::Result<()> {
    let path = |name: &str| folder.join(format!("P{}-{name}", batch.side as usize + 1));
    create(&path("key"), &[], [batch.key_share().to_bytes_be()])?;
    lists(batch).try_for_each(|(list, shares)| {
        let name = match list {
            List::Triples => "triples",
            List::Masks(owner) => ["masks-of-P1", "masks-of-P2"][owner],
            List::Bits => "bits",
            List::Inverses => "inverses",
        };
        let values = shares.iter().flat_map(|Share { value, mac }| [value, mac]);
        create(&path(name), &[], values.map(Scalar::to_bytes_be))
    })
}
