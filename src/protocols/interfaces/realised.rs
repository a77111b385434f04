//! The two interfaces that π_Prep calls. A functionality can answer at either, and so can a protocol
//! that runs as a [`Task`](super::Task) on the same ports.

use super::{
    body::Body,
    places::Interface,
    sealed::Sealed,
    setup::{KeyShare, PcgKeys, SetupInput},
};

/// One input from each party, and for each one output or an abort.
pub trait Realised: 'static {
    const INTERFACE: Interface;
    type Input;
    type Output;

    fn input(body: Body) -> Option<Self::Input>;
    fn output(output: Self::Output) -> Body;
}

/// F_KG's interface.
pub struct KeyGen;

impl Realised for KeyGen {
    const INTERFACE: Interface = Interface::KeyGen;
    type Input = ();
    type Output = KeyShare;

    fn input(body: Body) -> Option<()> {
        matches!(body, Body::Init).then_some(())
    }

    fn output(key: KeyShare) -> Body {
        Body::Key(key.into())
    }
}

/// F_Setup's interface.
pub struct Setup;

impl Realised for Setup {
    const INTERFACE: Interface = Interface::Setup;
    type Input = SetupInput;
    type Output = PcgKeys;

    fn input(body: Body) -> Option<SetupInput> {
        match body {
            Body::Seeds(input) => Some(*input),
            _ => None,
        }
    }

    fn output(keys: PcgKeys) -> Body {
        Body::Keys(Sealed::new(keys))
    }
}
