fn simulator(party, sim) {
    let corrupt = sim.corrupt[0];
    let handle = party.begin("F_tuple", party.random_scalar());
    let theirs = sim.hybrid_output(handle, corrupt);
    party.finish(handle);

    // In the real world δ is uniform, because a is. It fixes the sum of the points, which is A·δ.
    let signature = sim.output(corrupt);
    let delta = party.random_scalar();
    let own = #{ A: signature.A * delta - base() * theirs.a, e: signature.e - theirs.e, delta: delta - theirs.delta };
    party.exchange("share", own);
}
