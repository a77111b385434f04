//! Replacements for those of Rhai's functions on text that can run on, or allocate, past every limit.

use super::{algebra::in_hex, meter::Fallible};
use rhai::{Array, Dynamic, Engine, ImmutableString, Map};

/// The most bytes of strings in one value.
pub const MAX_BYTES: usize = 1 << 12;

pub fn register(engine: &mut Engine) {
    engine.register_fn("pad", pad);
    for name in ["to_string", "to_debug", "print", "debug"] {
        engine.register_fn(name, |list: Array| spelt_out(&list.into()));
        engine.register_fn(name, |map: Map| spelt_out(&map.into()));
    }
}

fn pad(text: &mut ImmutableString, length: i64, padding: &str) -> Fallible<()> {
    let missing = (length.max(0) as usize).saturating_sub(text.chars().count());
    if missing > 0 && padding.is_empty() {
        return Err("`pad` needs a padding that is not empty".into());
    }
    let padding: String = padding
        .chars()
        .cycle()
        .take(missing.min(MAX_BYTES + 1))
        .collect();
    *text += padding;
    within_limit(text)
}

fn spelt_out(value: &Dynamic) -> Fallible<String> {
    let mut text = String::new();
    write(value, &mut text).map(|()| text)
}

fn write(value: &Dynamic, text: &mut String) -> Fallible<()> {
    within_limit(text)?;
    let separator = |index| if index > 0 { ", " } else { "" };
    if let Ok(list) = value.as_array_ref() {
        *text += "[";
        for (index, entry) in list.iter().enumerate() {
            *text += separator(index);
            write(entry, text)?;
        }
        *text += "]";
    } else if let Ok(map) = value.as_map_ref() {
        *text += "#{";
        for (index, (key, entry)) in map.iter().enumerate() {
            *text += &format!("{}{key:?}: ", separator(index));
            write(entry, text)?;
        }
        *text += "}";
    } else {
        *text += &in_hex(value).unwrap_or_else(|| format!("{value:?}"));
    }
    Ok(())
}

fn within_limit(text: &str) -> Fallible<()> {
    if text.len() > MAX_BYTES {
        return Err(format!("over the limit of {MAX_BYTES} bytes in a string").into());
    }
    Ok(())
}
