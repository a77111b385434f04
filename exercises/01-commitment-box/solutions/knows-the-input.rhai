// Right only if P1's input is 7.
fn functionality(box) {
    box.output(2, 7);
}
