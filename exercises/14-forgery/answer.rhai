fn forge(view, name, message) {
    // Your answer goes here. This signature is on another message.
    view.signature(view.requests[0])
}
