//! Finds the smallest heap in which the library loads, by taking more and more of it away.
#![no_std]
#![no_main]

extern crate alloc;

use alloc::vec;
use core::{
    hint::black_box,
    panic::PanicInfo,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};
use cortex_m_semihosting::{debug, hprintln};
use firmware::{BLOB, HEAP_BYTES, exit, load, start_heap};

static LEAST: AtomicUsize = AtomicUsize::new(0);

#[cortex_m_rt::entry]
fn main() -> ! {
    start_heap();
    for taken in (0..HEAP_BYTES).step_by(256) {
        let _ballast = black_box(vec![0u8; taken]);
        if black_box(load(BLOB)).is_err() {
            break;
        }
        LEAST.store(HEAP_BYTES - taken, Relaxed);
    }
    report()
}

fn report() -> ! {
    let least = LEAST.load(Relaxed);
    hprintln!("least heap: {} bytes", least);
    exit(if least > 0 { debug::EXIT_SUCCESS } else { debug::EXIT_FAILURE })
}

/// serde's collections panic when the heap is full.
#[panic_handler]
fn panic(_: &PanicInfo) -> ! {
    report()
}
