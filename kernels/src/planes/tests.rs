use super::*;
use crate::trit::Trit;
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;

/// Holds every operation against arithmetic on whole numbers.
fn agrees<W: Entries>(modulus: usize, number: fn(W::Entry) -> u8) {
    let rng = |seed| ChaCha20Rng::seed_from_u64(seed);
    let numbers = |vector: Vector<W>| -> Vec<usize> {
        vector
            .entries()
            .into_iter()
            .map(|entry| number(entry).into())
            .collect()
    };
    let each = |len: usize, entry: &dyn Fn(usize) -> usize| -> Vec<usize> {
        (0..len).map(|index| entry(index) % modulus).collect()
    };

    let [a, b] = [1, 2].map(|seed| Vector::<W>::random(256, &mut rng(seed)));
    let (x, y) = (numbers(a), numbers(b));
    assert_eq!(numbers(a + b), each(256, &|i| x[i] + y[i]));
    assert_eq!(numbers(a - b), each(256, &|i| x[i] + modulus - y[i]));
    assert_eq!(numbers(a * b), each(256, &|i| x[i] * y[i]));
    assert!((0..256).all(|j| numbers(a.scaled(&b, j)) == each(256, &|i| x[i] * y[j])));
    assert_eq!(
        numbers(a.cyclic(&b)),
        each(256, &|i| (0..256)
            .map(|j| x[(i + 256 - j) % 256] * y[j])
            .sum())
    );

    for (rows, width) in [(81, 453), (128, 256), (256, 512), (452, 128), (512, 1)] {
        let mut same = rng(3);
        let columns: Vec<_> = (0..width)
            .map(|_| numbers(Vector::random(rows, &mut same)))
            .collect();
        let vector = Vector::<W>::random(width, &mut same);
        let (product, weights) = (
            Matrix::random(rows, width, &mut rng(3)).times(&vector),
            numbers(vector),
        );
        assert_eq!(
            numbers(product),
            each(rows, &|i| (0..width)
                .map(|j| columns[j][i] * weights[j])
                .sum())
        );
        assert_eq!(Vector::of(&product.entries()), product);
    }
}

#[test]
fn planes_compute_as_whole_numbers_do() {
    agrees::<Mod2>(2, u8::from);
    agrees::<Mod3>(3, Trit::value);
}

#[test]
fn random_trits_are_even() {
    let rng = &mut ChaCha20Rng::seed_from_u64(1);
    let trits: Vec<_> = (0..200)
        .flat_map(|_| Trits::random(450, rng).entries())
        .collect();
    for value in 0..3 {
        let count = trits.iter().filter(|trit| trit.value() == value).count();
        assert!(count.abs_diff(30_000) < 600, "{count}");
    }
}
