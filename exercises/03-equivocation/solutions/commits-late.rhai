// Waits for the value, and only then commits.
fn simulator(party, sim) {
    party.pause();
    let value = sim.output(2);
    let nonce = party.random_block();
    party.send(2, "commit", party.hash("commitment", [value, nonce]));
    party.send(2, "open", #{ value: value, nonce: nonce });
}
