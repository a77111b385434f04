//! Takes down one party's draws and inner values, and says which of them are secret.

use crate::{
    crypto::{dpf::Block, fields::Atom, replay::Scripted},
    protocols::{
        draws::{Draw, Draws},
        seedgen::{Probe, Probed},
    },
    sim::secrecy::sample::{Item, Role},
    uc::{Address, PartyId},
};
use blstrs::Scalar;
use clap::ValueEnum;
use ff::Field;
use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

/// The bytes that one stream has given.
struct Drawn(Draw, Rc<RefCell<Vec<u8>>>);

pub struct Recorder {
    owner: Address,
    is_corrupt: bool,
    drawn: RefCell<Vec<Drawn>>,
    items: RefCell<Vec<Item>>,
    /// Which trees multiply two noise terms.
    ole_trees: RefCell<Vec<bool>>,
}

/// Such as "the roots of the DPFs".
pub fn in_words(draw: Draw) -> String {
    let help = draw
        .to_possible_value()
        .and_then(|value| value.get_help().map(ToString::to_string));
    let mut words = help.unwrap_or_default();
    words[..1].make_ascii_lowercase();
    words
}

/// Whether a peer may learn the draw, once its time has come.
pub fn is_public(draw: Draw) -> bool {
    use Draw::*;
    matches!(
        draw,
        Computation
            | PrfHalf
            | OtChallenge
            | DigitChallenge
            | Combination
            | Coin
            | RingCoin
            | CommitmentNonce
    )
}

impl Recorder {
    pub fn new(owner: impl Into<Address>, is_corrupt: bool) -> Rc<Self> {
        Rc::new(Self {
            owner: owner.into(),
            is_corrupt,
            drawn: RefCell::default(),
            items: RefCell::default(),
            ole_trees: RefCell::default(),
        })
    }

    pub fn tap(self: &Rc<Self>, draws: &mut Draws) {
        let (recorder, open) = (self.clone(), draws.open.clone());
        draws.open = Rc::new(move |draw, tape| {
            let (mut stream, bytes) = (open(draw, tape), Rc::<RefCell<Vec<u8>>>::default());
            recorder.drawn.borrow_mut().push(Drawn(draw, bytes.clone()));
            Box::new(Scripted(move |output: &mut [u8]| {
                stream.fill_bytes(output);
                bytes.borrow_mut().extend(&*output);
            }))
        });
    }

    pub fn finish(&self) -> Vec<Item> {
        let mut items: Vec<Item> = self
            .drawn
            .take()
            .into_iter()
            .map(|drawn| self.drawn_item(drawn))
            .collect();
        items.append(&mut self.items.borrow_mut());
        items
    }

    fn drawn_item(&self, Drawn(draw, bytes): Drawn) -> Item {
        use Draw::*;
        let name = format!("{} of {}", in_words(draw), self.owner);
        let bytes = bytes.take();
        let blocks: Vec<Block> = bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(Block::from_be_bytes)
            .collect();
        match draw {
            _ if is_public(draw) => Item::of(name, self.owner, Role::Fresh, &blocks),
            OtDigits | OtRoots | OtChoices | SpareBlock | DigitRoots | Roots | Seeds => {
                Item::of(name, self.owner, Role::Secret, &blocks)
            }
            _ => Item::of(name, self.owner, Role::Secret, &scalars_from(&bytes)),
        }
    }

    /// Everything of a corrupt party's is in the view.
    fn role(&self, if_honest: Role) -> Role {
        if self.is_corrupt {
            Role::Known
        } else {
            if_honest
        }
    }

    pub fn note<T: Atom>(&self, what: &str, if_honest: Role, values: &[T]) {
        let item = Item::of(
            format!("{}'s {what}", self.owner),
            self.owner,
            self.role(if_honest),
            values,
        );
        self.items.borrow_mut().push(item);
    }

    pub fn note_bits(&self, what: &str, if_honest: Role, bits: impl IntoIterator<Item = bool>) {
        let item = Item::of_bits(
            format!("{}'s {what}", self.owner),
            self.owner,
            self.role(if_honest),
            bits,
        );
        self.items.borrow_mut().push(item);
    }
}

/// The scalars that `Scalar::random` made of these bytes.
fn scalars_from(bytes: &[u8]) -> Vec<Scalar> {
    let used = Cell::new(0);
    let mut replay = Scripted(|output: &mut [u8]| {
        output.fill_with(|| {
            bytes
                .get(used.replace(used.get() + 1))
                .copied()
                .unwrap_or_default()
        });
    });
    std::iter::from_fn(|| (used.get() < bytes.len()).then(|| Scalar::random(&mut replay))).collect()
}

/// An honest value is declared only if it is hidden from every peer. Shares of position bits, level
/// sums and a VOLE tree's sign are not, since the peer may know the tree's position.
impl Probe for Recorder {
    fn probe(&self, peer: PartyId, value: &mut Probed<'_>) {
        match value {
            Probed::Input(input) => {
                self.ole_trees.replace(
                    (0..input.trees())
                        .map(|tree| input.meeting(tree).l > 0)
                        .collect(),
                );
            }
            Probed::HashedPoint(point) => {
                self.note("hashed point in the base OTs", Role::Fresh, &[point()]);
            }
            Probed::Prg(prg) => {
                self.note("PRG of a tree", Role::Unique, &prg.children(0));
            }
            // The peer lacks one of them, and so their XOR.
            Probed::TreeSeeds(seeds) => {
                let sum = seeds.iter().fold(0, |sum, seed| sum ^ seed);
                self.note("XOR of a punctured tree's seeds", Role::Secret, &[sum]);
            }
            Probed::OtCoefficients(chi) => {
                self.note("coefficients in the OT check", Role::Fresh, chi);
            }
            Probed::Weights(name, weights) => {
                self.note(&format!("copy of {name}"), Role::Fresh, weights);
            }
            Probed::RandomOts(ots) => {
                self.note("PRF key", Role::Fresh, &[ots.prf_key]);
                if self.is_corrupt {
                    self.note(
                        "OT pads",
                        Role::Known,
                        &[&ots.chosen[..], &ots.offered].concat(),
                    );
                } else {
                    let (pads, _) = ots.offered.as_chunks();
                    // In step 13 the lowest bit of what they hide is a constant.
                    let gaps: Vec<Block> =
                        pads.iter().map(|[zero, one]| (zero ^ one) & !1).collect();
                    self.note("XOR of an OT's two pads", Role::Secret, &gaps);
                }
            }
            Probed::SpentOts(chosen) if !self.is_corrupt => {
                self.note("pad of an OT that it spends", Role::Unique, chosen);
            }
            Probed::PayloadShares(shares) => {
                self.note("share of a tree's payload", Role::Secret, shares);
            }
            Probed::PositionBits(bits) if self.is_corrupt => {
                self.note_bits("shares of the positions", Role::Known, bits.concat());
            }
            Probed::LevelSums(_, sums) if self.is_corrupt => {
                self.note("level sums", Role::Known, sums.as_flattened());
            }
            Probed::LeafSums(sums) => {
                let Address::Party(me) = self.owner else {
                    return;
                };
                self.note(
                    "leaf sum",
                    Role::Secret,
                    &sums.iter().map(|sums| sums.values).collect::<Vec<_>>(),
                );
                // A corrupt side 0 applies no correction at the root. So on its fixed coins, all leaves where
                // the path may end can have the same control bit in every run, which rightly gives it the sign.
                if !self.is_corrupt && peer < me {
                    return;
                }
                let ole_trees = self.ole_trees.borrow();
                let of_oles = sums
                    .iter()
                    .zip(ole_trees.iter())
                    .filter(|(_, is_ole)| **is_ole);
                self.note_bits(
                    "factor of a tree's sign",
                    Role::Secret,
                    of_oles.map(|(sums, _)| sums.sign_is_negative(me.side_toward(peer))),
                );
            }
            Probed::FoldedNoise { a, b, .. } => {
                self.note("folded noise", Role::Secret, &[**a, **b]);
            }
            Probed::FoldedKeys(z) => {
                self.note("folded keys", Role::Secret, &[**z]);
            }
            _ => {}
        }
    }
}
