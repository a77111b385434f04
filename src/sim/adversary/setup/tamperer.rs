//! What a scenario's `tamper` actions make of one corrupt party's messages.

use super::{
    edit,
    recollection::{Alteration, Recollection},
};
use crate::{
    crypto::fields::{Encoded, Kind},
    sim::{
        adversary::setup_view::SetupMessage,
        scenario::plan::{Edit, Plan, Tamper, Tampering},
        terms::name_of,
    },
    uc::{PartyId, PartySet, Tag, Tape},
};
use blstrs::{G1Projective, G2Projective, Scalar};
use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

pub struct Tamperer {
    tampers: Vec<Tamper>,
    honest: PartySet,
    tape: Tape,
    /// The messages that it will replay, by recipient.
    kept: RefCell<BTreeMap<(PartyId, Tag), Vec<u8>>>,
    carried: Vec<Vec<Rc<SetupMessage>>>,
    silent_toward: RefCell<BTreeSet<PartyId>>,
    record: Rc<RefCell<Recollection>>,
}

impl Tamperer {
    pub fn new(
        plan: &Plan,
        party: PartyId,
        carried: &[Vec<Rc<SetupMessage>>],
        record: &Rc<RefCell<Recollection>>,
    ) -> Self {
        Self {
            tampers: plan
                .tampers
                .iter()
                .filter(|tamper| tamper.party == party)
                .cloned()
                .collect(),
            honest: plan.honest(),
            tape: plan.tape().at("tampering").of(party),
            kept: RefCell::default(),
            carried: carried.into(),
            silent_toward: RefCell::default(),
            record: record.clone(),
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
            .filter(move |(tamper, _)| tamper.tag == tag)
            .map(|(tamper, number)| (tamper, self.tape.numbered(&number)))
    }

    /// Its `early` lies, on the part of a message that it is about to be bound to.
    pub fn lie(&self, tag: Tag, part: &mut Encoded) {
        let honest = part.clone();
        for (tamper, tape) in self.at(tag) {
            if let Tampering::Edit(edit @ Edit { early: true, .. }) = &tamper.tampering {
                let applied =
                    edit::apply(edit, part, &mut tape.rng()).and_then(|()| decodes(&honest, part));
                self.complain(tamper, applied);
            }
        }
        let altered = |to| Alteration::between(tag, to, &honest, Some(&part.bytes));
        self.record
            .borrow_mut()
            .alterations
            .extend(self.honest.iter().filter_map(altered));
    }

    /// Changes a message that is about to leave, and says whether it leaves at all. The party is
    /// rushing, so it has the recipient's own message, if there is one.
    pub fn pass(&self, message: &mut SetupMessage, recipients: Option<&SetupMessage>) -> bool {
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
                Tampering::Reflect => {
                    *bytes = recipients.map_or(&bytes[..], SetupMessage::bytes).to_vec()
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
                        None => self.complain(
                            tamper,
                            Err(format!(
                                "in that session, {sender} has sent {recipient} no {tag}"
                            )),
                        ),
                    }
                }
                Tampering::Edit(_) if is_early => {}
                Tampering::Edit(edit) => self.complain(
                    tamper,
                    edit::apply(edit, message.content_mut(), &mut tape.rng()),
                ),
            }
            message.notes.push(describe(tamper));
        }
        sends && !self.silent_toward.borrow().contains(&to)
    }

    fn complain(&self, tamper: &Tamper, applied: Result<(), String>) {
        let complaints = &mut self.record.borrow_mut().complaints;
        let complaint = applied.err().map(|cause| {
            format!(
                "{} cannot tamper with {}: {cause}",
                tamper.party, tamper.tag
            )
        });
        complaints.extend(complaint.filter(|complaint| !complaints.contains(complaint)));
    }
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
        _ => String::new(),
    };
    format!("{}: {}{detail}", tamper.party, name_of(&tamper.how))
}
