// An input with a single one makes k·x a rotation of k. The answer is then linear in k, modulo 3.
fn simulator(party, sim) {
    let inputs = unit(0) + unit(1) + unit(2) + unit(3);
    sim.input(2, inputs);
    let columns = [];
    for place in 0..12 { columns.push(answers(unit(place), inputs)); }
    party.send(2, "key", solve(columns, sim.output(2)));
}
