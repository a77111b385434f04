const NAME = "lottery";
const BOX = "F_lottery";
const HYBRIDS = ["commitment", "coin-toss"];

fn random_input(box, party) {
    box.random_scalar()
}

// Both parties learn both wishes, and a fair coin.
fn functionality(box) {
    let result = #{ wishes: [box.input(1), box.input(2)], coin: box.random_bit() };
    for party in box.parties { box.output(party, result); }
}

// It must return a map like the box's.
fn protocol(party, input) {
    // Your answer goes here.
}

fn simulator(party, sim) {
    // And here.
}
