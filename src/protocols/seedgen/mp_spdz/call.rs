//! One call to a pair's program. It carries the text that the program reads next, and its reply the
//! values that the program opens in return.

use crate::{
    crypto::fields::{Encoded, Field, Kind},
    protocols::interfaces::{Cause, Stage},
    uc::{Abort, Helper, Link, Tag},
};
use blstrs::Scalar;
use num_bigint::{BigInt, BigUint, Sign};

/// The reply when the program stopped because a MAC check failed.
pub const MAC_FAILURE: &[u8] = b"MAC check failed";

/// Likewise, for any other of its checks.
pub const CHECK_FAILURE: &[u8] = b"check failed";

pub const PRF_KEY: Tag = Stage::Pairing.tag("prf-key");
pub const OFFSETS: Tag = Stage::Positions.tag("offsets");

/// Feeds `inputs` to the program, and parses the `count` values that it opens.
pub async fn call<T>(
    link: Link<'_>,
    tag: Tag,
    inputs: impl IntoIterator<Item = String>,
    count: usize,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Vec<T>, Abort> {
    converse(link, tag, lines(Kind::Decimal, inputs), count, parse).await
}

/// The program reads a number only once it sees what follows it, so each ends its line.
fn lines(kind: Kind, inputs: impl IntoIterator<Item = String>) -> Encoded {
    let lines: Vec<String> = inputs.into_iter().map(|input| input + "\n").collect();
    let bytes = lines.concat().into_bytes();
    let field = Field {
        form: Default::default(),
        name: "inputs".into(),
        kind,
        count: lines.len(),
        bytes: 0..bytes.len(),
    };
    Encoded {
        bytes,
        fields: vec![field],
    }
}

async fn converse<T>(
    link: Link<'_>,
    tag: Tag,
    inputs: Encoded,
    count: usize,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Vec<T>, Abort> {
    let reply = link.call(Helper::PROGRAMS, tag, inputs).await?;
    if reply == MAC_FAILURE {
        return Err(link.blame(Cause::MacCheck, tag));
    } else if reply == CHECK_FAILURE {
        return Err(link.blame(Cause::MpcCheck, tag));
    }
    String::from_utf8_lossy(&reply)
        .split([' ', '[', ']', ','])
        .filter(|token| !token.is_empty())
        .map(parse)
        .collect::<Option<Vec<T>>>()
        .filter(|values| values.len() == count)
        .ok_or(unusable(tag))
}

/// As [`call`], for elements of GF(2^128). Each of `vectors` vectors is printed as one run of hex digits.
pub async fn call_binary(
    link: Link<'_>,
    tag: Tag,
    inputs: impl IntoIterator<Item = u128>,
    vectors: usize,
    length: usize,
) -> Result<Vec<Vec<u128>>, Abort> {
    let parse = |token: &str| {
        let bytes = hex::decode(token)
            .ok()
            .filter(|bytes| bytes.len() == 16 * length)?;
        let (blocks, _) = bytes.as_chunks();
        Some(blocks.iter().copied().map(u128::from_be_bytes).collect())
    };
    let inputs = inputs.into_iter().map(|block| format!("{block:x}"));
    converse(link, tag, lines(Kind::Hex, inputs), vectors, parse).await
}

/// The fault may be the peer's or the program's, so nobody is blamed.
pub fn unusable(tag: Tag) -> Abort {
    Abort::new(Cause::BadOutput, tag)
}

pub fn decimal(scalar: &Scalar) -> String {
    BigUint::from_bytes_le(&scalar.to_bytes_le()).to_string()
}

/// Field elements are printed in signed decimal.
pub fn parse_scalar(token: &str) -> Option<Scalar> {
    let (sign, magnitude) = token.parse::<BigInt>().ok()?.to_bytes_be();
    let value = Scalar::from_be_bytes_mod_order(&magnitude);
    Some(if sign == Sign::Minus { -value } else { value })
}
