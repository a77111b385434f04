// The share fails to fit the coin in one run of eight.
fn simulator(party, sim) {
    let coin = sim.output(sim.corrupt[0]);
    let handle = party.begin("F_com", 0);
    let theirs = sim.hybrid_input(handle, sim.corrupt[0]);
    let own = 0;
    for attempt in 0..3 {
        own = party.random_scalar();
        if (own + theirs).is_odd() == coin { break; }
    }
    sim.set_hybrid_input(handle, party.me, own);
    party.finish(handle);
}
