// Whoever can guess the value can check the guess.
fn distinguish(view) {
    let commitment = view.received.find(|message| message.tag == "leaky/commit");
    commitment.get("value") == g1() * view.inputs[0].value
}
