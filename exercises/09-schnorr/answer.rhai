const NAME = "schnorr";
const BOX = "F_key";
const CORRUPTIBLE = [2];

fn random_input(box, party) {
    if party == 1 { box.random_scalar() }
}

// P2 gets the public key for P1's secret.
fn functionality(box) {
    box.output(2, g1() * box.input(1));
}

fn protocol(party, input) {
    if party.me == 1 {
        let k = party.random_scalar();
        let proof = #{ X: g1() * input, R: g1() * k };
        proof.z = k + party.hash_to_scalar("challenge", [proof.X, proof.R]) * input;
        party.send(2, "proof", proof);
    } else {
        let proof = party.receive(1, "proof");
        let c = party.hash_to_scalar("challenge", [proof.X, proof.R]);
        party.check(g1() * proof.z == proof.R + proof.X * c, "bad-proof", 1);
        proof.X
    }
}

// Plays P1 toward the corrupt P2.
fn simulator(party, sim) {
    // Your answer goes here. This proof does not verify.
    party.send(2, "proof", #{ X: sim.output(2), R: g1() * party.random_scalar(), z: party.random_scalar() });
}
