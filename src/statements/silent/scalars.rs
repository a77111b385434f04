//! Silent VOLE over the scalar field. The noise has random heights y_j, and a box multiplies those with
//! Δ and χ (figure 14). No estimate of the code's security covers this field.

use super::{
    exchange::{Exchange, Heard, Request, SIMULATED},
    layer::Layer,
    setting::{self, BASE, LENGTH, MESSAGES, SECURITY},
    vole::{FVole, Vole},
};
use crate::{
    crypto::{
        Buffer,
        pcg::PcgParams,
        silent::{Masked, Spike},
    },
    model::{
        Abort, ByParty, Coins, Field, Functionality, Hybrid, Parameter, Party, Session, Simulation,
    },
    protocols::{
        interfaces,
        seedgen::{
            Generator,
            native::{RandomOt, SoftSpoken, outer, transfers::Transfers},
        },
    },
    statements::transfers::roles,
    uc::PartyId,
};
use blstrs::Scalar;
use itertools::{iproduct, izip};
use std::ops::RangeInclusive;

const HEIGHTS: Parameter = Parameter::new("heights", 1, 320);
/// What a scenario's `protocols` says to do without F_product.
const OUTER_PRODUCT: &str = "outer-product";

pub struct FProduct;

impl Functionality for FProduct {
    const NAME: &'static str = "F_product";
    const DEFINITION: &'static str = "P1 gives Δ and χ, and P2 gives a list y. They get random shares of y_j·Δ and y_j·χ for each j. A corrupt party chooses its shares.";
    const PARTIES: RangeInclusive<usize> = 2..=2;
    const PARAMETERS: &'static [Parameter] = &[HEIGHTS];
    const CORRUPTIBLE: bool = true;

    type Input = Vec<Scalar>;
    type Output = Vec<Scalar>;

    fn input(session: &Session, party: PartyId, coins: &mut Coins) -> Vec<Scalar> {
        let count = if party == roles(session)[0] {
            2
        } else {
            session.get(HEIGHTS)
        };
        (0..count).map(|_| coins.scalar()).collect()
    }

    fn evaluate(
        session: &Session,
        inputs: &ByParty<Vec<Scalar>>,
        coins: &mut Coins,
    ) -> ByParty<Vec<Scalar>> {
        let shares = (0..2 * session.get(HEIGHTS))
            .map(|_| coins.scalar())
            .collect();
        Self::evaluate_around(
            session,
            inputs,
            &ByParty::from([(roles(session)[0], shares)]),
            coins,
        )
    }

    fn evaluate_around(
        session: &Session,
        inputs: &ByParty<Vec<Scalar>>,
        chosen: &ByParty<Vec<Scalar>>,
        _: &mut Coins,
    ) -> ByParty<Vec<Scalar>> {
        let ([sender, receiver], given) = (roles(session), chosen.values().flatten());
        let products =
            iproduct!(&inputs[&receiver], &inputs[&sender]).map(|(y, secret)| y * secret);
        let rest: Vec<_> = izip!(products, given)
            .map(|(product, share)| product - share)
            .collect();
        [sender, receiver]
            .map(|party| (party, chosen.get(&party).unwrap_or(&rest).clone()))
            .into()
    }
}

/// The party's shares for each tree. A simulator also gets the corrupt party's input.
async fn multiply(
    exchange: Exchange<'_>,
    input: Vec<Scalar>,
) -> Result<(Vec<Masked<Scalar>>, Option<Vec<Scalar>>), Abort> {
    let (shares, peers) = if exchange.party.has_protocol(OUTER_PRODUCT) {
        (
            outer_product(exchange.party, exchange.shape.trees, &input).await?,
            None,
        )
    } else {
        let (shares, played) = exchange.party.call_playing::<FProduct>(&input).await?;
        (
            shares,
            played.map(|played| played.inputs()[&exchange.peer()].clone()),
        )
    };
    Ok((
        shares
            .as_chunks()
            .0
            .iter()
            .map(|&[value, mask]| Masked { value, mask })
            .collect(),
        peers,
    ))
}

/// Steps 1 to 9 of seed generation. They multiply both ways, and the other way gets zeros.
async fn outer_product(
    party: &Party,
    trees: usize,
    input: &[Scalar],
) -> Result<Vec<Scalar>, Abort> {
    let (is_sender, zeros) = (
        party.me() == roles(party.session())[0],
        vec![Scalar::ZERO; trees.max(2)],
    );
    let (rows, entries) = if is_sender {
        (&zeros[..trees], input)
    } else {
        (input, &zeros[..2])
    };
    let run = async |channel| {
        let session =
            interfaces::Session::of_a_pair(party.hash("product").digest(), PcgParams::smallest());
        let generator = Generator::honest(channel, session, party.tape());
        let pair = generator.pair();
        let mut transfers =
            Transfers::new(pair, SoftSpoken.run(pair, outer::transfers(trees)).await?);
        let shares = outer::multiply(pair, &mut transfers, rows, entries).await?;
        Ok(if is_sender {
            shares.of_own_entries
        } else {
            shares.of_own_rows
        }
        .to_vec())
    };
    party.over_a_channel(|_| (), run).await
}

pub struct ScalarVole;

struct Unchecked {
    request: Request,
    heard: Heard<Scalar>,
    spikes: Vec<Spike<Scalar>>,
    /// The corrupt sender's Δ and χ. Only a simulator has them.
    secret: Option<Vec<Scalar>>,
}

impl ScalarVole {
    /// The sender's output. A simulator also gets the corrupt receiver's u.
    async fn send(exchange: Exchange<'_>) -> Result<(Vole<Scalar>, Option<Buffer<Scalar>>), Abort> {
        let (code, secret) = (Self::code(exchange), exchange.secret(None));
        let (hidden, heights) = multiply(exchange, vec![secret.value, secret.mask]).await?;
        let asked = exchange.asked(&[]).await?;
        let w = code.scalars(exchange.answer(&asked, secret, &hidden).await?);
        let u = heights.map(|heights| code.scalars(noise(exchange, &asked.positions(), &heights)));
        Ok((Vole::of_sender(secret.value, &w), u))
    }

    /// The receiver, up to its checks.
    async fn hear(exchange: Exchange<'_>) -> Result<Unchecked, Abort> {
        let (positions, mut coins) = (exchange.positions(), exchange.party.coins());
        let heights: Vec<_> = positions.iter().map(|_| coins.scalar()).collect();
        let (shares, secret) = multiply(exchange, heights.clone()).await?;
        let spikes = izip!(&*positions, heights, shares).map(|(&position, height, share)| Spike {
            position,
            height,
            share,
        });
        let request = exchange.request(&positions, &[]).await?;
        let heard = exchange.hear(&request).await?;
        Ok(Unchecked {
            request,
            heard,
            spikes: spikes.collect(),
            secret,
        })
    }
}

fn noise(exchange: Exchange<'_>, positions: &[usize], heights: &[Scalar]) -> Buffer<Scalar> {
    exchange.shape.noise(positions, |tree, is_here| {
        if is_here { heights[tree] } else { Scalar::ZERO }
    })
}

impl Layer for ScalarVole {
    const NAME: &'static str = "scalar-vole";
    const DESCRIPTION: &'static str =
        "Silent VOLE over the scalar field of BLS12-381. It has no security estimate.";
    const PARAMETERS: &'static [Parameter] =
        &[LENGTH.measured_up_to(1 << 22), BASE, MESSAGES, SECURITY];

    type Box = FVole<Scalar>;

    fn vet(session: &Session) -> Result<Option<&'static str>, String> {
        setting::params(session, LENGTH).map(|_| Some("no security estimate"))
    }

    fn more_hybrids() -> Vec<Hybrid> {
        vec![
            Hybrid::inlined::<FProduct>(OUTER_PRODUCT)
                .sized(|session| vec![(HEIGHTS, Self::shape(session).trees)])
                .costly(),
        ]
    }

    async fn sender(exchange: Exchange<'_>, (): ()) -> Result<Vole<Scalar>, Abort> {
        Ok(Self::send(exchange).await?.0)
    }

    async fn receiver(exchange: Exchange<'_>, (): ()) -> Result<Vole<Scalar>, Abort> {
        let Unchecked {
            request,
            heard,
            spikes,
            ..
        } = Self::hear(exchange).await?;
        let (code, shares) = (
            Self::code(exchange),
            exchange.shares(&request, &heard, &spikes)?,
        );
        let (positions, heights): (Vec<_>, Vec<_>) = spikes
            .iter()
            .map(|spike| (spike.position, spike.height))
            .unzip();
        Ok(Vole::of_receiver(
            &code.scalars(noise(exchange, &positions, &heights)),
            &code.scalars(shares),
        ))
    }

    async fn against_sender(
        exchange: Exchange<'_>,
        simulation: &Simulation<Self::Box>,
    ) -> Result<(), Abort> {
        let Unchecked {
            request,
            heard,
            spikes,
            secret,
        } = Self::hear(exchange).await?;
        let delta = secret.expect(SIMULATED)[0];
        exchange.shares(&request, &heard, &spikes)?;
        let shares = request.extracting(&heard, &spikes, |extractor| extractor.shares(delta));
        exchange.choose(
            simulation,
            &Vole::of_sender(delta, &Self::code(exchange).scalars(shares)),
        );
        Ok(())
    }

    async fn against_receiver(
        exchange: Exchange<'_>,
        simulation: &Simulation<Self::Box>,
    ) -> Result<(), Abort> {
        let (dummy, u) = Self::send(exchange).await?;
        exchange.choose(simulation, &dummy.receiver_with(&u.expect(SIMULATED)));
        Ok(())
    }
}
