//! [`planlib::LibraryView`] for C and C++. The comments on public items are those of include/planlib.h.
#![cfg_attr(target_os = "none", no_std)]

mod api;

/// The language asks for this, though no call can panic.
#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
