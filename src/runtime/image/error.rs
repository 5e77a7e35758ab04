/// Why an image was refused.
///
/// ```
/// use planlib::{ImageError, LibraryView, WorldId};
///
/// let opened = LibraryView::open(b"x,y\n31,58\n", WorldId::new("acme.delivery/1", &()), &["x", "y"]);
/// assert_eq!(opened.err(), Some(ImageError::NotAnImage));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ImageError {
    /// The bytes do not start as an image does.
    #[error("not an image: the bytes do not start with its magic number; a blob must be exported first")]
    NotAnImage,
    /// The image does not start at a multiple of 8 bytes.
    #[error("the image must start at a multiple of 8 bytes; include it with `include_image!`")]
    Misaligned,
    /// A later release wrote the image.
    #[error("the image has a newer format, {found}, and this program reads up to {supported}; upgrade planlib")]
    NewerFormat {
        /// The image's format version.
        found: u32,
        /// The newest version that this release reads.
        supported: u32,
    },
    /// The end of the image is missing.
    #[error("the image is cut short: it needs {expected} bytes and has {found}; copy it again")]
    CutShort {
        /// The length that the header states, or the header's own length.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// The checksum fails, or the contents contradict each other.
    #[error("the image is corrupt: {0}; copy or export it again")]
    Corrupt(&'static str),
    /// The image's plans rely on another world.
    #[error("the image is for another world; rebuild it for this one")]
    OtherWorld,
    /// The image's axes have other names, or another order.
    #[error("the image has other axes, from axis {axis} on; pass features in its order, or rebuild it")]
    OtherAxes {
        /// The first axis that differs, counted from 0.
        axis: usize,
    },
}
