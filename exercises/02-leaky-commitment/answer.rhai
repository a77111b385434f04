fn distinguish(view) {
    // Your answer goes here.
    true
}
