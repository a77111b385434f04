//! What one tree costs in steps 12 to 14 of seed generation, whose PRG is AES. Both parties run here, on dealt OTs.

use crate::{
    crypto::{
        fields::Field,
        ot::random::Chosen,
        pcg::{PcgParams, Preset},
    },
    protocols::{
        interfaces::{RandomOts, Session},
        seedgen::{
            Generator, grow_levels,
            native::{transfers::Transfers, tree},
        },
    },
    uc::{Channel, Conduct, Desk, PartyId, Tape},
};
use std::{
    cell::RefCell,
    rc::Rc,
    task::{Context, Waker},
    time::{Duration, Instant},
};

/// Of both parties together.
pub struct Cost {
    pub bits: usize,
    pub rounds: usize,
    pub transfers: usize,
    pub time: Duration,
}

pub fn cost(depth: usize) -> Cost {
    let pcg = PcgParams::new(Preset::Toy, 1 << (depth - 1), None, Some(1))
        .expect("the depth has a limit");
    let (session, tape) = (Session::of_a_pair([0; 32], pcg), Tape::from_seed(0));
    let drawn = [0_u64, 1].map(|side| RandomOts::random(depth, &mut tape.numbered(&side).rng()));
    let desks: [Rc<RefCell<Desk>>; 2] = Default::default();
    let mut parties = [0, 1].map(|side| {
        let me = PartyId::new(side + 1).expect("there are two parties");
        let channel = Channel::new(
            me,
            session.committee.all(),
            Conduct::strict(),
            Rc::clone(&desks[side]),
        );
        let generator = Generator::honest(channel, session.clone(), tape.of(me));
        let (own, peers) = (&drawn[side], drawn[1 - side].offered.as_chunks().0);
        let ots = RandomOts::new(
            &Chosen::of(peers, &own.choices),
            own.offered.as_chunks().0,
            [0; 32],
        );
        Box::pin(async move {
            let pair = generator.pair();
            let levels = tree::choose(
                &mut Transfers::new(pair, ots),
                &vec![vec![side == 0]; depth],
            )
            .await?;
            grow_levels(pair, 1, async |level, shares| {
                tree::correct_level(pair, level, &levels[level], shares).await
            })
            .await
        })
    });

    let (start, mut bits, mut rounds) = (Instant::now(), 0, 0);
    let context = &mut Context::from_waker(Waker::noop());
    while parties
        .each_mut()
        .map(|party| {
            party
                .as_mut()
                .poll(context)
                .map(|trees| trees.expect("both are honest"))
        })
        .iter()
        .all(|poll| poll.is_pending())
    {
        rounds += 1;
        for (side, sent) in desks
            .each_ref()
            .map(|desk| desk.take().outgoing)
            .into_iter()
            .enumerate()
        {
            let me = PartyId::new(side + 1).expect("there are two parties");
            for packet in sent.into_values() {
                bits += packet.content.fields.iter().map(Field::bits).sum::<usize>();
                desks[1 - side]
                    .borrow_mut()
                    .incoming
                    .insert(me, packet.content.bytes);
            }
        }
    }
    Cost {
        bits,
        rounds,
        transfers: 2 * depth,
        time: start.elapsed(),
    }
}
