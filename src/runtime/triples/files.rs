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

/// A batch's files have this many shares in each write.
const CHUNK: usize = 1 << 12;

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

    fn element(self, value: &Scalar) -> [u8; 32] {
        match self {
            // value·2^256, which is how blst holds it too.
            Self::MpSpdz => {
                let limbs = blst::blst_fr::from(*value).l.map(u64::to_le_bytes);
                std::array::from_fn(|byte| limbs[byte / 8][byte % 8])
            }
            Self::Plain => value.to_bytes_be(),
        }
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
        let writer = Writer {
            folder: staging.path(),
            format: self.format,
        };
        if self.format == Format::MpSpdz {
            // The 1 stands for Montgomery form.
            writer.file(
                "Params-Data",
                format!("{}\n1\n", modulus()).as_bytes(),
                &[],
                false,
            )?;
        }
        for batch in batches {
            match self.format {
                Format::MpSpdz => writer.for_mp_spdz(batch)?,
                Format::Plain => writer.plain(batch)?,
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

struct Writer<'a> {
    folder: &'a Path,
    format: Format,
}

impl Writer<'_> {
    /// `repeats_values` writes each value once more, after its MAC.
    fn file(
        &self,
        name: &str,
        header: &[u8],
        shares: &[Share],
        repeats_values: bool,
    ) -> io::Result<()> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options
            .write(true)
            .create_new(true)
            .open(self.folder.join(name))?;
        file.write_all(header)?;
        let mut elements = Zeroizing::new(Vec::with_capacity(3 * CHUNK));
        for chunk in shares.chunks(CHUNK) {
            elements.clear();
            for Share { value, mac } in chunk {
                elements.extend(
                    [value, mac]
                        .into_iter()
                        .chain(repeats_values.then_some(value))
                        .map(|each| self.format.element(each)),
                );
            }
            file.write_all(elements.as_flattened())?;
        }
        file.sync_all()
    }

    fn for_mp_spdz(&self, batch: &Batch) -> io::Result<()> {
        let me = batch.side as usize;
        let key = Zeroizing::new(format!("2 {}\n", number(batch.key_share())));
        self.file(
            &format!("Player-MAC-Keys-p-P{me}"),
            key.as_bytes(),
            &[],
            false,
        )?;

        let signature: [&[u8]; 7] = [
            &81u64.to_le_bytes(), // the length of what follows
            b"SPDZ gfp",
            &[0], // the sign of the modulus
            &32u32.to_le_bytes(),
            &modulus().to_bytes_be(),
            &1u32.to_le_bytes(), // Montgomery form
            &self.format.element(batch.key_share()),
        ];
        let header = Zeroizing::new(signature.concat());
        let names = [
            format!("Triples-p-P{me}"),
            format!("Inputs-p-P{me}-0"),
            format!("Inputs-p-P{me}-1"),
            format!("Bits-p-P{me}"),
            format!("Inverses-p-P{me}"),
        ];
        // An input's owner also gets the mask in the clear.
        let is_own_masks = |index| index == 1 + me;
        lists(batch).try_for_each(|(index, shares)| {
            self.file(&names[index], &header, shares, is_own_masks(index))
        })
    }

    fn plain(&self, batch: &Batch) -> io::Result<()> {
        let name = |what: &str| format!("P{}-{what}", batch.side as usize + 1);
        self.file(
            &name("key"),
            &self.format.element(batch.key_share()),
            &[],
            false,
        )?;
        let names = ["triples", "masks-of-P1", "masks-of-P2", "bits", "inverses"];
        lists(batch)
            .try_for_each(|(index, shares)| self.file(&name(names[index]), &[], shares, false))
    }
}

/// Those that are not empty, with their places among: triples, P1's masks, P2's masks, bits and inverses.
fn lists(batch: &Batch) -> impl Iterator<Item = (usize, &[Share])> {
    let [first, second] = &batch.masks;
    let lists = [
        batch.triples().as_flattened(),
        first,
        second,
        batch.bits(),
        batch.inverses().as_flattened(),
    ];
    lists
        .into_iter()
        .enumerate()
        .filter(|(_, shares)| !shares.is_empty())
}
