//! What the checks and the benchmark need from the host.

#[path = "../../src/checks/answers.rs"]
mod answers;
mod benchmark;
mod expected;
#[allow(dead_code, reason = "the tests use more of it")]
#[path = "../../../../tests/blob/fields.rs"]
mod fields;
mod nested_ifs;
#[allow(dead_code, reason = "the tests use more of it")]
#[path = "../../../../tests/blob/parts.rs"]
mod parts;
mod readings;

use planlib::PlanLibrary;
use std::{error::Error, path::Path};

use crate::domain::Route;

/// The functions that stand in for `f64` instructions. The linker sends src/bin/check.rs's calls through its spies.
const SOFTWARE_F64: [&str; 15] = [
    "dadd", "dsub", "dmul", "ddiv", "dcmpeq", "dcmplt", "dcmple", "dcmpge", "dcmpgt", "dcmpun", "f2d", "i2d", "ui2d",
    "d2iz", "d2uiz",
];

pub fn write(library: &PlanLibrary<Route>, out: &Path) -> Result<(), Box<dyn Error>> {
    for name in SOFTWARE_F64 {
        println!("cargo::rustc-link-arg-bin=check=--wrap=__aeabi_{name}");
    }
    println!("cargo::rustc-env=SOFTWARE_F64={}", SOFTWARE_F64.join(","));
    expected::write(library, out)?;
    benchmark::write(library, out)
}
