const NAME = "three-parties";
const BOX = "F_eval3";
const PARTIES = 3;
const PASSIVE = true;
const CHOSEN_OUTPUTS = true;
const HYBRIDS = ["replicate.rhai"];

// Your answer goes here.
fn protocol(party, shares) {
    let own = party.invoke("F_replicate", shares);
    let z = xor(times(own.next_key, xor(own.next_input, own.previous_input)), times(own.previous_key, own.next_input));
    if party.me == 1 {
        let mask = bits(party);
        let hint = [];
        for place in 0..6 { hint.push(party.random_trit()); }
        party.send(2, "share", #{ z: xor(z, mask), hint: hint });
        party.send(3, "share", #{ z: xor(z, mask), hint: minus(lifted(mask), hint) });
        return;
    }
    let other = 5 - party.me;
    party.send(other, "share", z);
    let dealt = party.receive(1, "share");
    let opened = xor(xor(z, dealt.z), party.receive(other, "share"));
    let y = compressed(unmasked(opened, dealt.hint, party.me == 2));
    y
}

// It runs the protocol on random shares, and has the box give the corrupt party what that leaves for it.
fn simulator(party, sim) {
    let own = #{ key: bits(party), input: bits(party) };
    let made_up = sim.gather("shares", own);
    let share = protocol(party, own);
    let corrupt = sim.corrupt[0];
    if corrupt + party.me == 5 {
        sim.choose(corrupt, minus(prf(made_up + [sim.input_of(corrupt)]), share));
    }
    sim.gather("chosen", ());
}

fn random_input(box, party) { #{ key: bits(box), input: bits(box) } }

// P2 and P3 get random shares of the PRF's value. A corrupt one chooses its own.
fn functionality(box) {
    let first = if box.chosen(3) == () { 2 } else { 3 };
    let share = box.chosen(first) ?? [box.random_trit(), box.random_trit()];
    box.output(first, share);
    box.output(5 - first, minus(prf([box.input(1), box.input(2), box.input(3)]), share));
}

fn prf(shares) {
    let key = xor(xor(shares[0].key, shares[1].key), shares[2].key);
    let input = xor(xor(shares[0].input, shares[1].input), shares[2].input);
    compressed(lifted(times(key, input)))
}

// The cyclic product, modulo 2.
fn times(a, b) {
    let product = [false, false, false, false, false, false];
    for i in 0..6 {
        if a[i] { for j in 0..6 { product[(i + j) % 6] ^= b[j]; } }
    }
    product
}

// B times w.
fn compressed(w) { [w[0] + w[2] - w[3] + w[4] + w[5], w[1] + w[2] + w[3] - w[4] + w[5]] }

// A share of the bits under the mask, modulo 3, from a share of the mask.
fn unmasked(opened, hint, adds_constants) {
    for place in 0..6 {
        if opened[place] { hint[place] = trit(adds_constants) - hint[place]; }
    }
    hint
}

fn lifted(bits) {
    for place in 0..bits.len() { bits[place] = trit(bits[place]); }
    bits
}

fn plus(a, b) {
    for place in 0..a.len() { a[place] += b[place]; }
    a
}

fn minus(a, b) {
    for place in 0..a.len() { a[place] -= b[place]; }
    a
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
