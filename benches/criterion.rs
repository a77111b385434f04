//! `cargo bench --features benches`: the DPF, the NTT, expansion, the four online phases and a whole scenario.
#![allow(missing_docs, reason = "criterion's macros make public functions")]

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use ff::Field;
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;
use std::hint::black_box;
use tbbs::{
    Preset, Scalar, Scenario, Scheme,
    unstable::{
        DpfKey, Kernel, Ntt, Oracle, PcgParams, Point, dpf_sum, expansion::Expansion,
        online::Online,
    },
};

fn dpf(c: &mut Criterion) {
    const DEPTH: usize = 13;
    let mut group = c.benchmark_group("dpf");
    let mut rng = ChaCha20Rng::seed_from_u64(0);
    let mut prgs = Oracle::new("benchmark").prgs();
    let mut generate = || {
        DpfKey::generate(
            DEPTH,
            Point {
                position: 1815,
                payload: Scalar::ONE,
            },
            &prgs.next().unwrap(),
            &mut rng,
        )
    };
    group.bench_function("generate", |b| b.iter(&mut generate));

    // Expansion sums many trees at each position, and reduces once.
    let keys: Vec<_> = (0..32).map(|_| generate()).collect();
    let trees: Vec<_> = keys.iter().map(|[key, _]| key).collect();
    group.throughput(Throughput::Elements((trees.len() << DEPTH) as u64));
    for kernel in Kernel::available() {
        let consume = |_, value| _ = black_box(value);
        group.bench_function(format!("sum of 32 trees/{}", kernel.name()), |b| {
            b.iter(|| dpf_sum(kernel, &trees, &[], consume))
        });
    }
}

fn ntt(c: &mut Criterion) {
    let mut group = c.benchmark_group("ntt");
    let mut rng = ChaCha20Rng::seed_from_u64(0);
    for size in [1 << 10, 1 << 16] {
        let ntt = Ntt::new(size);
        let mut values = (0..size)
            .map(|_| Scalar::random(&mut rng))
            .collect::<Vec<_>>();
        group
            .throughput(Throughput::Elements(size as u64))
            .bench_function(size.to_string(), |b| b.iter(|| ntt.forward(&mut values)));
    }
}

fn expansion(c: &mut Criterion) {
    let mut group = c.benchmark_group("expansion");
    let one_thread = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    for (name, preset, slots) in [
        ("paper", Preset::Paper, 1 << 10),
        ("regular", Preset::Regular, 1 << 12),
    ] {
        let pcg = PcgParams::new(preset, slots, None, None).unwrap();
        let expansion = Expansion::new(2, 2, Scheme::BbsPlus, pcg, Kernel::best()).unwrap();
        group
            .sample_size(10)
            .throughput(Throughput::Elements(slots));
        group.bench_function(format!("{name}/{slots}"), |b| {
            b.iter(|| one_thread.install(|| expansion.run()))
        });
    }
}

fn online(c: &mut Criterion) {
    for attributes in [1, 10, 50] {
        let pcg = PcgParams::new(Preset::Toy, 2, None, None).unwrap();
        let online = Online::new(2, 2, Scheme::BbsPlus, attributes, pcg).unwrap();
        let share = online.sign(0, online.adapt(0));
        let signature = online.reconstruct(0, share).unwrap();
        let mut group = c.benchmark_group(format!("online/k={attributes}"));
        group.bench_function("adapt", |b| b.iter(|| online.adapt(black_box(0))));
        group.bench_function("sign", |b| {
            b.iter_batched(
                || online.adapt(0),
                |tuple| online.sign(0, tuple),
                BatchSize::SmallInput,
            )
        });
        group.bench_function("reconstruct", |b| {
            b.iter(|| online.reconstruct(0, black_box(share)))
        });
        group.bench_function("verify", |b| {
            b.iter(|| assert!(online.verify(0, &signature)))
        });
    }
}

fn scenario(c: &mut Criterion) {
    let scenario = Scenario::built_in("shifted-delta").unwrap();
    c.bench_function("scenario/shifted-delta", |b| {
        b.iter(|| assert!(scenario.run().unwrap().passed()))
    });
}

criterion_group!(benches, dpf, ntt, expansion, online, scenario);
criterion_main!(benches);
