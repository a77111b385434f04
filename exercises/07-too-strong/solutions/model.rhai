// The parties get shares of zero, which are random unless P1 is corrupt.
fn functionality(box) {
    let r = if 1 in box.corrupt { box.input(1) } else { box.random_scalar() };
    box.output(1, r);
    box.output(2, -r);
}
