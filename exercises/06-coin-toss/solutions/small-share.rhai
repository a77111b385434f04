// The share fits the coin, but is not random.
fn simulator(party, sim) {
    let coin = sim.output(sim.corrupt[0]);
    let handle = party.begin("F_com", 0);
    let theirs = sim.hybrid_input(handle, sim.corrupt[0]);
    sim.set_hybrid_input(handle, party.me, if theirs.is_odd() == coin { 0 } else { 1 });
    party.finish(handle);
}
