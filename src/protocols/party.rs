//! One party's protocols, as nodes. Scenarios, simulators, `tbbs party` and the issuer all take
//! their parties from here.

use super::{
    dkg::{self, Dealer, Dealing},
    draws::Draws,
    interfaces::{
        Admit, Guard, KeyGen, KeyShare, Layout, Router, Session, Setup, SetupInput, Tables, Task,
    },
    prep::{self, PrepRules, Preprocessing, Screen},
    seedgen::{self, Backend, Generator, Probes, SeedRules, native::RandomOt},
    signing::{Signer, SigningRules},
};
use crate::{
    crypto::{hash::Digest, pcg::Noise},
    uc::{Conduct, PartyId, Tape},
};
use std::rc::Rc;

/// Every decision of the protocols that a simulation can replace.
#[derive(Clone)]
pub struct Rules {
    pub signer_admission: Admit,
    pub signing: SigningRules,
    pub prep_admission: Admit,
    pub prep: PrepRules,
    pub screen: Screen,
    /// In the DKG and in seed generation.
    pub conduct: Conduct,
    pub seedgen: SeedRules,
    pub draws: Draws,
    pub sid_for: fn(&Session, &str) -> Digest,
}

impl Rules {
    pub fn safe(tables: &Tables) -> Self {
        let session = tables.session().clone();
        let layout = Layout::best_for(session.committee);
        let params = session.pcg;
        let sid_for = session.sid_for;
        let guard: Admit = Rc::new(move |party| Box::new(Guard::new(party, &session)));
        Self {
            signer_admission: guard.clone(),
            signing: SigningRules::SAFE,
            prep_admission: guard,
            prep: PrepRules::safe(tables, layout),
            screen: Rc::new(move |seed| Noise::from_seed(&params, seed).folds_well(&params)),
            conduct: Conduct::strict(),
            seedgen: SeedRules::safe(),
            draws: Draws::fair(),
            sid_for,
        }
    }

    /// π_TBBS+, which needs no randomness.
    pub fn signer(&self, me: PartyId, tables: &Tables) -> Signer {
        Signer::new(me, tables, (self.signer_admission)(me), self.signing)
    }

    /// π_Prep.
    pub fn preprocessing(&self, me: PartyId, tape: Tape) -> Preprocessing {
        let rules = self.clone();
        let choose_input = move |key: &_| rules.setup_input(key, &tape);
        Preprocessing::new(
            me,
            choose_input,
            (self.prep_admission)(me),
            self.prep.clone(),
        )
    }

    /// Step 2 of π_Prep.
    pub fn setup_input(&self, key: &KeyShare, tape: &Tape) -> SetupInput {
        prep::screened_input(key, &self.draws, tape, &*self.screen)
    }

    /// The DKG and seed generation.
    pub fn generation(&self, me: PartyId, session: &Session, tape: &Tape) -> Generation {
        Generation {
            me,
            session: Session {
                sid_for: self.sid_for,
                ..session.clone()
            },
            dealer: None,
            probes: Probes::new(),
            conduct: self.conduct.clone(),
            rules: self.seedgen.clone(),
            draws: self.draws.clone(),
            tape: tape.clone(),
        }
    }
}

/// What one party brings to the protocols that replace F_KG and F_Setup.
pub struct Generation {
    pub me: PartyId,
    pub session: Session,
    /// In place of a fresh dealing.
    pub dealer: Option<Rc<dyn Dealer>>,
    pub probes: Probes,
    pub conduct: Conduct,
    pub rules: SeedRules,
    pub draws: Draws,
    tape: Tape,
}

impl Generation {
    pub fn keys(&self) -> Task<KeyGen> {
        let session = self.session.clone();
        let committee = session.committee;
        let dealer = self.dealer.clone().unwrap_or_else(|| {
            let tape = self.tape.at("dealing");
            Rc::new(Dealing::new(
                &session,
                self.me,
                committee.threshold(),
                &self.draws,
                &tape,
            ))
        });
        let run = async move |channel, ()| dkg::run(channel, &session, &*dealer).await;
        Task::new(self.me, committee.all(), self.conduct.clone(), run)
    }

    /// It takes the party's tape with it: OT pads that served two runs would open the key share.
    pub fn seeds(self, backend: Backend) -> Task<Setup> {
        self.seeds_over(backend, backend.ot())
    }

    /// For a simulator, which has OTs of its own making.
    pub fn seeds_over(self, backend: Backend, ot: impl RandomOt + 'static) -> Task<Setup> {
        let Self {
            me,
            session,
            probes,
            conduct,
            rules,
            draws,
            tape,
            ..
        } = self;
        let all = session.committee.all();
        let tape = tape.at("seedgen").numbered(&session.id);
        let run = async move |channel, input| {
            let party = Generator {
                channel,
                session,
                rules,
                draws,
                probes,
                tape,
            };
            seedgen::run(&party, backend, &ot, &input).await
        };
        Task::new(me, all, conduct, run)
    }

    /// Has the DKG and seed generation answer at this party's ends of the two interfaces.
    pub fn host(self, router: &mut Router, backend: Backend) {
        let keys = self.keys();
        router.host(self.seeds(backend));
        router.host(keys);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        crypto::pcg::{PcgParams, Preset},
        functionalities::keygen::random_sharing,
        protocols::interfaces::{
            Body, Frame,
            Interface::{KeyGen, Prep},
            Pen,
        },
        uc::ByParty,
    };

    #[test]
    fn under_the_safe_rules_setup_gets_only_noise_that_folds_well() {
        let pcg = PcgParams::new(Preset::Regular, 1 << 16, None, None).unwrap();
        let session = Session {
            pcg,
            ..Session::toy(2, 2)
        };
        let rules = Rules::safe(&Tables::new(&session));
        let keys = random_sharing(session.committee, &ByParty::new(), &Tape::from_seed(0));
        let (me, key) = keys.into_iter().next().unwrap();

        let mut redrawn = 0;
        for tape in (0..20).map(Tape::from_seed) {
            let mut router = Router::new(Pen::default());
            router.host(rules.preprocessing(me, tape.clone()));
            router
                .input(Frame::new(
                    KeyGen.of(me),
                    Prep.of(me),
                    Body::Key(key.clone().into()),
                ))
                .unwrap();
            let last = std::iter::from_fn(|| router.next_leaving()).last();
            let Some(Body::Seeds(input)) = last.map(|frame| frame.body) else {
                panic!("no input to setup");
            };
            assert!(
                input
                    .seeds
                    .iter()
                    .all(|seed| Noise::from_seed(&pcg, seed).folds_well(&pcg))
            );
            redrawn += usize::from(input.seeds != prep::setup_input(&key, &tape).seeds);
        }
        assert!(redrawn > 10);
    }
}
