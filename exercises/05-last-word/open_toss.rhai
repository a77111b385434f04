const BOX = "F_coin";

// Every party gets the same random bit.
fn functionality(box) {
    let coin = box.random_bit();
    for party in box.parties { box.output(party, coin); }
}

fn protocol(party, input) {
    let bits = party.exchange("bit", party.random_bit());
    bits[0] ^ bits[1]
}

// It must send its bit before it sees the other, so it cannot make the two fit the coin.
fn simulator(party, sim) {
    party.exchange("bit", party.random_bit());
}
