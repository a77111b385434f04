const NAME = "zero-shares";
const BOX = "F_zero_shares";

// An honest P1 pays no heed to its input. It is there for the simulator's use.
fn random_input(box, party) {
    if party == 1 { box.random_scalar() }
}

fn protocol(party, input) {
    if party.me == 2 { return -party.receive(1, "share"); }
    let r = party.random_scalar();
    party.send(2, "share", r);
    r
}

fn simulator(party, sim) {
    if party.me == 2 {
        sim.input(1, party.receive(1, "share"));
    } else {
        party.send(2, "share", -sim.output(2));
    }
}

// The parties get random shares of zero.
fn functionality(box) {
    let r = box.random_scalar();
    box.output(1, r);
    box.output(2, -r);
}
