//! An opponent, with a record of every frame that it gets and sends.

use super::{
    fault::Fault,
    frame::{Frame, Payload},
    log::Pen,
    node::{Opponent, Seat},
};
use std::time::Duration;

pub struct Witnessed<B: Payload, O> {
    opponent: O,
    pen: Pen<B>,
    /// As the opponent itself would count them.
    round: u64,
}

impl<B: Payload, O> Witnessed<B, O> {
    pub fn new(opponent: O, pen: Pen<B>) -> Self {
        Self {
            opponent,
            pen,
            round: 1,
        }
    }
}

struct WitnessedSeat<'a, B: Payload> {
    seat: &'a mut dyn Seat<B>,
    pen: &'a Pen<B>,
    round: u64,
}

impl<B: Payload> WitnessedSeat<'_, B> {
    fn record(&self, frame: &Frame<B>) {
        self.pen
            .write(self.pen.draft(self.round, frame, Duration::ZERO));
    }
}

impl<B: Payload> Seat<B> for WitnessedSeat<'_, B> {
    fn send(&mut self, frame: Frame<B>) -> Result<Option<B::Objection>, Fault> {
        self.record(&frame);
        self.seat.send(frame)
    }
}

impl<B: Payload, O: Opponent<B>> Opponent<B> for Witnessed<B, O> {
    fn receive(&mut self, frame: Frame<B>, seat: &mut dyn Seat<B>) -> Result<(), Fault> {
        let mut seat = WitnessedSeat {
            seat,
            pen: &self.pen,
            round: self.round,
        };
        seat.record(&frame);
        self.opponent.receive(frame, &mut seat)
    }

    fn last_move(&mut self, seat: &mut dyn Seat<B>) -> Result<(), Fault> {
        let mut seat = WitnessedSeat {
            seat,
            pen: &self.pen,
            round: self.round,
        };
        self.round += 1;
        self.opponent.last_move(&mut seat)
    }
}
