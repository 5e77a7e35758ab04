//! How many calls of the domain a build makes, and what it loses.

fn main() {}
