// Promises no randomness at all.
fn functionality(box) {
    box.output(1, box.input(1));
    box.output(2, -box.input(1));
}
