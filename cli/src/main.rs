//! The namebound command.
fn main() {}
