fn protocol(party, shares) {
    if party.me != 1 { [party.random_trit(), party.random_trit()] }
}

fn simulator(party, sim) {}
