// P1's value is fixed in the first phase. P2 gets it in the second.
fn functionality(box) {
    box.output(2, box.input(1));
}
