//! The adversary's [`View`] as a script sees it. docs/scripts.md is the reference.

use crate::{
    crypto::{
        bbs::{Message, Share, Signature, TupleValues},
        codec::integer,
    },
    input::suggestion::did_you_mean,
    protocols::interfaces::{Admitted, ShareMessage},
    sim::{
        script::{Fallible, Meter, Results, algebra::COSTLY},
        terms::name_of,
    },
    statements::bbs::{
        adversary::{
            strategy::Envelope,
            view::{Answer, Received, SeenRequest, View},
        },
        outcome::Outcome,
    },
    uc::{Address, PartyId, PartySet},
};
use blstrs::Scalar;
use rhai::{Array, Blob, Dynamic, Engine, Map};
use std::{cell::RefCell, rc::Rc};

/// With those of a share that was received.
const SHARE_KEYS: [&str; 9] = [
    "A", "delta", "e", "s", "ssid", "signers", "round", "from", "to",
];

/// A script's `view`.
#[derive(Clone)]
pub struct Handle {
    view: Rc<View>,
    /// The `ietf` header of the messages that the script passes in.
    header: Vec<u8>,
    outbox: Rc<RefCell<Vec<Envelope>>>,
    meter: Meter,
    pub results: Results,
}

fn list<T: Clone + 'static>(values: impl IntoIterator<Item = T>) -> Array {
    values.into_iter().map(Dynamic::from).collect()
}

pub fn optional<T: Clone + 'static>(value: Option<T>) -> Dynamic {
    value.map_or(Dynamic::UNIT, Dynamic::from)
}

pub fn number(party: PartyId) -> i64 {
    party.number().into()
}

fn numbers(parties: PartySet) -> Array {
    list(parties.iter().map(number))
}

pub fn scalars(message: &Message) -> Array {
    list(message.scalars.iter().copied())
}

macro_rules! map {
    ($($key:literal: $value:expr),* $(,)?) => { Map::from([$(($key.into(), Dynamic::from($value))),*]) };
}
pub(super) use map;

fn signature_map(signature: Signature) -> Map {
    map! { "A": signature.a, "e": signature.e, "s": optional(signature.s) }
}

fn share_map(
    ShareMessage {
        ssid,
        signers,
        share,
        ..
    }: ShareMessage,
) -> Map {
    map! {
        "ssid": ssid as i64,
        "signers": numbers(signers),
        "A": share.a,
        "delta": share.delta,
        "e": share.e,
        "s": optional(share.s),
    }
}

fn request_map(request: &SeenRequest) -> Map {
    map! {
        "step": request.step as i64,
        "label": optional(request.label.clone()),
        "round": request.round as i64,
        "ssid": request.slot.ssid as i64,
        "signers": list(request.slot.signers.iter().map(|&signer| signer as i64)),
        "to": numbers(request.to),
        "message": optional(request.message.as_ref().map(scalars)),
    }
}

fn received_map(received: &Received) -> Map {
    // Each byte of a blob counts toward Rhai's limit on lists, and `view.encode` gives a share's bytes.
    let mut map = received
        .message
        .map_or_else(|| map! { "bytes": received.bytes.clone() }, share_map);
    map.extend(map! {
        "round": received.round as i64,
        "from": number(received.from),
        "to": number(received.to),
    });
    map
}

fn answer_map(answer: &Answer) -> Map {
    let mut map = share_map(answer.message);
    map.extend(map! { "round": answer.round as i64, "from": number(answer.from), "to": "client" });
    map
}

fn tuple_map(t: TupleValues) -> Map {
    map! { "a": t.a, "e": t.e, "s": t.s, "delta": t.delta, "alpha": t.alpha }
}

pub fn output_map((step, address, outcome): (usize, Address, Outcome)) -> Map {
    let party = match address {
        Address::Party(party) => number(party).into(),
        Address::Client => Dynamic::from("client"),
    };
    let tuple = match outcome {
        Outcome::Tuple(tuple) => Some(tuple_map(tuple)),
        _ => None,
    };
    map! {
        "step": step as i64,
        "party": party,
        "outcome": name_of(&outcome.kind()),
        "signature": optional(outcome.signature().map(signature_map)),
        "tuple": optional(tuple),
    }
}

fn field<T: Clone + 'static>(map: &Map, key: &str, kind: &str) -> Fallible<T> {
    Ok(map
        .get(key)
        .and_then(|value| value.clone().try_cast())
        .ok_or(format!("`{key}` must be {kind}"))?)
}

fn scalar(value: Option<&Dynamic>, name: &str) -> Fallible<Scalar> {
    let scalar = value.and_then(|value| {
        value
            .as_int()
            .ok()
            .map(|value| integer(value.into()))
            .or(value.clone().try_cast())
    });
    Ok(scalar.ok_or(format!("{name} must be a scalar"))?)
}

impl Handle {
    pub fn new(view: &View, header: &[u8], meter: &Meter) -> Self {
        Self {
            view: Rc::new(view.clone()),
            header: header.into(),
            outbox: Rc::default(),
            meter: meter.clone(),
            results: Results::default(),
        }
    }

    pub fn with(self, results: Results) -> Self {
        Self { results, ..self }
    }

    pub fn take_outbox(&self) -> Vec<Envelope> {
        self.outbox.take()
    }

    fn party(&self, number: i64) -> Fallible<PartyId> {
        Ok(self
            .view
            .session
            .committee
            .member(number)
            .ok_or(format!("there is no party {number}"))?)
    }

    fn own(&self, number: i64) -> Fallible<PartyId> {
        let party = self.party(number)?;
        if self.view.corrupt.contains(party) {
            Ok(party)
        } else {
            Err(format!("{party} is honest").into())
        }
    }

    fn set(&self, numbers: &Array) -> Fallible<PartySet> {
        numbers
            .iter()
            .map(|number| {
                self.party(
                    number
                        .as_int()
                        .map_err(|_| "a signer set is a list of party numbers")?,
                )
            })
            .collect()
    }

    fn message(&self, values: &Array) -> Fallible<Message> {
        let scalars = values
            .iter()
            .map(|value| scalar(Some(value), "an attribute"))
            .collect::<Fallible<_>>()?;
        Ok(Message {
            scalars,
            header: self.header.clone(),
        })
    }

    pub fn signature(&self, map: &Map) -> Fallible<Signature> {
        let s = self
            .view
            .session
            .suite
            .scheme()
            .has_s()
            .then(|| scalar(map.get("s"), "`s`"))
            .transpose()?;
        Ok(Signature {
            a: field(map, "A", "a point of G1")?,
            e: scalar(map.get("e"), "`e`")?,
            s,
        })
    }

    fn encode(&self, map: &Map) -> Fallible<Blob> {
        // Assigning to a mistyped key would otherwise send the share untampered.
        if let Some(key) = map.keys().find(|key| !SHARE_KEYS.contains(&key.as_str())) {
            return Err(format!("a share has no `{key}`{}", did_you_mean(key, SHARE_KEYS)).into());
        }
        let Signature { a, e, s } = self.signature(map)?;
        let slot = Admitted {
            ssid: field::<i64>(map, "ssid", "an integer")? as u64,
            signers: self.set(&field(map, "signers", "a list")?)?,
        };
        Ok(ShareMessage::new(
            &self.view.session,
            slot,
            Share {
                a,
                delta: scalar(map.get("delta"), "`delta`")?,
                e,
                s,
            },
        )
        .encode())
    }

    fn send(&self, from: i64, to: &Dynamic, content: Dynamic) -> Fallible<()> {
        let to = match to.as_int() {
            Ok(number) => self.party(number)?.into(),
            Err(_) if to.to_string() == "client" => Address::Client,
            Err(_) => return Err("a recipient is a party's number or \"client\"".into()),
        };
        let bytes = match content.try_cast_result::<Map>() {
            Ok(share) => self.encode(&share)?,
            Err(other) => other.try_cast().ok_or("a message is a share or a blob")?,
        };
        self.meter.put_out(bytes.len())?;
        self.outbox
            .borrow_mut()
            .push(Envelope::new(self.own(from)?, to, bytes).noted("sent by the script"));
        Ok(())
    }

    fn request(&self, map: &Map) -> Fallible<&SeenRequest> {
        let step: i64 = field(map, "step", "that of an entry of `view.requests`")?;
        Ok(self
            .view
            .requests()
            .iter()
            .find(|request| request.step as i64 == step)
            .ok_or("there has been no such request")?)
    }
}

pub fn register(engine: &mut Engine, meter: &Meter) {
    engine.register_type_with_name::<Handle>("View");
    let mut property = |name: &str, get: fn(&View) -> Dynamic| {
        let meter = meter.clone();
        engine.register_get(name, move |handle: &mut Handle| {
            let value = get(&handle.view);
            meter.charge(value.as_array_ref().map_or(0, |list| list.len() as u64));
            value
        });
    };
    property("round", |view| (view.round() as i64).into());
    property("parties", |view| (view.parties().len() as i64).into());
    property("threshold", |view| (view.threshold() as i64).into());
    property("slots", |view| (view.slots() as i64).into());
    property("corrupt", |view| numbers(view.corrupt()).into());
    property("public_key", |view| Dynamic::from(view.public_key()));
    property("public_shares", |view| {
        list(view.public_shares().to_vec()).into()
    });
    property("generators", |view| list(view.generators()).into());
    property("requests", |view| {
        list(view.requests().iter().map(request_map)).into()
    });
    property("received", |view| {
        list(
            view.received()
                .iter()
                .map(received_map)
                .chain(view.answers().iter().map(answer_map)),
        )
        .into()
    });
    property("outputs", |view| {
        list(view.outputs().map(output_map)).into()
    });

    macro_rules! method {
        ($name:literal, |$handle:ident $(, $argument:ident: $type:ty)*| $body:expr) => {
            let meter = meter.clone();
            engine.register_fn($name, move |$handle: &mut Handle $(, $argument: $type)*| -> Fallible<Dynamic> {
                meter.charge(COSTLY * (10 + $handle.view.session.suite.attributes() as u64 / 4));
                Ok(Dynamic::from($body))
            });
        };
    }
    method!("key_share", |handle, party: i64| optional(
        handle.view.key_share(handle.own(party)?)
    ));
    method!("random", |handle, label: &str| handle.view.random(label));
    method!("base", |handle, message: Array| handle
        .view
        .base(&handle.message(&message)?));
    method!("verify", |handle, message: Array, signature: Map| handle
        .view
        .verify(
            &handle.message(&message)?,
            &handle.signature(&signature)?
        ));
    method!("share", |handle, party: i64, request: Map| optional(
        handle
            .view
            .share(handle.own(party)?, handle.request(&request)?)
            .map(share_map)
    ));
    method!("signature", |handle, request: Map| optional(
        handle
            .view
            .signature(handle.request(&request)?.step)
            .map(signature_map)
    ));
    method!("encode", |handle, share: Map| handle.encode(&share)?);
    method!("send", |handle,
                     from: i64,
                     to: Dynamic,
                     content: Dynamic| handle
        .send(from, &to, content)?);
    method!("tuple", |handle, party: i64, ssid: i64, signers: Array| {
        let tuple = handle
            .view
            .tuple(handle.own(party)?, ssid as u64, handle.set(&signers)?);
        optional(tuple.map(tuple_map))
    });
}
