fn simulator(party, sim) {
    let X = sim.output(2);
    let c = party.random_scalar();
    let z = party.random_scalar();
    let R = g1() * z - X * c;
    sim.program("challenge", [X, R], c);
    party.send(2, "proof", #{ X: X, R: R, z: z });
}
