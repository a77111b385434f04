//! Scalars, trits and points for scripts. Points are written additively: A^x·B is `A * x + B`.

use super::meter::{Fallible, Meter};
use crate::crypto::{
    Trit,
    codec::{Wire, integer},
};
use blstrs::{G1Projective, G2Projective, Scalar};
use ff::{Field, PrimeField};
use group::Group;
use rhai::{Blob, Dynamic, Engine};
use std::ops::{Add, Mul, Neg, Sub};

/// What a scalar multiplication or a square root counts as.
pub const COSTLY: u64 = 100;

fn scalar(value: i64) -> Scalar {
    integer(value.into())
}

fn divide(x: Scalar, y: Scalar) -> Fallible<Scalar> {
    Ok(x * y.invert().into_option().ok_or("division by zero")?)
}

fn xor(x: Blob, y: Blob) -> Fallible<Blob> {
    match x.len() == y.len() {
        true => Ok(x.iter().zip(y).map(|(x, y)| x ^ y).collect()),
        false => Err("`^` takes two blobs of one length".into()),
    }
}

pub fn trit(value: i64) -> Trit {
    Trit::new(value.rem_euclid(3) as u8)
}

/// Registers an operator on a field, where an integer may stand on either side.
fn operator<F: Clone + 'static, T: Clone + 'static>(
    engine: &mut Engine,
    symbol: &str,
    of: fn(i64) -> F,
    apply: fn(F, F) -> Fallible<T>,
) {
    engine.register_fn(symbol, apply);
    engine.register_fn(symbol, move |x: F, y: i64| apply(x, of(y)));
    engine.register_fn(symbol, move |x: i64, y: F| apply(of(x), y));
}

fn ring<F>(engine: &mut Engine, name: &str, of: fn(i64) -> F)
where
    F: Copy
        + PartialEq
        + Add<Output = F>
        + Sub<Output = F>
        + Mul<Output = F>
        + Neg<Output = F>
        + 'static,
{
    engine.register_fn(name, of).register_fn("-", |x: F| -x);
    operator(engine, "+", of, |x, y| Ok(x + y));
    operator(engine, "-", of, |x, y| Ok(x - y));
    operator(engine, "*", of, |x, y| Ok(x * y));
    operator(engine, "==", of, |x, y| Ok(x == y));
    operator(engine, "!=", of, |x, y| Ok(x != y));
}

fn printable<T: Wire + Clone + 'static>(engine: &mut Engine, name: &str) {
    engine.register_type_with_name::<T>(name);
    engine.register_fn("to_bytes", |value: T| value.encode());
    for name in ["to_string", "to_debug"] {
        engine.register_fn(name, |value: &mut T| hex::encode(value.encode()));
    }
}

fn group<G: Group<Scalar = Scalar> + Wire>(engine: &mut Engine, meter: &Meter, name: &str) {
    printable::<G>(engine, name);
    engine.register_fn(name.to_lowercase(), G::generator);
    engine
        .register_fn("+", |x: G, y: G| x + y)
        .register_fn("-", |x: G, y: G| x - y)
        .register_fn("-", |x: G| -x);
    engine
        .register_fn("==", |x: G, y: G| x == y)
        .register_fn("!=", |x: G, y: G| x != y);
    let meter = meter.clone();
    let times = move |point: G, factor: Scalar| {
        meter.charge(COSTLY);
        point * factor
    };
    let by = |engine: &mut Engine, symbol: &str, factor: fn(Scalar) -> Fallible<Scalar>| {
        let by_scalar = times.clone();
        let by_integer = times.clone();
        engine.register_fn(symbol, move |point: G, x: Scalar| {
            factor(x).map(|x| by_scalar(point, x))
        });
        engine.register_fn(symbol, move |point: G, x: i64| {
            factor(scalar(x)).map(|x| by_integer(point, x))
        });
    };
    by(engine, "*", Ok);
    by(engine, "/", |divisor| divide(Scalar::ONE, divisor));
    let after_integer = times.clone();
    engine.register_fn("*", move |factor: i64, point: G| {
        after_integer(point, scalar(factor))
    });
    engine.register_fn("*", move |factor: Scalar, point: G| times(point, factor));
}

/// `None` unless it is a scalar, a trit or a point.
pub fn in_hex(value: &Dynamic) -> Option<String> {
    fn encoded<T: Wire + Clone + 'static>(value: &Dynamic) -> Option<Vec<u8>> {
        value.read_lock::<T>().map(|value| value.encode())
    }
    let bytes = (encoded::<Scalar>(value))
        .or(encoded::<G1Projective>(value))
        .or(encoded::<G2Projective>(value));
    bytes
        .map(hex::encode)
        .or_else(|| Some(value.read_lock::<Trit>()?.value().to_string()))
}

/// A thrown value, with scalars and points in hex. Lists are cut short, and so is nesting.
pub fn shown(value: &Dynamic, depth: usize) -> String {
    let inside = |entries: &mut dyn Iterator<Item = (String, &Dynamic)>| {
        let mut parts: Vec<_> = entries
            .take(if depth < 2 { 12 } else { 0 })
            .map(|(key, value)| [key, shown(value, depth + 1)].concat())
            .collect();
        parts.extend(entries.next().map(|_| "…".into()));
        parts.join(", ")
    };
    if let Ok(list) = value.as_array_ref() {
        format!(
            "[{}]",
            inside(&mut list.iter().map(|value| (String::new(), value)))
        )
    } else if let Ok(map) = value.as_map_ref() {
        format!(
            "#{{{}}}",
            inside(&mut map.iter().map(|(key, value)| (format!("{key}: "), value)))
        )
    } else {
        in_hex(value).unwrap_or_else(|| {
            if value.is_unit() {
                "()".into()
            } else {
                value.to_string()
            }
        })
    }
}

pub fn register(engine: &mut Engine, meter: &Meter) {
    printable::<Scalar>(engine, "Scalar");
    ring(engine, "scalar", scalar);
    operator(engine, "/", scalar, divide);
    engine
        .register_type_with_name::<Trit>("Trit")
        .register_fn("trit", |bit: bool| Trit::new(bit.into()));
    ring(engine, "trit", trit);
    for name in ["to_string", "to_debug"] {
        engine.register_fn(name, |trit: &mut Trit| trit.value().to_string());
    }
    let for_roots = meter.clone();
    engine.register_fn("sqrt", move |x: Scalar| {
        for_roots.charge(COSTLY);
        x.sqrt().into_option().map_or(Dynamic::UNIT, Dynamic::from)
    });
    engine
        .register_fn("is_odd", |x: Scalar| bool::from(x.is_odd()))
        .register_fn("^", xor);
    group::<G1Projective>(engine, meter, "G1");
    group::<G2Projective>(engine, meter, "G2");
}
