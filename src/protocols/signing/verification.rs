//! Verify of Construction 1, which anyone can run.

use crate::{
    protocols::interfaces::{Body, Frame, Outbox, Port, Query, Tables, Validity},
    uc::{Fault, Node},
};

pub struct Verification(pub Tables);

impl Node<Body> for Verification {
    fn ports(&self) -> Vec<Port> {
        vec![Port::Verifier]
    }

    fn receive(&mut self, frame: Frame, out: &mut Outbox) -> Result<(), Fault> {
        if let Body::Verify(query) = frame.body {
            let Query {
                public_key,
                message,
                signature,
            } = *query;
            let valid = self.0.verifier(public_key).verify(&message, &signature);
            out.output(
                Port::Verifier,
                Body::Validity(Validity { signature, valid }),
            );
        }
        Ok(())
    }
}
