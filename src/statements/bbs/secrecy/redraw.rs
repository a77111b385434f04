//! Every draw is put to use, and all of it. A seed that is cut to 32 bits on its way is as fresh in each
//! run as a whole one, and an attacker can try all its values.

use super::recorder::in_words;
use crate::{
    crypto::replay::Scripted,
    protocols::draws::{Draw, Draws},
    sim::secrecy::sample::{Role, Sample, Tested, leak},
};
use std::rc::Rc;

/// A change to one of the honest parties' draws, while all else stays.
#[derive(Clone, Copy)]
pub struct Redraw {
    pub draw: Draw,
    pub part: Part,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Whole,
    /// One byte in every 16, which is not among their first 8 or their last 4.
    InnerBytes,
}

const INNER_BYTE: usize = 10;

impl Redraw {
    pub fn apply(self, draws: &mut Draws) {
        let Draws { pick, open } = draws.clone();
        match self.part {
            Part::Whole => {
                draws.pick = Rc::new(move |draw, tape| {
                    pick(
                        draw,
                        if draw == self.draw {
                            tape.at("redrawn")
                        } else {
                            tape
                        },
                    )
                });
            }
            Part::InnerBytes => {
                draws.open = Rc::new(move |draw, tape| {
                    let mut stream = open(draw, tape);
                    let mut places = (0..16).cycle();
                    Box::new(Scripted(move |output: &mut [u8]| {
                        stream.fill_bytes(output);
                        for (byte, place) in output.iter_mut().zip(&mut places) {
                            *byte ^= 0x10 * u8::from(draw == self.draw && place == INNER_BYTE);
                        }
                    }))
                });
            }
        }
    }
}

/// `redrawn` has one run for each of `redraws`, which differs from `sample` in that alone.
pub fn check(sample: &Sample, redraws: &[Redraw], redrawn: &[Sample]) -> Tested {
    let runs = || redraws.iter().zip(redrawn);
    for (&Redraw { draw, part }, changed) in runs() {
        let moves =
            |index: usize, run: &Sample| sample.items[index].bytes != run.items[index].bytes;
        let drawn = match part {
            Part::Whole => format!("an honest party's draw of {}", in_words(draw)),
            Part::InnerBytes => {
                format!("the whole of an honest party's draw of {}", in_words(draw))
            }
        };
        if !sample
            .with(Role::is_in_view)
            .any(|(index, _)| moves(index, changed))
        {
            return leak("unused-draw", format!("no message depends on {drawn}"));
        }

        // A challenge is sent as it is drawn, so there the question is what is derived from it.
        let Some((_, whole)) =
            runs().find(|(other, _)| other.draw == draw && other.part == Part::Whole)
        else {
            continue;
        };
        let mut derived = sample.with(|role| role == Role::Fresh);
        if let Some((_, item)) =
            derived.find(|&(index, _)| moves(index, whole) && !moves(index, changed))
        {
            return leak(
                "unused-draw",
                format!("{} does not depend on {drawn}", item.name),
            );
        }
    }
    Ok(())
}
