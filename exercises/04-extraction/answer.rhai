const NAME = "hash-commitment";
const BOX = "F_commit";
const PAUSES = true;
const CORRUPTIBLE = [1];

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
        let nonce = party.random_block();
        party.send(2, "commit", party.hash("commitment", [input, nonce]));
        party.pause();
        party.send(2, "open", #{ value: input, nonce: nonce });
    } else {
        let digest = party.receive(1, "commit");
        party.pause();
        let opening = party.receive(1, "open");
        party.check(party.hash("commitment", [opening.value, opening.nonce]) == digest, "bad-opening", 1);
        opening.value
    }
}

// Plays P2 toward the corrupt P1.
fn simulator(party, sim) {
    let digest = party.receive(1, "commit");
    sim.input(1, 0);
    party.pause();
    let opening = party.receive(1, "open");
}
