//! The board: the library in its flash, and the way out of the emulator.
#![no_std]

#[cfg(feature = "checks")]
pub mod checks;
pub mod robot;

use cortex_m as _;
use cortex_m_semihosting::debug;
use planlib::WorldId;

/// A file that the build script wrote, aligned as an image must be.
#[macro_export]
macro_rules! built {
    ($($name:literal),*) => {
        planlib::include_image!(concat!(env!("OUT_DIR"), "/", $($name),*))
    };
}

pub static IMAGE: &[u8] = built!("routes.image");

/// The board carries the world's digest, and not its data. An image that was built for other chargers is refused.
pub const WORLD: WorldId = include!(concat!(env!("OUT_DIR"), "/world.rs"));

#[inline(never)]
pub fn exit(status: debug::ExitStatus) -> ! {
    loop {
        debug::exit(status);
    }
}
