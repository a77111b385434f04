fn simulator(party, sim) {
    let peer = party.peers[0];
    let digest = party.random_digest();
    let digests = party.exchange("commit", digest);
    // Without a preimage the peer cannot open, and the run aborts whatever the point is.
    let question = sim.preimage(digests[peer - 1]);
    let extracted = if question == () { g1() } else { question[1] };

    let own = sim.output(peer) - extracted;
    sim.program("key", [party.me, own], digest);
    let theirs = party.exchange("open", own)[peer - 1];
    party.check(party.hash("key", [peer, theirs]) == digests[peer - 1], "bad-opening", peer);
}
