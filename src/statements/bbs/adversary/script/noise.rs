//! The noise as `choose_noise` sees it.

use crate::{sim::script::setup::scalar, statements::bbs::adversary::strategy::NoiseTerm};
use rhai::{Array, Dynamic, Map};

const VECTORS: [&str; 3] = ["a", "e", "s"];

pub fn noise_map(vectors: &[&mut [NoiseTerm]]) -> Map {
    let term = |term: &NoiseTerm| {
        let entries = [
            ("offset".into(), (term.offset as i64).into()),
            ("payload".into(), Dynamic::from(term.payload)),
        ];
        Dynamic::from_map(entries.into())
    };
    let list = |(name, terms): (&str, &&mut [NoiseTerm])| {
        (
            name.into(),
            terms.iter().map(term).collect::<Array>().into(),
        )
    };
    VECTORS.into_iter().zip(vectors).map(list).collect()
}

/// `None` unless `chosen` has the shape that [`noise_map`] gives.
pub fn read_noise(chosen: &Dynamic, vectors: &mut [&mut [NoiseTerm]]) -> Option<()> {
    let chosen = chosen
        .as_map_ref()
        .ok()
        .filter(|map| map.len() == vectors.len())?;
    for (name, terms) in VECTORS.into_iter().zip(vectors) {
        let list = chosen
            .get(name)?
            .as_array_ref()
            .ok()
            .filter(|list| list.len() == terms.len())?;
        for (term, entry) in terms.iter_mut().zip(list.iter()) {
            let entry = entry.as_map_ref().ok().filter(|map| map.len() == 2)?;
            term.offset = entry.get("offset")?.as_int().ok()?.try_into().ok()?;
            term.payload = scalar(entry.get("payload")?)?;
        }
    }
    Some(())
}
