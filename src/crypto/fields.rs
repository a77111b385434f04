//! Messages with named fields. One definition gives a message's bytes, its strict decoder, and the
//! place of every field, by which an adversary edits it.

use super::{
    Trit,
    codec::{DecodeError, Reader, Wire, bit_at, bits_of_trits, decode_with, pack_bits, pack_trits},
    hash::Digest,
};
use blstrs::{G1Projective, G2Projective, Scalar};
use serde::Serialize;
use std::{borrow::Cow, ops::Range};

/// What a field is a run of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Scalar,
    G1,
    G2,
    /// 32 bytes.
    Digest,
    /// 16 bytes.
    Block,
    Byte,
    Bit,
    /// A line of text for MP-SPDZ.
    Decimal,
    /// Likewise.
    Hex,
    Trit,
}

impl Kind {
    /// For a kind whose entries are digits, which share their bytes.
    pub fn radix(self) -> Option<u8> {
        match self {
            Self::Bit => Some(2),
            Self::Trit => Some(3),
            _ => None,
        }
    }

    /// The bytes of a field, from those of its entries. A digit comes as one byte.
    pub fn pack(self, entries: Vec<u8>) -> Vec<u8> {
        match self {
            Self::Bit => pack_bits(&entries.iter().map(|&bit| bit == 1).collect::<Vec<_>>()),
            Self::Trit => pack_trits(&entries.into_iter().map(Trit::new).collect::<Vec<_>>()),
            _ => entries,
        }
    }
}

/// One field of an encoded message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Field {
    /// The path to it, such as `opening.proof.challenge`.
    pub name: String,
    pub kind: Kind,
    pub count: usize,
    #[serde(skip)]
    pub bytes: Range<usize>,
    #[serde(skip)]
    pub form: Form,
}

/// What a model's value has that its bytes do not show. A script needs it to get the same value back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Form {
    /// A list of one entry is not that entry.
    pub is_list: bool,
    /// The field is the whole value, and not a member of a struct.
    pub is_bare: bool,
}

impl Field {
    /// Where an entry is, for a kind whose entries are whole bytes of one length.
    pub fn entry(&self, index: usize) -> Range<usize> {
        let size = self.bytes.len() / self.count;
        let start = self.bytes.start + index * size;
        start..start + size
    }

    /// Its size before it is padded to whole bytes.
    pub fn bits(&self) -> usize {
        match self.kind {
            Kind::Bit => self.count,
            Kind::Trit => bits_of_trits(self.count),
            _ => 8 * self.bytes.len(),
        }
    }
}

/// A message's bytes, and where its fields are in them.
#[derive(Clone, Debug, Default)]
pub struct Encoded {
    pub bytes: Vec<u8>,
    pub fields: Vec<Field>,
}

impl Encoded {
    /// Entry `index` of the field `name`, if there is one and it decodes.
    pub fn get<T: Atom>(&self, name: &str, index: usize) -> Option<T> {
        let place = self.place::<T>(name, index)?;
        Reader::new(self.bytes.get(place)?).read().ok()
    }

    /// Every entry of the field `name`.
    pub fn all<T: Atom>(&self, name: &str) -> Option<Vec<T>> {
        let field = self.field(name).filter(|field| field.kind == T::KIND)?;
        Reader::new(self.bytes.get(field.bytes.clone())?)
            .many(field.count)
            .ok()
    }

    /// Likewise, for a field of bits.
    pub fn bits(&self, name: &str) -> Option<Vec<bool>> {
        let field = self.field(name).filter(|field| field.kind == Kind::Bit)?;
        Reader::new(self.bytes.get(field.bytes.clone())?)
            .bits(field.count)
            .ok()
    }

    /// Undoes [`Kind::pack`]. `None` if tampering has cut the field short, or has left no trits in it.
    pub fn unpacked(&self, field: &Field) -> Option<Cow<'_, [u8]>> {
        let bytes = self.bytes.get(field.bytes.clone())?;
        Some(match field.kind {
            Kind::Bit => (0..field.count)
                .map(|index| u8::from(bit_at(bytes, index)))
                .collect(),
            Kind::Trit => decode_with(bytes, |reader| reader.trits(field.count))
                .ok()?
                .into_iter()
                .map(Trit::value)
                .collect(),
            _ => bytes.into(),
        })
    }

    /// Changes these entries of a field of trits, which are all one number.
    pub fn change_trits(
        &mut self,
        field: &Field,
        entries: Range<usize>,
        mut change: impl FnMut(Trit) -> Trit,
    ) -> Result<(), String> {
        let mut digits = self
            .unpacked(field)
            .ok_or_else(|| format!("`{}` no longer decodes", field.name))?
            .into_owned();
        digits[entries]
            .iter_mut()
            .for_each(|digit| *digit = change(Trit::new(*digit)).value());
        self.bytes[field.bytes.clone()].copy_from_slice(&field.kind.pack(digits));
        Ok(())
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// Replaces what [`Self::get`] gives. `None` if that is nothing.
    pub fn edit<T: Atom>(
        &mut self,
        name: &str,
        index: usize,
        change: impl FnOnce(T) -> T,
    ) -> Option<()> {
        let changed = change(self.get(name, index)?).encode();
        let place = self.place::<T>(name, index)?;
        self.bytes[place].copy_from_slice(&changed);
        Some(())
    }

    fn place<T: Atom>(&self, name: &str, index: usize) -> Option<Range<usize>> {
        let field = self.field(name)?;
        (field.kind == T::KIND && index < field.count).then(|| field.entry(index))
    }
}

/// Collects a message's bytes and fields.
#[derive(Default)]
pub struct Writer {
    encoded: Encoded,
    path: Vec<&'static str>,
}

impl Writer {
    pub(crate) fn collect(write: impl FnOnce(&mut Self)) -> Encoded {
        let mut writer = Self::default();
        write(&mut writer);
        writer.encoded
    }

    pub(crate) fn field(&mut self, name: &'static str, value: &impl Fields) {
        self.within(name, |out| value.write_fields(out));
    }

    /// What `write` writes is named `name`, or is within `name`.
    pub fn within(&mut self, name: &'static str, write: impl FnOnce(&mut Self)) {
        self.path.push(name);
        write(self);
        self.path.pop();
    }

    fn run(&mut self, kind: Kind, count: usize, write: impl FnOnce(&mut Vec<u8>)) {
        let Encoded { bytes, fields } = &mut self.encoded;
        let start = bytes.len();
        write(bytes);
        fields.push(Field {
            name: self.path.join("."),
            kind,
            count,
            bytes: start..bytes.len(),
            form: Form::default(),
        });
    }

    /// What `write` writes is one list.
    pub(crate) fn list(&mut self, write: impl FnOnce(&mut Self)) {
        write(self);
        let field = self.encoded.fields.last_mut();
        field.expect("a list is a field").form.is_list = true;
    }

    /// For a value that is a whole message already.
    pub(crate) fn whole(&mut self, encoded: &Encoded) {
        self.encoded.clone_from(encoded);
    }

    fn atoms<T: Atom>(&mut self, values: &[T]) {
        self.run(T::KIND, values.len(), |out| {
            values.iter().for_each(|value| value.write(out));
        });
    }
}

/// A message, or a part of one.
pub trait Fields: Sized {
    fn write_fields(&self, out: &mut Writer);

    /// Reads a value with as many entries as `self` has. The protocols are symmetric, so a party's
    /// own message says what its peer's must look like, and no length is taken from the peer.
    fn read_like(&self, reader: &mut Reader<'_>) -> Result<Self, DecodeError>;

    fn encoded(&self) -> Encoded {
        Writer::collect(|out| self.write_fields(out))
    }
}

/// Defines a struct whose fields are sent in order, under their own names.
macro_rules! message {
    ($(#[$meta:meta])* $vis:vis struct $name:ident $(<$part:ident>)? {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone)]
        $vis struct $name $(<$part>)? {
            $($(#[$field_meta])* $field_vis $field: $type,)*
        }

        impl $(<$part: $crate::crypto::fields::Fields>)? $crate::crypto::fields::Fields for $name $(<$part>)? {
            fn write_fields(&self, out: &mut $crate::crypto::fields::Writer) {
                $(out.field(stringify!($field), &self.$field);)*
            }

            fn read_like(
                &self,
                reader: &mut $crate::crypto::codec::Reader<'_>,
            ) -> Result<Self, $crate::crypto::codec::DecodeError> {
                Ok(Self {
                    $($field: $crate::crypto::fields::Fields::read_like(&self.$field, reader)?,)*
                })
            }
        }
    };
}
pub(crate) use message;

/// A value of fixed size that a field can be a run of.
pub trait Atom: Wire {
    const KIND: Kind;
}

macro_rules! atoms {
    ($($type:ty: $kind:ident),*) => {$(
        impl Atom for $type {
            const KIND: Kind = Kind::$kind;
        }
    )*};
}

atoms!(Scalar: Scalar, G1Projective: G1, G2Projective: G2, Digest: Digest, u128: Block, u8: Byte);

impl<T: Atom> Fields for T {
    fn write_fields(&self, out: &mut Writer) {
        out.atoms(std::slice::from_ref(self));
    }

    fn read_like(&self, reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        reader.read()
    }
}

impl<T: Atom> Fields for Vec<T> {
    fn write_fields(&self, out: &mut Writer) {
        out.atoms(self);
    }

    fn read_like(&self, reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        reader.many(self.len())
    }
}

impl Fields for Vec<bool> {
    fn write_fields(&self, out: &mut Writer) {
        out.run(Kind::Bit, self.len(), |out| out.extend(pack_bits(self)));
    }

    fn read_like(&self, reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        reader.bits(self.len())
    }
}

impl Fields for Vec<Trit> {
    fn write_fields(&self, out: &mut Writer) {
        out.run(Kind::Trit, self.len(), |out| out.extend(pack_trits(self)));
    }

    fn read_like(&self, reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        reader.trits(self.len())
    }
}

/// At most 255 values, whose number the sender states and the protocol judges.
#[derive(Clone)]
pub struct Counted<T>(pub Vec<T>);

impl<T: Atom> Fields for Counted<T> {
    fn write_fields(&self, out: &mut Writer) {
        out.field("count", &(self.0.len() as u8));
        out.atoms(&self.0);
    }

    fn read_like(&self, reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        let count: u8 = reader.read()?;
        reader.many(count.into()).map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    message! {
        struct Inner {
            values: Vec<Scalar>,
        }
    }

    message! {
        struct Outer {
            flags: Vec<bool>,
            inner: Inner,
        }
    }

    fn sample() -> Outer {
        Outer {
            flags: vec![true; 9],
            inner: Inner {
                values: vec![Scalar::from(1), Scalar::from(2)],
            },
        }
    }

    #[test]
    fn an_edit_by_name_reaches_the_decoded_field_and_no_other() {
        let mut encoded = sample().encoded();
        encoded
            .edit("inner.values", 1, |_| Scalar::from(7))
            .unwrap();
        let read = decode_with(&encoded.bytes, |reader| sample().read_like(reader)).unwrap();
        assert_eq!(read.flags, sample().flags);
        assert_eq!(read.inner.values, [1, 7].map(Scalar::from));

        assert_eq!(encoded.get::<Scalar>("inner.values", 2), None);
        assert_eq!(encoded.get::<Digest>("inner.values", 0), None);
    }

    #[test]
    fn trits_have_one_encoding_in_the_fewest_bytes() {
        for (count, bits) in [(0, 0), (1, 2), (5, 8), (81, 129), (256, 406), (453, 718)] {
            let largest = vec![Trit::new(2); count];
            let mut encoded = largest.encoded();
            let read = |bytes: &[u8]| decode_with(bytes, |reader| largest.read_like(reader));
            assert_eq!(
                (encoded.fields[0].bits(), read(&encoded.bytes)),
                (bits, Ok(largest.clone()))
            );
            if let Some(lowest) = encoded.bytes.first_mut() {
                *lowest += 1;
                assert_eq!(read(&encoded.bytes), Err(DecodeError::NonCanonical));
            }
        }
    }

    #[test]
    fn a_message_of_another_shape_is_refused() {
        let mut longer = sample();
        longer.inner.values.push(Scalar::from(3));
        let read = |sent: &Outer, shape: &Outer| {
            decode_with(&sent.encoded().bytes, |reader| shape.read_like(reader)).err()
        };
        assert_eq!(read(&longer, &sample()), Some(DecodeError::TrailingBytes));
        assert_eq!(read(&sample(), &longer), Some(DecodeError::Truncated));
    }
}
