const BOX = "F_commit";
const PAUSES = true;
const CORRUPTIBLE = [2];

// P1 has a value to commit to. P2 has no input.
fn random_input(box, party) {
    if party == 1 { box.random_scalar() }
}

// P1's value is fixed in the first phase. P2 gets it in the second.
fn functionality(box) {
    box.output(2, box.input(1));
}

fn protocol(party, input) {
    if party.me == 1 {
        party.send(2, "commit", g1() * input);
        party.pause();
        party.send(2, "open", input);
    } else {
        let point = party.receive(1, "commit");
        party.pause();
        let value = party.receive(1, "open");
        party.check(g1() * value == point, "bad-opening", 1);
        value
    }
}

fn simulator(party, sim) {
    party.send(2, "commit", g1() * party.random_scalar());
    party.pause();
    party.send(2, "open", sim.output(2));
}
