//! The board without planlib. The size of `smallest` is measured from this.
#![no_std]
#![no_main]

use core::panic::PanicInfo;
use cortex_m_semihosting::debug;
use firmware::exit;

#[cortex_m_rt::entry]
fn main() -> ! {
    exit(debug::EXIT_SUCCESS)
}

#[panic_handler]
fn panic(_: &PanicInfo) -> ! {
    exit(debug::EXIT_FAILURE)
}
