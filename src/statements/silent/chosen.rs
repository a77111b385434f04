//! Silent OT with chosen inputs realises F_OT (figures 10 and 17). The receiver sends u ⊕ x with its
//! request, so the sender's guess comes after it has seen that. This needs LPN with adaptive leakage.

use super::{
    exchange::Exchange,
    layer::Layer,
    setting::{BASE, MESSAGES, PRESET, SECURITY, TRANSFERS},
};
use crate::{
    crypto::{
        Buffer,
        dpf::Block,
        ot::random::{Offered, flipped, flips},
        silent::Code,
    },
    model::{Abort, Parameter, Simulation},
    statements::ot::{OneOfTwo, Transfers},
};
use itertools::izip;

/// The steps that `nisc` shares.
impl Exchange<'_> {
    /// The sender's pads, by the receiver's input. The second value extracts that, for a simulator.
    pub async fn offer_pads(
        &self,
        code: &Code,
    ) -> Result<(Offered, impl FnOnce() -> Vec<bool>), Abort> {
        let masked = self.bits("masked-input", code.outputs()).await?;
        let asked = self.asked(&masked).await?;
        let (delta, shares) = self.answer_with(&asked, None).await?;
        let pads = flipped(&asked.forest.offered(code, delta, shares), &masked);
        Ok((pads, move || {
            flips(&code.choices(&asked.positions()), &masked)
        }))
    }

    /// The receiver's.
    pub async fn choose_pads(&self, code: &Code, x: &[bool]) -> Result<Buffer<Block>, Abort> {
        let positions = self.positions();
        let masked = flips(&code.choices(&positions), x);
        self.party.send(self.peer(), "masked-input", &masked);
        let (request, shares) = self.receive(&positions, &masked).await?;
        Ok(request.forest.chosen(code, x.into(), shares).pads)
    }

    /// A corrupt sender's. The masked input that it gets is uniform.
    pub async fn extract_pads(&self, code: &Code) -> Result<Offered, Abort> {
        let (positions, mut coins) = (self.positions(), self.party.coins());
        let masked: Vec<bool> = (0..code.outputs()).map(|_| coins.bit()).collect();
        self.party.send(self.peer(), "masked-input", &masked);
        let (request, delta, shares) = self.extract(&positions, &masked).await?;
        Ok(flipped(
            &request.forest.offered(code, delta, shares),
            &masked,
        ))
    }
}

pub struct ChosenOts;

fn send_sealed(
    exchange: Exchange<'_>,
    pads: &[[Block; 2]],
    messages: impl Iterator<Item = [Block; 2]>,
) {
    let sealed = izip!(pads.as_flattened(), messages.flatten()).map(|(pad, message)| pad ^ message);
    exchange
        .party
        .send(exchange.peer(), "ciphertexts", &sealed.collect::<Vec<_>>());
}

async fn sealed(exchange: Exchange<'_>, count: usize) -> Result<Vec<Block>, Abort> {
    exchange
        .party
        .receive_like(exchange.peer(), "ciphertexts", &vec![0; 2 * count])
        .await
}

impl Layer for ChosenOts {
    const NAME: &'static str = "silent-chosen-ot";
    const DESCRIPTION: &'static str = "Silent OT of chosen messages, with one message each way.";
    const PARAMETERS: &'static [Parameter] = &[TRANSFERS, PRESET, BASE, MESSAGES, SECURITY];

    type Box = OneOfTwo;

    async fn sender(
        exchange: Exchange<'_>,
        Transfers { zero, one, .. }: Transfers,
    ) -> Result<Vec<Block>, Abort> {
        let (pads, _) = exchange.offer_pads(&Self::code(exchange)).await?;
        send_sealed(exchange, &pads, izip!(zero, one).map(Into::into));
        Ok(Vec::new())
    }

    async fn receiver(
        exchange: Exchange<'_>,
        Transfers { choice, .. }: Transfers,
    ) -> Result<Vec<Block>, Abort> {
        let pads = exchange.choose_pads(&Self::code(exchange), &choice).await?;
        let sealed = sealed(exchange, pads.len()).await?;
        Ok(izip!(sealed.chunks(2), choice, &*pads)
            .map(|(both, choice, pad)| both[usize::from(choice)] ^ pad)
            .collect())
    }

    async fn against_sender(
        exchange: Exchange<'_>,
        simulation: &Simulation<OneOfTwo>,
    ) -> Result<(), Abort> {
        let pads = exchange.extract_pads(&Self::code(exchange)).await?;
        let sealed = sealed(exchange, pads.len()).await?;
        let (zero, one) = izip!(sealed.chunks(2), &*pads)
            .map(|(both, pads)| (both[0] ^ pads[0], both[1] ^ pads[1]))
            .unzip();
        simulation.input(
            exchange.peer(),
            &Transfers {
                zero,
                one,
                choice: Vec::new(),
            },
        );
        Ok(())
    }

    async fn against_receiver(
        exchange: Exchange<'_>,
        simulation: &Simulation<OneOfTwo>,
    ) -> Result<(), Abort> {
        let code = Self::code(exchange);
        let (pads, extract) = exchange.offer_pads(&code).await?;
        let choice = extract();
        simulation.input(
            exchange.peer(),
            &Transfers {
                choice: choice.clone(),
                ..Transfers::default()
            },
        );
        let mut coins = exchange.party.coins();
        let place = |(chosen, choice)| {
            if choice {
                [coins.block(), chosen]
            } else {
                [chosen, coins.block()]
            }
        };
        send_sealed(
            exchange,
            &pads,
            izip!(simulation.output(exchange.peer()).await?, choice).map(place),
        );
        Ok(())
    }
}
