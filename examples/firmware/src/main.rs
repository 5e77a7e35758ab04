//! Picks routes straight from flash as the sensors' readings change. There is no heap.
#![no_std]
#![no_main]

use core::{hint::black_box, panic::PanicInfo};
use cortex_m_semihosting::{debug, hprintln};
use firmware::{IMAGE, WORLD, exit, robot::AXES};
use planlib::LibraryView;

/// Stands in for the sensors: x, y, heading and battery.
const READINGS: [(f32, f32, f32, u8); 4] =
    [(12.5, 30.0, 90.0, 80), (70.2, 41.0, -10.0, 35), (40.0, 12.0, 0.0, 3), (81.0, 12.0, 0.0, 50)];

#[cortex_m_rt::entry]
fn main() -> ! {
    let view = LibraryView::open(IMAGE, WORLD, &AXES).unwrap_or_else(|error| panic!("{error}"));
    for reading in black_box(&READINGS) {
        match view.lookup(reading) {
            Ok(id) => {
                let numbers = view.plan_array(id).and_then(|array| array.numbers::<i16>());
                hprintln!("drive by {:?}", numbers.expect("a route is a list of pairs").as_chunks::<2>().0);
            }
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
