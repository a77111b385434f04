//! Ways to cheat in the OPRF. No party can detect any of them.

use super::boxes::{QUERIES, masking, value};
use crate::{
    crypto::planes::{Bits, Trits},
    model::{Session, Trit},
    protocols::moduli::{
        circuits::{PUBLIC, TRITS, WIDTH},
        modulus::{solve, unit},
        oprf::{Answer, Hint, Masking, inverse, invertible},
    },
    runtime::panics::fail,
};

/// Four answers have 324 trits, which is enough to solve for 256 bits.
const QUERIES_NEEDED: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Attack {
    UnitInputs,
    FlippedBlocks,
    TestedBit,
}

/// Each with the number of the party that can run it.
pub const ALL: [(Attack, u8, &str, &str); 3] = [
    (
        Attack::UnitInputs,
        2,
        "unit-inputs",
        "The client skips the hash, and asks about inputs with a single one. Four answers give it the key.",
    ),
    (
        Attack::FlippedBlocks,
        2,
        "flipped-blocks",
        "Under protocol 1, the client asks about one input again and again, and flips 64 bits of k·x at a time. Four answers give it the key.",
    ),
    (
        Attack::TestedBit,
        1,
        "test-a-bit",
        "The server flips the first bit of k·x, and makes up for that as if the bit were 0.",
    ),
];

#[derive(Clone, Copy)]
pub struct Question {
    pub input: Bits,
    /// What the client adds to k·x.
    pub error: Bits,
}

impl Question {
    pub fn honest(input: Bits) -> Self {
        Self {
            input,
            error: Bits::zero(WIDTH),
        }
    }
}

impl Attack {
    /// For the client's attacks. It fails the scenario, which would otherwise pass for no good reason.
    pub fn require_its_setting(self, session: &Session) {
        if session.get(QUERIES) < QUERIES_NEEDED {
            fail(format!("it needs at least {QUERIES_NEEDED} `queries`"));
        } else if self == Self::FlippedBlocks && masking(session) != Masking::Added {
            fail("it needs `protocol` 1".into());
        }
    }

    pub fn question(self, first_input: Bits, index: usize) -> Question {
        let block = (0..WIDTH).map(|place| place / 64 + 1 == index);
        match self {
            Self::FlippedBlocks => Question {
                input: invertible(first_input),
                error: Bits::of(&block.collect::<Vec<_>>()),
            },
            _ => Question::honest(unit(WIDTH, index)),
        }
    }
}

/// Both attacks make every answer affine, modulo 3, in the bits of w = k·x for the first input x.
pub fn recovered_key(questions: &[Question], answers: &[Trit]) -> Bits {
    let questions = &questions[..QUERIES_NEEDED];
    let to_key = inverse(questions[0].input);
    let predicted = |w: Bits| {
        let key = w.cyclic(&to_key);
        Trits::of(
            &questions
                .iter()
                .flat_map(|&Question { input, error }| value(key, input, error).entries())
                .collect::<Vec<_>>(),
        )
    };
    solve(
        WIDTH,
        predicted,
        Trits::of(&answers[..TRITS * questions.len()]),
    )
    .cyclic(&to_key)
}

pub fn testing_answer((opened, hint): (Bits, Hint)) -> Answer {
    let opened = opened + unit(WIDTH, 0);
    Answer {
        opened,
        share: hint.output(opened) - PUBLIC.weak.b.times(&unit(WIDTH, 0)),
    }
}
