//! A library laid out to be read where it lies: checked once, and then looked up with no heap.
//!
//! `layout` names the sections and checks them, `index` finds a reading's short list, and `view` is what users hold.
//! docs/format.md describes the bytes.

mod error;
mod index;
pub(crate) mod layout;
mod plans;
mod view;

pub use error::ImageError;
pub use layout::IMAGE_VERSION;
pub use plans::PlanArray;
pub use view::LibraryView;

/// Includes an image's file as a `&'static [u8]`, aligned as [`LibraryView::open`] needs it. The path is as for
/// [`include_bytes!`].
#[macro_export]
macro_rules! include_image {
    ($path:expr) => {{
        #[repr(C, align(8))]
        struct Aligned<Bytes: ?Sized>(Bytes);
        static IMAGE: &Aligned<[u8]> = &Aligned(*::core::include_bytes!($path));
        &IMAGE.0
    }};
}
