//! The values that a model's parties take, send and output.

use crate::{
    crypto::{
        Trit,
        codec::decode_with,
        fields::{Atom, Encoded, Field, Fields, Kind, Writer},
        hash::Digest,
    },
    uc::PartyId,
};
use blstrs::{G1Projective, G2Projective, Scalar};

/// An input, a message or an output.
///
/// It is a `Scalar`, a `G1Projective`, a `G2Projective`, a `Digest`, a `u128`, a `u8`, a `bool` or a `Trit`; a
/// `Vec` of one of those; a `PartyId`; `()`; or a struct from [`message!`](super::message).
/// The sender decides how long a `Vec` is, so its recipient must check that.
pub trait Data: Clone + 'static {
    #[doc(hidden)]
    fn put(&self, out: &mut Writer);

    #[doc(hidden)]
    fn take(parts: &mut Parts<'_>) -> Option<Self>;
}

/// Defines a struct that is [`Data`](crate::model::Data). Scenarios and scripts name its fields.
///
/// ```
/// tbbs::model::message! {
///     struct Opening { value: tbbs::Scalar, nonce: u128 }
/// }
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __message {
    ($($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty),* $(,)?
    })*) => {$(
        $(#[$meta])*
        #[derive(Clone)]
        $vis struct $name {
            $($(#[$field_meta])* $field_vis $field: $type,)*
        }

        impl $crate::model::Data for $name {
            fn put(&self, out: &mut $crate::unstable::Writer) {
                $(out.within(stringify!($field), |out| $crate::model::Data::put(&self.$field, out));)*
            }

            fn take(parts: &mut $crate::unstable::Parts<'_>) -> Option<Self> {
                Some(Self { $($field: $crate::model::Data::take(parts)?,)* })
            }
        }
    )*};
}

pub use __message as message;

/// What is left of a message that is being decoded.
pub struct Parts<'a> {
    bytes: &'a [u8],
    fields: std::slice::Iter<'a, Field>,
}

impl<'a> Parts<'a> {
    /// The bytes of the next field, and the number of its entries.
    fn next(&mut self, kind: Kind) -> Option<(&'a [u8], usize)> {
        let field = self.fields.next().filter(|field| field.kind == kind)?;
        Some((self.bytes.split_off(..field.bytes.len())?, field.count))
    }

    fn atoms<T: Atom>(&mut self) -> Option<Vec<T>> {
        let (bytes, count) = self.next(T::KIND)?;
        decode_with(bytes, |reader| reader.many(count)).ok()
    }

    fn bits(&mut self) -> Option<Vec<bool>> {
        let (bytes, count) = self.next(Kind::Bit)?;
        decode_with(bytes, |reader| reader.bits(count)).ok()
    }

    fn trits(&mut self) -> Option<Vec<Trit>> {
        let (bytes, count) = self.next(Kind::Trit)?;
        decode_with(bytes, |reader| reader.trits(count)).ok()
    }
}

/// The name of the one field of a value that is no struct.
pub const BARE: &str = "value";

pub fn encode(data: &impl Data) -> Encoded {
    let mut encoded = Writer::collect(|out| data.put(out));
    for field in encoded
        .fields
        .iter_mut()
        .filter(|field| field.name.is_empty())
    {
        field.name = BARE.into();
        field.form.is_bare = true;
    }
    encoded
}

pub fn decode<T: Data>(Encoded { bytes, fields }: &Encoded) -> Option<T> {
    let mut parts = Parts {
        bytes,
        fields: fields.iter(),
    };
    T::take(&mut parts).filter(|_| parts.bytes.is_empty())
}

/// For a value that has not crossed the network.
pub fn decode_own<T: Data>(encoded: &Encoded) -> T {
    decode(encoded).expect("two functionalities with one name have different types")
}

macro_rules! entries {
    ($($type:ty: $read:ident),*) => {$(
        impl Data for Vec<$type> {
            fn put(&self, out: &mut Writer) {
                out.list(|out| self.write_fields(out));
            }

            fn take(parts: &mut Parts<'_>) -> Option<Self> {
                parts.$read()
            }
        }

        impl Data for $type {
            fn put(&self, out: &mut Writer) {
                vec![*self].write_fields(out);
            }

            fn take(parts: &mut Parts<'_>) -> Option<Self> {
                let [only]: [Self; 1] = parts.$read()?.try_into().ok()?;
                Some(only)
            }
        }
    )*};
}
entries!(Scalar: atoms, G1Projective: atoms, G2Projective: atoms, Digest: atoms, u128: atoms, u8: atoms, bool: bits, Trit: trits);

impl Data for PartyId {
    fn put(&self, out: &mut Writer) {
        self.number().put(out);
    }

    fn take(parts: &mut Parts<'_>) -> Option<Self> {
        Self::new(u8::take(parts)?)
    }
}

impl Data for () {
    fn put(&self, _: &mut Writer) {}

    fn take(_: &mut Parts<'_>) -> Option<Self> {
        Some(())
    }
}

/// A script's value, which has no type to decode to.
impl Data for Encoded {
    fn put(&self, out: &mut Writer) {
        out.whole(self);
    }

    fn take(parts: &mut Parts<'_>) -> Option<Self> {
        Some(Self {
            bytes: std::mem::take(&mut parts.bytes).into(),
            fields: parts.fields.by_ref().cloned().collect(),
        })
    }
}
