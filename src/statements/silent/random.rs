//! The hashed VOLE realises F_ROT (section 6.5).

use super::{
    exchange::Exchange,
    flaws::Flaw,
    layer::Layer,
    setting::{BASE, MESSAGES, PRESET, SECURITY, TRANSFERS},
};
use crate::{
    crypto::ot::random::Chosen,
    model::{Abort, Parameter, Simulation},
    statements::transfers::{FRot, Ots},
};

pub struct RandomOts;

impl Layer for RandomOts {
    const NAME: &'static str = "silent-ot";
    const DESCRIPTION: &'static str =
        "Silent OT: many random OTs from two short messages, by the assumption of dual LPN.";
    const PARAMETERS: &'static [Parameter] = &[TRANSFERS, PRESET, BASE, MESSAGES, SECURITY];
    /// The rows of the paper's tables 3 and 5.
    const SWEEP: &'static [&'static str] = &[
        "preset=paper",
        "base=extended,direct",
        "security=passive,malicious",
        "transfers=10^4,10^5,10^6,10^7",
    ];
    const FLAWS: &'static [Flaw] = &[
        Flaw::NoFolds,
        Flaw::OneTreeChecked,
        Flaw::EqualWeights,
        Flaw::UnboundChallenge,
    ];

    type Box = FRot;

    async fn sender(exchange: Exchange<'_>, (): ()) -> Result<Ots, Abort> {
        let asked = exchange.asked(&[]).await?;
        let (delta, shares) = exchange.answer_with(&asked, None).await?;
        Ok(Ots::of_sender(
            &asked.forest.offered(&Self::code(exchange), delta, shares),
            asked.label,
        ))
    }

    async fn receiver(exchange: Exchange<'_>, (): ()) -> Result<Ots, Abort> {
        let (code, positions) = (Self::code(exchange), exchange.positions());
        let (request, shares) = exchange.receive(&positions, &[]).await?;
        Ok(Ots::of_receiver(
            &request
                .forest
                .chosen(&code, code.choices(&positions), shares),
            request.label,
        ))
    }

    async fn against_sender(
        exchange: Exchange<'_>,
        simulation: &Simulation<FRot>,
    ) -> Result<(), Abort> {
        let (request, delta, shares) = exchange.extract(&exchange.positions(), &[]).await?;
        let offered = request.forest.offered(&Self::code(exchange), delta, shares);
        exchange.choose(simulation, &Ots::of_sender(&offered, request.label));
        Ok(())
    }

    async fn against_receiver(
        exchange: Exchange<'_>,
        simulation: &Simulation<FRot>,
    ) -> Result<(), Abort> {
        let (code, asked) = (Self::code(exchange), exchange.asked(&[]).await?);
        let (dummy, shares) = exchange.answer_with(&asked, None).await?;
        let chosen = Chosen::of(
            &asked.forest.offered(&code, dummy, shares),
            &code.choices(&asked.positions()),
        );
        exchange.choose(simulation, &Ots::of_receiver(&chosen, asked.label));
        Ok(())
    }
}
