//! A library of motions for a robot arm.

fn main() {}
