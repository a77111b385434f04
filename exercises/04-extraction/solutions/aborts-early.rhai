// Aborts as soon as it knows that P1 cannot open, which the real P2 cannot know.
fn simulator(party, sim) {
    let digest = party.receive(1, "commit");
    let question = sim.preimage(digest);
    party.check(question != (), "bad-commitment", 1);
    sim.input(1, question[0]);
    party.pause();
    let opening = party.receive(1, "open");
    party.check(party.hash("commitment", [opening.value, opening.nonce]) == digest, "bad-opening", 1);
}
