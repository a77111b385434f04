fn protocol(party, shares) {
    let own = party.invoke("F_replicate", shares);
    let z = xor(times(own.next_key, xor(own.next_input, own.previous_input)), times(own.previous_key, own.next_input));
    // Two parties add each part's bits, so they cancel. P2 and P3 each lack one part.
    z = xor(z, xor(own.next_bits, own.previous_bits));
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
