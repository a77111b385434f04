const NAME = "bbs";
const BOX = "F_sign";
const PASSIVE = true;
const HYBRIDS = ["tuple.rhai"];

// The point B, which stands for the message.
fn base() {
    g1() * 1815
}

// A party's share of the key x.
fn random_input(box, party) {
    box.random_scalar()
}

// Both parties get a signature (A, e) under the key x.
fn functionality(box) {
    let e = box.random_scalar();
    let signature = #{ A: base() / (box.input(1) + box.input(2) + e), e: e };
    for party in box.parties { box.output(party, signature); }
}

fn protocol(party, input) {
    let tuple = party.invoke("F_tuple", input);
    let shares = party.exchange("share", #{ A: base() * tuple.a, e: tuple.e, delta: tuple.delta });
    #{ A: (shares[0].A + shares[1].A) / (shares[0].delta + shares[1].delta), e: shares[0].e + shares[1].e }
}

fn simulator(party, sim) {
    let corrupt = sim.corrupt[0];
    let handle = party.begin("F_tuple", party.random_scalar());
    let theirs = sim.hybrid_output(handle, corrupt);
    party.finish(handle);

    // Your answer goes here. This share does not combine to the box's signature.
    party.exchange("share", #{ A: base() * party.random_scalar(), e: party.random_scalar(), delta: party.random_scalar() });
}
