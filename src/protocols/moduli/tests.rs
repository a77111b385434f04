use super::{
    circuits::{Circuit, Function, PUBLIC},
    dpf::{SEED_BITS, Tree, share_at},
    gates::ByWire,
    modulus::{Digits, Modulus, unit},
};
use crate::{
    crypto::planes::{Bits, Matrix, Vector},
    model::Trit,
    uc::Tape,
};
use itertools::Itertools;

fn numbers(digits: impl Into<Digits>) -> Vec<usize> {
    let Digits { bits, trits } = digits.into();
    bits.into_iter()
        .map(u8::from)
        .chain(trits.into_iter().map(Trit::value))
        .map(usize::from)
        .collect()
}

/// Over the whole numbers.
fn times<M: Modulus>(matrix: &Matrix<M>, x: &[usize]) -> Vec<usize> {
    let columns = (0..x.len())
        .map(|place| numbers(matrix.times(&unit::<M>(x.len(), place))))
        .collect_vec();
    (0..columns[0].len())
        .map(|row| {
            columns
                .iter()
                .zip(x)
                .map(|(column, weight)| column[row] * weight)
                .sum()
        })
        .collect()
}

fn cyclic(k: &[usize], x: &[usize]) -> Vec<usize> {
    (0..256)
        .map(|i| (0..256).map(|j| k[(i + 256 - j) % 256] * x[j]).sum())
        .collect()
}

#[test]
fn each_circuit_computes_the_papers_definition() {
    let modulo =
        |modulus: usize, sums: Vec<usize>| sums.iter().map(|sum| sum % modulus).collect_vec();
    let rounded = |sums: Vec<usize>| {
        sums.iter()
            .map(|sum| usize::from(sum % 6 >= 3))
            .collect_vec()
    };
    let (rng, public) = (&mut Tape::from_seed(1).rng(), &*PUBLIC);
    for function in [
        Function::Wprf,
        Function::WprfPublic,
        Function::Lpn,
        Function::LpnPublic,
        Function::Owf,
        Function::Prg,
    ] {
        let wires = function
            .widths()
            .into_iter()
            .map(|width| Bits::random(width, rng))
            .collect_vec();
        let (k, x) = (
            numbers(wires[0]),
            numbers(if wires[1].is_empty() {
                public.input
            } else {
                wires[1]
            }),
        );
        let defined = match function {
            Function::Wprf | Function::WprfPublic => {
                modulo(3, times(&public.weak.b, &modulo(2, cyclic(&k, &x))))
            }
            Function::Lpn | Function::LpnPublic => {
                modulo(2, times(&public.lpn.b, &rounded(cyclic(&k, &x))))
            }
            Function::Owf => modulo(
                3,
                times(&public.one_way.b, &modulo(2, times(&public.one_way.a, &x))),
            ),
            Function::Prg => modulo(2, times(&public.prg.b, &rounded(times(&public.prg.a, &x)))),
        };
        assert_eq!(
            numbers(function.in_the_clear(&wires, ByWire::default())),
            defined,
            "{function:?}"
        );
    }
}

#[test]
fn the_two_trees_differ_by_the_payload_at_the_position_alone() {
    let (rng, depth) = (&mut Tape::from_seed(2).rng(), 3);
    for position in 0..1 << depth {
        let [root_0, root_1, payload] = [SEED_BITS; 3].map(|len| Vector::random(len, rng));
        let wires = [
            root_0,
            root_1,
            Bits::of_blocks(depth, &[position as u128]),
            payload,
        ];
        let key = Tree { depth }.in_the_clear(&wires, ByWire::default());
        for place in 0..1 << depth {
            let [share_0, share_1] = [0, 1].map(|side| {
                share_at(
                    depth,
                    wires[side].blocks()[0] << 1 | side as u128,
                    key.clone(),
                    place,
                )
            });
            assert_eq!(
                share_0 ^ share_1,
                if place == position {
                    payload.blocks()[0]
                } else {
                    0
                }
            );
        }
    }
}
