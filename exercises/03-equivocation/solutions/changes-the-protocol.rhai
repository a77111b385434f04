// Brings a protocol that sends nothing, which needs no simulator.
fn protocol(party, input) {}

fn simulator(party, sim) {}
