//! What a scenario's `tamper` actions make of one corrupt party's messages.

use super::{
    action::{Edit, Tamper, Tampering},
    edit,
};
use crate::{
    crypto::fields::{Encoded, Kind},
    sim::{terms::name_of, view::SetupMessage},
    uc::{PartyId, Tag, Tape},
};
use blstrs::{G1Projective, G2Projective, Scalar};
use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

pub struct Tamperer {
    tampers: Vec<Tamper>,

    tape: Tape,
    /// The messages that it will replay, by recipient.
    kept: RefCell<BTreeMap<(PartyId, Tag), Vec<u8>>>,
    carried: Vec<Vec<Rc<SetupMessage>>>,
    silent_toward: RefCell<BTreeSet<PartyId>>,
}

impl Tamperer {
    /// `carried` has the messages of earlier sessions.
    pub fn new(
        party: PartyId,
        tampers: &[Tamper],
        tape: &Tape,
        carried: &[Vec<Rc<SetupMessage>>],
    ) -> Self {
        let own = tampers.iter().filter(|tamper| tamper.party == party);
        Self {
            tampers: own.cloned().collect(),
            tape: tape.at("tampering").of(party),
            kept: RefCell::default(),
            carried: carried.into(),
            silent_toward: RefCell::default(),
        }
    }

    pub fn twin(&self) -> Option<&Tamper> {
        self.tampers
            .iter()
            .find(|tamper| tamper.tampering == Tampering::Twin)
    }

    /// With each action, the tape for its random values.
    fn at(&self, tag: Tag) -> impl Iterator<Item = (&Tamper, Tape)> {
        let numbered = self.tampers.iter().zip(0u64..);
        numbered
            .filter(move |(tamper, _)| tamper.at == tag)
            .map(|(tamper, number)| (tamper, self.tape.numbered(&number)))
    }

    /// Its `early` lies, on the part of a message that it is about to be bound to.
    pub fn lie(&self, tag: Tag, part: &mut Encoded, complaints: &mut Vec<String>) {
        let honest = part.clone();
        for (tamper, tape) in self.at(tag) {
            if let Tampering::Edit(edit @ Edit { early: true, .. }) = &tamper.tampering {
                let applied =
                    edit::apply(edit, part, &mut tape.rng()).and_then(|()| decodes(&honest, part));
                complain(complaints, tamper, applied);
            }
        }
    }

    /// Changes a message that is about to leave, and says whether it leaves at all. The party is
    /// rushing, so it has `heard` what the others send it in this round.
    pub fn pass(
        &self,
        message: &mut SetupMessage,
        heard: &[&SetupMessage],
        complaints: &mut Vec<String>,
    ) -> bool {
        let heard_from = |party| heard.iter().find(|theirs| theirs.from == party);
        let (to, tag) = (message.to, message.packet.tag);
        if self
            .tampers
            .iter()
            .any(|tamper| tamper.tampering == Tampering::Replay(tag))
        {
            self.kept
                .borrow_mut()
                .insert((to, tag), message.bytes().to_vec());
        }

        let mut sends = true;
        for (tamper, tape) in self.at(tag) {
            let is_early = matches!(tamper.tampering, Tampering::Edit(Edit { early: true, .. }));
            if !is_early && !tamper.to.contains(to) {
                continue;
            }
            let bytes = message.bytes_mut();
            match &tamper.tampering {
                Tampering::Twin => continue,
                Tampering::Drop => sends = false,
                Tampering::Silence => self.silent_toward.borrow_mut().extend([to]),
                Tampering::Truncate => bytes.truncate(bytes.len().saturating_sub(1)),
                Tampering::Extend => bytes.push(0),
                Tampering::Resize { field, is_longer } => complain(
                    complaints,
                    tamper,
                    edit::resize(message.content_mut(), field, *is_longer),
                ),
                Tampering::Reflect => {
                    *bytes = heard_from(to)
                        .map_or(&bytes[..], |theirs| theirs.bytes())
                        .to_vec()
                }
                Tampering::Replay(source) => {
                    *bytes = self
                        .kept
                        .borrow()
                        .get(&(to, *source))
                        .cloned()
                        .unwrap_or_default()
                }
                &Tampering::Carry {
                    session,
                    tag,
                    sender,
                } => {
                    let recipient = if sender == tamper.party {
                        to
                    } else {
                        tamper.party
                    };
                    let mut earlier = self.carried.get(session).into_iter().flatten();
                    match earlier.find(|sent| {
                        sent.packet.tag == tag && sent.from == sender && sent.to == recipient
                    }) {
                        Some(sent) => *bytes = sent.bytes().to_vec(),
                        None => complain(
                            complaints,
                            tamper,
                            Err(format!(
                                "in that session, {sender} has sent {recipient} no {tag}"
                            )),
                        ),
                    }
                }
                Tampering::Relabel { other, field } => {
                    let source = heard_from(*other).map(|theirs| &theirs.packet.content);
                    // The other party may have stopped, and there is then nothing to copy.
                    let copied = source
                        .map(|source| edit::copy(message.content_mut(), field.as_deref(), source));
                    complain(complaints, tamper, copied.unwrap_or(Ok(())));
                }
                Tampering::Cancel { field } => {
                    let others: Vec<_> = heard
                        .iter()
                        .filter_map(|theirs| theirs.field(field))
                        .collect();
                    complain(
                        complaints,
                        tamper,
                        edit::cancel(message.content_mut(), field, &others),
                    );
                }
                Tampering::Edit(_) if is_early => {}
                Tampering::Edit(edit) => complain(
                    complaints,
                    tamper,
                    edit::apply(edit, message.content_mut(), &mut tape.rng()),
                ),
            }
            message.notes.push(describe(tamper));
        }
        sends && !self.silent_toward.borrow().contains(&to)
    }
}

fn complain(complaints: &mut Vec<String>, tamper: &Tamper, applied: Result<(), String>) {
    let Tamper { party, at, .. } = tamper;
    let complaint = applied
        .err()
        .map(|cause| format!("{party} cannot tamper with {at}: {cause}"));
    complaints.extend(complaint.filter(|complaint| !complaints.contains(complaint)));
}

/// A party can stand only by a value that it can hold.
fn decodes(honest: &Encoded, part: &Encoded) -> Result<(), String> {
    let holds = part.fields.iter().all(|field| match field.kind {
        Kind::Scalar => part.all::<Scalar>(&field.name).is_some(),
        Kind::G1 => part.all::<G1Projective>(&field.name).is_some(),
        Kind::G2 => part.all::<G2Projective>(&field.name).is_some(),
        Kind::Byte => part.bytes[field.bytes.clone()] == honest.bytes[field.bytes.clone()],
        _ => true,
    });
    holds
        .then_some(())
        .ok_or("an `early` lie must leave a message that decodes".into())
}

fn describe(tamper: &Tamper) -> String {
    let detail = match &tamper.tampering {
        Tampering::Replay(source) => format!(" {source}"),
        Tampering::Carry {
            session,
            tag,
            sender,
        } => format!(" {sender}'s {tag} of session {}", session + 1),
        Tampering::Edit(Edit {
            field,
            index,
            early,
            ..
        }) => [
            field.as_ref().map(|field| format!(" {field}")),
            index.map(|index| format!("[{index}]")),
            early.then(|| ", before it is bound".into()),
        ]
        .into_iter()
        .flatten()
        .collect(),
        Tampering::Relabel { other, field } => {
            format!(" {other}'s {}", field.as_deref().unwrap_or("message"))
        }
        Tampering::Cancel { field } | Tampering::Resize { field, .. } => format!(" {field}"),
        _ => String::new(),
    };
    format!("{}: {}{detail}", tamper.party, name_of(&tamper.how))
}
