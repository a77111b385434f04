// Offers no signature.
fn forge(view, name, message) {}
