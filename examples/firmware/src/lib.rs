//! The board: its heap, the library in its flash, and the way out of the emulator.
#![no_std]

extern crate alloc;

pub mod answers;
pub mod robot;

use cortex_m as _;
use cortex_m_semihosting::debug;
use embedded_alloc::LlffHeap;
use planlib::{LoadError, PlanLibrary};

pub static BLOB: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/routes.plans"));

pub const HEAP_BYTES: usize = 64 * 1024;

#[global_allocator]
pub static HEAP: LlffHeap = LlffHeap::empty();

/// Call this once, before anything allocates.
pub fn start_heap() {
    // SAFETY: the macro's memory is its own, and a second call panics.
    unsafe {
        embedded_alloc::init!(HEAP, HEAP_BYTES);
    }
}

pub fn load(blob: &[u8]) -> Result<PlanLibrary<robot::Route>, LoadError> {
    PlanLibrary::from_bytes(blob, robot::world(), &robot::AXES)
}

pub fn exit(status: debug::ExitStatus) -> ! {
    loop {
        debug::exit(status);
    }
}
