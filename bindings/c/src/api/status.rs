use core::ffi::c_char;
use planlib::{ImageError, Miss};

/// How a call ended. Codes 1 to 15 are misses, 16 to 31 refuse an image, and the rest are mistakes in a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Status {
    PlanlibOk = 0,
    /// There is not one reading for each axis.
    PlanlibWrongFeatureCount = 1,
    /// A reading is NaN.
    PlanlibNotANumber = 2,
    /// A reading lies beyond an end of its axis.
    PlanlibOutsideAxis = 3,
    /// A reading on an integer or choice axis is not a whole number.
    PlanlibBetweenValues = 4,
    /// The library knows no plan that works here.
    PlanlibNoPlanKnown = 5,
    /// Some plans may work here, but none was shown to. The short list may offer some.
    PlanlibNotShownFeasible = 6,
    /// The bytes do not start as an image does. A blob must be exported first.
    PlanlibNotAnImage = 16,
    /// The image does not start at a multiple of 8 bytes.
    PlanlibMisaligned = 17,
    /// A later release wrote the image.
    PlanlibNewerFormat = 18,
    /// The end of the image is missing.
    PlanlibCutShort = 19,
    /// The checksum fails, the size is too large, or the contents contradict each other.
    PlanlibCorrupt = 20,
    /// The image's plans rely on another world.
    PlanlibOtherWorld = 21,
    /// The image's axes have other names, another order or another number.
    PlanlibOtherAxes = 22,
    PlanlibNullPointer = 32,
    /// The view is all zeros, or its last `planlib_open` failed.
    PlanlibNotOpen = 33,
    /// The plan is none, or another library's.
    PlanlibUnknownPlan = 34,
    /// The plans are not arrays of the type asked for.
    PlanlibOtherType = 35,
    /// The short list is longer than the room given.
    PlanlibTooLittleRoom = 36,
}

impl Status {
    #[inline(always)]
    pub(super) fn of(call: impl FnOnce() -> Result<(), Self>) -> Self {
        call().err().unwrap_or(Self::PlanlibOk)
    }
}

impl From<Miss> for Status {
    #[inline(always)]
    fn from(miss: Miss) -> Self {
        match miss {
            Miss::WrongFeatureCount { .. } => Self::PlanlibWrongFeatureCount,
            Miss::NotANumber { .. } => Self::PlanlibNotANumber,
            Miss::OutsideAxis { .. } => Self::PlanlibOutsideAxis,
            Miss::BetweenValues { .. } => Self::PlanlibBetweenValues,
            Miss::NoPlanKnown => Self::PlanlibNoPlanKnown,
            Miss::NotShownFeasible => Self::PlanlibNotShownFeasible,
        }
    }
}

impl From<ImageError> for Status {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::NotAnImage => Self::PlanlibNotAnImage,
            ImageError::Misaligned => Self::PlanlibMisaligned,
            ImageError::NewerFormat { .. } => Self::PlanlibNewerFormat,
            ImageError::CutShort { .. } => Self::PlanlibCutShort,
            ImageError::OtherWorld => Self::PlanlibOtherWorld,
            ImageError::OtherAxes { .. } => Self::PlanlibOtherAxes,
            _ => Self::PlanlibCorrupt,
        }
    }
}

/// A name that never changes, such as "outside_axis", or "unknown" for a number that is no `planlib_status`.
#[unsafe(no_mangle)]
pub extern "C" fn planlib_status_name(status: u32) -> *const c_char {
    let name = match status {
        0 => c"ok",
        1 => c"wrong_feature_count",
        2 => c"not_a_number",
        3 => c"outside_axis",
        4 => c"between_values",
        5 => c"no_plan_known",
        6 => c"not_shown_feasible",
        16 => c"not_an_image",
        17 => c"misaligned",
        18 => c"newer_format",
        19 => c"cut_short",
        20 => c"corrupt",
        21 => c"other_world",
        22 => c"other_axes",
        32 => c"null_pointer",
        33 => c"not_open",
        34 => c"unknown_plan",
        35 => c"other_type",
        36 => c"too_little_room",
        _ => c"unknown",
    };
    name.as_ptr()
}
