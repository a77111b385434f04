const NAME = "blum";
const BOX = "F_coin";
const HYBRIDS = ["commitment"];

// Every party gets the same random bit.
fn functionality(box) {
    let coin = box.random_bit();
    for party in box.parties { box.output(party, coin); }
}

fn protocol(party, input) {
    let shares = party.invoke("F_com", party.random_scalar());
    (shares[0] + shares[1]).is_odd()
}

// Plays the honest party, whose number is `party.me`.
fn simulator(party, sim) {
    // Your answer goes here. This one pays no heed to the box's coin.
    party.invoke("F_com", party.random_scalar());
}
