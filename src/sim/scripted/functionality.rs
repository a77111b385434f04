//! A box in Rhai, and the `box` that its functions get.

use super::{
    session::{self, DRAWS, member, number, numbers},
    source::{Failure, Part, Pool, Source},
    values::{decode, encode},
};
use crate::{
    crypto::fields::Encoded,
    model::{Coins, Session, inner::Rules},
    runtime::panics::fail,
    sim::script::{Fallible, Meter, Signature, TIME, algebra::COSTLY},
    uc::{ByParty, PartyId, PartySet, Tape},
};
use rhai::{Array, Dynamic, Engine};
use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    sync::Arc,
    time::Instant,
};

pub const RANDOM_INPUT: Signature = ("random_input", &["box", "party"]);
pub const ALLOWS: Signature = ("allows", &["box", "outputs"]);

thread_local! {
    static POOL: Pool = const { Pool::new(register) };
}

/// One call of a box's function.
struct Desk {
    session: Session,
    corrupt: PartySet,
    inputs: ByParty<Dynamic>,
    /// The outputs that corrupt parties have chosen.
    chosen: ByParty<Dynamic>,
    outputs: RefCell<ByParty<Encoded>>,
    coins: RefCell<Coins>,
    has_drawn: Cell<bool>,
}

type Handle = Rc<Desk>;

fn register(engine: &mut Engine, meter: &Meter) {
    engine.register_type_with_name::<Handle>("box");
    session::register::<Handle>(engine, |desk| &desk.session);
    for (name, draw) in DRAWS {
        engine.register_fn(name, move |desk: &mut Handle| {
            desk.has_drawn.set(true);
            draw(&mut desk.coins.borrow_mut())
        });
    }
    let meter = meter.clone();
    engine
        .register_get("corrupt", |desk: &mut Handle| numbers(desk.corrupt))
        .register_fn(
            "input",
            |desk: &mut Handle, party: i64| -> Fallible<Dynamic> {
                let input = desk.inputs.get(&member(&desk.session, party)?);
                Ok(input.ok_or("`random_input` cannot read inputs")?.clone())
            },
        )
        .register_fn(
            "chosen",
            |desk: &mut Handle, party: i64| -> Fallible<Dynamic> {
                Ok(desk
                    .chosen
                    .get(&member(&desk.session, party)?)
                    .cloned()
                    .unwrap_or_default())
            },
        )
        .register_fn(
            "output",
            move |desk: &mut Handle, party: i64, value: Dynamic| -> Fallible<()> {
                let (party, output) = (member(&desk.session, party)?, encode(&value)?);
                meter.charge(
                    COSTLY / 10
                        * output
                            .fields
                            .iter()
                            .map(|field| field.count as u64)
                            .sum::<u64>(),
                );
                desk.outputs.borrow_mut().insert(party, output);
                Ok(())
            },
        );
}

pub struct ScriptedRules {
    /// Has `functionality`.
    pub definition: Arc<Source>,
    /// Those that have `random_input` and `allows`, if any does.
    pub random_input: Option<Arc<Source>>,
    pub allows: Option<Arc<Source>>,
}

fn desk(
    session: &Session,
    corrupt: PartySet,
    [inputs, chosen]: [&ByParty<Encoded>; 2],
    coins: &Coins,
) -> Handle {
    let decoded = |(&party, value)| (party, decode(value).expect("a box has accepted it"));
    Rc::new(Desk {
        session: session.clone(),
        corrupt,
        inputs: inputs.iter().map(decoded).collect(),
        chosen: chosen.iter().map(decoded).collect(),
        outputs: RefCell::default(),
        coins: RefCell::new(Coins(coins.0.clone())),
        has_drawn: Cell::default(),
    })
}

/// Calls a function with `desk` and `others`, and has `read` take its result.
fn call<T>(
    source: &Arc<Source>,
    function: Signature,
    desk: &Handle,
    others: Option<Dynamic>,
    read: impl FnOnce(Dynamic) -> Result<T, String>,
) -> T {
    let arguments: Array = [Dynamic::from(Rc::clone(desk))]
        .into_iter()
        .chain(others)
        .collect();
    let result = POOL.with(|pool| source.call(pool, Instant::now() + TIME, function, arguments));
    let at_its_end = |cause| Failure {
        line: source.last_line(function),
        cause,
    };
    result
        .and_then(|value| read(value).map_err(at_its_end))
        .unwrap_or_else(|failure| fail(source.describe(failure)))
}

impl ScriptedRules {
    /// A party that the script gives no output gets `()`.
    fn outputs(&self, desk: &Handle) -> ByParty<Encoded> {
        call(
            &self.definition,
            Part::Functionality.signature(),
            desk,
            None,
            |_| Ok(()),
        );
        let mut given = desk.outputs.take();
        let parties = desk.session.parties().iter();
        parties
            .map(|party| (party, given.remove(&party).unwrap_or_default()))
            .collect()
    }
}

impl Rules for ScriptedRules {
    fn input(&self, session: &Session, party: PartyId, coins: &mut Coins) -> Encoded {
        self.random_input
            .as_ref()
            .map_or_else(Encoded::default, |source| {
                let desk = desk(session, PartySet::default(), [&ByParty::new(); 2], coins);
                call(source, RANDOM_INPUT, &desk, Some(number(party)), |input| {
                    encode(&input)
                })
            })
    }

    fn is_input(&self, input: &Encoded) -> bool {
        decode(input).is_some()
    }

    fn is_output(&self, output: &Encoded, shape: &Encoded) -> bool {
        output.fields == shape.fields && decode(output).is_some()
    }

    fn evaluate(
        &self,
        session: &Session,
        corrupt: PartySet,
        inputs: &ByParty<Encoded>,
        chosen: &ByParty<Encoded>,
        coins: &mut Coins,
    ) -> ByParty<Encoded> {
        self.outputs(&desk(session, corrupt, [inputs, chosen], coins))
    }

    fn allows(
        &self,
        session: &Session,
        inputs: &ByParty<Encoded>,
        outputs: &ByParty<Encoded>,
    ) -> bool {
        let desk = desk(
            session,
            PartySet::default(),
            [inputs, &ByParty::new()],
            &Coins::new(&Tape::from_seed(0)),
        );
        if let Some(source) = &self.allows {
            let outputs = outputs.values().filter_map(decode).collect();
            let bit = |value: Dynamic| {
                value
                    .as_bool()
                    .map_err(|_| "`allows` must return true or false".into())
            };
            return call(source, ALLOWS, &desk, Some(outputs), bit);
        }
        let right = self.outputs(&desk);
        if desk.has_drawn.get() {
            let cause = "the box draws coins, so only `fn allows(box, outputs)` can say if outputs are right".into();
            fail(self.definition.describe(Failure { line: None, cause }));
        }
        let bytes = |output: &Encoded| output.bytes.clone();
        right.values().map(bytes).eq(outputs.values().map(bytes))
    }
}
