// Sends the wishes as they are. The simulator waits for the corrupt one, as no honest party would.
fn protocol(party, input) {
    let wishes = party.exchange("wish", input);
    #{ wishes: wishes, coin: party.invoke("F_coin", ()).coin }
}

fn simulator(party, sim) {
    let corrupt = sim.corrupt[0];
    sim.input(corrupt, party.receive(corrupt, "wish"));
    let result = sim.output(corrupt);
    party.send(corrupt, "wish", result.wishes[party.me - 1]);

    let toss = party.begin("F_coin", ());
    sim.set_hybrid_output(toss, corrupt, #{ coin: result.coin });
    party.finish(toss);
}
