//! What scripts get beyond the engine's own: the [`View`] of signing, forgeries and the noise.

mod ending;
mod noise;
mod view;

use super::{
    ending::Ending,
    strategy::{Envelope, NoiseTerm},
    view::View,
};
use crate::{
    crypto::bbs::{Message, Signature},
    sim::script::{self, DISTINGUISH, Dialect, Interpreter, Meter, SETUP_ROUND, describe, setup},
    statements::bbs::terms::{Engine, Layer},
    uc::PartyId,
};
use rhai::Dynamic;
use view::Handle;

const ROUND: script::Signature = ("round", &["view"]);
const FORGE: script::Signature = ("forge", &["view", "name", "message"]);
const CHOOSE_NOISE: script::Signature = ("choose_noise", &["party", "noise"]);

fn extend(engine: &mut rhai::Engine, meter: &Meter) {
    view::register(engine, meter);
    ending::register(engine);
}

pub fn dialect(statement: Layer, engine: Engine) -> Dialect {
    let no_signing = (!statement.has_signers()).then_some("this statement has no signing");
    let no_protocol = (engine == Engine::Ideal && !statement.is_setup_only())
        .then_some("under the `ideal` engine, the parties run no protocol in setup");
    let no_seeds = (statement == Layer::Keygen).then_some("this statement makes no seeds");
    let entries = vec![
        (ROUND, no_signing),
        (FORGE, no_signing),
        (SETUP_ROUND, no_protocol),
        (CHOOSE_NOISE, no_protocol.or(no_seeds)),
        (DISTINGUISH, None),
    ];
    Dialect { extend, entries }
}

pub struct Script(pub Interpreter);

impl Script {
    pub fn new(source: &str, steps: usize) -> Self {
        Self(Interpreter::new(source, steps, extend))
    }

    pub fn round(&mut self, view: &View, outbox: &mut Vec<Envelope>) -> Result<(), String> {
        if !self.0.runs(ROUND) {
            return Ok(());
        }
        let handle = self.handle(view, latest_header(view));
        let result = self.0.call(ROUND.0, (handle.clone(),));
        outbox.append(&mut handle.take_outbox());
        result.map(drop)
    }

    pub fn choose_noise(
        &mut self,
        party: PartyId,
        vectors: &mut [&mut [NoiseTerm]],
    ) -> Result<(), String> {
        if !self.0.runs(CHOOSE_NOISE) {
            return Ok(());
        }
        self.0.start_clock();
        let chosen = self.0.call(
            CHOOSE_NOISE.0,
            (i64::from(party.number()), noise::noise_map(vectors)),
        )?;
        noise::read_noise(&chosen, vectors).ok_or_else(|| {
            "the script's `choose_noise` must return the noise that it got, with a whole number for each `offset` and a scalar for each `payload`".into()
        })
    }

    pub fn forge(
        &mut self,
        view: &View,
        name: &str,
        message: &Message,
    ) -> Result<Option<Signature>, String> {
        if !self.0.defines(FORGE) {
            return Err(format!(
                "the forgery `{name}` needs `fn forge(view, name, message)` in the script"
            ));
        }
        let handle = self.handle(view, &message.header);
        let result = self.0.call(
            FORGE.0,
            (handle.clone(), name.to_owned(), view::scalars(message)),
        )?;
        if !handle.take_outbox().is_empty() {
            return Err("the script's `forge` cannot send; only `round` can".into());
        }
        let signature = (!result.is_unit())
            .then(|| handle.signature(&result.try_cast().unwrap_or_default()))
            .transpose();
        signature.map_err(|error| {
            format!(
                "the script's `forge` must return () or a signature: {}",
                describe(*error, None)
            )
        })
    }

    pub fn distinguish(&mut self, ending: &Ending<'_>) -> Result<bool, String> {
        self.0.start_clock();
        let results = ending::results(ending);
        let view = match ending.signing {
            Some(view) => Dynamic::from(self.handle(view, latest_header(view)).with(results)),
            None => {
                let mut view = ending.setup.clone();
                // Where there are signers, `received` has their shares, and none has been sent.
                view.received.retain(|_| !ending.statement.has_signers());
                Dynamic::from(setup::Handle::new(&view, Vec::new()).with(results))
            }
        };
        self.0.distinguish(view)
    }

    fn handle(&self, view: &View, header: &[u8]) -> Handle {
        self.0.start_clock();
        Handle::new(view, header, &self.0.meter)
    }
}

fn latest_header(view: &View) -> &[u8] {
    let message = view
        .requests()
        .last()
        .and_then(|request| request.message.as_ref());
    message.map_or(&[], |message| &message.header)
}
