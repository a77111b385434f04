//! SoftSpokenOT, for a simulator that knows the corrupt party's end of the base OTs.

use crate::crypto::{
    dpf::Block,
    ot::{
        extension::{self, Sums, TREES},
        punctured::{self, BITS, Tree},
        random::{Chosen, Offered},
        softspoken::{Batch, Challenge, Chooser, Columns, Response},
    },
};
use itertools::izip;

/// A corrupt sender's pads. Its choices in the base OTs are its Δ, and the chooser's rows are its own
/// but for Δ where u is set.
pub fn offered(batch: &Batch, chooser: &Chooser, base_choices: &[bool]) -> Offered {
    let digit = |choices: &[bool]| {
        choices
            .iter()
            .fold(0, |digit, &avoided| digit << 1 | u8::from(!avoided))
    };
    let digits = std::array::from_fn(|tree| digit(&base_choices[tree * BITS..][..BITS]));
    let by_row = batch.pads(&chooser.v, Block::from_le_bytes(digits));
    let order = |(&[chosen, other], choice): (&[Block; 2], bool)| {
        if choice {
            [other, chosen]
        } else {
            [chosen, other]
        }
    };
    izip!(&*by_row, batch.bits(&chooser.u)).map(order).collect()
}

/// A corrupt chooser's u, once it has passed both checks. Each tree defines one, if the tags admit two
/// digits there. A tree whose u does not have the fingerprint that was sent passes only with a right
/// guess at its digit. So unless all of Δ has been guessed, some tree has the true u.
pub fn choices(
    batch: &Batch,
    base: &[[Block; 2]],
    columns: &Columns,
    challenge: &Challenge,
    response: &Response,
) -> Vec<bool> {
    let column = |index: usize| {
        let (tree, opening) = (Tree::new(&batch.trees, index), columns.trees.get(index));
        let rebuilt = |digit| {
            let pads = Chosen::of(&base[index * BITS..], &punctured::choices(digit)).pads;
            (usize::from(digit), tree.rebuild(digit, &pads, &opening))
        };
        let mut passing = (0..=u8::MAX)
            .map(rebuilt)
            .filter(|(_, rebuilt)| rebuilt.consistent);
        let ((hidden, mut first), (_, second)) = (passing.next()?, passing.next()?);
        first.seeds[hidden] = second.seeds[hidden];
        let sums = Sums::expand(&tree, &first.seeds, batch.length());
        Some(
            sums.correction(&columns.corrections[index * batch.length()..])
                .collect::<Vec<_>>(),
        )
    };
    let chi = batch.weights(challenge);
    let u = (0..TREES)
        .filter_map(column)
        .find(|u| extension::fingerprint(&chi, u) == response.choices);
    batch.bits(&u.unwrap_or_else(|| vec![0; batch.length()]))
}
