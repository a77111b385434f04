//! What a scenario's `setup` actions make one corrupt party do: lies about its inputs, and edits to
//! the fields of its messages.

use crate::{
    crypto::{dpf::Block, pcg::Noise},
    protocols::{
        dkg::{self, Dealer, Dealing},
        draws::Draws,
        interfaces::{self, KeyShare, PartyNoise, Session, SetupInput, Stage},
        prep,
        seedgen::{
            self, PairInput, Probe, Probed,
            checks::{self, encrypted},
            native::outer,
        },
    },
    sim::view::SetupMessage,
    statements::bbs::{
        adversary::strategy::{Adversary, NoiseTerm},
        scenario::{
            attacks::SetupAction,
            plan::Plan,
            setup_file::SetupKind::{self, *},
        },
    },
    uc::{Packet, PartyId, Tag, Tape},
};
use blstrs::{G2Projective, Scalar};
use ff::Field;
use group::Group;
use std::{cell::OnceCell, collections::BTreeSet};

pub struct SetupLies {
    pub party: PartyId,
    pub actions: Vec<SetupAction>,
    session: Session,
    tape: Tape,
    chosen_noise: OnceCell<PartyNoise>,
}

impl SetupLies {
    pub fn new(plan: &Plan, session: &Session, party: PartyId) -> Self {
        Self {
            party,
            actions: plan
                .setup
                .iter()
                .filter(|action| action.party == party)
                .copied()
                .collect(),
            session: session.clone(),
            chosen_noise: OnceCell::new(),
            tape: plan.tape().at("adversary in setup").of(party),
        }
    }

    fn all(&self, kind: SetupKind) -> impl Iterator<Item = &SetupAction> {
        self.actions
            .iter()
            .filter(move |action| action.kind == kind)
    }

    pub fn does(&self, kind: SetupKind) -> bool {
        self.all(kind).next().is_some()
    }

    fn toward(&self, kind: SetupKind, peer: PartyId) -> impl Iterator<Item = &SetupAction> {
        self.all(kind)
            .filter(move |action| action.to.contains(peer))
    }

    fn does_toward(&self, kind: SetupKind, peer: PartyId) -> bool {
        self.toward(kind, peer).next().is_some()
    }

    /// Its share for F_KG.
    pub fn key_share(&self) -> Scalar {
        let chosen = self.all(ChosenKeyShare).next().map(|action| action.value);
        chosen.unwrap_or_else(|| self.tape.at("key share").scalar())
    }

    fn drawn_input(&self, key: &KeyShare, draws: &Draws) -> SetupInput {
        let mut input = prep::screened_input(key, draws, &self.tape, &|_| true);
        if self.does(SameSeeds) {
            input.seeds = [[0; 32]; 3];
        }
        input
    }

    /// Lets its action and then `strategy` change its noise, and says whether the strategy has.
    pub fn choose_noise(&self, strategy: &mut dyn Adversary) -> Result<bool, String> {
        // The noise does not depend on the key.
        let no_key = KeyShare {
            secret: Scalar::ZERO,
            public_key: G2Projective::identity(),
            public_shares: Vec::new(),
        };
        let mut noise = self
            .drawn_input(&no_key, &Draws::fair())
            .noise(&self.session);
        for action in self.all(ChosenNoise) {
            for vector in noise.vectors_mut() {
                vector.offsets.fill(0);
                vector.payloads.fill(action.value);
            }
        }

        let terms = |vector: &Noise| -> Vec<NoiseTerm> {
            vector
                .offsets
                .iter()
                .zip(&vector.payloads)
                .map(|(&offset, &payload)| NoiseTerm { offset, payload })
                .collect()
        };
        let offered: Vec<_> = noise.vectors().map(terms).collect();
        let mut chosen = offered.clone();
        strategy.choose_noise(
            self.party,
            &mut chosen.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>(),
        )?;
        let block = self.session.pcg.block();
        if let Some(term) = chosen.iter().flatten().find(|term| term.offset >= block) {
            return Err(format!(
                "a noise offset must be below {block}, not {}",
                term.offset
            ));
        }
        for (vector, terms) in noise.vectors_mut().zip(&chosen) {
            (vector.offsets, vector.payloads) =
                terms.iter().map(|term| (term.offset, term.payload)).unzip();
        }
        if chosen != offered || self.does(ChosenNoise) {
            self.chosen_noise.get_or_init(|| noise);
        }
        Ok(chosen != offered)
    }

    pub fn setup_input(&self, key: &KeyShare, draws: &Draws) -> SetupInput {
        let mut input = self.drawn_input(key, draws);
        input.chosen_noise = self.chosen_noise.get().cloned();
        if self.does(WrongKeyShare) {
            input.key_share += Scalar::ONE;
        }
        if self.does(WrongPublicKeys) {
            // Where the key share is wrong too, this list matches it.
            input.public_shares[self.party.index()] += G2Projective::generator();
        }
        input
    }

    /// Its guesses, as F_Setup takes them.
    pub fn guesses(&self) -> impl Iterator<Item = interfaces::Guess> {
        self.all(Guess).flat_map(|action| {
            action.to.iter().map(|victim| interfaces::Guess {
                guesser: action.party,
                victim,
                tree: action.term,
                level: action.level,
                bit: action.bit,
            })
        })
    }

    pub fn dealing(&self, draws: &Draws) -> Dealing {
        let mut session = self.session.clone();
        if self.does(ReplayedProof) {
            session.id = self.tape.at("another session").bytes();
        }
        let coefficients = session.committee.threshold() + usize::from(self.does(WrongDegree));
        Dealing::new(
            &session,
            self.party,
            coefficients,
            draws,
            &self.tape.at("dealing"),
        )
    }

    /// Edits its message to `peer`. It is rushing, so it has `heard` this round's honest messages.
    pub fn edit(&self, peer: PartyId, packet: &mut Packet, heard: &[&SetupMessage]) {
        let Packet { tag, content } = packet;

        // Repeating the echo too gets it as far as the openings.
        if self.does(CopiedCommitment)
            && tag.stage() == Stage::Keygen
            && let Some(theirs) = heard.first()
        {
            content.clone_from(&theirs.packet.content);
            return;
        }

        if *tag == dkg::COMMIT && self.does_toward(SplitCommitment, peer) {
            let second = Dealing::new(
                &self.session,
                self.party,
                self.session.committee.threshold(),
                &Draws::fair(),
                &self.tape.at("second dealing"),
            );
            content.edit("commitment", 0, |_| {
                second
                    .opening()
                    .commitment(&self.session, self.party)
                    .digest()
            });
        }
        if *tag == dkg::REVEAL && self.does_toward(BadShare, peer) {
            content.edit("share", 0, |share: Scalar| share + Scalar::ONE);
        }
        if *tag == dkg::REVEAL && self.does(RogueKey) {
            const KEY: &str = "opening.coefficients";
            let honest_keys = heard
                .iter()
                .filter_map(|theirs| theirs.packet.content.get::<G2Projective>(KEY, 0));
            content.edit(KEY, 0, |own: G2Projective| {
                own - honest_keys.sum::<G2Projective>()
            });
        }
    }

    /// Where the batch has the tree of the peer's term `action.term` and this party's first term of e.
    fn tree(&self, peer: PartyId, action: &SetupAction, trees: usize) -> usize {
        PairInput::ole_index(
            trees,
            self.session.pcg.terms(),
            peer.side_toward(self.party),
            action.term,
        )
    }
}

impl SetupAction {
    /// What it changes in the message that it [shows in](Self::shows_in).
    pub(super) fn changes(&self) -> &'static str {
        match self.kind {
            Withhold | ChosenKeyShare | FlipWire | Tamper => "the message",
            CopiedCommitment => "every field",
            SplitCommitment => "`commitment`",
            BadShare => "`share`",
            WrongDegree | RogueKey => "`opening.coefficients`",
            ReplayedProof => "`opening.proof`",
            WrongPublicKeys => "its list of public key shares, and so `digest`",
            ShiftedPayload => "a payload of its noise, and so `deltas`",
            WrongTreeSum | Guess => "a sum of one tree's level, and so `left`",
            WrongPayload => "one tree's leaf sum, and so `shares`",
            WrongKeyShare | CompensatedKeyShare => "its key share, and so `shares`",
            SameSeeds | ChosenNoise | DifferentNoise => "its noise, and so `shares`",
        }
    }

    /// Whether the message `tag` to `peer` is one that this action is about. It decides only where
    /// reports put the action's mark.
    pub(super) fn shows_in(&self, tag: Tag, peer: PartyId) -> bool {
        let aimed = self.to.contains(peer);
        match self.kind {
            Withhold | ChosenKeyShare | FlipWire | Tamper => false,
            ShiftedPayload => aimed && tag == outer::COMBINATION,
            CopiedCommitment => tag.stage() == Stage::Keygen,
            SplitCommitment => aimed && tag == dkg::COMMIT,
            BadShare => aimed && tag == dkg::REVEAL,
            WrongDegree | RogueKey | ReplayedProof => tag == dkg::REVEAL,
            WrongPublicKeys => tag == checks::PUBLIC_SHARES,
            WrongKeyShare | SameSeeds | ChosenNoise | CompensatedKeyShare => {
                tag == seedgen::LAST_CORRECTIONS
            }
            DifferentNoise | WrongPayload => aimed && tag == seedgen::LAST_CORRECTIONS,
            WrongTreeSum | Guess => aimed && tag == seedgen::CORRECTION_WORDS.nth(self.level),
        }
    }
}

impl Probe for SetupLies {
    fn probe(&self, peer: PartyId, value: &mut Probed<'_>) {
        match value {
            Probed::Input(input) => {
                if self.does_toward(DifferentNoise, peer) {
                    input.vector =
                        Noise::from_seed(&self.session.pcg, &self.tape.at("other noise").bytes());
                }
                for action in self.toward(ShiftedPayload, peer) {
                    input.vector.payloads[action.term] -= Scalar::ONE;
                }
                if self.does(CompensatedKeyShare) {
                    input.factors.payloads[0] += Scalar::ONE;
                }
            }
            // The key equation has B + μ·sk, so one more in sk is as good as μ more in B.
            Probed::FoldedNoise { coin, b, .. } if self.does(CompensatedKeyShare) => {
                **b += encrypted::challenges(coin).mu;
            }
            // The correction comes from the child that the path avoids, so a lie about the sum of the
            // left children has no effect exactly if the path goes left.
            &mut Probed::LevelSums(level, ref mut sums) => {
                /// The lowest bit of a seed, above the control bit.
                const LIE: Block = 2;
                let here = |kind| {
                    self.toward(kind, peer)
                        .filter(move |action| action.level == level)
                };
                let guessed = here(Guess).map(|action| (action, usize::from(action.bit)));
                let both = here(WrongTreeSum).flat_map(|action| [(action, 0), (action, 1)]);

                // A set, since two lies about one sum would cancel.
                let lies: BTreeSet<_> = (guessed.chain(both))
                    .map(|(action, child)| (self.tree(peer, action, sums.len()), child))
                    .collect();
                for (tree, child) in lies {
                    sums[tree][child] ^= LIE;
                }
            }
            Probed::LeafSums(sums) => {
                for action in self.toward(WrongPayload, peer) {
                    sums[self.tree(peer, action, sums.len())].values += Scalar::ONE;
                }
            }
            _ => {}
        }
    }
}
