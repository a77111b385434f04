// Half of the time, the share is the corrupt party's.
fn simulator(party, sim) {
    let coin = sim.output(sim.corrupt[0]);
    let handle = party.begin("F_com", 0);
    let theirs = sim.hybrid_input(handle, sim.corrupt[0]);
    let own = theirs;
    while (own + theirs).is_odd() != coin { own = party.random_scalar(); }
    sim.set_hybrid_input(handle, party.me, own);
    party.finish(handle);
}
