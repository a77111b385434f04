// Blum's coin toss. Each party commits to a random share, and the coin is the parity of their sum.
const BOX = "F_coin";
const HYBRIDS = ["commitment"];
const FLAWS = #{ "fixed-share": "P1's share is always zero." };

// Every party gets the same random bit.
fn functionality(box) {
    let coin = box.random_bit();
    for party in box.parties { box.output(party, coin); }
}

fn protocol(party, input) {
    let share = party.random_scalar();
    if party.flaw == "fixed-share" && party.me == 1 { share = 0; }
    let shares = party.invoke("F_com", share);
    (shares[0] + shares[1]).is_odd()
}

fn simulator(party, sim) {
    let corrupt = sim.corrupt[0];
    let coin = sim.output(corrupt);

    // The simulator plays F_com, so it sees the corrupt share, and can still change its own.
    let commitments = party.begin("F_com", 0);
    let theirs = sim.hybrid_input(commitments, corrupt);
    let own = party.random_scalar();
    while (own + theirs).is_odd() != coin { own = party.random_scalar(); }
    sim.set_hybrid_input(commitments, party.me, own);
    party.finish(commitments);
}
