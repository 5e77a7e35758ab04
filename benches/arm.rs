//! Calls, loss and speed on the robot arm.

fn main() {}
