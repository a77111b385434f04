// The shares combine to the signature, but δ is always 1.
fn simulator(party, sim) {
    let corrupt = sim.corrupt[0];
    let handle = party.begin("F_tuple", party.random_scalar());
    let theirs = sim.hybrid_output(handle, corrupt);
    party.finish(handle);
    let signature = sim.output(corrupt);
    party.exchange("share", #{ A: signature.A - base() * theirs.a, e: signature.e - theirs.e, delta: 1 - theirs.delta });
}
