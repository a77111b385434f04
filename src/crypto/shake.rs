//! RFC 9380 with SHAKE-256, which blst does not have.

use blst::blst_fp;
use blstrs::G1Projective;
use group::Group;
use num_bigint::BigUint;
use shake::{ExtendableOutput, Shake256, Update};

/// The order of BLS12-381's base field.
const MODULUS: &[u8] = b"1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f624\
                         1eabfffeb153ffffb9feffffffffaaab";

/// `expand_message_xof` of section 5.3.2.
pub fn expand_message<const N: usize>(message: &[u8], tag: &str) -> [u8; N] {
    let tag_length = u8::try_from(tag.len()).expect("tags are short constants");
    let mut output = [0; N];
    Shake256::default()
        .chain(message)
        .chain((N as u16).to_be_bytes())
        .chain(tag)
        .chain([tag_length])
        .finalize_xof_into(&mut output);
    output
}

/// `hash_to_curve` of section 3, for G1.
#[expect(unsafe_code, reason = "blstrs does not wrap blst's map to the curve")]
pub fn hash_to_curve(message: &[u8], tag: &str) -> G1Projective {
    let uniform: [u8; 128] = expand_message(message, tag);
    let [u, v] = [&uniform[..64], &uniform[64..]].map(base_field_element);
    let mut point = G1Projective::identity();
    // SAFETY: all three pointers come from references, and blst keeps none of them.
    unsafe { blst::blst_map_to_g1(point.as_mut(), &u, &v) };
    point
}

/// A big-endian integer modulo p, in blst's Montgomery form x·2^384.
fn base_field_element(bytes: &[u8]) -> blst_fp {
    let modulus = BigUint::parse_bytes(MODULUS, 16).expect("the modulus is hex");
    let limbs = ((BigUint::from_bytes_be(bytes) << 384u32) % modulus).to_u64_digits();
    blst_fp {
        l: std::array::from_fn(|index| limbs.get(index).copied().unwrap_or(0)),
    }
}
