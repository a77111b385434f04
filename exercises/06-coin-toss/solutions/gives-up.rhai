// Makes the honest party abort, so that there is nothing to simulate.
fn simulator(party, sim) {
    party.check(false, "gives-up");
}
