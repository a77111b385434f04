const NAME = "joint-key";
const BOX = "F_joint_key";

// Both parties get the same random public key.
fn functionality(box) {
    let key = g1() * box.random_scalar();
    for party in box.parties { box.output(party, key); }
}

fn protocol(party, input) {
    let peer = party.peers[0];
    let own = g1() * party.random_scalar();
    let digests = party.exchange("commit", party.hash("key", [party.me, own]));
    let theirs = party.exchange("open", own)[peer - 1];
    party.check(party.hash("key", [peer, theirs]) == digests[peer - 1], "bad-opening", peer);
    own + theirs
}

fn simulator(party, sim) {
    let peer = party.peers[0];
    let digest = party.random_digest();
    let digests = party.exchange("commit", digest);
    let extracted = sim.preimage(digests[peer - 1])[1];

    let own = sim.output(peer);
    sim.program("key", [party.me, own], digest);
    let theirs = party.exchange("open", own)[peer - 1];
    party.check(party.hash("key", [peer, theirs]) == digests[peer - 1], "bad-opening", peer);
}
