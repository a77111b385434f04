// The proof verifies, but the oracle's answer is not random.
fn simulator(party, sim) {
    let proof = #{ X: sim.output(2), z: party.random_scalar() };
    proof.R = g1() * proof.z;
    sim.program("challenge", [proof.X, proof.R], 0);
    party.send(2, "proof", proof);
}
