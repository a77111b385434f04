//! The base OT of Masny and Rindal realises F_pads, with one message each way.

use super::boxes::{FPads, Ots, TRANSFERS};
use crate::{
    crypto::ot::{
        base::{Receiver, Sender},
        random::{Chosen, Offered},
    },
    model::{Abort, Digest, Group, Party, Realisation, Simulation},
    statements::{
        extraction::base::{self, Trapdoor},
        ot::context,
    },
};
use blstrs::G1Projective;

#[derive(Default)]
pub struct BaseOt;

/// R_0 and R_1 of each transfer.
type Answers = [[G1Projective; 2]];

fn label(party: &Party, answers: &Answers, offer: &G1Projective) -> Digest {
    party
        .hash("label")
        .with(&answers.as_flattened().to_vec())
        .with(offer)
        .digest()
}

/// The sender's first step.
async fn hear(party: &Party) -> Result<Vec<[G1Projective; 2]>, Abort> {
    let shape = vec![G1Projective::identity(); 2 * party.session().get(TRANSFERS)];
    let answers = party
        .receive_like(FPads::roles(party.session())[1], "answers", &shape)
        .await?;
    Ok(answers.as_chunks().0.into())
}

/// Its second.
fn offer(party: &Party, answers: &Answers) -> (Offered, Digest) {
    let sender = Sender::new(&mut party.coins().0);
    party.send(FPads::roles(party.session())[1], "offer", &sender.offer);
    (
        sender.keys(&context(party), answers)[..].into(),
        label(party, answers, &sender.offer),
    )
}

fn receiver(party: &Party, choices: Vec<bool>) -> Receiver {
    Receiver::new(&context(party), choices, [party.coins().0, party.coins().0])
}

async fn ask(
    party: &Party,
    Receiver { answers, .. }: &Receiver,
) -> Result<(G1Projective, Digest), Abort> {
    let [sender, _] = FPads::roles(party.session());
    party.send(sender, "answers", &answers.as_flattened().to_vec());
    let offer = party.receive(sender, "offer").await?;
    Ok((offer, label(party, answers, &offer)))
}

fn is_sender(party: &Party) -> bool {
    party.me() == FPads::roles(party.session())[0]
}

impl Realisation for BaseOt {
    const NAME: &'static str = "base-ot";
    const DESCRIPTION: &'static str =
        "Oblivious transfer of random pads, from public keys and a random oracle.";

    type Functionality = FPads;

    async fn party(&self, party: &Party, choices: Vec<bool>) -> Result<Ots, Abort> {
        if is_sender(party) {
            let (offered, label) = offer(party, &hear(party).await?);
            return Ok(Ots::of_sender(&offered, label));
        }
        let receiver = receiver(party, choices.clone());
        let (offer, label) = ask(party, &receiver).await?;
        Ok(Ots {
            choices,
            chosen: receiver.keys(&context(party), &offer),
            label,
            ..Ots::default()
        })
    }

    async fn simulate(&self, party: &Party, simulation: &Simulation<FPads>) -> Result<(), Abort> {
        let (context, corrupt) = (context(party), simulation.first_corrupt());
        let (input, output) = if is_sender(party) {
            let answers = hear(party).await?;
            let choices = base::choices(&context, &answers);
            let (offered, label) = offer(party, &answers);
            (
                choices.clone(),
                Ots::of_receiver(&Chosen::of(&offered, &choices), label),
            )
        } else {
            let receiver = receiver(party, vec![false; party.session().get(TRANSFERS)]);
            let trapdoor = Trapdoor::new(&context, &receiver, &mut party.coins().0);
            let (offer, label) = ask(party, &receiver).await?;
            (Vec::new(), Ots::of_sender(&trapdoor.keys(&offer), label))
        };
        simulation.input(corrupt, &input);
        simulation.choose(corrupt, &output);
        Ok(())
    }
}
