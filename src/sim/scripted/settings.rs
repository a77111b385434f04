//! The constants at the top of a statement's script.

use super::source::{Source, intern};
use crate::{
    input::{problem::ScenarioError, stem, suggestion::did_you_mean},
    model::Parameter,
    sim::script::TIME,
    uc::{PartyId, PartySet},
};
use rhai::{Array, Dynamic, Map};
use std::{collections::BTreeMap, ops::RangeInclusive, sync::Arc, time::Instant};

const MAX_PARTIES: usize = 8;
const MAX_PARAMETER: usize = 1 << 16;
/// Of each list and map.
const MAX_ENTRIES: usize = 16;

/// Names, with their descriptions.
type Variants = Vec<(&'static str, &'static str)>;

#[derive(Clone)]
pub struct Settings {
    pub name: &'static str,
    pub description: &'static str,
    pub functionality: &'static str,
    pub parties: RangeInclusive<usize>,
    pub corruptible: Option<PartySet>,
    pub has_threshold: bool,
    pub pauses: bool,
    pub has_chosen_outputs: bool,
    pub is_passive: bool,
    pub parameters: Vec<Parameter>,
    /// Names of statements, and paths.
    pub hybrids: Vec<&'static str>,
    pub line_of_hybrids: Option<usize>,
    pub flaws: Variants,
    pub attacks: Variants,
}

/// A constant's name, what it must be, and how it is taken. `None` is for a value of another form.
type Constant = (
    &'static str,
    &'static str,
    fn(&mut Settings, Dynamic) -> Option<()>,
);

const TEXT: &str = "text in quotes";
const FLAG: &str = "true or false";
const VARIANTS: &str = r#"a map such as #{ "a-name": "One sentence." }, with at most 16 entries"#;

const CONSTANTS: [Constant; 13] = [
    ("NAME", TEXT, |own, value| set(&mut own.name, text(value))),
    ("DESCRIPTION", TEXT, |own, value| {
        set(&mut own.description, text(value))
    }),
    ("BOX", TEXT, |own, value| {
        set(&mut own.functionality, text(value))
    }),
    (
        "PARTIES",
        "a number from 2 to 8, or a range such as 2..=4",
        |own, value| set(&mut own.parties, parties(value)),
    ),
    ("CORRUPTIBLE", "a list of party numbers", |own, value| {
        set(
            &mut own.corruptible,
            list(value, |number| PartyId::new(number.as_int().ok()?)).map(Some),
        )
    }),
    ("HAS_THRESHOLD", FLAG, |own, value| {
        set(&mut own.has_threshold, value.try_cast())
    }),
    ("PAUSES", FLAG, |own, value| {
        set(&mut own.pauses, value.try_cast())
    }),
    ("CHOSEN_OUTPUTS", FLAG, |own, value| {
        set(&mut own.has_chosen_outputs, value.try_cast())
    }),
    ("PASSIVE", FLAG, |own, value| {
        set(&mut own.is_passive, value.try_cast())
    }),
    (
        "PARAMETERS",
        "a map such as #{ length: [2, 64] }, with a default from 1 and a limit up to 65536",
        |own, value| set(&mut own.parameters, map(value, parameter)),
    ),
    (
        "HYBRIDS",
        r#"a list such as ["commitment", "mine.rhai"], with at most 16 entries"#,
        |own, value| set(&mut own.hybrids, list(value, text)),
    ),
    ("FLAWS", VARIANTS, |own, value| {
        set(&mut own.flaws, variants(value))
    }),
    ("ATTACKS", VARIANTS, |own, value| {
        set(&mut own.attacks, variants(value))
    }),
];

fn set<T>(place: &mut T, value: Option<T>) -> Option<()> {
    value.map(|value| *place = value)
}

fn text(value: Dynamic) -> Option<&'static str> {
    value
        .into_string()
        .ok()
        .filter(|text| !text.is_empty())
        .map(|text| intern(&text))
}

fn count(value: Dynamic) -> Option<usize> {
    value.as_int().ok()?.try_into().ok()
}

fn list<T, All: FromIterator<T>>(value: Dynamic, entry: fn(Dynamic) -> Option<T>) -> Option<All> {
    let list = value
        .try_cast::<Array>()
        .filter(|list| list.len() <= MAX_ENTRIES)?;
    list.into_iter().map(entry).collect()
}

fn map<T>(value: Dynamic, entry: fn(&'static str, Dynamic) -> Option<T>) -> Option<Vec<T>> {
    let map = value
        .try_cast::<Map>()
        .filter(|map| map.len() <= MAX_ENTRIES)?;
    map.into_iter()
        .map(|(name, value)| entry(intern(&name), value))
        .collect()
}

fn variants(value: Dynamic) -> Option<Variants> {
    map(value, |name, description| Some((name, text(description)?)))
}

fn parameter(name: &'static str, value: Dynamic) -> Option<Parameter> {
    let [default, max] = list::<_, Vec<_>>(value, count)?.try_into().ok()?;
    (1 <= default && default <= max && max <= MAX_PARAMETER)
        .then_some(Parameter::new(name, default, max))
}

fn parties(value: Dynamic) -> Option<RangeInclusive<usize>> {
    let (least, most) = match value.as_int() {
        Ok(only) => (only, only),
        Err(_) => value.try_cast::<RangeInclusive<i64>>()?.into_inner(),
    };
    (2 <= least && least <= most && most <= MAX_PARTIES as i64)
        .then_some(least as usize..=most as usize)
}

impl Settings {
    pub fn of(source: &Arc<Source>) -> Result<Self, ScenarioError> {
        let name = stem(&source.origin);
        let mut settings = Self {
            name: intern(name),
            description: "A statement from a script.",
            functionality: intern(&format!("F_{name}")),
            parties: 2..=2,
            corruptible: None,
            has_threshold: false,
            pauses: false,
            has_chosen_outputs: false,
            is_passive: false,
            parameters: Vec::new(),
            hybrids: Vec::new(),
            line_of_hybrids: None,
            flaws: Vec::new(),
            attacks: Vec::new(),
        };
        let mut lines = BTreeMap::new();
        for (name, line, value) in source.constants(Instant::now() + TIME)? {
            let (_, form, take) = CONSTANTS.iter().find(|(known, ..)| *known == name).ok_or_else(|| {
                let known = CONSTANTS.map(|(known, ..)| known);
 let (all, hint) = (known.join(", "), did_you_mean(&name, known));
                source.error(line, format_args!("`{name}` is none of the settings {all}, and functions cannot see a variable outside them{hint}"))
            })?;
            take(&mut settings, value)
                .ok_or_else(|| source.error(line, format_args!("`{name}` must be {form}")))?;
            lines.insert(name, line);
        }
        let line = |name| lines.get(name).copied().flatten();
        settings.line_of_hybrids = line("HYBRIDS");
        let mut corruptible = settings.corruptible.into_iter().flat_map(PartySet::iter);
        if let Some(party) =
            corruptible.find(|party| usize::from(party.number()) > *settings.parties.end())
        {
            return Err(source.error(
                line("CORRUPTIBLE"),
                format_args!("`PARTIES` allows no {party}"),
            ));
        }
        Ok(settings)
    }
}
