//! Roy's SoftSpokenOT realises F_ROT, from 128 calls of F_pads. P2 is the chooser.

use super::{
    base::BaseOt,
    boxes::{BASE_SENDER, FPads, FRot, Ots, TRANSFERS, roles},
};
use crate::{
    crypto::{
        dpf::random_bytes,
        hash::Oracle,
        ot::{
            extension::{self, WIDTH},
            punctured::BITS,
            random::Chosen,
            softspoken::{self, Batch, Challenge, Chooser, Response, Sender},
        },
    },
    model::{Abort, Digest, Hybrid, Parameter, Party, Realisation, Simulation, Variant},
    statements::extraction,
};
use zeroize::Zeroizing;

#[derive(Clone, Copy, Default)]
pub struct SoftSpoken {
    skips_the_check: bool,
    guesses_a_digit: bool,
}

/// The batch and its label, from the base OTs' label and a nonce of the chooser's.
fn batch(party: &Party, base: &Ots, nonce: &Digest) -> (Batch, Digest) {
    let label = party.hash("label").with(&base.label).with(nonce).digest();
    let [trees, rows] =
        ["OT trees", "extended OTs"].map(|purpose| Oracle::new(purpose).with(&label));
    let count = party.session().get(TRANSFERS);
    (
        Batch {
            count,
            trees,
            rows,
            coefficients: extension::independent_coefficients,
        },
        label,
    )
}

/// A party's output. A simulator also gets the corrupt party's.
type Ends = (Ots, Option<Ots>);

impl SoftSpoken {
    async fn run(&self, party: &Party) -> Result<Ends, Abort> {
        match party.me() == roles(party.session())[0] {
            true => self.sender(party).await,
            false => self.chooser(party).await,
        }
    }

    async fn sender(&self, party: &Party) -> Result<Ends, Abort> {
        let ([_, chooser], digits) = (roles(party.session()), random_bytes(&mut party.coins().0));
        let (base, played) = party
            .call_playing::<FPads>(&softspoken::base_choices(&digits))
            .await?;
        let (batch, label) = batch(party, &base, &party.receive(chooser, "nonce").await?);
        let columns = party
            .receive_like(chooser, "columns", &batch.blank_columns())
            .await?;
        let (sender, is_consistent) = Sender::new(&batch, &digits, &base.chosen, &columns);
        party.check(is_consistent, "bad-tree", chooser)?;

        let challenge = Challenge {
            seed: party.coins().digest(),
        };
        party.send_fields(chooser, "challenge", &challenge);
        let response = party
            .receive_like(chooser, "response", &Response::default())
            .await?;
        party.check(
            self.skips_the_check || sender.accepts(&batch, &challenge, &response),
            "ot-check",
            chooser,
        )?;

        let offered = sender.ots(&batch);
        let extracted = played.map(|played| {
            let base = played.outputs()[&chooser].offered();
            let u = extraction::softspoken::choices(&batch, &base, &columns, &challenge, &response);
            Ots::of_receiver(&Chosen::of(&offered, &u), label)
        });
        Ok((Ots::of_sender(&offered, label), extracted))
    }

    async fn chooser(&self, party: &Party) -> Result<Ends, Abort> {
        let ([sender, _], mut coins) = (roles(party.session()), party.coins());
        let (base, played) = party.call_playing::<FPads>(&Vec::new()).await?;
        let nonce = coins.digest();
        let (batch, label) = batch(party, &base, &nonce);
        let u = Zeroizing::new((0..batch.length()).map(|_| coins.block()).collect());
        let (mut chooser, mut columns) =
            Chooser::new(&batch, &base.offered(), u, coins.0, |_, _| ());
        if self.guesses_a_digit {
            // The error reaches the sender's columns where its digit has a one.
            columns.corrections[0] ^= 1;
            chooser.v[..BITS]
                .iter_mut()
                .for_each(|column| column[0] ^= 1);
        }
        party.send(sender, "nonce", &nonce);
        party.send_fields(sender, "columns", &columns);
        let challenge = party
            .receive_like(sender, "challenge", &Challenge::default())
            .await?;
        party.send_fields(sender, "response", &chooser.respond(&batch, &challenge));

        let extracted = played.map(|played| {
            let offered =
                extraction::softspoken::offered(&batch, &chooser, &played.inputs()[&sender]);
            Ots::of_sender(&offered, label)
        });
        Ok((Ots::of_receiver(&chooser.ots(&batch), label), extracted))
    }
}

impl Realisation for SoftSpoken {
    const NAME: &'static str = "softspoken";
    const DESCRIPTION: &'static str =
        "Any number of random OTs from 128 base OTs, by the extension that seed generation uses.";
    const OWN_PARAMETERS: &'static [Parameter] =
        &[Parameter::new("transfers", 4, 1 << 12).measured_up_to(1 << 24)];

    type Functionality = FRot;

    async fn party(&self, party: &Party, (): ()) -> Result<Ots, Abort> {
        Ok(self.run(party).await?.0)
    }

    /// Neither side has an input, so the simulator runs the protocol. The box then replaces the honest
    /// party's output with a fresh one that fits the extracted one.
    async fn simulate(&self, party: &Party, simulation: &Simulation<FRot>) -> Result<(), Abort> {
        let (_, extracted) = self.run(party).await?;
        simulation.input(simulation.first_corrupt(), &());
        simulation.choose(
            simulation.first_corrupt(),
            &extracted.expect("a simulator plays F_pads"),
        );
        Ok(())
    }

    fn hybrids() -> Vec<Hybrid> {
        vec![
            Hybrid::realised_by::<BaseOt>()
                .sized(|_| vec![(TRANSFERS, WIDTH), (BASE_SENDER, 2)])
                .costly(),
        ]
    }

    fn flaws() -> Vec<Variant<Self>> {
        vec![Variant::new(
            "passive-extension",
            "The sender does not check that the chooser has used the same choices in every tree.",
            Self {
                skips_the_check: true,
                ..Self::default()
            },
        )]
    }

    fn attacks(&self) -> Vec<Variant<Self>> {
        vec![Variant::new(
            "guess-a-digit",
            "The chooser flips a choice in one tree, and answers as if that tree's digit of Δ were 255.",
            Self {
                guesses_a_digit: true, ..*self }).by(2)]
    }
}
