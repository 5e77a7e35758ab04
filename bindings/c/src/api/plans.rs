use core::{ffi::c_void, ptr};
use planlib::PlanId;

use super::{
    status::Status,
    view::{View, opened},
};

/// Names a plan. All zeros is no plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Plan {
    /// The plan's place in its library's list of plans.
    pub index: u32,
    /// A hash of the library, so that any other library takes this for no plan.
    pub tag: u32,
}

impl From<PlanId> for Plan {
    #[inline(always)]
    fn from(id: PlanId) -> Self {
        Self { index: id.to_bits() as u32, tag: (id.to_bits() >> 32) as u32 }
    }
}

impl From<Plan> for PlanId {
    #[inline(always)]
    fn from(plan: Plan) -> Self {
        Self::from_bits(u64::from(plan.tag) << 32 | u64::from(plan.index))
    }
}

/// A plan in bincode's standard encoding, in place in its image.
#[repr(C)]
pub struct Bytes {
    pub data: *const u8,
    pub size: usize,
}

/// A plan's numbers, row after row, in place in its image and aligned for their type.
#[repr(C)]
pub struct Array {
    pub data: *const c_void,
    pub rows: usize,
    pub columns: usize,
}

/// The type of the numbers in a `planlib_array`.
#[allow(dead_code, reason = "it gives the header the codes of `planlib::NumberType`")]
#[repr(u32)]
pub enum NumberType {
    PlanlibI8 = 1,
    PlanlibI16,
    PlanlibI32,
    PlanlibI64,
    PlanlibU8,
    PlanlibU16,
    PlanlibU32,
    PlanlibU64,
    PlanlibF32,
    PlanlibF64,
}

/// Hands over a plan of any type as its bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn planlib_plan_bytes(view: *const View, plan: Plan, bytes: *mut Bytes) -> Status {
    // SAFETY: each pointer is null or valid.
    unsafe {
        fill(bytes, Bytes { data: ptr::null(), size: 0 }, || {
            let found = opened(view)?.plan_bytes(plan.into()).ok_or(Status::PlanlibUnknownPlan)?;
            Ok(Bytes { data: found.as_ptr(), size: found.len() })
        })
    }
}

/// Hands over a plan as an array, if the plans are arrays of this `planlib_number_type`.
///
/// A `Vec<f64>` has a row for each number, and a `Vec<[i16; 2]>` has two columns. A lone number or tuple is one row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn planlib_plan_array(
    view: *const View,
    plan: Plan,
    number_type: u32,
    array: *mut Array,
) -> Status {
    // SAFETY: each pointer is null or valid.
    unsafe {
        fill(array, Array { data: ptr::null(), rows: 0, columns: 0 }, || {
            let view = opened(view)?;
            view.plan_bytes(plan.into()).ok_or(Status::PlanlibUnknownPlan)?;
            let found = view.plan_array(plan.into()).filter(|found| found.number_type as u32 == number_type);
            let found = found.ok_or(Status::PlanlibOtherType)?;
            Ok(Array { data: found.bytes.as_ptr().cast(), rows: found.rows, columns: found.columns })
        })
    }
}

/// Writes what a call gives to `out`, or else `cleared`.
#[inline(always)]
pub(super) unsafe fn fill<T>(out: *mut T, cleared: T, call: impl FnOnce() -> Result<T, Status>) -> Status {
    if out.is_null() {
        return Status::PlanlibNullPointer;
    }
    let (value, status) = call().map_or_else(|status| (cleared, status), |value| (value, Status::PlanlibOk));
    // SAFETY: the pointer is not null, so it is valid.
    unsafe { out.write(value) };
    status
}
