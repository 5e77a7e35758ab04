use core::{
    ffi::{CStr, c_char, c_void},
    slice,
};
use planlib::{LibraryView, limits::MAX_AXES};

use super::status::Status;

/// An open image. It owns nothing, so it may be copied and needs no closing. Its fields are private.
#[repr(C)]
pub struct View {
    mark: usize,
    room: [*const c_void; 31],
}

/// The mark of a view whose room holds a `LibraryView`. Memory that was never written is unlikely to have it.
const OPEN: usize = 0x6e61_6c70;

const _: () = assert!(size_of::<LibraryView>() <= size_of::<View>() - size_of::<usize>());
const _: () = assert!(align_of::<LibraryView>() <= align_of::<usize>());

#[inline(always)]
pub(super) unsafe fn opened<'a>(view: *const View) -> Result<&'a LibraryView<'a>, Status> {
    if view.is_null() {
        return Err(Status::PlanlibNullPointer);
    }
    // SAFETY: only `planlib_open` sets the mark, after it has filled the room.
    unsafe { if (*view).mark == OPEN { Ok(&*(&raw const (*view).room).cast()) } else { Err(Status::PlanlibNotOpen) } }
}

/// Checks an image, which must start at a multiple of 8 bytes and stay as it is while the view is in use.
///
/// `world` is the 16 bytes of the world's digest, in the order in which they are printed. `axes` names the readings in
/// the order in which you will pass them. Neither is kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn planlib_open(
    view: *mut View,
    image: *const c_void,
    size: usize,
    world: *const u8,
    axes: *const *const c_char,
    axis_count: usize,
) -> Status {
    if view.is_null() {
        return Status::PlanlibNullPointer;
    }
    // SAFETY: no pointer is null when it is used, and no slice is larger than memory.
    Status::of(|| unsafe {
        (*view).mark = 0;
        if image.is_null() || world.is_null() || axes.is_null() {
            return Err(Status::PlanlibNullPointer);
        } else if isize::try_from(size).is_err() {
            return Err(Status::PlanlibCorrupt);
        } else if axis_count > MAX_AXES {
            return Err(Status::PlanlibOtherAxes);
        }
        let axes = slice::from_raw_parts(axes, axis_count);
        if axes.iter().any(|name| name.is_null()) {
            return Err(Status::PlanlibNullPointer);
        }
        let (image, world) = (slice::from_raw_parts(image.cast(), size), u128::from_be_bytes(*world.cast()));
        let names = axes.iter().map(|&name| CStr::from_ptr(name).to_bytes());
        (&raw mut (*view).room).cast::<LibraryView>().write(LibraryView::open_named(image, world, names)?);
        (*view).mark = OPEN;
        Ok(())
    })
}
