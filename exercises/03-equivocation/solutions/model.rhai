fn simulator(party, sim) {
    let digest = party.random_digest();
    party.send(2, "commit", digest);
    party.pause();

    let value = sim.output(2);
    let nonce = party.random_block();
    sim.program("commitment", [value, nonce], digest);
    party.send(2, "open", #{ value: value, nonce: nonce });
}
