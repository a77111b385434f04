//! The lists that `seedgen` and `bench` take. Every combination is run.

use super::{
    options::{NoiseFlags, PcgFlags},
    status::{Stop, usage},
    units::{self, Numbers, flat},
};
use crate::{
    crypto::{bbs::Scheme, pcg::Preset},
    uc::Committee,
};
use itertools::iproduct;

pub const HELP: &str = "Each parameter takes a comma-separated list, and every combination is run. A number can be a range, such as 2..10, or 2^10..2^16 for the powers of two.";

const MAX_POINTS: usize = 10_000;

/// A list's entries, or `None` once if it is empty.
pub fn each<T: Copy>(list: &[T]) -> Vec<Option<T>> {
    if list.is_empty() {
        vec![None]
    } else {
        list.iter().copied().map(Some).collect()
    }
}

pub fn bounded<T>(points: impl Iterator<Item = T>) -> Result<Vec<T>, Stop> {
    let points: Vec<T> = points.take(MAX_POINTS + 1).collect();
    if points.len() > MAX_POINTS {
        return Err(usage(format_args!(
            "the lists make more than the limit of {MAX_POINTS} runs"
        )));
    }
    Ok(points)
}

#[derive(clap::Args)]
pub struct Lists {
    /// n [default: t, and at least 2]
    #[arg(long, value_delimiter = ',', value_parser = units::numbers)]
    parties: Vec<Numbers>,
    /// t; it is left out where n is smaller [default: n]
    #[arg(long, value_delimiter = ',', value_parser = units::numbers)]
    threshold: Vec<Numbers>,
    /// The kind of signature
    #[arg(long, default_value = "bbs+", value_delimiter = ',')]
    scheme: Vec<Scheme>,
    /// The PCG's parameters [default: regular; toy for `bench online`]
    #[arg(long, value_delimiter = ',')]
    preset: Vec<Preset>,
    /// Replace the preset's c
    #[arg(long, value_delimiter = ',', value_parser = units::numbers)]
    c: Vec<Numbers>,
    /// Replace the preset's τ
    #[arg(long, value_delimiter = ',', value_parser = units::numbers)]
    tau: Vec<Numbers>,
    /// Replace both, in pairs such as 4:16,8:5,2:76
    #[arg(long, value_name = "C:TAU", value_delimiter = ',', value_parser = units::pair, conflicts_with_all = ["c", "tau"])]
    c_tau: Vec<(u64, u64)>,
}

impl Lists {
    pub fn committees(&self) -> Result<Vec<Committee>, Stop> {
        let mut sizes = bounded(
            iproduct!(each(&flat(&self.parties)), each(&flat(&self.threshold))).map(
                |(parties, threshold)| {
                    let parties = parties.unwrap_or(threshold.unwrap_or(0).max(2));
                    (parties, threshold.unwrap_or(parties))
                },
            ),
        )?;
        if sizes
            .iter()
            .any(|(parties, threshold)| threshold <= parties)
        {
            sizes.retain(|(parties, threshold)| threshold <= parties);
        }
        sizes
            .into_iter()
            .map(|(parties, threshold)| Committee::new(parties, threshold).map_err(usage))
            .collect()
    }

    pub fn pcgs(&self) -> Result<Vec<PcgFlags>, Stop> {
        let pairs = match &self.c_tau[..] {
            [] => bounded(iproduct!(each(&flat(&self.c)), each(&flat(&self.tau))))?,
            pairs => pairs.iter().map(|&(c, tau)| (Some(c), Some(tau))).collect(),
        };
        let all = iproduct!(&self.scheme, each(&self.preset), pairs);
        bounded(all.map(|(&scheme, preset, (c, tau))| PcgFlags {
            scheme,
            noise: NoiseFlags { preset, c, tau },
        }))
    }
}
