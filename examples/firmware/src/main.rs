//! Loads the library from flash, and picks routes as the sensors' readings change.
#![no_std]
#![no_main]

use core::{hint::black_box, panic::PanicInfo};
use cortex_m_semihosting::{debug, hprintln};
use firmware::{BLOB, exit, load, start_heap};

/// Stands in for the sensors: x, y, heading and battery.
const READINGS: [[f64; 4]; 4] =
    [[12.5, 30.0, 90.0, 80.0], [70.2, 41.0, -10.0, 35.0], [40.0, 12.0, 0.0, 3.0], [81.0, 12.0, 0.0, 50.0]];

#[cortex_m_rt::entry]
fn main() -> ! {
    start_heap();
    let library = load(BLOB).unwrap_or_else(|error| panic!("{error}"));
    for reading in black_box(&READINGS) {
        match library.lookup(reading) {
            Ok(route) => hprintln!("drive by {:?}", route.waypoints),
            Err(miss) => hprintln!("stop: {}", miss),
        }
    }
    exit(debug::EXIT_SUCCESS)
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    hprintln!("{}", info.message());
    exit(debug::EXIT_FAILURE)
}
