//! An opponent, with a record of every frame that it gets and sends.

use super::{
    fault::Fault,
    frame::{Frame, Objection},
    log::Pen,
    node::{Opponent, Seat},
};
use std::time::Duration;

pub struct Witnessed<O> {
    opponent: O,
    pen: Pen,
    /// As the opponent itself would count them.
    round: u64,
}

impl<O> Witnessed<O> {
    pub fn new(opponent: O, pen: Pen) -> Self {
        Self {
            opponent,
            pen,
            round: 1,
        }
    }
}

struct WitnessedSeat<'a> {
    seat: &'a mut dyn Seat,
    pen: &'a Pen,
    round: u64,
}

impl WitnessedSeat<'_> {
    fn record(&self, frame: &Frame) {
        self.pen
            .write(self.pen.draft(self.round, frame, Duration::ZERO));
    }
}

impl Seat for WitnessedSeat<'_> {
    fn send(&mut self, frame: Frame) -> Result<Option<Objection>, Fault> {
        self.record(&frame);
        self.seat.send(frame)
    }
}

impl<O: Opponent> Opponent for Witnessed<O> {
    fn receive(&mut self, frame: Frame, seat: &mut dyn Seat) -> Result<(), Fault> {
        let mut seat = WitnessedSeat {
            seat,
            pen: &self.pen,
            round: self.round,
        };
        seat.record(&frame);
        self.opponent.receive(frame, &mut seat)
    }

    fn last_move(&mut self, seat: &mut dyn Seat) -> Result<(), Fault> {
        let mut seat = WitnessedSeat {
            seat,
            pen: &self.pen,
            round: self.round,
        };
        self.round += 1;
        self.opponent.last_move(&mut seat)
    }
}
