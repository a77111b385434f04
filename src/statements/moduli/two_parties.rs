//! Two parties evaluate a function on shares (section 5.2).

use super::{
    evaluation::{self, Described, Evaluated, FProduct, evaluate, transfers},
    setting::{self, CORRELATIONS, PASSIVE_LABEL, figures, has_a_dealer, is_relaxed},
    shares::{FShared, Shares},
};
use crate::{
    crypto::planes::{Mod2, Mod3},
    model::{Abort, Hybrid, Parameter, Party, Realisation, Session, Simulation, Trit, Variant},
    protocols::moduli::{
        circuits::{Circuit, Function},
        dealer::Bill,
        from_ot::Order,
        gates::{ByWire, alone},
        modulus::Digits,
        shared::{Replay, Shared},
    },
};

#[derive(Default)]
pub struct TwoParties {
    lies: ByWire,
}

impl Described for Function {
    fn of(session: &Session) -> Self {
        setting::function(session)
    }
}

/// Table 3's bits, messages and rounds, and the dealer's bits without seeds and with them.
fn printed(function: Function) -> [usize; 5] {
    match function {
        Function::Wprf => [1536, 4, 2, 2348, 662],
        Function::WprfPublic => [512, 2, 1, 1324, 406],
        Function::Lpn => [2860, 6, 3, 4995, 1730],
        Function::LpnPublic => [1324, 4, 2, 3160, 918],
        Function::Owf => [904, 2, 1, 2337, 717],
        Function::Prg => [1880, 4, 2, 4334, 1227],
    }
}

impl Realisation for TwoParties {
    const NAME: &'static str = "shared-wprf";
    const DESCRIPTION: &'static str = "Two parties evaluate a weak PRF, a one-way function or a PRG from alternating moduli on shares.";
    const OWN_PARAMETERS: &'static [Parameter] = &[CORRELATIONS];
    const SWEEP: &'static [&'static str] = &["function=wprf,wprf-public,lpn,lpn-public,owf,prg"];

    type Functionality = FShared<2>;

    async fn party(&self, party: &Party, own: Shares) -> Result<Digits, Abort> {
        Ok(evaluate::<Function>(party, &own.wires(), self.lies.clone())
            .await?
            .output)
    }

    /// Every message of the honest party is under a fresh mask, so a run on zeros looks like any other.
    async fn simulate(
        &self,
        party: &Party,
        simulation: &Simulation<FShared<2>>,
    ) -> Result<(), Abort> {
        let (session, corrupt) = (party.session(), simulation.first_corrupt());
        let function = Function::of(session);
        let Evaluated {
            output,
            transcript,
            peers_stock,
        } = evaluate::<Function>(party, &function.zeros(), ByWire::default()).await?;

        // An active party is taken to have zeros too. All that it has added to the openings then counts as errors.
        let input = simulation.input_of(corrupt).unwrap_or_else(|| {
            let link = Replay {
                transcript,
                lies: ByWire::default(),
            };
            let supply = peers_stock.expect("the relaxed box needs a dealer");
            let mut gates = Shared {
                is_first: corrupt < party.me(),
                supply,
                link,
            };
            alone(function.evaluate(&mut gates, &function.zeros()));
            Shares::of(&function.zeros(), gates.link.lies)
        });
        simulation.input(corrupt, &input);
        // The corrupt party's share is what this run has left of its value.
        let value = function.in_the_clear(&input.wires(), input.errors);
        simulation.choose(corrupt, &(&value - &output));
        Ok(())
    }

    fn is_passive_with(session: &Session) -> bool {
        !is_relaxed(session)
    }

    fn vet(session: &Session) -> Result<Option<&'static str>, String> {
        match (is_relaxed(session), has_a_dealer(session)) {
            (true, false) => Err("the relaxed box needs the dealer, because a lie in the conversions from OT has no box".into()),
            (true, true) => Ok(Some("the paper's parameters")),
            (false, _) => Ok(Some(PASSIVE_LABEL)),
        }
    }

    fn figures(session: &Session) -> Vec<(&'static str, u64)> {
        let (bill, [bits, messages, rounds, dealt, with_seeds]) = (
            Bill::of(Function::of(session)),
            printed(Function::of(session)),
        );
        if !has_a_dealer(session) {
            return figures(
                ["OTs", "entropy of the usable"],
                [
                    transfers(&bill),
                    Order::of(&bill).entropy().round() as usize,
                ],
            );
        }
        figures(
            [
                "dealt",
                "with seeds",
                "paper: bits",
                "paper: messages",
                "paper: rounds",
                "paper: dealt",
                "paper: with seeds",
            ],
            [
                bill.dealt,
                bill.with_seeds,
                bits,
                messages,
                rounds,
                dealt,
                with_seeds,
            ],
        )
    }

    fn hybrids() -> Vec<Hybrid> {
        let products = [
            Hybrid::of::<FProduct<Mod2>>(),
            Hybrid::of::<FProduct<Mod3>>(),
        ];
        evaluation::hybrids::<Function>()
            .into_iter()
            .chain(products)
            .collect()
    }

    fn attacks(&self) -> Vec<Variant<Self>> {
        let conversions = Digits {
            bits: vec![true; 64],
            trits: vec![Trit::new(1); 64],
        };
        vec![Variant::new(
            "shift-a-wire",
            "The party adds 1 to the first 64 bits and the first 64 trits that are converted, and goes on as if it had not.",
            Self {
                lies: ByWire {
                    conversions,
                    ..ByWire::default()
                },
            },
        )]
    }
}
