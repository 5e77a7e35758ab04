//! Any bytes give instances and faults, each on a line of its own that exists.
#![no_main]

use planlib::{
    Axis, Space,
    domains::{InstanceError, Instances},
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let space = Space::new([Axis::real("x", 0.0..=9.0, 8), Axis::choice("load", ["empty", "half full", "a,\nb"])]);
    let mut last = 0;
    for read in Instances::new(&space, bytes) {
        let line = match read {
            Ok((line, _)) => line,
            Err(InstanceError::Parse(fault)) => fault.line,
            Err(_) => return,
        };
        assert!(line > last);
        last = line;
    }
    assert!(last <= bytes.split(|byte| matches!(byte, b'\n' | b'\r')).count());
});
