//! The board without planlib: a heap, printing and a panic handler. The firmware's size is measured from this.
#![no_std]
#![no_main]

extern crate alloc;

use core::{hint::black_box, panic::PanicInfo};
use cortex_m_semihosting::{debug, hprintln};
use firmware::{exit, start_heap};

#[cortex_m_rt::entry]
fn main() -> ! {
    start_heap();
    hprintln!("drive by {:?}", black_box(alloc::vec![[2i16, 3]]));
    exit(debug::EXIT_SUCCESS)
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    hprintln!("{}", info.message());
    exit(debug::EXIT_FAILURE)
}
