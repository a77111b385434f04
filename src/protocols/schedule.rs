//! What a party sends each peer in setup, in order.

use super::{
    dkg,
    seedgen::{
        Backend, CORRECTION_WORDS, LAST_CORRECTIONS, MpcProtocol, OtProtocol,
        checks::{self, claims, coin, encrypted, zero_test},
        mp_spdz,
        native::{adder, outer, random_ot, silent, softspoken, tree},
    },
};
use crate::uc::Tag;

pub const KEYGEN: [Tag; 4] = [dkg::COMMIT, dkg::ECHO, dkg::REVEAL, dkg::CONFIRM];

/// The messages of which a party settles a part before it is bound to it.
pub const SETTLED: [Tag; 4] = [dkg::REVEAL, coin::REVEAL, claims::CLAIM, encrypted::PUZZLE];

/// Whether a party can lie about this field before it is bound to it.
pub fn is_settled(tag: Tag, field: &str) -> bool {
    SETTLED.contains(&tag) && (tag != encrypted::PUZZLE || field == "hint")
}

/// Its calls to hybrids and programs included, for trees of this depth.
pub fn seedgen(backend: Backend, depth: usize) -> Vec<Tag> {
    let computation = match backend {
        Backend::MpSpdz(protocol) => with_programs(protocol, depth),
        _ => [
            pairing(backend.ot()),
            OUTER_PRODUCT.into(),
            under_pads(depth),
        ]
        .concat(),
    };
    let zero_test: &[Tag] = match backend.calls_f_zero() {
        true => &[zero_test::BIND, zero_test::TEST],
        false => &[
            claims::CLAIM,
            claims::ECHO,
            encrypted::FOLDED_KEYS,
            encrypted::PUZZLE,
            encrypted::SOLUTION,
        ],
    };
    [
        &[checks::PUBLIC_SHARES][..],
        &computation,
        &[coin::COMMIT, coin::REVEAL],
        zero_test,
        &[checks::CONFIRM],
    ]
    .concat()
}

/// Whether the tag is that of a call, and not of a message.
pub fn is_call(backend: Backend, depth: usize, tag: Tag) -> bool {
    match backend {
        Backend::MpSpdz(protocol) => {
            tag.family() != mp_spdz::CONTROL_GAPS && with_programs(protocol, depth).contains(&tag)
        }
        _ => [random_ot::CALL, zero_test::BIND, zero_test::TEST].contains(&tag),
    }
}

fn pairing(ot: Option<OtProtocol>) -> Vec<Tag> {
    let extension = [
        softspoken::BASE,
        softspoken::COLUMNS,
        softspoken::CHALLENGE,
        softspoken::RESPONSE,
    ];
    match ot {
        None => vec![random_ot::CALL],
        Some(OtProtocol::SoftSpoken) => extension.into(),
        Some(OtProtocol::Silent) => [&extension[..], &[silent::CHOICES, silent::REPLY]].concat(),
    }
}

const OUTER_PRODUCT: [Tag; 5] = [
    outer::CHOICES,
    outer::OFFERS,
    outer::CHALLENGE,
    outer::RESPONSE,
    outer::COMBINATION,
];

/// Steps 10 to 17, whose messages look uniform to their recipient.
pub fn under_pads(depth: usize) -> Vec<Tag> {
    let mut tags = vec![adder::CHOICES];
    tags.extend((0..depth - 1).map(|bit| adder::CARRIES.nth(bit)));
    tags.push(tree::POSITION_CHOICES);
    tags.extend(
        (0..depth).flat_map(|level| [tree::SELECTIONS.nth(level), CORRECTION_WORDS.nth(level)]),
    );
    tags.extend([tree::SIGN_CHOICES, tree::SIGNED_SHARES, LAST_CORRECTIONS]);
    tags
}

fn with_programs(protocol: MpcProtocol, depth: usize) -> Vec<Tag> {
    let mut tags = vec![mp_spdz::PRF_KEY, mp_spdz::OFFSETS];
    tags.extend((0..depth).flat_map(|level| {
        [
            CORRECTION_WORDS.nth(level),
            mp_spdz::CONTROL_GAPS.nth(level),
        ]
    }));
    tags.extend((protocol == MpcProtocol::Semi).then_some(mp_spdz::SIGNS));
    tags.push(LAST_CORRECTIONS);
    tags
}
