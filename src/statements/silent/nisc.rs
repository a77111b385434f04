//! Silent non-interactive computation of bitwise AND (section 3.2), which `tbbs nisc` runs on files.

use super::{
    attacks::{Attack, Listed, PROBE_WITH_REPLIES},
    exchange::Exchange,
    flaws::Flaw,
    layer::Layer,
    setting::{BASE, LENGTH, PRESET, SECURITY},
};
use crate::{
    crypto::{ot::random::flips, silent::Code},
    model::{Abort, ByParty, Coins, Functionality, Parameter, Session, Simulation},
    protocols::nisc::{open, seal},
    statements::{extraction::silent, transfers::roles},
    uc::PartyId,
};
use itertools::izip;
use std::ops::RangeInclusive;

pub struct FAnd;

impl Functionality for FAnd {
    const NAME: &'static str = "F_AND";
    const DEFINITION: &'static str = "Each party gives a list of bits. P2 gets their AND, place by place, and P1 gets nothing. The adversary may make an honest party abort.";
    const PARTIES: RangeInclusive<usize> = 2..=2;
    const PARAMETERS: &'static [Parameter] = &[LENGTH];

    type Input = Vec<bool>;
    type Output = Vec<bool>;

    fn input(session: &Session, _: PartyId, coins: &mut Coins) -> Vec<bool> {
        (0..session.get(LENGTH)).map(|_| coins.bit()).collect()
    }

    fn evaluate(
        session: &Session,
        inputs: &ByParty<Vec<bool>>,
        _: &mut Coins,
    ) -> ByParty<Vec<bool>> {
        let [sender, receiver] = roles(session);
        let both = izip!(&inputs[&sender], &inputs[&receiver]).map(|(y, x)| y & x);
        ByParty::from([(sender, Vec::new()), (receiver, both.collect())])
    }
}

pub struct Nisc;

impl Layer for Nisc {
    const NAME: &'static str = "nisc";
    const DESCRIPTION: &'static str =
        "P2 learns the AND of two lists of bits, from one request and one reply.";
    const PARAMETERS: &'static [Parameter] = &[
        LENGTH,
        PRESET,
        BASE,
        Parameter::choice("messages", &["2"]),
        SECURITY,
    ];
    const FLAWS: &'static [Flaw] = &[Flaw::NoChecks, Flaw::RequestServesAgain];
    const ATTACKS: &'static [Listed] = &[PROBE_WITH_REPLIES];

    type Box = FAnd;

    async fn sender(exchange: Exchange<'_>, y: Vec<bool>) -> Result<Vec<bool>, Abort> {
        let code = Self::code(exchange);
        if exchange.attack == Some(Attack::ProbeWithReplies) {
            return probe(exchange, &code).await;
        }
        let (pads, _) = exchange.offer_pads(&code).await?;
        exchange
            .party
            .send(exchange.peer(), "sealed-input", &seal(&pads, &y));
        Ok(Vec::new())
    }

    async fn receiver(exchange: Exchange<'_>, x: Vec<bool>) -> Result<Vec<bool>, Abort> {
        let pads = exchange.choose_pads(&Self::code(exchange), &x).await?;
        Ok(open(
            &pads,
            &x,
            &exchange.bits("sealed-input", x.len()).await?,
        ))
    }

    /// Every reply that passes stands for some y.
    async fn against_sender(
        exchange: Exchange<'_>,
        simulation: &Simulation<FAnd>,
    ) -> Result<(), Abort> {
        let pads = exchange.extract_pads(&Self::code(exchange)).await?;
        simulation.input(
            exchange.peer(),
            &seal(&pads, &exchange.bits("sealed-input", pads.len()).await?),
        );
        Ok(())
    }

    async fn against_receiver(
        exchange: Exchange<'_>,
        simulation: &Simulation<FAnd>,
    ) -> Result<(), Abort> {
        let code = Self::code(exchange);
        let (pads, extract) = exchange.offer_pads(&code).await?;
        let x = extract();
        simulation.input(exchange.peer(), &x);
        let (both, mut coins) = (
            simulation.output(exchange.peer()).await?,
            exchange.party.coins(),
        );
        let y: Vec<bool> = izip!(x, both)
            .map(|(x, both)| if x { both } else { coins.bit() })
            .collect();
        exchange
            .party
            .send(exchange.peer(), "sealed-input", &seal(&pads, &y));
        Ok(())
    }
}

/// A spoilt left sum passes exactly if the receiver has chosen the right one. So the verdicts are its choices.
async fn probe(exchange: Exchange<'_>, code: &Code) -> Result<Vec<bool>, Abort> {
    let (party, receiver) = (exchange.party, exchange.peer());
    let masked = exchange.bits("masked-input", code.outputs()).await?;
    let (asked, mut choices) = (exchange.asked(&masked).await?, Vec::new());
    for level in 0..exchange.shape.transfers() {
        Exchange {
            attack: Some(Attack::Spoil(level)),
            ..exchange
        }
        .answer_with(&asked, None)
        .await?;
        choices.push(party.receive(receiver, "verdict").await?);
        party.send(receiver, "again", &());
    }
    Ok(flips(
        &code.choices(&silent::positions(exchange.shape, &choices)),
        &masked,
    ))
}
