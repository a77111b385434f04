//! The service that carries parties' calls to their virtual machines, and the replies back.

use super::{build::Build, installation::Compiled, machines::Machines, route::Routes};
use crate::{
    protocols::interfaces::{Body, ByEnd, Outbox, Port, Served, Service},
    runtime::relays::Relays,
    uc::{Fault, Helper},
};
use std::cell::LazyCell;

type Prepare = Box<dyn FnOnce() -> Result<Machines, Fault>>;

pub struct Programs(LazyCell<Result<Machines, Fault>, Prepare>);

impl Programs {
    /// `prepare` runs at the first call, so a run that aborts before that needs no MP-SPDZ.
    pub fn served(
        prepare: impl FnOnce() -> Result<(Compiled, Routes), Fault> + 'static,
    ) -> Served<Self> {
        let prepare = || prepare().map(|(compiled, routes)| Machines::new(compiled, routes));
        Served::new(Self(LazyCell::new(Box::new(prepare))))
    }
}

impl Service for Programs {
    const HELPER: Helper = Helper::PROGRAMS;

    fn answer(&mut self, calls: ByEnd, out: &mut Outbox) -> Result<ByEnd, Fault> {
        let machines = self.0.as_mut().map_err(|fault| fault.clone())?;
        let replies = machines.call(calls)?;
        if let Some(usage) = machines.finish()? {
            out.output(Port::Helper(Self::HELPER), Body::Usage(usage));
        }
        Ok(replies)
    }
}

/// What a run keeps beside its virtual machines.
pub struct Machinery {
    pub build: Build,
    pub relays: Relays,
}
