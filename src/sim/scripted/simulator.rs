//! The `sim` that a script's simulator gets. It has a [`Simulation`]'s powers, and no others.

use super::{
    journal::Stop,
    oracle::question,
    party::{Begun, FINISHED, Seat, Untyped},
    session::numbers,
    values::encode_like,
};
use crate::{
    crypto::fields::Encoded,
    model::{Digest, Played, Simulation},
    sim::script::Fallible,
    uc::PartyId,
};
use itertools::Itertools;
use rhai::{Array, Blob, Dynamic, Engine, ImmutableString as Str};

#[derive(Clone)]
pub struct Simulator(pub Seat);

type Powers = Simulation<Untyped>;

impl Simulator {
    fn step<T: Clone + 'static>(
        &self,
        act: impl AsyncFnOnce(&Seat, Powers) -> Result<T, Stop> + 'static,
    ) -> Fallible<Dynamic> {
        self.0
            .step(async |seat| act(seat, Powers::new(&seat.party)).await)
    }

    /// A step about one party's dealings with a hybrid.
    fn play<T: Clone + 'static>(
        &self,
        Begun(call): Begun,
        party: i64,
        act: impl FnOnce(&Seat, Played<Untyped>, PartyId) -> Result<T, String> + 'static,
    ) -> Fallible<Dynamic> {
        self.step(async move |seat, powers| {
            let played = powers.play(call.borrow().as_ref().ok_or(FINISHED.to_string())?);
            Ok(act(seat, played, seat.member(party)?)?)
        })
    }

    /// There is nothing to extract from a party that has no input.
    pub fn give_empty_inputs(&self) {
        let (party, powers) = (&self.0.party, Powers::new(&self.0.party));
        for corrupt in powers.corrupt().iter() {
            let input = powers.functionality().sample(party.session(), corrupt);
            if input.bytes.is_empty() {
                powers.input(corrupt, &input);
            }
        }
    }
}

fn each<'a>(seat: &Seat, values: impl IntoIterator<Item = &'a Encoded>) -> Result<Array, String> {
    values
        .into_iter()
        .map(|value| seat.incoming(value))
        .try_collect()
}

pub fn register(engine: &mut Engine) {
    engine
        .register_type_with_name::<Simulator>("sim")
        .register_get("corrupt", |sim: &mut Simulator| {
            numbers(Powers::new(&sim.0.party).corrupt())
        })
        .register_fn(
            "input",
            |sim: &mut Simulator, corrupt: i64, input: Dynamic| {
                sim.step(async move |seat, powers| {
                    let (corrupt, functionality) = (seat.member(corrupt)?, powers.functionality());
                    let template = functionality.sample(seat.party.session(), corrupt);
                    let role = format!("{corrupt}'s input to {}", functionality.name);
                    powers.input(corrupt, &encode_like(&template, &input, &role)?);
                    Ok(())
                })
            },
        )
        .register_fn(
            "choose",
            |sim: &mut Simulator, corrupt: i64, output: Dynamic| {
                sim.step(async move |seat, powers| {
                    let (corrupt, functionality) = (seat.member(corrupt)?, powers.functionality());
                    let template = functionality.sample_output(
                        seat.party.session(),
                        corrupt,
                        &mut seat.party.coins(),
                    );
                    let role = format!("{corrupt}'s output of {}", functionality.name);
                    powers.choose(corrupt, &encode_like(&template, &output, &role)?);
                    Ok(())
                })
            },
        )
        .register_fn("input_of", |sim: &mut Simulator, corrupt: i64| {
            sim.step(async move |seat, powers| {
                Ok(seat.incoming(&powers.input_of(seat.member(corrupt)?).unwrap_or_default())?)
            })
        })
        .register_fn("output", |sim: &mut Simulator, corrupt: i64| {
            sim.step(async move |seat, powers| {
                Ok(seat.incoming(&powers.output(seat.member(corrupt)?).await?)?)
            })
        })
        .register_fn("gather", |sim: &mut Simulator, name: Str, own: Dynamic| {
            sim.step(async move |seat, powers| {
                let all = powers
                    .gather(seat.journal.name(&name)?, seat.outgoing(&own)?)
                    .await;
                Ok(each(seat, all.values())?)
            })
        })
        .register_fn("preimage", |sim: &mut Simulator, digest: Blob| {
            sim.step(async move |seat, powers| {
                let inputs = Digest::try_from(digest)
                    .ok()
                    .and_then(|digest| powers.question(&digest));
                let inputs = inputs.map(|inputs| each(seat, &inputs)).transpose()?;
                Ok(inputs.map_or(Dynamic::UNIT, Dynamic::from))
            })
        })
        .register_fn(
            "program",
            |sim: &mut Simulator, purpose: Str, inputs: Dynamic, answer: Dynamic| {
                sim.step(async move |seat, powers| {
                    let question =
                        question(seat.party.hash(&purpose), &inputs, &seat.journal.meter)?;
                    powers.program(question, &seat.outgoing(&answer)?);
                    Ok(())
                })
            },
        )
        .register_fn(
            "hybrid_input",
            |sim: &mut Simulator, call: Begun, party: i64| {
                sim.play(call, party, |seat, played, party| {
                    seat.incoming(&played.inputs()[&party])
                })
            },
        )
        .register_fn(
            "hybrid_output",
            |sim: &mut Simulator, call: Begun, party: i64| {
                sim.play(call, party, |seat, played, party| {
                    seat.incoming(&played.outputs()[&party])
                })
            },
        )
        .register_fn(
            "set_hybrid_input",
            |sim: &mut Simulator, call: Begun, party: i64, input: Dynamic| {
                sim.play(call, party, move |_, played, party| {
                    let input = encode_like(
                        &played.inputs()[&party],
                        &input,
                        &format!("{party}'s input to the hybrid"),
                    )?;
                    played.set_input(party, &input);
                    Ok(())
                })
            },
        )
        .register_fn(
            "set_hybrid_output",
            |sim: &mut Simulator, call: Begun, party: i64, output: Dynamic| {
                sim.play(call, party, move |_, played, party| {
                    let output = encode_like(
                        &played.outputs()[&party],
                        &output,
                        &format!("{party}'s output of the hybrid"),
                    )?;
                    played.set_output(party, &output);
                    Ok(())
                })
            },
        );
}
