//! What one tree costs in steps 12 to 14 of seed generation, whose PRG is AES. Both parties run here, on dealt OTs.

use crate::{
    crypto::{
        fields::{Encoded, Field},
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
    task::{Context, Poll, Waker},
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
    let ids = [1, 2].map(|number| PartyId::new(number).expect("there are two parties"));
    let mut parties = [0, 1].map(|side| {
        let me = ids[side];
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
    loop {
        let [first, second] = parties.each_mut().map(|party| party.as_mut().poll(context));
        if let (Poll::Ready(first), Poll::Ready(second)) = (first, second) {
            first.and(second).expect("both parties are honest");
            break;
        }
        rounds += 1;
        let sent = desks.each_ref().map(|desk| desk.take().outgoing);
        for (from, to) in [(0, 1), (1, 0)] {
            let Encoded { bytes, fields } = sent[from][&ids[to]].content.clone();
            bits += fields.iter().map(Field::bits).sum::<usize>();
            desks[to].borrow_mut().incoming.insert(ids[from], bytes);
        }
    }
    Cost {
        bits,
        rounds,
        transfers: 2 * depth,
        time: start.elapsed(),
    }
}
