//! `voprf COUNT` prints the seconds that both sides of COUNT queries take on ristretto255, with their codecs.
//! It uses the mode that has no proofs.

use rand_core::OsRng;
use std::time::Instant;
use voprf::{BlindedElement, EvaluationElement, OprfClient, OprfServer, Ristretto255};

fn seconds(count: usize) -> Result<f64, voprf::Error> {
    let server = OprfServer::<Ristretto255>::new(&mut OsRng)?;
    let query = |number: usize| {
        let input = number.to_be_bytes();
        let blinded = OprfClient::<Ristretto255>::blind(&input, &mut OsRng)?;
        let answer =
            server.blind_evaluate(&BlindedElement::deserialize(&blinded.message.serialize())?);
        blinded.state.finalize(
            &input,
            &EvaluationElement::deserialize(&answer.serialize())?,
        )
    };
    let start = Instant::now();
    let outputs: Vec<_> = (0..count).map(query).collect::<Result<_, _>>()?;
    let seconds = start.elapsed().as_secs_f64();
    for (number, output) in outputs.iter().enumerate() {
        assert_eq!(*output, server.evaluate(&number.to_be_bytes())?);
    }
    Ok(seconds)
}

fn main() -> Result<(), String> {
    let count = std::env::args().nth(1).and_then(|count| count.parse().ok());
    let seconds = seconds(count.ok_or("usage: voprf COUNT")?).map_err(|error| error.to_string())?;
    println!("{seconds}");
    Ok(())
}
