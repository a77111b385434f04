//! The simulator's steps 10 to 17: it sends uniform messages, and reads the trees off them.

use super::functionality::scalars;
use crate::{
    crypto::{fields::Fields, hash::Oracle},
    model::Coins,
    protocols::{
        interfaces::RandomOts,
        seedgen::{
            CORRECTION_WORDS, DPF_PRG, LAST_CORRECTIONS, Pair,
            native::{
                SUMMANDS,
                adder::{CARRIES, CHOICES, Carries, PADS},
                retrace::{Both, Lane, Level, Ot, Retraced},
                transfers::{Choices, Corrections},
                tree::{
                    LastShares, POSITION_CHOICES, SELECTIONS, SIGN_CHOICES, SIGNED_SHARES,
                    WordShares,
                },
            },
        },
        triples::{
            Secrets, Tree, TripleRules,
            adder::{self, Positions},
            seeds::mac_prgs,
        },
    },
    uc::{Abort, Tag},
};
use blstrs::Scalar;
use itertools::{Itertools, izip};
use zeroize::Zeroizing;

/// One tree, as the corrupt party must hold it.
pub struct Extracted {
    pub tree: Tree,
    pub position: usize,
    /// The honest party's share of that.
    pub honest_position: usize,
    /// For each lane, leaf by leaf.
    pub shares: Vec<Vec<Scalar>>,
}

/// The honest end of the channel, which says only random things.
struct Babbler<'a> {
    pair: Pair<'a>,
    coins: Coins,
    /// The corrupt party's.
    ots: &'a RandomOts,
    spent: usize,
}

impl Babbler<'_> {
    async fn exchange<M: Fields + Clone>(&self, tag: Tag, honest: M) -> Result<Both<M>, Abort> {
        let corrupt = self.pair.link.exchange(tag, &honest).await?;
        Ok(Both { honest, corrupt })
    }

    fn bits(&mut self, count: usize) -> Vec<bool> {
        (0..count).map(|_| self.coins.bit()).collect()
    }

    fn blocks(&mut self, count: usize) -> Vec<u128> {
        (0..count).map(|_| self.coins.block()).collect()
    }

    async fn choose(&mut self, tag: Tag, count: usize) -> Result<Vec<Ot>, Abort> {
        let flips = self.bits(count);
        let sent = self.exchange(tag, Choices { flips }).await?;
        self.spent += count;
        Ok(Ot::spent(
            self.ots,
            self.spent - count,
            &sent.map(|sent| sent.flips.clone()),
        ))
    }

    fn oracles(&self, purpose: &'static str) -> Both<Oracle> {
        Both {
            honest: self.pair.ours(purpose),
            corrupt: self.pair.theirs(purpose),
        }
    }

    /// Steps 10 and 11: the shares that the honest party would have of each position.
    async fn add(&mut self, secrets: &Secrets) -> Result<Positions, Abort> {
        let pair = self.pair;
        let (params, stretch) = (&pair.party.session.pcg, pair.party.rules.stretch);
        let terms = params.terms();
        let ots = self
            .choose(CHOICES, 2 * terms * (params.depth() - 1))
            .await?;
        let pads = self.oracles(PADS).map(Oracle::indexed);
        let cross = async |bit: usize, values: &[bool]| {
            let corrections = self.bits(values.len());
            let sent = self
                .exchange(CARRIES.nth(bit), Carries { corrections })
                .await?;
            let mut shares = Vec::new();
            for (choice, ot) in izip!(adder::choices(secrets, bit), &ots[2 * terms * bit..]) {
                let ours = stretch(
                    &pads.corrupt,
                    ot.index,
                    ot.offered[usize::from(choice)],
                    terms,
                );
                let theirs = stretch(&pads.honest, ot.index, ot.chosen, terms);
                for (i, chosen, known) in izip!(shares.len().., ours, theirs) {
                    // The honest message is pad_0 ⊕ pad_1 ⊕ its value, so either pad gives the other.
                    let zero = known ^ (ot.choice & (sent.honest.corrections[i] ^ values[i]));
                    shares.push(chosen ^ (choice & sent.corrupt.corrections[i]) ^ zero);
                }
            }
            Ok(Zeroizing::new(shares))
        };
        adder::add_with(params, pair.side(), secrets, cross).await
    }
}

/// `ots` and `payloads` are the corrupt party's.
pub async fn grow(
    pair: Pair<'_>,
    rules: &TripleRules,
    coins: Coins,
    ots: &RandomOts,
    payloads: &[Scalar],
) -> Result<Vec<Extracted>, Abort> {
    let params = &pair.party.session.pcg;
    let (count, depth) = (Tree::all(params).count(), params.depth());
    let mut babbler = Babbler {
        pair,
        coins,
        ots,
        spent: 0,
    };

    let positions = babbler.add(&Secrets::draw(pair)).await?;
    let position_ots = babbler.choose(POSITION_CHOICES, count * depth).await?;
    let mut levels = Vec::new();
    for level in 0..depth {
        let values = babbler.blocks(count);
        let selections = babbler
            .exchange(SELECTIONS.nth(level), Corrections { values })
            .await?;
        let words = WordShares {
            left: babbler.blocks(count),
            right_control: babbler.bits(count),
        };
        levels.push((
            selections,
            babbler.exchange(CORRECTION_WORDS.nth(level), words).await?,
        ));
    }
    let sign_ots = babbler.choose(SIGN_CHOICES, count).await?;
    let [values, shares] = [(); 2].map(|()| scalars(&mut babbler.coins, payloads.len()));
    let signed = babbler
        .exchange(SIGNED_SHARES, Corrections { values })
        .await?;
    let lasts = babbler
        .exchange(LAST_CORRECTIONS, LastShares { shares })
        .await?;

    let summands = babbler.oracles(SUMMANDS).map(Oracle::indexed);
    let prgs = pair.shared(DPF_PRG).prgs().zip(mac_prgs(pair, rules));
    let mut entries = 0..;
    let mut trees = Vec::new();
    for (index, tree, (prg, mac_prg)) in izip!(0.., Tree::all(params), prgs) {
        let path = levels
            .iter()
            .enumerate()
            .map(|(level, (selections, words))| Level {
                share: positions[level][index],
                is_public: level == 0 && (rules.has_public_top)(tree),
                ot: position_ots[level * count + index],
                selection: selections.map(|sent| sent.values[index]),
                left: words.map(|sent| sent.left[index]),
                right_control: words.map(|sent| sent.right_control[index]),
            });
        let retraced = Retraced::new(pair.side(), &prg, path);
        let shares = izip!(tree.lanes(), [&prg, &mac_prg], &mut entries).map(|(_, prg, entry)| {
            let lane = Lane {
                prg,
                ot: sign_ots[index],
                summands: (
                    &summands,
                    sign_ots[0].index + (pair.party.rules.summand_index)(index, entry),
                ),
                signed: signed.map(|sent| sent.values[entry]),
                last: lasts.map(|sent| sent.shares[entry]),
            };
            retraced.corrupt_share(&lane, payloads[entry])
        });
        trees.push(Extracted {
            tree,
            position: retraced.position,
            honest_position: positions
                .iter()
                .fold(0, |high, bits| 2 * high + usize::from(bits[index])),
            shares: shares.collect_vec(),
        });
    }
    Ok(trees)
}
