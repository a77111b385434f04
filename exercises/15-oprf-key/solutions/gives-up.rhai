fn simulator(party, sim) {
    sim.input(2, unit(0) + unit(0) + unit(0) + unit(0));
}
