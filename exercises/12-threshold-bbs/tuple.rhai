const BOX = "F_tuple";

// A party's share of the key x.
fn random_input(box, party) {
    box.random_scalar()
}

// Each party gets shares of a random a, of a random e, and of δ = a·(x + e).
fn functionality(box) {
    let first = #{ a: box.random_scalar(), e: box.random_scalar(), delta: box.random_scalar() };
    let second = #{ a: box.random_scalar(), e: box.random_scalar() };
    let x = box.input(1) + box.input(2);
    second.delta = (first.a + second.a) * (x + first.e + second.e) - first.delta;
    box.output(1, first);
    box.output(2, second);
}
