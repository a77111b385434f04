// Asks what is true in both worlds.
fn distinguish(view) {
    view.outputs[0].outcome == "ok"
}
