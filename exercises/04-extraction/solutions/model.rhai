fn simulator(party, sim) {
    let digest = party.receive(1, "commit");
    // A digest that the oracle has not made can never be opened, so any value will do.
    let question = sim.preimage(digest);
    sim.input(1, if question == () { 0 } else { question[0] });
    party.pause();

    let opening = party.receive(1, "open");
    party.check(party.hash("commitment", [opening.value, opening.nonce]) == digest, "bad-opening", 1);
}
