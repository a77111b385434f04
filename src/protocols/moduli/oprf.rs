//! The two oblivious PRFs (section 5.4). The server has the key k, and the client learns the weak PRF at its x.

use super::{
    circuits::{PUBLIC, TRITS, WIDTH},
    modulus::{Digits, Modulus, unit},
};
use crate::{
    crypto::{
        hash::Oracle,
        planes::{Bits, Mod2, Trits},
    },
    model::message,
};
use rand_core::Rng;

/// How the server hides its key.
#[derive(Clone, Copy, PartialEq)]
pub enum Masking {
    /// Protocol 1 sends k + k̃.
    Added,
    /// Protocol 2 sends R·k, which hides only a key that is invertible.
    Multiplied,
}

/// With its first bit set so that its weight is odd, which makes it invertible.
pub fn invertible(bits: Bits) -> Bits {
    let [low, high, ..] = bits.blocks();
    Bits::of_blocks(
        WIDTH,
        &[low ^ u128::from(!(low ^ high).count_ones() & 1), high],
    )
}

/// An invertible vector has an order that divides 256, so this is its power 1 + 2 + … + 128.
pub fn inverse(bits: Bits) -> Bits {
    let squares = std::iter::successors(Some(bits), |power| Some(power.cyclic(power)));
    squares
        .take(WIDTH.ilog2() as usize)
        .fold(unit(WIDTH, 0), |product, square| product.cyclic(&square))
}

/// The PRF is weak, so a client must not choose x itself.
pub fn hashed(input: &[u8]) -> Bits {
    let digest = Oracle::new("input of the OPRF").bytes(input).digest();
    Bits::of_blocks(
        WIDTH,
        &bytemuck::cast::<_, [[u8; 16]; 2]>(digest).map(u128::from_le_bytes),
    )
}

message! {
    /// Under protocol 2, `share` is empty.
    pub struct Query {
        pub input: Bits,
        pub share: Bits,
    }

    pub struct Answer {
        /// ŵ, which is k·x under a mask.
        pub opened: Bits,
        pub share: Trits,
    }
}

/// What one party spends on one query.
pub struct Ticket {
    /// The sum of all that it adds to its side of ŵ.
    pub pad: Bits,
    /// The client's x̃ in protocol 1.
    pub input_mask: Bits,
    pub hint: Hint,
}

/// A share of ŵ's mask, modulo 3.
pub struct Hint {
    share: Trits,
    is_servers: bool,
}

impl Hint {
    /// This party's share of the output.
    pub fn output(self, opened: Bits) -> Trits {
        PUBLIC
            .weak
            .b
            .times(&Mod2::convert(opened, &[self.share], self.is_servers))
    }

    /// The client's last step.
    pub fn finish(self, answer: &Answer) -> Trits {
        self.output(answer.opened) + answer.share
    }
}

impl Answer {
    pub fn is_whole(&self) -> bool {
        (self.opened.len(), self.share.len()) == (WIDTH, TRITS)
    }
}

impl Masking {
    pub fn key_mask(self, rng: &mut impl Rng) -> Bits {
        let mask = Bits::random(WIDTH, rng);
        if self == Self::Added {
            mask
        } else {
            invertible(mask)
        }
    }

    /// Adds the tickets for one query to the server's stock and the client's. As in the paper, both get a share of w̃
    /// modulo 2, although protocol 2 has no use for it.
    pub fn deal(self, key_mask: Bits, [server, client]: &mut [Digits; 2], rng: &mut impl Rng) {
        let [mask, mask_share, pad, input_mask] = std::array::from_fn(|_| Bits::random(WIDTH, rng));
        let hint_share = Trits::random(WIDTH, rng);
        let (servers, clients) = match self {
            Self::Added => (pad, vec![key_mask.cyclic(&input_mask) + pad, input_mask]),
            Self::Multiplied => (inverse(key_mask).cyclic(&pad) + mask, vec![pad]),
        };
        server.push(hint_share);
        client.push(mask.lifted() - hint_share);
        [mask_share, servers]
            .into_iter()
            .for_each(|bits| server.push(bits));
        [mask + mask_share]
            .into_iter()
            .chain(clients)
            .for_each(|bits| client.push(bits));
    }

    pub fn ticket(self, stock: &mut Digits, is_servers: bool) -> Ticket {
        let (hint, mask_share, pad) = (
            Hint {
                share: stock.take(WIDTH),
                is_servers,
            },
            stock.take(WIDTH),
            stock.take(WIDTH),
        );
        match self {
            Self::Added => Ticket {
                pad: pad + mask_share,
                input_mask: stock.take(if is_servers { 0 } else { WIDTH }),
                hint,
            },
            Self::Multiplied => Ticket {
                pad,
                input_mask: Bits::default(),
                hint,
            },
        }
    }

    pub fn fits(self, query: &Query) -> bool {
        (query.input.len(), query.share.len())
            == (WIDTH, if self == Self::Added { WIDTH } else { 0 })
    }
}

pub struct Server {
    masking: Masking,
    pub masked_key: Bits,
    /// What a query is multiplied by, which is k or R⁻¹.
    factor: Bits,
}

impl Server {
    pub fn new(masking: Masking, key: Bits, key_mask: Bits) -> Self {
        let (masked_key, factor) = match masking {
            Masking::Added => (key + key_mask, key),
            Masking::Multiplied => (key_mask.cyclic(&key), inverse(key_mask)),
        };
        Self {
            masking,
            masked_key,
            factor,
        }
    }

    pub fn open(&self, ticket: Ticket, query: &Query) -> (Bits, Hint) {
        let own = self.factor.cyclic(&query.input) + ticket.pad;
        (
            if self.masking == Masking::Added {
                own + query.share
            } else {
                own
            },
            ticket.hint,
        )
    }

    pub fn answer(&self, ticket: Ticket, query: &Query) -> Answer {
        let (opened, hint) = self.open(ticket, query);
        Answer {
            opened,
            share: hint.output(opened),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Client {
    pub masking: Masking,
    pub masked_key: Bits,
}

impl Client {
    pub fn ask(
        &self,
        Ticket {
            pad,
            input_mask,
            hint,
        }: Ticket,
        input: Bits,
    ) -> (Query, Hint) {
        let query = match self.masking {
            // Our copy of the paper has k̂·x̂ for k̂·x̃, which gives a wrong output.
            Masking::Added => Query {
                input: input + input_mask,
                share: self.masked_key.cyclic(&input_mask) + pad,
            },
            Masking::Multiplied => Query {
                input: self.masked_key.cyclic(&input) + pad,
                share: Bits::default(),
            },
        };
        (query, hint)
    }
}
