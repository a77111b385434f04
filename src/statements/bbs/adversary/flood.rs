//! Well-formed shares for requests that nobody has made, to fill a recipient's buffer.

use super::{strategy::Envelope, view::View};
use crate::{
    crypto::bbs::Share,
    protocols::interfaces::{Admitted, ShareMessage},
    uc::{Address, PartyId},
};
use blstrs::{G1Projective, Scalar};
use ff::Field;
use group::Group;

/// Reports tell all messages with this note in one line.
pub const FLOOD: &str = "a flood of shares for slots that nobody has asked for";

/// For the `count` slots after that of `request`.
pub fn flood(
    view: &View,
    from: PartyId,
    to: Address,
    request: Admitted,
    count: u64,
) -> impl Iterator<Item = Envelope> {
    // A set that a recipient has no reason to refuse.
    let ends = || {
        view.parties()
            .iter()
            .filter(move |&party| party == from || to == party.into())
    };
    let others = request
        .signers
        .iter()
        .filter(|party| ends().all(|end| end != *party));
    let signers = ends().chain(others).take(view.threshold()).collect();
    let one = Scalar::ONE;
    let share = Share {
        a: G1Projective::generator(),
        delta: one,
        e: one,
        s: view.session.suite.scheme().has_s().then_some(one),
    };
    (1..=count).map(move |ahead| {
        let request = Admitted {
            ssid: request.ssid.wrapping_add(ahead),
            signers,
        };
        Envelope::new(
            from,
            to,
            ShareMessage::new(&view.session, request, share).encode(),
        )
        .noted(FLOOD)
    })
}
