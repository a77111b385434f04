fn protocol(party, input) {
    let wishes = party.invoke("F_com", input);
    #{ wishes: wishes, coin: party.invoke("F_coin", ()).coin }
}

fn simulator(party, sim) {
    let corrupt = sim.corrupt[0];
    let commitments = party.begin("F_com", 0);
    sim.input(corrupt, sim.hybrid_input(commitments, corrupt));
    let result = sim.output(corrupt);
    sim.set_hybrid_input(commitments, party.me, result.wishes[party.me - 1]);
    party.finish(commitments);

    let toss = party.begin("F_coin", ());
    sim.set_hybrid_output(toss, corrupt, #{ coin: result.coin });
    party.finish(toss);
}
