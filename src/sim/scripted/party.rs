//! The `party` that a script's protocol and simulator get.

use super::{
    journal::{Journal, Stop},
    oracle::{HASHES, question},
    session::{self, DRAWS, member, number, numbers},
    values::{decode, encode, encode_like, shape},
};
use crate::{
    crypto::fields::Encoded,
    input::suggestion::did_you_mean,
    model::{Call, Coins, Functionality, Party, Session},
    sim::script::{Fallible, algebra::shown},
    uc::{ByParty, PartyId},
};
use itertools::Itertools;
use rhai::{Array, Dynamic, Engine, ImmutableString as Str};
use std::{cell::RefCell, rc::Rc};

/// Any box, as a script knows it: by its encoded values. Its [`Rules`](crate::model::inner::Rules) do the work.
pub enum Untyped {}

impl Functionality for Untyped {
    const NAME: &'static str = "";
    type Input = Encoded;
    type Output = Encoded;

    fn input(_: &Session, _: PartyId, _: &mut Coins) -> Encoded {
        unreachable!("no blueprint is made of this")
    }

    fn evaluate(_: &Session, _: &ByParty<Encoded>, _: &mut Coins) -> ByParty<Encoded> {
        unreachable!("no blueprint is made of this")
    }
}

#[derive(Clone)]
pub struct Seat {
    pub party: Party,
    pub journal: Rc<Journal>,
}

/// A call of a hybrid, until it is finished. A script gets it from `begin`.
#[derive(Clone)]
pub struct Begun(pub Rc<RefCell<Option<Call<Untyped>>>>);

pub const FINISHED: &str = "this call of a hybrid is finished";

impl Seat {
    /// Everything that a script does to the world, or learns from it, is one step of its journal.
    pub fn step<T: Clone + 'static>(
        &self,
        act: impl AsyncFnOnce(&Self) -> Result<T, Stop> + 'static,
    ) -> Fallible<Dynamic> {
        let seat = self.clone();
        self.journal
            .step(async move { act(&seat).await.map(Dynamic::from) })
    }

    pub fn member(&self, number: i64) -> Result<PartyId, String> {
        member(self.party.session(), number)
    }

    pub fn outgoing(&self, value: &Dynamic) -> Result<Encoded, String> {
        let encoded = encode(value)?;
        self.journal.meter.weigh(&encoded).map(|()| encoded)
    }

    /// For a value that has not crossed the network.
    pub fn incoming(&self, encoded: &Encoded) -> Result<Dynamic, String> {
        self.journal.meter.weigh(encoded)?;
        decode(encoded).ok_or_else(|| "a script cannot hold this value".into())
    }

    async fn exchange(&self, name: &str, own: Dynamic) -> Result<Array, Stop> {
        let (party, name) = (&self.party, self.journal.name(name)?);
        let sent = self.outgoing(&own)?;
        party
            .peers()
            .iter()
            .for_each(|peer| party.send(peer, name, &sent));
        let like_own = |theirs: &Encoded| decode(theirs).filter(|_| shape(theirs) == shape(&sent));
        let mut all = Array::new();
        for sender in party.session().parties().iter() {
            all.push(match sender == party.me() {
                true => self.incoming(&sent)?,
                false => party.collect(sender, name, like_own).await?,
            });
        }
        Ok(all)
    }

    async fn begin(&self, name: &str, input: &Dynamic) -> Result<Call<Untyped>, Stop> {
        let (party, hybrids) = (&self.party, self.party.hybrids());
        let names = || hybrids.iter().map(|hybrid| hybrid.functionality.name);
        let hybrid = hybrids
            .iter()
            .find(|hybrid| hybrid.functionality.name == name)
            .ok_or_else(|| {
                let (listed, hint) = (names().join(", "), did_you_mean(name, names()));
                format!("`{name}` is not among the boxes of `HYBRIDS`, which are [{listed}]{hint}")
            })?;
        let template = hybrid.functionality.sample(party.session(), party.me());
        let input = encode_like(
            &template,
            input,
            &format!("{}'s input to {name}", party.me()),
        )?;
        self.journal.meter.weigh(&input)?;
        Ok(party.begin_at(hybrid, input).await?)
    }

    pub fn pause(&self) -> Fallible<Dynamic> {
        self.step(async |seat| Ok(seat.party.pause().await?))
    }

    fn check(&self, holds: bool, reason: Str, culprit: Option<i64>) -> Fallible<Dynamic> {
        self.step(async move |seat| {
            let culprit = culprit.map(|number| seat.member(number)).transpose()?;
            Ok(seat
                .party
                .check(holds, seat.journal.name(&reason)?, culprit)?)
        })
    }
}

pub fn register(engine: &mut Engine) {
    engine
        .register_type_with_name::<Seat>("party")
        .register_type_with_name::<Begun>("call");
    session::register::<Seat>(engine, |seat| seat.party.session());
    for (index, property) in ["flaw", "attack"].into_iter().enumerate() {
        engine.register_get(property, move |seat: &mut Seat| {
            seat.party.variants()[index].unwrap_or_default().to_string()
        });
    }
    for (name, draw) in DRAWS {
        engine.register_fn(name, move |seat: &mut Seat| {
            seat.step(async move |seat| Ok(draw(&mut seat.party.coins())))
        });
    }
    for (name, answer) in HASHES {
        engine.register_fn(
            name,
            move |seat: &mut Seat, purpose: Str, inputs: Dynamic| {
                seat.step(async move |seat| {
                    Ok(answer(question(
                        seat.party.hash(&purpose),
                        &inputs,
                        &seat.journal.meter,
                    )?))
                })
            },
        );
    }
    engine
        .register_get("me", |seat: &mut Seat| number(seat.party.me()))
        .register_get("peers", |seat: &mut Seat| numbers(seat.party.peers()))
        .register_fn(
            "send",
            |seat: &mut Seat, to: i64, name: Str, value: Dynamic| {
                seat.step(async move |seat| {
                    let (to, name) = (seat.member(to)?, seat.journal.name(&name)?);
                    seat.party.send(to, name, &seat.outgoing(&value)?);
                    Ok(())
                })
            },
        )
        .register_fn("receive", |seat: &mut Seat, from: i64, name: Str| {
            seat.step(async move |seat| {
                let (from, name) = (seat.member(from)?, seat.journal.name(&name)?);
                Ok(seat.party.collect(from, name, decode).await?)
            })
        })
        .register_fn("try_receive", |seat: &mut Seat, from: i64, name: Str| {
            seat.step(async move |seat| {
                let (from, name) = (seat.member(from)?, seat.journal.name(&name)?);
                Ok(seat
                    .party
                    .collect(from, name, decode)
                    .await
                    .unwrap_or_default())
            })
        })
        .register_fn("exchange", |seat: &mut Seat, name: Str, own: Dynamic| {
            seat.step(async move |seat| seat.exchange(&name, own).await)
        })
        .register_fn("agree", |seat: &mut Seat, name: Str, value: Dynamic| {
            seat.step(async move |seat| {
                let (name, value) = (seat.journal.name(&name)?, seat.outgoing(&value)?);
                Ok(seat.party.agree(name, &value).await?)
            })
        })
        .register_fn("check", |seat: &mut Seat, holds: bool, reason: Str| {
            seat.check(holds, reason, None)
        })
        .register_fn(
            "check",
            |seat: &mut Seat, holds: bool, reason: Str, culprit: i64| {
                seat.check(holds, reason, Some(culprit))
            },
        )
        .register_fn("pause", |seat: &mut Seat| seat.pause())
        .register_fn("note", |seat: &mut Seat, value: Dynamic| {
            seat.step(async move |seat| {
                let text = shown(&value, 0);
                seat.journal.meter.put_out(text.len())?;
                seat.party.note(text);
                Ok(())
            })
        })
        .register_fn("invoke", |seat: &mut Seat, name: Str, input: Dynamic| {
            seat.step(async move |seat| {
                let call = seat.begin(&name, &input).await?;
                Ok(seat.incoming(&call.finish().await?)?)
            })
        })
        .register_fn("begin", |seat: &mut Seat, name: Str, input: Dynamic| {
            seat.step(async move |seat| {
                Ok(Begun(Rc::new(RefCell::new(Some(
                    seat.begin(&name, &input).await?,
                )))))
            })
        })
        .register_fn("finish", |seat: &mut Seat, Begun(call): Begun| {
            seat.step(async move |seat| {
                let call = call.take().ok_or(FINISHED.to_string())?;
                Ok(seat.incoming(&call.finish().await?)?)
            })
        });
}
