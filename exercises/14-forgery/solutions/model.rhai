// With e and s fixed, A is an affine function of the message.
fn forge(view, name, message) {
    let first = view.signature(view.requests[0]);
    let second = view.signature(view.requests[1]);
    let weight = (message[0] - 20) / scalar(10 - 20);
    #{ A: first.A * weight + second.A * (1 - weight), e: first.e, s: first.s }
}
