//! The hash alone realises F_ROT from F_sVOLE (section 6.5). That box lets a corrupt receiver choose v,
//! which the trees do not. So only here does it show why the hash takes the OT's index.

use super::{
    layer::Silent,
    setting::LENGTH,
    vole::{FVole, SubfieldVole, Vole},
};
use crate::{
    crypto::{
        hash::Oracle,
        silent::ots::{hash_both, hash_chosen},
    },
    model::{Abort, Digest, Hybrid, Parameter, Party, Realisation, Simulation, Variant},
    statements::transfers::{FRot, Ots, TRANSFERS, roles},
};

#[derive(Clone, Copy, Default)]
pub struct OtFromVole {
    ignores_the_index: bool,
    repeats_a_row: bool,
}

impl OtFromVole {
    /// A party's output, given its end of the VOLE.
    fn hash(&self, Vole { delta, u, shares }: &Vole<bool>, label: Digest) -> Ots {
        let context = Oracle::new("pads from VOLE").with(&label);
        // Each row by itself has the index 0.
        let batches = shares.chunks(if self.ignores_the_index {
            1
        } else {
            shares.len()
        });
        match delta[..] {
            [delta] => Ots::of_sender(
                &batches
                    .flat_map(|w| hash_both(&context, w, delta).to_vec())
                    .collect::<Vec<_>>(),
                label,
            ),
            _ => {
                let chosen = batches
                    .flat_map(|v| hash_chosen(&context, v.into()).to_vec())
                    .collect();
                Ots {
                    choices: u.clone(),
                    chosen,
                    label,
                    ..Ots::default()
                }
            }
        }
    }
}

/// The sender draws it.
async fn label(party: &Party) -> Result<Digest, Abort> {
    let [sender, receiver] = roles(party.session());
    if party.me() == receiver {
        return party.receive(sender, "label").await;
    }
    let label = party.coins().digest();
    party.send(receiver, "label", &label);
    Ok(label)
}

impl Realisation for OtFromVole {
    const NAME: &'static str = "ot-from-vole";
    const DESCRIPTION: &'static str =
        "Random OTs from subfield VOLE, by hashing each row with its index.";
    const OWN_PARAMETERS: &'static [Parameter] = &[Parameter::new("transfers", 4, 1 << 12)];

    type Functionality = FRot;

    async fn party(&self, party: &Party, (): ()) -> Result<Ots, Abort> {
        let count = party.session().get(TRANSFERS);
        if self.repeats_a_row {
            party.wish(&Vole::of_receiver(&vec![false; count], &vec![0; count]));
        }
        let own = party.call::<FVole<bool>>(&()).await?;
        Ok(self.hash(&own, label(party).await?))
    }

    async fn simulate(&self, party: &Party, simulation: &Simulation<FRot>) -> Result<(), Abort> {
        let (corrupt, call) = (
            simulation.first_corrupt(),
            party.begin::<FVole<bool>>(&()).await?,
        );
        let outputs = simulation.play(&call).outputs();
        call.finish().await?;
        simulation.input(corrupt, &());
        simulation.choose(corrupt, &self.hash(&outputs[&corrupt], label(party).await?));
        Ok(())
    }

    fn hybrids() -> Vec<Hybrid> {
        vec![
            Hybrid::realised_by::<Silent<SubfieldVole>>()
                .sized(|session| vec![(LENGTH, session.get(TRANSFERS))]),
        ]
    }

    fn flaws() -> Vec<Variant<Self>> {
        vec![Variant::new(
            "pads-without-index",
            "The hash does not take the OT's index, so equal rows give equal pads.",
            Self {
                ignores_the_index: true,
                ..Self::default()
            },
        )]
    }

    fn attacks(&self) -> Vec<Variant<Self>> {
        vec![
            Variant::new(
                "equal-rows",
                "The receiver chooses zero for all of u and v.",
                Self {
                    repeats_a_row: true,
                    ..*self
                },
            )
            .by(2),
        ]
    }
}
