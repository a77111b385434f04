// A protocol that always aborts is easy to simulate.
fn protocol(party, input) {
    party.check(false, "gives-up");
}

fn simulator(party, sim) {
    party.check(false, "gives-up");
}
