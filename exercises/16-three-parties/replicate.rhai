const BOX = "F_replicate";
const PARTIES = 3;
const CHOSEN_OUTPUTS = true;

fn random_input(box, party) { #{ key: bits(box), input: bits(box) } }

// It splits the sum of the shares into three parts. Party i gets the parts after and before part i.
// A corrupt party chooses those that it gets.
fn functionality(box) {
    let free = if box.corrupt.is_empty() { 0 } else { box.corrupt[0] - 1 };
    let chosen = box.chosen(free + 1);
    let parts = [];
    for index in 0..3 {
        parts.push(#{ key: bits(box), input: bits(box), bits: bits(box), trits: [box.random_trit(), box.random_trit()] });
    }
    let names = ["key", "input", "bits", "trits"];
    if chosen != () {
        for name in names {
            parts[(free + 1) % 3][name] = chosen["next_" + name];
            parts[(free + 2) % 3][name] = chosen["previous_" + name];
        }
    }
    for name in ["key", "input"] {
        let sum = xor(parts[(free + 1) % 3][name], parts[(free + 2) % 3][name]);
        for party in 1..=3 { sum = xor(sum, box.input(party)[name]); }
        parts[free][name] = sum;
    }
    for party in 1..=3 {
        let own = #{};
        for name in names {
            own["next_" + name] = parts[party % 3][name];
            own["previous_" + name] = parts[(party + 1) % 3][name];
        }
        box.output(party, own);
    }
}

fn bits(coins) {
    let bits = [];
    for place in 0..6 { bits.push(coins.random_bit()); }
    bits
}

fn xor(a, b) {
    for place in 0..a.len() { a[place] ^= b[place]; }
    a
}
