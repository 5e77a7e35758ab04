//! Opens the image, looks `f32` readings up and takes the plan, with nothing printed. The compiler sees no input.
#![no_std]
#![no_main]

use core::{hint::black_box, panic::PanicInfo};
use cortex_m_semihosting::debug;
use firmware::{IMAGE, WORLD, exit, robot::AXES};
use planlib::LibraryView;

#[cortex_m_rt::entry]
fn main() -> ! {
    let opened = LibraryView::open(black_box(IMAGE), WORLD, &AXES);
    let Ok(view) = black_box(&opened) else { exit(debug::EXIT_FAILURE) };
    let Ok(id) = *black_box(&view.lookup(black_box(&[12.5_f32, 30.0, 90.0, 80.0]))) else { exit(debug::EXIT_FAILURE) };
    let route = view.plan_array(id).and_then(|array| array.numbers::<i16>());
    exit(if black_box(route).is_some() { debug::EXIT_SUCCESS } else { debug::EXIT_FAILURE })
}

#[panic_handler]
fn panic(_: &PanicInfo) -> ! {
    exit(debug::EXIT_FAILURE)
}
