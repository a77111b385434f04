//! Changes to one field. Where it can, a change leaves a value that the program still parses.

use super::{
    curve::{Curve, Sum},
    kind::{ByteOrder, Kind, reduced},
    message::Field,
    tree::Node,
};
use num_bigint::BigInt;
use rand_core::Rng;

#[derive(Clone, PartialEq)]
pub enum Edit {
    Flip(u64),
    Zero,
    Random,
    Add(i128),
    Negate,
    /// A point outside the group, or a scalar that is not reduced.
    OffGroup,
    Set(Node),
    /// The negative of the sum of the other parties' values.
    Cancel,
    Empty,
    Truncate,
    Extend,
    Repeat(usize),
    Reverse,
    Remove,
}

/// What an edit can draw on.
pub struct Context<'a> {
    pub curve: Option<Curve>,
    /// The same field in the other parties' messages of the round.
    pub others: &'a [Node],
    pub rng: &'a mut dyn Rng,
}

impl Field {
    /// That of its bytes. `others` help to tell, if the program has not said.
    pub fn kind(&self, others: &[Node], curve: Option<Curve>) -> Kind {
        match &self.value {
            _ if let Some(kind) = self.declared => kind,
            Node::Bytes(own) => {
                Kind::guessed(&[&[&own[..]], &as_long_as(own, others)[..]].concat(), curve)
            }
            // A scalar with many leading zeros is too rare to matter.
            Node::Number(number)
                if let Some(curve) = curve
                    && number.bits() > 200
                    && *number < curve.order() =>
            {
                Kind::Scalar(curve, ByteOrder::Big)
            }
            _ => Kind::Number(ByteOrder::Big),
        }
    }
}

fn as_long_as<'a>(own: &[u8], others: &'a [Node]) -> Vec<&'a [u8]> {
    let bytes = |other: &'a Node| match other {
        Node::Bytes(bytes) if bytes.len() == own.len() => Some(&bytes[..]),
        _ => None,
    };
    others.iter().filter_map(bytes).collect()
}

impl Edit {
    /// An error says why it does not fit the field.
    pub fn apply(&self, field: &mut Field, context: &mut Context<'_>) -> Result<(), String> {
        let is_whole_message = field.name.is_empty();
        match (self, &mut field.value) {
            (Self::Remove, value) => *value = Node::Removed,
            (Self::Set(Node::Number(_)), Node::Bytes(_)) => self.on_a_value(field, context)?,
            (Self::Set(chosen), value) => *value = chosen.clone(),
            (
                Self::Empty | Self::Truncate | Self::Extend | Self::Repeat(_) | Self::Reverse,
                value,
            ) => match value {
                Node::Bytes(bytes) => self.on_a_list(bytes, Some(0)),
                Node::List(entries) => self.on_a_list(entries, entries.last().cloned()),
                Node::Map(members) => self.on_a_list(members, members.last().cloned()),
                Node::Text(text) => {
                    let mut letters = text.chars().collect();
                    self.on_a_list(&mut letters, Some('0'));
                    *text = letters.into_iter().collect();
                }
                _ => return Err(format!("`{}` is not a list", field.name)),
            },
            (_, Node::Bytes(bytes)) if is_whole_message => self.on_raw_bytes(bytes, context.rng)?,
            (_, Node::List(_) | Node::Map(_)) => self.on_long_values(field, context)?,
            (Self::Flip(_), Node::Flag(flag)) => *flag = !*flag,
            _ => self.on_a_value(field, context)?,
        }
        Ok(())
    }

    fn on_a_list<T: Clone>(&self, list: &mut Vec<T>, further: Option<T>) {
        match *self {
            Self::Empty => list.clear(),
            Self::Truncate => drop(list.pop()),
            Self::Extend => list.extend(further),

            Self::Repeat(times) => *list = vec![list.clone(); times].concat(),
            _ => list.reverse(),
        }
    }

    /// With no field, a message is a run of bytes, and bits count from the first.
    fn on_raw_bytes(&self, bytes: &mut [u8], rng: &mut dyn Rng) -> Result<(), String> {
        match *self {
            Self::Flip(bit) => {
                let cause = beyond(bit, bytes.len());
                *bytes.get_mut((bit / 8) as usize).ok_or(cause)? ^= 1 << (bit % 8);
            }
            Self::Zero => bytes.fill(0),
            Self::Random => rng.fill_bytes(bytes),
            Self::Add(by) => bytes
                .iter_mut()
                .for_each(|byte| *byte = byte.wrapping_add(by as u8)),
            // Under XOR, bytes are their own inverses.
            _ => {}
        }
        Ok(())
    }

    /// On each long value within a list or a map. The bits of `flip` count on from one to the next.
    fn on_long_values(&self, field: &mut Field, context: &mut Context<'_>) -> Result<(), String> {
        let mut result = Err(format!("`{}` has no long value that this fits", field.name));
        let (name, declared) = (field.name.clone(), field.declared);
        let mut next = Some(self.clone());
        field.value.walk("", &mut |_, node| {
            let Some((edit, bytes)) = next.clone().zip(node.long_bytes()) else {
                return;
            };
            if let Self::Flip(bit) = edit {
                next = bit.checked_sub(8 * bytes.len() as u64).map(Self::Flip);
            }
            let mut part = Field {
                name: name.clone(),
                value: node.clone(),
                declared,
            };
            if edit.on_a_value(&mut part, context).is_ok() {
                (*node, result) = (part.value, Ok(()));
            }
        });
        result
    }

    fn on_a_value(&self, field: &mut Field, context: &mut Context<'_>) -> Result<(), String> {
        let kind = field.kind(context.others, context.curve);
        let name = &field.name;
        let needs_a_group = matches!(self, Self::Cancel | Self::OffGroup)
            || *self == Self::Negate && !matches!(field.value, Node::Number(_));
        if needs_a_group && !kind.is_algebraic() {
            return Err(format!("`{name}` is neither a scalar nor a point"));
        }
        if *self == Self::Cancel && context.others.is_empty() {
            return Err(format!(
                "no other party has sent it a `{name}` in this round"
            ));
        }
        match (&mut field.value, kind) {
            (Node::Bytes(bytes), Kind::Point(curve))
                if !matches!(self, Self::Flip(_) | Self::Set(_)) =>
            {
                *bytes = self
                    .on_a_point(bytes, curve, context)
                    .ok_or(format!("`{name}` is not a point"))?;
            }
            (Node::Bytes(bytes), _) => {
                let order = kind.byte_order();
                *bytes = order.write(
                    &self.on_a_number(order.read(bytes), bytes.len(), kind, context)?,
                    bytes.len(),
                );
            }
            (Node::Number(number), _) => {
                let length = number.bits().div_ceil(8).max(8) as usize;
                *number = self.on_a_number(number.clone(), length, kind, context)?;
            }
            _ => return Err(format!("`{name}` is neither bytes nor a number")),
        }
        Ok(())
    }

    fn on_a_point(&self, point: &[u8], curve: Curve, context: &mut Context<'_>) -> Option<Vec<u8>> {
        let (own, others, zero) = (&[point], as_long_as(point, context.others), Sum::default());
        let sum = match *self {
            Self::OffGroup => return curve.off_the_group(point),
            Self::Add(generators) => Sum {
                plus: own,
                generators,
                ..zero
            },
            Self::Negate => Sum { minus: own, ..zero },
            Self::Cancel => Sum {
                minus: &others,
                ..zero
            },
            Self::Random => Sum {
                generators: context.rng.next_u64().into(),
                ..zero
            },
            _ => zero,
        };
        curve.sum(sum, point.len())
    }

    fn on_a_number(
        &self,
        number: BigInt,
        length: usize,
        kind: Kind,
        context: &mut Context<'_>,
    ) -> Result<BigInt, String> {
        let other = |node: &Node| match node {
            Node::Bytes(bytes) => kind.byte_order().read(bytes),
            Node::Number(number) => number.clone(),
            _ => BigInt::ZERO,
        };
        let changed = match self {
            Self::Set(Node::Number(chosen)) => return Ok(chosen.clone()),
            Self::OffGroup if let Kind::Scalar(curve, _) = kind => {
                let has_room = (&number + curve.order()).bits() <= 8 * length as u64;
                return Ok(curve.order() + if has_room { number } else { BigInt::ZERO });
            }
            &Self::Flip(bit) if bit >= 8 * length as u64 => return Err(beyond(bit, length)),
            // The top bit, which no scalar has on most curves, makes the value unreduced.
            Self::Flip(255) => return Ok(number ^ (BigInt::from(1) << 255)),
            Self::Flip(bit) => number ^ (BigInt::from(1) << bit),
            Self::Add(by) => number + by,
            Self::Negate => -number,
            Self::Cancel => -context.others.iter().map(other).sum::<BigInt>(),
            Self::Random => {
                let mut bytes = vec![0; length];
                context.rng.fill_bytes(&mut bytes);
                ByteOrder::Big.read(&bytes)
            }
            _ => BigInt::ZERO,
        };
        Ok(match kind {
            Kind::Scalar(curve, _) => reduced(changed, curve),
            _ => changed,
        })
    }
}

fn beyond(bit: u64, length: usize) -> String {
    format!("`bit` must be below {}, not {bit}", 8 * length)
}
