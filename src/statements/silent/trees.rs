//! The trees alone realise F_trees (figures 12 and 15), which lets a corrupt sender make one guess.

use super::{
    attacks::{JOIN_TWO_TREES, Listed},
    exchange::{Exchange, spikes},
    flaws::Flaw,
    layer::Layer,
    setting::{BASE, MESSAGES, SECURITY},
};
use crate::{
    crypto::{Buffer, dpf::Block, silent::Shape},
    model::{Abort, ByParty, Coins, Functionality, Parameter, Session, Simulation, message},
    statements::transfers::roles,
    uc::PartyId,
};
use itertools::{iproduct, izip};
use std::ops::RangeInclusive;

const TREES: Parameter = Parameter::new("trees", 1, 16);
const LEAVES: Parameter = Parameter::new("leaves", 3, 64);

message! {
    #[derive(Default)]
    pub struct Wishes {
        /// The sender's.
        delta: Vec<u128>,
        /// For each tree and each of its 2^d leaves. It counts only from a corrupt sender.
        guess: Vec<bool>,
        /// The receiver's, modulo 2^d.
        positions: Vec<u8>,
    }
}

message! {
    #[derive(Default)]
    pub struct Shares {
        shares: Vec<u128>,
        /// For a corrupt sender, whether its guess was right.
        is_right: Vec<bool>,
    }
}

impl Shares {
    fn of(shares: &[Block]) -> Self {
        Self {
            shares: shares.into(),
            ..Self::default()
        }
    }
}

fn shape(session: &Session) -> Shape {
    Shape {
        trees: session.get(TREES),
        length: session.get(TREES) * session.get(LEAVES),
    }
}

impl Wishes {
    fn positions(&self, shape: Shape) -> Buffer<usize> {
        self.positions
            .iter()
            .map(|&position| usize::from(position) % (1 << shape.depth()))
            .collect()
    }
}

/// From one party's share of Δ·e to the other's.
fn other_share(shape: Shape, delta: Block, positions: &[usize], share: &[Block]) -> Shares {
    let product = shape.noise(positions, |_, is_here| if is_here { delta } else { 0 });
    Shares::of(
        &izip!(share, &*product)
            .map(|(share, product)| share ^ product)
            .collect::<Vec<_>>(),
    )
}

pub struct FTrees;

impl Functionality for FTrees {
    const NAME: &'static str = "F_trees";
    const DEFINITION: &'static str = "P1 gives Δ, and P2 gives one position in each tree, which counts modulo the leaves that a tree of its depth has. They get random shares of the vector that has Δ at those positions and zero elsewhere. A corrupt party chooses its shares. A corrupt P1 also guesses a set of positions for each tree, once. It learns whether every position is in its set. If not, P2 gets an empty list, on which it must abort.";
    const PARTIES: RangeInclusive<usize> = 2..=2;
    const PARAMETERS: &'static [Parameter] = &[TREES, LEAVES];
    const CORRUPTIBLE: bool = true;

    type Input = Wishes;
    type Output = Shares;

    fn input(session: &Session, party: PartyId, coins: &mut Coins) -> Wishes {
        let shape = shape(session);
        if party == roles(session)[0] {
            return Wishes {
                delta: vec![coins.block()],
                guess: vec![true; shape.trees << shape.depth()],
                ..Wishes::default()
            };
        }
        let positions = shape
            .random_positions(&mut coins.0)
            .iter()
            .map(|&position| position as u8)
            .collect();
        Wishes {
            positions,
            ..Wishes::default()
        }
    }

    fn evaluate(session: &Session, inputs: &ByParty<Wishes>, coins: &mut Coins) -> ByParty<Shares> {
        let shares: Vec<_> = (0..shape(session).length).map(|_| coins.block()).collect();
        Self::evaluate_around(
            session,
            inputs,
            &ByParty::from([(roles(session)[1], Shares::of(&shares))]),
            coins,
        )
    }

    fn evaluate_around(
        session: &Session,
        inputs: &ByParty<Wishes>,
        chosen: &ByParty<Shares>,
        _: &mut Coins,
    ) -> ByParty<Shares> {
        let ([sender, receiver], shape) = (roles(session), shape(session));
        let (Wishes { delta, guess, .. }, positions) =
            (&inputs[&sender], inputs[&receiver].positions(shape));
        let other = |own: &Shares| other_share(shape, delta[0], &positions, &own.shares);
        let Some(own) = chosen.get(&sender) else {
            return ByParty::from([
                (sender, other(&chosen[&receiver])),
                (receiver, Shares::of(&chosen[&receiver].shares)),
            ]);
        };
        let is_right = izip!(guess.chunks(1 << shape.depth()), &*positions)
            .all(|(set, &position)| set[position]);
        ByParty::from([
            (
                sender,
                Shares {
                    is_right: vec![is_right],
                    ..own.clone()
                },
            ),
            (
                receiver,
                if is_right {
                    other(own)
                } else {
                    Shares::default()
                },
            ),
        ])
    }

    fn allows(session: &Session, inputs: &ByParty<Wishes>, outputs: &ByParty<Shares>) -> bool {
        let ([sender, receiver], shape) = (roles(session), shape(session));
        let positions = inputs[&receiver].positions(shape);
        other_share(
            shape,
            inputs[&sender].delta[0],
            &positions,
            &outputs[&sender].shares,
        )
        .shares
            == outputs[&receiver].shares
    }
}

pub struct Trees;

impl Layer for Trees {
    const NAME: &'static str = "silent-trees";
    const DESCRIPTION: &'static str = "Punctured trees give two parties shares of Δ times a sparse vector, and leak one guess at its positions.";
    const PARAMETERS: &'static [Parameter] = &[BASE, MESSAGES, SECURITY];
    const FLAWS: &'static [Flaw] = &[Flaw::NoTags, Flaw::MaskUsedTwice, Flaw::UsedLeavesSummed];
    const ATTACKS: &'static [Listed] = &[JOIN_TWO_TREES];

    type Box = FTrees;

    fn vet(session: &Session) -> Result<Option<&'static str>, String> {
        match session.get(LEAVES) {
            1 => Err("a tree needs at least 2 `leaves`".into()),
            _ => Ok(None),
        }
    }

    fn shape(session: &Session) -> Shape {
        shape(session)
    }

    async fn sender(exchange: Exchange<'_>, input: Wishes) -> Result<Shares, Abort> {
        let (_, shares) = exchange
            .answer_with(&exchange.asked(&[]).await?, Some(input.delta[0]))
            .await?;
        Ok(Shares::of(&shares))
    }

    async fn receiver(exchange: Exchange<'_>, input: Wishes) -> Result<Shares, Abort> {
        let positions = exchange.chosen_positions(input.positions(exchange.shape));
        Ok(Shares::of(&exchange.receive(&positions, &[]).await?.1))
    }

    /// It has no positions to check at, so it hands the box the sets of all that would pass.
    async fn against_sender(
        exchange: Exchange<'_>,
        simulation: &Simulation<FTrees>,
    ) -> Result<(), Abort> {
        let (Shape { trees, .. }, sender, dummies) =
            (exchange.shape, exchange.peer(), exchange.positions());
        let request = exchange.request(&dummies, &[]).await?;
        let heard = exchange.hear(&request).await?;
        request.extracting(&heard, &spikes(&dummies), |extractor| {
            let places = iproduct!(0..trees, 0..1 << exchange.shape.depth());
            let guess = places
                .map(|(tree, position)| extractor.view(tree, position).passes.into())
                .collect();
            let delta = extractor.delta();
            simulation.input(
                sender,
                &Wishes {
                    delta: vec![delta],
                    guess,
                    ..Wishes::default()
                },
            );
            simulation.choose(sender, &Shares::of(&extractor.shares(delta)));
        });
        exchange.require(simulation.output(sender).await?.is_right == [true])
    }

    async fn against_receiver(
        exchange: Exchange<'_>,
        simulation: &Simulation<FTrees>,
    ) -> Result<(), Abort> {
        let asked = exchange.asked(&[]).await?;
        let (dummy, shares) = exchange.answer_with(&asked, None).await?;
        let positions = asked
            .positions()
            .iter()
            .map(|&position| position as u8)
            .collect();
        simulation.input(
            exchange.peer(),
            &Wishes {
                positions,
                ..Wishes::default()
            },
        );
        simulation.choose(
            exchange.peer(),
            &other_share(exchange.shape, dummy, &asked.positions(), &shares),
        );
        Ok(())
    }
}
