//! The [`SetupView`] as a script sees it. docs/scripts.md is the reference.

use super::{
    algebra::{COSTLY, trit},
    meter::{Fallible, Meter},
    results::Results,
};
use crate::{
    crypto::{
        codec::{Reader, Wire, bit_at, integer},
        fields::{Encoded, Field, Kind},
    },
    input::suggestion::did_you_mean,
    sim::view::{SetupMessage, SetupView},
    uc::PartyId,
};
use blstrs::{G1Projective, G2Projective, Scalar};
use rhai::{Array, Blob, Dynamic, Engine};
use std::{cell::RefCell, rc::Rc};

/// A script's `view` in setup.
#[derive(Clone)]
pub struct Handle {
    view: Rc<SetupView>,
    outbox: Vec<Message>,
    pub results: Results,
}

/// Copies share one message, so a change made in a loop over `view.outbox` lasts.
#[derive(Clone)]
struct Message(Rc<RefCell<Shared>>);

struct Shared {
    message: Rc<SetupMessage>,
    is_own: bool,
    dropped: bool,
}

impl Handle {
    pub fn new(view: &SetupView, outbox: Vec<SetupMessage>) -> Self {
        Self {
            view: Rc::new(view.clone()),
            outbox: outbox
                .into_iter()
                .map(|message| Message::new(message.into(), true))
                .collect(),
            results: Results::default(),
        }
    }

    pub fn with(self, results: Results) -> Self {
        Self { results, ..self }
    }

    /// As the script has left it.
    pub fn outbox(&self) -> Vec<SetupMessage> {
        let kept = self
            .outbox
            .iter()
            .filter(|message| !message.0.borrow().dropped);
        kept.map(|message| (*message.read()).clone()).collect()
    }
}

impl Message {
    fn new(message: Rc<SetupMessage>, is_own: bool) -> Self {
        Self(Rc::new(RefCell::new(Shared {
            message,
            is_own,
            dropped: false,
        })))
    }

    fn read(&self) -> Rc<SetupMessage> {
        self.0.borrow().message.clone()
    }

    fn change(&self, change: impl FnOnce(&mut Shared)) -> Fallible<()> {
        let mut shared = self.0.borrow_mut();
        if !shared.is_own {
            return Err("only a message of `view.outbox` can be changed".into());
        }
        change(&mut shared);
        Ok(())
    }

    fn set(&self, name: &str, index: i64, value: Dynamic) -> Fallible<()> {
        let (field, index) = entry(&self.read().packet.content, name, index)?;
        let wrong = || format!("this is not a value for `{name}`");
        if field.kind == Kind::Bit {
            let bit = value.as_bool().map_err(|_| wrong())?;
            return self.change(|shared| {
                let byte = &mut Rc::make_mut(&mut shared.message).bytes_mut()
                    [field.bytes.start + index / 8];
                *byte = *byte & !(1 << (index % 8)) | u8::from(bit) << (index % 8);
            });
        }
        if field.kind == Kind::Trit {
            let trit = value
                .as_int()
                .ok()
                .map(trit)
                .or(value.try_cast())
                .ok_or_else(wrong)?;
            let mut content = self.read().packet.content.clone();
            content.change_trits(&field, index..index + 1, |_| trit)?;
            return self
                .change(|shared| Rc::make_mut(&mut shared.message).packet.content = content);
        }
        let bytes = match field.kind {
            _ if value.is_blob() => value.try_cast::<Blob>(),
            Kind::Scalar => scalar(&value).map(|scalar| scalar.encode()),
            Kind::G1 => value.try_cast::<G1Projective>().map(|point| point.encode()),
            Kind::G2 => value.try_cast::<G2Projective>().map(|point| point.encode()),
            _ => None,
        };
        let place = field.entry(index);
        let bytes = bytes
            .filter(|bytes| bytes.len() == place.len())
            .ok_or_else(wrong)?;
        self.change(|shared| {
            Rc::make_mut(&mut shared.message).bytes_mut()[place].copy_from_slice(&bytes)
        })
    }
}

fn entry(content: &Encoded, name: &str, index: i64) -> Fallible<(Field, usize)> {
    let names = content.fields.iter().map(|field| field.name.as_str());
    let field = content.field(name).ok_or_else(|| {
        format!(
            "the message has no field `{name}`{}",
            did_you_mean(name, names)
        )
    })?;
    if matches!(field.kind, Kind::Decimal | Kind::Hex) {
        return Err("a program's input is text: use `bytes` and `replace`".into());
    }
    if field.bytes.end > content.bytes.len() {
        return Err(format!("the message now ends before `{name}` does").into());
    }
    let index = usize::try_from(index)
        .ok()
        .filter(|&index| index < field.count);
    Ok((
        field.clone(),
        index.ok_or(format!(
            "an index of `{name}` must be from 0 and below {}",
            field.count
        ))?,
    ))
}

pub fn scalar(value: &Dynamic) -> Option<Scalar> {
    value
        .as_int()
        .ok()
        .map(|value| integer(value.into()))
        .or(value.clone().try_cast())
}

pub fn received(view: &SetupView) -> Array {
    let shared = |message: &Rc<SetupMessage>| Dynamic::from(Message::new(message.clone(), false));
    view.received.iter().map(shared).collect()
}

pub fn register(engine: &mut Engine, meter: &Meter) {
    let number = |party: PartyId| i64::from(party.number());
    let for_lists = meter.clone();
    engine
        .register_type_with_name::<Handle>("SetupView")
        .register_get("round", |handle: &mut Handle| handle.view.round() as i64)
        .register_get("parties", |handle: &mut Handle| {
            handle.view.parties().len() as i64
        })
        .register_get("threshold", |handle: &mut Handle| {
            handle.view.threshold() as i64
        })
        .register_get("corrupt", move |handle: &mut Handle| -> Array {
            handle
                .view
                .corrupt()
                .iter()
                .map(|party| number(party).into())
                .collect()
        })
        .register_get("outbox", |handle: &mut Handle| -> Array {
            handle.outbox.iter().cloned().map(Dynamic::from).collect()
        })
        .register_get("received", move |handle: &mut Handle| -> Array {
            for_lists.charge(handle.view.received.len() as u64);
            received(&handle.view)
        })
        .register_fn("random", |handle: &mut Handle, label: &str| {
            handle.view.random(label)
        })
        .register_fn("key_share", |handle: &mut Handle, party: i64| {
            let share = PartyId::new(party).and_then(|party| handle.view.key_share(party));
            share.map_or(Dynamic::UNIT, Dynamic::from)
        });

    engine.register_get("outputs", |handle: &mut Handle| {
        handle.results.get("outputs")
    });

    let for_output = meter.clone();
    let for_points = meter.clone();
    let get = move |message: &mut Message, name: &str, index: i64| {
        for_points.charge(COSTLY);
        field_value(&message.read().packet.content, name, index)
    };
    let get_first = get.clone();
    engine
        .register_type_with_name::<Message>("SetupMessage")
        .register_get("tag", |message: &mut Message| message.read().tag())
        .register_get("from", move |message: &mut Message| {
            number(message.read().from)
        })
        .register_get("to", move |message: &mut Message| number(message.read().to))
        .register_get("bytes", |message: &mut Message| {
            message.read().bytes().to_vec()
        })
        .register_fn("get", get)
        .register_fn("get", move |message: &mut Message, name: &str| {
            get_first(message, name, 0)
        })
        .register_fn(
            "set",
            |message: &mut Message, name: &str, index: i64, value: Dynamic| {
                message.set(name, index, value)
            },
        )
        .register_fn(
            "set",
            |message: &mut Message, name: &str, value: Dynamic| message.set(name, 0, value),
        )
        .register_fn("replace", move |message: &mut Message, bytes: Blob| {
            for_output.put_out(bytes.len())?;
            message.change(|shared| *Rc::make_mut(&mut shared.message).bytes_mut() = bytes)
        })
        .register_fn("drop", |message: &mut Message| {
            message.change(|shared| shared.dropped = true)
        });
}

/// One entry of a field.
pub fn field_value(content: &Encoded, name: &str, index: i64) -> Fallible<Dynamic> {
    fn decoded<T: Wire + Clone + 'static>(bytes: &[u8]) -> Fallible<Dynamic> {
        Ok(Dynamic::from(
            Reader::new(bytes)
                .read::<T>()
                .map_err(|error| error.to_string())?,
        ))
    }
    let (field, index) = entry(content, name, index)?;
    let bytes = &content.bytes[field.bytes.clone()];
    let own_bytes = || &content.bytes[field.entry(index)];
    match field.kind {
        Kind::Bit => Ok(bit_at(bytes, index).into()),
        Kind::Trit => Ok(Dynamic::from(
            Reader::new(bytes)
                .trits(field.count)
                .map_err(|error| error.to_string())?[index],
        )),
        Kind::Scalar => decoded::<Scalar>(own_bytes()),
        Kind::G1 => decoded::<G1Projective>(own_bytes()),
        Kind::G2 => decoded::<G2Projective>(own_bytes()),
        _ => Ok(Dynamic::from_blob(own_bytes().to_vec())),
    }
}
