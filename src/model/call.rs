//! A call of a functionality, and the composition theorem: where the real world runs a protocol in a
//! functionality's place, the ideal world runs the functionality with that protocol's simulator.

use super::{
    data::{Data, decode_own, encode},
    functionality::{Blueprint, Functionality},
    handles::{Abort, Hybrid, Party, Phase, Scope, Statement, Task},
    ideal::Ideal,
    network::{Actor, Deadline, Network},
    session::Session,
};
use crate::{crypto::fields::Encoded, uc::Helper};
use std::{
    cell::Cell,
    future::{poll_fn, ready},
    marker::PhantomData,
    rc::Rc,
    task::Poll,
};

/// A call of `F` whose inputs are given, and whose output is still to come.
#[must_use = "the output comes from `finish`"]
pub struct Call<F> {
    scope: Rc<Scope>,
    task: Task<Encoded>,
    functionality: PhantomData<F>,
}

impl<F: Functionality> Call<F> {
    /// Runs the rest of the call, such as the opening of a commitment.
    pub async fn finish(self) -> Result<F::Output, Abort> {
        self.scope.phase.set(Phase::Second);
        Ok(decode_own(&self.task.await?))
    }

    pub(super) fn ideal(&self) -> Option<Rc<Ideal>> {
        self.scope.ideal.clone()
    }
}

impl Party {
    /// Calls one of the statement's [`hybrids`](super::Realisation::hybrids). All parties must make the
    /// same calls in the same order.
    pub async fn call<F: Functionality>(&self, input: &F::Input) -> Result<F::Output, Abort> {
        self.begin::<F>(input).await?.finish().await
    }

    /// Runs a call up to its pause. A simulator can then [`play`](super::Simulation::play) the hybrid.
    /// If `F` does not pause, nothing may be sent or awaited before `finish`.
    ///
    /// # Panics
    /// If `F` is not among the statement's hybrids, or `input` has lists of other lengths than `F` takes.
    pub async fn begin<F: Functionality>(&self, input: &F::Input) -> Result<Call<F>, Abort> {
        let hybrid = (self.hybrids().iter()).find(|hybrid| hybrid.functionality.name == F::NAME);
        let hybrid = hybrid
            .unwrap_or_else(|| panic!("{} is called, but `hybrids` does not list it", F::NAME));
        self.begin_at(hybrid, encode(input)).await
    }

    /// For an attack: the output to choose at its next call of a corruptible box.
    pub(crate) fn wish(&self, output: &impl Data) {
        self.actor.wish.set(Some(encode(output)));
    }

    pub(crate) fn hybrids(&self) -> &[Hybrid] {
        &self.scope.hybrids
    }

    pub(crate) async fn begin_at<F>(
        &self,
        hybrid: &Hybrid,
        input: Encoded,
    ) -> Result<Call<F>, Abort> {
        let (setup, session) = (&self.network.setup, hybrid.session(self.session()));
        let is_valid = hybrid.functionality.accepts(&session, self.me(), &input);
        assert!(
            is_valid || self.is_corrupt(),
            "{} is called with lists of other lengths than it takes",
            hybrid.functionality.name
        );

        let number = self.scope.calls.replace(self.scope.calls.get() + 1);
        let callee = Callee {
            path: format!("{}/{number}", self.scope.path),
            session,
            is_outermost: false,
            functionality: &hybrid.functionality,
            protocol: hybrid
                .protocol
                .as_ref()
                .filter(|protocol| setup.protocols.contains(&protocol.name)),
        };
        let (scope, mut task) = callee.invoke(&self.network, &self.actor, input);

        if let Some(output) = first_phase(&scope, &mut task).await? {
            task = Box::pin(ready(Ok(output)));
        }
        Ok(Call {
            scope,
            task,
            functionality: PhantomData,
        })
    }
}

/// The output, or `None` if the task pauses first.
async fn first_phase(scope: &Scope, task: &mut Task<Encoded>) -> Result<Option<Encoded>, Abort> {
    poll_fn(|context| match task.as_mut().poll(context) {
        Poll::Pending if scope.phase.get() == Phase::Paused => Poll::Ready(Ok(None)),
        other => other.map_ok(Some),
    })
    .await
}

/// A party's whole run of a statement.
pub fn start(
    statement: &Statement,
    network: &Rc<Network>,
    actor: &Rc<Actor>,
    input: Encoded,
) -> Task<Encoded> {
    let callee = Callee {
        path: statement.name.into(),
        session: network.setup.session.clone(),
        is_outermost: true,
        functionality: &statement.functionality,
        protocol: Some(statement),
    };
    let (scope, mut task) = callee.invoke(network, actor, input);
    let (network, actor) = (Rc::clone(network), Rc::clone(actor));
    let pauses = statement.functionality.pauses;
    Box::pin(async move {
        if let Some(output) = first_phase(&scope, &mut task).await? {
            return Ok(output);
        }
        // The environment asks for the second phase once the network is quiet. If it asked at once, a
        // simulator could read an opening before it extracts, or learn a value before it commits.
        if pauses {
            network
                .wait(Deadline::ForACorruptParty, || None::<()>)
                .await;
            actor.is_in_second_phase.set(true);
        }
        scope.phase.set(Phase::Second);
        task.await
    })
}

struct Callee<'a> {
    path: String,
    session: Session,
    is_outermost: bool,
    functionality: &'a Blueprint,
    /// `None` for a box in both worlds.
    protocol: Option<&'a Statement>,
}

impl Callee<'_> {
    fn invoke(
        self,
        network: &Rc<Network>,
        actor: &Rc<Actor>,
        input: Encoded,
    ) -> (Rc<Scope>, Task<Encoded>) {
        let Self {
            path,
            session,
            is_outermost,
            functionality,
            protocol,
        } = self;
        let corrupt = network.setup.corrupt;
        // With nobody corrupt, a simulator has no view to make up.
        let protocol = protocol.filter(|_| !(network.is_ideal && corrupt.is_empty()));
        let is_honest = !corrupt.contains(actor.me);
        let is_passive = protocol.is_some_and(|protocol| protocol.is_passive_in(&session));

        let mut ideal = None;
        if network.is_ideal || protocol.is_none() {
            let new = || {
                Rc::new(Ideal::new(
                    functionality.clone(),
                    session.clone(),
                    network.setup.corrupt,
                    network.tape.at(&path),
                ))
            };
            let shared = Rc::clone(
                network
                    .boxes
                    .borrow_mut()
                    .entry(path.clone())
                    .or_insert_with(new),
            );
            if is_honest || is_passive {
                shared.give(actor.me, input.clone());
                network.is_stirred.set(true);
            }
            ideal = is_honest.then_some(shared);
        }
        let scope = Rc::new(Scope {
            path,
            session,
            is_outermost,
            topic: protocol.map_or(functionality.name, |protocol| protocol.name),
            helper: protocol.is_none().then_some(Helper(functionality.name)),
            hybrids: protocol.map_or(Vec::new(), |protocol| protocol.hybrids.clone()),
            calls: Cell::new(0),
            phase: Cell::new(Phase::First),
            ideal: ideal.clone(),
        });
        let party = Party {
            network: Rc::clone(network),
            actor: Rc::clone(actor),
            scope: Rc::clone(&scope),
        };
        let task = match (ideal, protocol) {
            (None, Some(protocol)) => protocol.code.party(party, input),
            (None, None) => Box::pin(use_box(party, functionality.clone(), input)),
            (Some(ideal), _) => {
                let opponent = match protocol {
                    Some(protocol) => protocol.code.simulate(party.clone()),
                    None => Box::pin(serve_box(party.clone(), Rc::clone(&ideal))),
                };
                Box::pin(await_output(party, ideal, opponent))
            }
        };
        (scope, task)
    }
}

/// An honest party's side of a box: it gets its output if the box's opponent lets it.
async fn await_output(
    party: Party,
    ideal: Rc<Ideal>,
    opponent: Task<()>,
) -> Result<Encoded, Abort> {
    let verdict = opponent.await;
    ideal
        .has_an_abort
        .update(|earlier| earlier || verdict.is_err());
    ideal
        .ended
        .update(|ended| ended.iter().chain([party.me()]).collect());
    party.network.is_stirred.set(true);
    verdict?;
    party.pause().await?;
    Ok(ideal.outputs()[&party.me()].clone())
}

/// A hybrid's dealings with the corrupt parties are messages, so that an adversary can change them like
/// any others. They travel on the channels to each honest party, which sees nothing of them.
async fn serve_box(party: Party, ideal: Rc<Ideal>) -> Result<(), Abort> {
    let (session, corrupt) = (party.session(), party.network.setup.corrupt);
    for sender in corrupt.iter() {
        let valid = |input: &Encoded| {
            ideal
                .functionality
                .accepts(session, sender, input)
                .then(|| input.clone())
        };
        ideal.give(sender, party.collect(sender, "input", valid).await?);
        if ideal.functionality.is_corruptible {
            let shape = ideal
                .functionality
                .sample_output(session, sender, &mut party.coins());
            let valid = |output: &Encoded| {
                ideal
                    .functionality
                    .rules
                    .is_output(output, &shape)
                    .then(|| output.clone())
            };
            let chosen = party.collect(sender, "choice", valid).await?;
            ideal.chosen.borrow_mut().entry(sender).or_insert(chosen);
        }
        party.network.is_stirred.set(true);
    }
    party.pause().await?;
    for recipient in corrupt.iter() {
        party.post(recipient, "output", ideal.outputs()[&recipient].clone());
    }
    for sender in corrupt.iter() {
        party.receive::<()>(sender, "deliver").await?;
    }
    Ok(())
}

/// A corrupt party's side of [`serve_box`].
async fn use_box(party: Party, functionality: Blueprint, input: Encoded) -> Result<Encoded, Abort> {
    let honest = party.network.setup.honest();
    let choice = functionality.is_corruptible.then(|| {
        let any = || functionality.sample_output(party.session(), party.me(), &mut party.coins());
        party.actor.wish.take().unwrap_or_else(any)
    });
    for peer in honest.iter() {
        party.post(peer, "input", input.clone());
        choice
            .iter()
            .for_each(|choice| party.post(peer, "choice", choice.clone()));
    }
    party.pause().await?;
    let mut outputs = Vec::new();
    for peer in honest.iter() {
        outputs.push(
            party
                .collect(peer, "output", |output| Some(output.clone()))
                .await,
        );
    }
    honest
        .iter()
        .for_each(|peer| party.send(peer, "deliver", &()));
    outputs
        .into_iter()
        .reduce(Result::or)
        .expect("some party is honest")
}
