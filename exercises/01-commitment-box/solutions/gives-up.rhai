// Tells everyone everything.
fn functionality(box) {
    for party in box.parties { box.output(party, box.input(1)); }
}
