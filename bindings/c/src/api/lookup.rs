use core::slice;
use planlib::{LibraryView, Miss, Number, PlanId};

use super::{
    plans::{Plan, fill},
    status::Status,
    view::{View, opened},
};

/// Room for any short list.
pub const PLANLIB_SHORT_LIST_ROOM: usize = 49;
const _: () = assert!(PLANLIB_SHORT_LIST_ROOM > planlib::limits::MAX_SHORT_LIST);

/// What a lookup found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Answer {
    /// No plan, unless the status is `PLANLIB_OK`.
    pub plan: Plan,
    /// The first axis at fault, counted from 0, if the status blames a reading.
    pub axis: u32,
}

/// Finds a plan that was shown feasible throughout the region of the readings, one for each axis, or names the miss.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn planlib_lookup_f32(
    view: *const View,
    readings: *const f32,
    count: usize,
    answer: *mut Answer,
) -> Status {
    unsafe { lookup(view, readings, count, answer, LibraryView::lookup) }
}

/// `planlib_lookup_f32` for `double` readings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn planlib_lookup_f64(
    view: *const View,
    readings: *const f64,
    count: usize,
    answer: *mut Answer,
) -> Status {
    unsafe { lookup(view, readings, count, answer, LibraryView::lookup) }
}

/// `planlib_lookup_f32` for `int32_t` readings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn planlib_lookup_i32(
    view: *const View,
    readings: *const i32,
    count: usize,
    answer: *mut Answer,
) -> Status {
    unsafe { lookup(view, readings, count, answer, LibraryView::lookup) }
}

/// A lookup that stays with the `current` plan while that is shown feasible and nearly as good, so that noise does not
/// make the plan flap. An image of answers alone keeps no other plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn planlib_lookup_keeping_f32(
    view: *const View,
    readings: *const f32,
    count: usize,
    current: Plan,
    answer: *mut Answer,
) -> Status {
    unsafe { lookup(view, readings, count, answer, |view, at| view.lookup_keeping(at, Some(current.into()))) }
}

/// `planlib_lookup_keeping_f32` for `double` readings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn planlib_lookup_keeping_f64(
    view: *const View,
    readings: *const f64,
    count: usize,
    current: Plan,
    answer: *mut Answer,
) -> Status {
    unsafe { lookup(view, readings, count, answer, |view, at| view.lookup_keeping(at, Some(current.into()))) }
}

/// `planlib_lookup_keeping_f32` for `int32_t` readings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn planlib_lookup_keeping_i32(
    view: *const View,
    readings: *const i32,
    count: usize,
    current: Plan,
    answer: *mut Answer,
) -> Status {
    unsafe { lookup(view, readings, count, answer, |view, at| view.lookup_keeping(at, Some(current.into()))) }
}

/// Lists the plans worth trying at the readings: the answer, if there is one, and then the others. Check those yourself,
/// throughout the axes' margins. `plans` has `room` for that many, and `length` is set to the number listed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn planlib_short_list_f32(
    view: *const View,
    readings: *const f32,
    count: usize,
    plans: *mut Plan,
    room: usize,
    length: *mut usize,
) -> Status {
    unsafe { short_list(view, readings, count, plans, room, length) }
}

/// `planlib_short_list_f32` for `double` readings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn planlib_short_list_f64(
    view: *const View,
    readings: *const f64,
    count: usize,
    plans: *mut Plan,
    room: usize,
    length: *mut usize,
) -> Status {
    unsafe { short_list(view, readings, count, plans, room, length) }
}

/// `planlib_short_list_f32` for `int32_t` readings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn planlib_short_list_i32(
    view: *const View,
    readings: *const i32,
    count: usize,
    plans: *mut Plan,
    room: usize,
    length: *mut usize,
) -> Status {
    unsafe { short_list(view, readings, count, plans, room, length) }
}

/// The view and the readings. A wrong count is refused before anything is read.
#[inline(always)]
unsafe fn arguments<'a, T>(
    view: *const View,
    readings: *const T,
    count: usize,
) -> Result<(&'a LibraryView<'a>, &'a [T]), Status> {
    // SAFETY: each pointer is null or valid.
    let view = unsafe { opened(view) }?;
    if readings.is_null() {
        Err(Status::PlanlibNullPointer)
    } else if count != view.axis_count() {
        Err(Status::PlanlibWrongFeatureCount)
    } else {
        // SAFETY: there are `count` readings, which is at most 32.
        Ok((view, unsafe { slice::from_raw_parts(readings, count) }))
    }
}

#[inline(always)]
unsafe fn lookup<'a, T: 'a>(
    view: *const View,
    readings: *const T,
    count: usize,
    answer: *mut Answer,
    find: impl FnOnce(&LibraryView<'a>, &[T]) -> Result<PlanId, Miss>,
) -> Status {
    if answer.is_null() {
        return Status::PlanlibNullPointer;
    }
    // SAFETY: each pointer is null or valid.
    let (found, status) = match unsafe { arguments(view, readings, count) }.map(|(view, at)| find(view, at)) {
        Ok(Ok(id)) => (Answer { plan: id.into(), axis: 0 }, Status::PlanlibOk),
        Ok(Err(miss)) => (Answer { plan: Plan::default(), axis: miss.axis().unwrap_or(0) as u32 }, miss.into()),
        Err(status) => (Answer::default(), status),
    };
    // SAFETY: the pointer is not null, so it is valid.
    unsafe { answer.write(found) };
    status
}

unsafe fn short_list<T: Number>(
    view: *const View,
    readings: *const T,
    count: usize,
    plans: *mut Plan,
    room: usize,
    length: *mut usize,
) -> Status {
    // SAFETY: each pointer is null or valid, and no plan is written past `room`.
    unsafe {
        fill(length, 0, || {
            let (view, readings) = arguments(view, readings, count)?;
            if plans.is_null() {
                return Err(Status::PlanlibNullPointer);
            }
            let mut listed = 0;
            for id in view.short_list(readings)? {
                if listed == room {
                    return Err(Status::PlanlibTooLittleRoom);
                }
                plans.add(listed).write(id.into());
                listed += 1;
            }
            Ok(listed)
        })
    }
}
