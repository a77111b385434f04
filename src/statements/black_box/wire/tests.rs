use super::{
    curve::{Curve, Sum},
    edit::{Context, Edit},
    kind::{ByteOrder, Kind},
    message::{Format, Message, Recipient},
    tree::{Encoding, Node},
};
use crate::uc::{PartyId, Tape};
use proptest::prelude::*;
use serde_json::json;

const ENCODINGS: [(Curve, usize); 9] = [
    (Curve::Secp256k1, 33),
    (Curve::Secp256k1, 64),
    (Curve::Secp256k1, 65),
    (Curve::P256, 33),
    (Curve::P256, 65),
    (Curve::Ed25519, 32),
    (Curve::Ristretto255, 32),
    (Curve::Bls12381, 48),
    (Curve::Bls12381, 96),
];

fn edited(
    bytes: &[u8],
    format: Format,
    name: &str,
    edit: &Edit,
    others: &[Node],
) -> Result<Vec<u8>, String> {
    let mut message = Message {
        from: PartyId::new(1).unwrap(),
        to: Recipient::All,
        tag: None,
        bytes: bytes.into(),
        hints: Vec::new(),
        place: 0,
        notes: Vec::new(),
        original: None,
    };
    let mut context = Context {
        curve: format.curve,
        others,
        rng: &mut Tape::from_seed(0).rng(),
    };
    message.change(name, format, &mut |field| edit.apply(field, &mut context))?;
    Ok(message.bytes)
}

fn format(encoding: Encoding) -> Format {
    Format {
        encoding: Some(encoding),
        curve: None,
    }
}

#[test]
fn a_changed_value_keeps_its_spelling() {
    let big = "1".repeat(400);
    let octets = |last: u8| json!([&[7; 15][..], &[last]].concat()).to_string();
    let nested = |count| {
        format!(
            "\"{}\"",
            hex::encode(json!({ "a": true, "b": count }).to_string())
        )
    };
    for (name, before, after) in [
        ("x", big.clone(), big[1..].to_string() + "2"),
        ("x", r#""41""#.into(), r#""42""#.into()),
        ("x", r#""0xfe1""#.into(), r#""0xfe2""#.into()),
        ("x", r#""00ff00ff""#.into(), r#""00ff0100""#.into()),
        (
            "x",
            r#""AAAAAAAAAAAAAAAAAAAA_w""#.into(),
            r#""AAAAAAAAAAAAAAAAAAABAA""#.into(),
        ),
        (
            "x",
            r#""AAAAAAAAAAAAAAAAAAAA/w==""#.into(),
            r#""AAAAAAAAAAAAAAAAAAABAA==""#.into(),
        ),
        ("x", octets(1), octets(2)),
        ("x.b", nested(1), nested(2)),
    ] {
        let [before, after] =
            [before, after].map(|value| format!(r#"{{"x":{value},"y":[null,0.5,"é"]}}"#));
        let changed = edited(
            before.as_bytes(),
            format(Encoding::Json),
            name,
            &Edit::Add(1),
            &[],
        );
        assert_eq!(String::from_utf8(changed.unwrap()).unwrap(), after);
    }
}

#[test]
fn a_list_in_cbor_keeps_a_true_length() {
    // {1: [10, 11]}
    let message = [0xa1, 0x01, 0x82, 0x0a, 0x0b];
    for (name, edit, after) in [
        ("1", Edit::Empty, &[0xa1, 0x01, 0x80][..]),
        ("1", Edit::Extend, &[0xa1, 0x01, 0x83, 0x0a, 0x0b, 0x0b]),
        ("1", Edit::Reverse, &[0xa1, 0x01, 0x82, 0x0b, 0x0a]),
        ("1", Edit::Remove, &[0xa0]),
        (
            "1.0",
            Edit::Set(Node::Number(256.into())),
            &[0xa1, 0x01, 0x82, 0x19, 0x01, 0x00, 0x0b],
        ),
    ] {
        assert_eq!(
            edited(&message, format(Encoding::Cbor), name, &edit, &[]).unwrap(),
            after
        );
    }
}

#[test]
fn points_change_within_their_group_unless_they_are_to_leave_it() {
    for (curve, length) in ENCODINGS {
        let multiple = |generators| {
            curve
                .sum(
                    Sum {
                        generators,
                        ..Sum::default()
                    },
                    length,
                )
                .unwrap()
        };
        let others = [Node::Bytes(multiple(2)), Node::Bytes(multiple(3))];
        let format = Format {
            encoding: None,
            curve: Some(curve),
        };
        let change = |edit| {
            edited(
                &multiple(7),
                format,
                &format!("[0..{length}]"),
                &edit,
                &others,
            )
            .unwrap()
        };
        for (edit, result) in [
            (Edit::Add(2), 9),
            (Edit::Negate, -7),
            (Edit::Cancel, -5),
            (Edit::Zero, 0),
        ] {
            assert_eq!(change(edit), multiple(result), "{curve:?}");
        }
        assert!(
            curve.has_point(&change(Edit::Random)) && !curve.has_point(&change(Edit::OffGroup))
        );
    }
}

#[test]
fn scalars_wrap_around_at_the_order_of_their_curve() {
    for curve in Curve::ALL {
        let order = if curve.is_little_endian() {
            ByteOrder::Little
        } else {
            ByteOrder::Big
        };
        let scalar = |number| order.write(&number, 32);
        let others = [4, 5].map(|number| Node::Bytes(scalar(number.into())));
        let last = scalar(curve.order() - 1);
        assert_eq!(
            Kind::guessed(&[&last, &scalar(4.into())], Some(curve)),
            Kind::Scalar(curve, order)
        );
        let change = |edit| {
            edited(
                &last,
                Format {
                    encoding: None,
                    curve: Some(curve),
                },
                "[0..32]",
                &edit,
                &others,
            )
            .unwrap()
        };
        assert_eq!(change(Edit::Add(3)), scalar(2.into()));
        assert_eq!(change(Edit::Cancel), scalar(curve.order() - 9));
        assert!(order.read(&change(Edit::OffGroup)) >= curve.order());
    }
}

proptest! {
    #[test]
    fn cbor_is_written_back_as_it_was_read(bytes in prop::collection::vec(any::<u8>(), 0..80), text in ".{0,30}", number: i64) {
        let mut message = Vec::new();
        ciborium::into_writer(&(ciborium::Value::Bytes(bytes.clone()), bytes, text, number), &mut message).unwrap();
        prop_assert_eq!(Encoding::Cbor.write(&Encoding::Cbor.read(&message).unwrap()), message);
    }
}
