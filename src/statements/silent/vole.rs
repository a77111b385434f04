//! The compressed shares realise F_sVOLE (figures 19 and 20). The box has no guess: that the outputs
//! look random all the same is the assumption of dual LPN with leakage.

use super::{
    exchange::Exchange,
    flaws::Flaw,
    layer::Layer,
    setting::{BASE, LENGTH, MESSAGES, PRESET, SECURITY},
};
use crate::{
    crypto::{dpf::Block, fields::Writer, silent::Element},
    model::{
        Abort, ByParty, Coins, Data, Functionality, Parameter, Session, Simulation, inner::Parts,
    },
    statements::transfers::roles,
    uc::PartyId,
};
use blstrs::Scalar;
use itertools::izip;
use std::{marker::PhantomData, ops::RangeInclusive};

/// What u is a vector over.
pub trait Subfield: Copy + 'static {
    const BOX: &'static str;
    type Field: Element;

    fn draw(coins: &mut Coins) -> Self;
    fn scale(self, delta: Self::Field) -> Self::Field;
}

impl Subfield for bool {
    const BOX: &'static str = "F_sVOLE";
    type Field = Block;

    fn draw(coins: &mut Coins) -> Self {
        coins.bit()
    }

    fn scale(self, delta: Block) -> Block {
        if self { delta } else { 0 }
    }
}

impl Subfield for Scalar {
    const BOX: &'static str = "F_VOLE";
    type Field = Self;

    fn draw(coins: &mut Coins) -> Self {
        coins.scalar()
    }

    fn scale(self, delta: Self) -> Self {
        self * delta
    }
}

/// One party's end of w = v + u·Δ. The list of the other role is empty.
#[derive(Clone)]
pub struct Vole<U: Subfield> {
    pub delta: Vec<U::Field>,
    pub u: Vec<U>,
    /// w for the sender, and v for the receiver.
    pub shares: Vec<U::Field>,
}

impl<U: Subfield> Vole<U> {
    pub fn of_sender(delta: U::Field, w: &[U::Field]) -> Self {
        Self {
            delta: vec![delta],
            u: Vec::new(),
            shares: w.into(),
        }
    }

    pub fn of_receiver(u: &[U], v: &[U::Field]) -> Self {
        Self {
            delta: Vec::new(),
            u: u.into(),
            shares: v.into(),
        }
    }

    /// The end that fits this sender's.
    pub fn receiver_with(&self, u: &[U]) -> Self {
        let v = izip!(&self.shares, u).map(|(w, u)| w.minus(u.scale(self.delta[0])));
        Self::of_receiver(u, &v.collect::<Vec<_>>())
    }
}

impl<U: Subfield> Data for Vole<U>
where
    Vec<U>: Data,
    Vec<U::Field>: Data,
{
    fn put(&self, out: &mut Writer) {
        out.within("delta", |out| self.delta.put(out));
        out.within("u", |out| self.u.put(out));
        out.within("shares", |out| self.shares.put(out));
    }

    fn take(parts: &mut Parts<'_>) -> Option<Self> {
        Some(Self {
            delta: Data::take(parts)?,
            u: Data::take(parts)?,
            shares: Data::take(parts)?,
        })
    }
}

pub struct FVole<U>(PhantomData<U>);

impl<U: Subfield> Functionality for FVole<U>
where
    Vole<U>: Data,
    U::Field: PartialEq,
{
    const NAME: &'static str = U::BOX;
    const DEFINITION: &'static str = "Vector OLE. P1 gets a random Δ and a vector w. P2 gets random vectors u and v, with w = v + u·Δ. A corrupt party chooses its own output, and may make the other party abort.";
    const PARTIES: RangeInclusive<usize> = 2..=2;
    const PARAMETERS: &'static [Parameter] = &[LENGTH];
    const CHECKS_OUTPUTS: bool = true;
    const CORRUPTIBLE: bool = true;

    type Input = ();
    type Output = Vole<U>;

    fn input(_: &Session, _: PartyId, _: &mut Coins) {}

    fn evaluate(session: &Session, inputs: &ByParty<()>, coins: &mut Coins) -> ByParty<Vole<U>> {
        let w: Vec<_> = (0..session.get(LENGTH))
            .map(|_| Element::draw(&mut coins.0))
            .collect();
        let sender = Vole::of_sender(Element::draw(&mut coins.0), &w);
        Self::evaluate_around(
            session,
            inputs,
            &ByParty::from([(roles(session)[0], sender)]),
            coins,
        )
    }

    fn evaluate_around(
        session: &Session,
        _: &ByParty<()>,
        chosen: &ByParty<Vole<U>>,
        coins: &mut Coins,
    ) -> ByParty<Vole<U>> {
        let ([sender, receiver], mut outputs) = (roles(session), chosen.clone());
        if let Some(own) = chosen.get(&sender) {
            let u: Vec<_> = own.shares.iter().map(|_| U::draw(coins)).collect();
            outputs.insert(receiver, own.receiver_with(&u));
        } else {
            let (Vole { u, shares, .. }, delta) = (&chosen[&receiver], Element::draw(&mut coins.0));
            let w: Vec<_> = izip!(shares, u)
                .map(|(v, u)| v.plus(u.scale(delta)))
                .collect();
            outputs.insert(sender, Vole::of_sender(delta, &w));
        }
        outputs
    }

    fn allows(session: &Session, _: &ByParty<()>, outputs: &ByParty<Vole<U>>) -> bool {
        let [sender, Vole { u, shares, .. }] = roles(session).map(|party| &outputs[&party]);
        shares.len() == session.get(LENGTH) && sender.receiver_with(u).shares == *shares
    }
}

pub struct SubfieldVole;

impl Layer for SubfieldVole {
    const NAME: &'static str = "silent-vole";
    const DESCRIPTION: &'static str =
        "Subfield VOLE from short seeds: w = v + u·Δ in GF(2^128), where u has bits.";
    const PARAMETERS: &'static [Parameter] = &[LENGTH, PRESET, BASE, MESSAGES, SECURITY];
    const FLAWS: &'static [Flaw] = &[Flaw::UntruncatedCode];

    type Box = FVole<bool>;

    async fn sender(exchange: Exchange<'_>, (): ()) -> Result<Vole<bool>, Abort> {
        let (delta, shares) = exchange
            .answer_with(&exchange.asked(&[]).await?, None)
            .await?;
        Ok(Vole::of_sender(delta, &Self::code(exchange).blocks(shares)))
    }

    async fn receiver(exchange: Exchange<'_>, (): ()) -> Result<Vole<bool>, Abort> {
        let (code, positions) = (Self::code(exchange), exchange.positions());
        let (_, shares) = exchange.receive(&positions, &[]).await?;
        Ok(Vole::of_receiver(
            &code.choices(&positions),
            &code.blocks(shares),
        ))
    }

    async fn against_sender(
        exchange: Exchange<'_>,
        simulation: &Simulation<Self::Box>,
    ) -> Result<(), Abort> {
        let (_, delta, shares) = exchange.extract(&exchange.positions(), &[]).await?;
        exchange.choose(
            simulation,
            &Vole::of_sender(delta, &Self::code(exchange).blocks(shares)),
        );
        Ok(())
    }

    /// The receiver's view fits every Δ, so a dummy will do.
    async fn against_receiver(
        exchange: Exchange<'_>,
        simulation: &Simulation<Self::Box>,
    ) -> Result<(), Abort> {
        let (code, asked) = (Self::code(exchange), exchange.asked(&[]).await?);
        let (dummy, shares) = exchange.answer_with(&asked, None).await?;
        let own = Vole::of_sender(dummy, &code.blocks(shares));
        exchange.choose(
            simulation,
            &own.receiver_with(&code.choices(&asked.positions())),
        );
        Ok(())
    }
}
