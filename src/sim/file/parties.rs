//! How a scenario refers to its parties.

use crate::{
    input::problem::{At, Problem},
    uc::{Committee, PartyId, PartySet},
};

/// Those of one scenario.
#[derive(Clone, Copy)]
pub struct Parties {
    pub committee: Committee,
    pub corrupt: PartySet,
}

impl Parties {
    /// With the file's `corrupt`.
    pub fn read(committee: Committee, corrupt: &[u64]) -> Result<Self, Problem> {
        let at = At::root("corrupt");
        let all_honest = Self {
            committee,
            corrupt: PartySet::default(),
        };
        let corrupt = all_honest.set(&at, corrupt)?;
        let (count, threshold) = (corrupt.len(), committee.threshold());
        at.require(
            count < threshold,
            format_args!("{count} corrupt parties are too many: there must be fewer than the threshold, {threshold}"),
        )?;
        Ok(Self { committee, corrupt })
    }

    pub fn honest(self) -> PartySet {
        self.committee.all().minus(self.corrupt)
    }

    /// The lowest-numbered one, whom an action concerns unless it names others.
    pub fn first_honest(self) -> PartyId {
        self.honest()
            .iter()
            .next()
            .expect("fewer than all are corrupt")
    }

    pub fn one(self, at: &At, number: u64) -> Result<PartyId, Problem> {
        self.committee.member(number).ok_or_else(|| {
            let size = self.committee.size();
            at.problem(format_args!(
                "there is no party {number}: they are numbered from 1 to {size}"
            ))
        })
    }

    pub fn set(self, at: &At, numbers: &[u64]) -> Result<PartySet, Problem> {
        let mut set = PartySet::default();
        for (index, &number) in numbers.iter().enumerate() {
            let at = at.then(index);
            let party = self.one(&at, number)?;
            at.require(
                !set.contains(party),
                format_args!("party {number} is listed twice"),
            )?;
            set = set.iter().chain([party]).collect();
        }
        Ok(set)
    }

    /// The `to` of the object at `at`: honest parties, and at least one.
    pub fn recipients(
        self,
        at: &At,
        to: Option<&[u64]>,
        default: PartySet,
    ) -> Result<PartySet, Problem> {
        let Some(numbers) = to else {
            return Ok(default);
        };
        let at = at.then("to");
        let set = self.set(&at, numbers)?;
        at.require(!set.is_empty(), "`to` must not be empty")?;
        match set.and(self.corrupt).iter().next() {
            Some(party) => Err(at.problem(format_args!(
                "`to` lists honest parties, and party {} is corrupt",
                party.number()
            ))),
            None => Ok(set),
        }
    }

    /// The `party` of the action at `at`.
    pub fn actor(self, at: &At, number: u64) -> Result<PartyId, Problem> {
        let at = at.then("party");
        let party = self.one(&at, number)?;
        at.require(
            self.corrupt.contains(party),
            format_args!("party {number} is honest, and only corrupt parties take actions; add it to `corrupt`"),
        )?;
        Ok(party)
    }
}
