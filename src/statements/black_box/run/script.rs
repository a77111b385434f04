//! The adversary's script, and its view of a round. docs/scripts.md is the reference.

use crate::{
    sim::{
        file::Parties,
        script::{Dialect, Fallible, Interpreter, Meter, SETUP_ROUND, Signature},
    },
    statements::black_box::wire::{
        message::{Format, Message, Recipient},
        tree::Node,
    },
    uc::PartyId,
};
use rhai::{Array, Blob, Dynamic, Engine};
use sha2::{Digest, Sha256};
use std::{cell::RefCell, rc::Rc};

const ROUND: Signature = ("round", &["view"]);

pub fn dialect() -> Dialect {
    Dialect {
        extend,
        entries: vec![(SETUP_ROUND, None), (ROUND, None)],
    }
}

pub struct Script {
    pub interpreter: Interpreter,
    parties: Parties,
    format: Format,
    received: Vec<Letter>,
}

#[derive(Clone)]
struct View {
    parties: Parties,
    format: Format,
    phase: &'static str,
    round: u64,
    received: Vec<Letter>,
    outbox: Rc<RefCell<Vec<Letter>>>,
}

/// Copies share one message, so a change made in a loop over `view.outbox` lasts.
#[derive(Clone)]
struct Letter {
    shared: Rc<RefCell<Shared>>,
    format: Format,
    round: u64,
    is_own: bool,
}

struct Shared {
    message: Message,
    is_dropped: bool,
}

impl Script {
    pub fn new(source: &str, steps: usize, parties: Parties, format: Format) -> Self {
        Self {
            interpreter: Interpreter::new(source, steps, extend),
            parties,
            format,
            received: Vec::new(),
        }
    }

    /// Lets it work on all corrupt parties' messages. Returns those that it has dropped.
    pub fn act(
        &mut self,
        phase: &'static str,
        round: u64,
        heard: &[Message],
        outbox: &mut Vec<Message>,
    ) -> Result<Vec<Message>, String> {
        let Self {
            parties, format, ..
        } = *self;
        let letter = |message, is_own| Letter::new(message, format, round, is_own);
        self.received
            .extend(heard.iter().map(|message| letter(message.clone(), false)));
        let entry = if phase == "keygen" {
            SETUP_ROUND
        } else {
            ROUND
        };
        if !self.interpreter.runs(entry) {
            return Ok(Vec::new());
        }
        self.interpreter.start_clock();
        let letters = Rc::new(RefCell::new(
            outbox
                .iter()
                .map(|message| letter(message.clone(), true))
                .collect(),
        ));
        let view = View {
            parties,
            format,
            phase,
            round,
            received: self.received.clone(),
            outbox: Rc::clone(&letters),
        };
        let _ = self.interpreter.call(entry.0, (view,))?;

        outbox.clear();
        let mut dropped = Vec::new();
        for letter in letters.take() {
            let Shared {
                message,
                is_dropped,
            } = &*letter.shared.borrow();
            if *is_dropped {
                &mut dropped
            } else {
                &mut *outbox
            }
            .push(message.clone());
        }
        Ok(dropped)
    }
}

impl Letter {
    fn new(message: Message, format: Format, round: u64, is_own: bool) -> Self {
        Self {
            shared: Rc::new(RefCell::new(Shared {
                message,
                is_dropped: false,
            })),
            format,
            round,
            is_own,
        }
    }

    fn read<T>(&self, read: impl FnOnce(&Message) -> T) -> T {
        read(&self.shared.borrow().message)
    }

    fn change(&self, change: impl FnOnce(&mut Shared) -> Result<(), String>) -> Fallible<()> {
        if !self.is_own {
            return Err("only a message of `view.outbox` can be changed".into());
        }
        let shared = &mut *self.shared.borrow_mut();
        if !shared.message.notes.iter().any(|note| note == NOTE) {
            shared.message.notes.push(NOTE.into());
        }
        Ok(change(shared)?)
    }
}

pub const NOTE: &str = "script";

impl View {
    fn send(&mut self, from: i64, to: Option<i64>, bytes: Blob) -> Fallible<()> {
        let member = |number| self.parties.committee.member(number);
        let from = member(from)
            .filter(|&from| self.parties.corrupt.contains(from))
            .ok_or("only a corrupt party can send")?;
        let to = to
            .map(|to| member(to).ok_or(format!("there is no party {to}")))
            .transpose()?;
        let to = to.map_or(Recipient::All, Recipient::One);
        let message = Message {
            from,
            to,
            tag: None,
            bytes,
            hints: Vec::new(),
            place: usize::MAX,
            notes: vec![NOTE.into()],
            original: None,
        };
        self.outbox
            .borrow_mut()
            .push(Letter::new(message, self.format, self.round, true));
        Ok(())
    }
}

fn extend(engine: &mut Engine, meter: &Meter) {
    let number = |party: PartyId| Dynamic::from(i64::from(party.number()));
    let listed = |letters: &[Letter]| {
        letters
            .iter()
            .cloned()
            .map(Dynamic::from)
            .collect::<Array>()
    };
    let [for_lists, for_sends, for_broadcasts, for_bytes, for_fields] =
        [(); 5].map(|()| meter.clone());
    engine
        .register_fn("sha256", |bytes: Blob| Sha256::digest(bytes).to_vec())
        .register_type_with_name::<View>("View")
        .register_get("phase", |view: &mut View| view.phase.to_string())
        .register_get("round", |view: &mut View| view.round as i64)
        .register_get("parties", |view: &mut View| {
            view.parties.committee.size() as i64
        })
        .register_get("threshold", |view: &mut View| {
            view.parties.committee.threshold() as i64
        })
        .register_get("corrupt", move |view: &mut View| {
            view.parties.corrupt.iter().map(number).collect::<Array>()
        })
        .register_get("outbox", move |view: &mut View| {
            listed(&view.outbox.borrow())
        })
        .register_get("received", move |view: &mut View| {
            for_lists.charge(view.received.len() as u64);
            listed(&view.received)
        })
        .register_fn(
            "send",
            move |view: &mut View, from: i64, to: i64, bytes: Blob| {
                for_sends.put_out(size_of::<Message>() + bytes.len())?;
                view.send(from, Some(to), bytes)
            },
        )
        .register_fn(
            "broadcast",
            move |view: &mut View, from: i64, bytes: Blob| {
                for_broadcasts.put_out(size_of::<Message>() + bytes.len())?;
                view.send(from, None, bytes)
            },
        );
    engine
        .register_type_with_name::<Letter>("Message")
        .register_get("round", |letter: &mut Letter| letter.round as i64)
        .register_get("tag", |letter: &mut Letter| {
            letter.read(|message| message.tag.clone().unwrap_or_default())
        })
        .register_get("from", move |letter: &mut Letter| {
            letter.read(|message| number(message.from))
        })
        .register_get("to", move |letter: &mut Letter| {
            match letter.read(|message| message.to) {
                Recipient::All => "all".into(),
                Recipient::One(party) => number(party),
            }
        })
        .register_get("bytes", |letter: &mut Letter| {
            letter.read(|message| message.bytes.clone())
        })
        .register_fn(
            "get",
            |letter: &mut Letter, name: &str| -> Fallible<Dynamic> {
                Ok(to_script(
                    &letter
                        .read(|message| message.field(name, letter.format))?
                        .value,
                ))
            },
        )
        .register_fn(
            "set",
            move |letter: &mut Letter, name: &str, value: Dynamic| {
                let value = from_script(value, &for_fields)?;
                letter.change(|shared| {
                    shared.message.change(name, letter.format, &mut |field| {
                        field.value = value.clone();
                        Ok(())
                    })
                })
            },
        )
        .register_fn("replace", move |letter: &mut Letter, bytes: Blob| {
            for_bytes.put_out(bytes.len())?;
            letter.change(|shared| {
                shared.message.bytes = bytes;
                Ok(())
            })
        })
        .register_fn("drop", |letter: &mut Letter| {
            letter.change(|shared| {
                shared.is_dropped = true;
                Ok(())
            })
        });
}

/// What a script has no type for, it can only pass on to `set`.
fn to_script(node: &Node) -> Dynamic {
    match node {
        Node::Bytes(bytes) => Dynamic::from_blob(bytes.clone()),
        Node::Number(number) if let Ok(small) = i64::try_from(number) => small.into(),
        Node::Text(text) => text.into(),
        Node::Flag(flag) => (*flag).into(),
        Node::List(entries) => entries.iter().map(to_script).collect::<Array>().into(),
        _ => Dynamic::from(node.clone()),
    }
}

fn from_script(value: Dynamic, meter: &Meter) -> Fallible<Node> {
    meter.put_out(size_of::<Node>())?;
    Ok(match value {
        _ if let Ok(number) = value.as_int() => Node::Number(number.into()),
        _ if let Ok(flag) = value.as_bool() => Node::Flag(flag),
        _ if value.is_string() => {
            let text = value.into_string()?;
            meter.put_out(text.len()).map(|()| Node::Text(text))?
        }
        _ if value.is_blob() => {
            let bytes = value.into_blob()?;
            meter.put_out(bytes.len()).map(|()| Node::Bytes(bytes))?
        }
        _ if value.is_array() => Node::List(
            value
                .into_array()?
                .into_iter()
                .map(|entry| from_script(entry, meter))
                .collect::<Fallible<_>>()?,
        ),
        _ => value
            .try_cast()
            .ok_or("a field takes bytes, a number, a string, true, false or a list")?,
    })
}
