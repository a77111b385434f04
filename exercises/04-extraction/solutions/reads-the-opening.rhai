// Does not extract, but waits until P1 opens.
fn simulator(party, sim) {
    let digest = party.receive(1, "commit");
    let opening = party.receive(1, "open");
    sim.input(1, opening.value);
    party.check(party.hash("commitment", [opening.value, opening.nonce]) == digest, "bad-opening", 1);
}
