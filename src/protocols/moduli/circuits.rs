//! The four constructions, with the paper's parameters.

use super::{
    gates::{ByWire, Clear, Gates, alone},
    modulus::Digits,
};
use crate::{
    crypto::{
        hash::Oracle,
        planes::{Bits, Matrix, Mod2, Mod3, Trits},
    },
    model::Abort,
};
use rand_core::Rng;
use std::sync::LazyLock;

/// Of a weak PRF's key and input. The key is the first column of a circulant matrix.
pub const WIDTH: usize = 256;
/// Of the input of the one-way function and of the PRG.
pub const SEED: usize = 128;
/// Of an output modulo 3.
pub const TRITS: usize = 81;

pub trait Circuit: Copy + 'static {
    /// Of the input wires.
    fn widths(self) -> Vec<usize>;

    async fn evaluate(self, gates: &mut impl Gates, inputs: &[Bits]) -> Result<Digits, Abort>;

    fn zeros(self) -> Vec<Bits> {
        self.widths().into_iter().map(Bits::zero).collect()
    }

    fn in_the_clear(self, inputs: &[Bits], errors: ByWire) -> Digits {
        alone(self.evaluate(&mut Clear { errors }, inputs))
    }
}

/// The public values of the statements, whose runs have one key each. A random matrix of any of these
/// shapes lacks full rank with a chance of at most 2^-128, so nothing checks its rank.
pub static PUBLIC: LazyLock<Public> = LazyLock::new(|| {
    let rng = &mut Oracle::new("alternating moduli").rng();
    Public {
        weak: WeakPrf {
            b: Matrix::random(TRITS, WIDTH, rng),
        },
        one_way: OneWay::new(452, rng),
        lpn: LpnPrf {
            b: Matrix::random(WIDTH / 2, WIDTH, rng),
        },
        prg: Prg::new(rng),
        input: Bits::random(WIDTH, rng),
    }
});

pub struct Public {
    pub weak: WeakPrf,
    pub one_way: OneWay,
    pub lpn: LpnPrf,
    pub prg: Prg,
    /// For a weak PRF whose input everybody knows.
    pub input: Bits,
}

/// B·(k·x mod 2) mod 3. It is a PRF on random inputs only.
pub struct WeakPrf {
    pub b: Matrix<Mod3>,
}

impl WeakPrf {
    pub async fn at(&self, gates: &mut impl Gates, key: Bits, input: Bits) -> Result<Trits, Abort> {
        Ok(self.b.times(&gates.convert_product([key, input]).await?))
    }

    async fn at_public(
        &self,
        gates: &mut impl Gates,
        key: Bits,
        input: &Bits,
    ) -> Result<Trits, Abort> {
        let [w] = gates.convert([key.cyclic(input)]).await?;
        Ok(self.b.times(&w))
    }
}

/// B·(A·x mod 2) mod 3.
pub struct OneWay {
    pub a: Matrix<Mod2>,
    pub b: Matrix<Mod3>,
}

impl OneWay {
    /// `middle` is the length of A·x.
    pub fn new(middle: usize, rng: &mut impl Rng) -> Self {
        Self {
            a: Matrix::random(middle, SEED, rng),
            b: Matrix::random(TRITS, middle, rng),
        }
    }

    pub async fn at(&self, gates: &mut impl Gates, input: Bits) -> Result<Trits, Abort> {
        let [w] = gates.convert([self.a.times(&input)]).await?;
        Ok(self.b.times(&w))
    }
}

/// B·w mod 2, where w rounds k·x from modulo 6 to modulo 2. That is (k·x mod 2) + (k·x mod 3), modulo 2.
pub struct LpnPrf {
    pub(super) b: Matrix<Mod2>,
}

impl LpnPrf {
    async fn at(&self, gates: &mut impl Gates, key: Bits, input: Bits) -> Result<Bits, Abort> {
        let (product, lifted) = gates.multiply_and_convert([key, input]).await?;
        Ok(self
            .b
            .times(&(product + gates.convert_product(lifted).await?)))
    }

    async fn at_public(
        &self,
        gates: &mut impl Gates,
        key: Bits,
        input: &Bits,
    ) -> Result<Bits, Abort> {
        let [lifted] = gates.convert([key]).await?;
        let [noise] = gates.convert([lifted.cyclic(&input.lifted())]).await?;
        Ok(self.b.times(&(key.cyclic(input) + noise)))
    }
}

/// The same rounding with a public matrix A for the key. It doubles its seed.
pub struct Prg {
    pub(super) a: Matrix<Mod2>,
    lifted_a: Matrix<Mod3>,
    pub(super) b: Matrix<Mod2>,
}

impl Prg {
    fn new(rng: &mut impl Rng) -> Self {
        let a = Matrix::random(4 * SEED, SEED, rng);
        Self {
            lifted_a: a.lifted(),
            a,
            b: Matrix::random(2 * SEED, 4 * SEED, rng),
        }
    }

    /// The seeds share their two rounds.
    pub async fn at<const N: usize>(
        &self,
        gates: &mut impl Gates,
        seeds: [Bits; N],
    ) -> Result<[Bits; N], Abort> {
        let lifted = gates.convert(seeds).await?;
        let noise = gates
            .convert(lifted.map(|seed| self.lifted_a.times(&seed)))
            .await?;
        Ok(std::array::from_fn(|each| {
            self.b.times(&(self.a.times(&seeds[each]) + noise[each]))
        }))
    }
}

/// A row of the paper's table 3. Its wires are a key and an input, of which one may be empty.
#[derive(Clone, Copy, Debug, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Function {
    Wprf,
    WprfPublic,
    Lpn,
    LpnPublic,
    Owf,
    Prg,
}

impl Circuit for Function {
    fn widths(self) -> Vec<usize> {
        match self {
            Self::Wprf | Self::Lpn => vec![WIDTH, WIDTH],
            Self::WprfPublic | Self::LpnPublic => vec![WIDTH, 0],
            Self::Owf | Self::Prg => vec![0, SEED],
        }
    }

    async fn evaluate(self, gates: &mut impl Gates, inputs: &[Bits]) -> Result<Digits, Abort> {
        let (public, key, input) = (&*PUBLIC, inputs[0], inputs[1]);
        Ok(match self {
            Self::Wprf => public.weak.at(gates, key, input).await?.into(),
            Self::WprfPublic => public
                .weak
                .at_public(gates, key, &public.input)
                .await?
                .into(),
            Self::Lpn => public.lpn.at(gates, key, input).await?.into(),
            Self::LpnPublic => public
                .lpn
                .at_public(gates, key, &public.input)
                .await?
                .into(),
            Self::Owf => public.one_way.at(gates, input).await?.into(),
            Self::Prg => public.prg.at(gates, [input]).await?[0].into(),
        })
    }
}
