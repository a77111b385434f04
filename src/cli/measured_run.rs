//! The measured run that `tbbs seedgen` and `tbbs party` share.

use super::status::Stop;
use crate::{
    bench::seedgen::{Run, Signed},
    crypto::{
        bbs::{Message, Verifier},
        codec::in_hex,
    },
    protocols::interfaces::{Request, Session, SlotRequest},
    runtime::{
        ceremony::{Ceremony, Generated},
        mp_spdz::Machinery,
        network::Network,
        process::peak_memory,
    },
    uc::PartySet,
};
use std::time::Instant;

pub const DEFAULT_ATTRIBUTE: &str = "tbbs";

/// Generates keys and seeds. With a message, the first t parties then expand their seeds and sign
/// it in the last slot.
pub fn measure(
    mut run: Run,
    mut ceremony: Ceremony<'_>,
    session: &Session,
    message: Option<Message>,
    network: Network,
    machinery: Option<Machinery>,
) -> Result<Run, Stop> {
    let start = Instant::now();
    let Generated {
        public_key,
        traffic,
        timeline,
        warning,
    } = ceremony.generate()?;
    run.seconds_generation = Some(start.elapsed().as_secs_f64());
    run.add_traffic(&traffic);
    run.seconds_modelled = network
        .is_described()
        .then(|| timeline.duration_on(network).as_secs_f64());
    if !run.is_delayed() {
        run.seconds_computing = Some(timeline.duration_on(Network::default()).as_secs_f64());
    }
    run.rounds = Some(timeline.trips());
    if let Some(Machinery { build, relays }) = machinery {
        run.set_build(build.warned(warning));
        run.add_relays(&relays);
        // Without a relay, nobody has counted the machines' trips.
        run.rounds_relayed = (!relays.0.is_empty()).then(|| relays.trips());
        run.rounds = run.rounds_relayed.map(|relayed| relayed + timeline.trips());
    }

    let committee = session.committee;
    let signers: PartySet = committee.all().iter().take(committee.threshold()).collect();
    if let Some(message) = message.filter(|_| !signers.and(ceremony.hosted).is_empty()) {
        let start = Instant::now();
        ceremony.expand(signers)?;
        run.seconds_expansion = Some(start.elapsed().as_secs_f64());

        let request = Request::new(
            SlotRequest::new(session.pcg.slots() as u64 - 1, signers),
            message.clone(),
        );
        let signatures = ceremony.sign(signers, request)?;
        let verifier = Verifier::new(session.suite.clone(), public_key);
        run.signature_valid = Some(
            signatures
                .iter()
                .all(|signature| verifier.verify(&message, signature)),
        );
        run.signed = signatures.first().map(|signature| Signed {
            public_key: in_hex(&public_key),
            generators: session.suite.generators().iter().map(in_hex).collect(),
            message: message.scalars.iter().map(in_hex).collect(),
            signature: hex::encode(signature.to_bytes()),
        });
    }
    run.peak_memory_bytes = peak_memory().map(|peak| [peak.own, peak.child]);
    Ok(run)
}
