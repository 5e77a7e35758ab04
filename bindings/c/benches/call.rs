//! Times a lookup through the C interface against `PlanLibrary::lookup`, on the same libraries and readings.
//!
//! The C function is called through a pointer that the compiler cannot see through, and the Rust one is inlined.

#[allow(dead_code, reason = "only a lookup is timed")]
#[path = "../src/api/mod.rs"]
mod api;

use api::{
    lookup::{Answer, planlib_lookup_f32, planlib_lookup_f64, planlib_lookup_i32},
    status::Status,
    view::{View, planlib_open},
};
use planlib::{
    Builder, Number, PlanLibrary,
    domains::tsp::{Area, Tsp},
    rand::{RngExt, SeedableRng},
    rand_chacha::ChaCha8Rng,
};
use std::{error::Error, ffi::CString, hint::black_box, mem::MaybeUninit, time::Instant};

const READINGS: usize = 1 << 14;
const PASSES: usize = 100;

type Lookup<T> = unsafe extern "C" fn(*const View, *const T, usize, *mut Answer) -> Status;

fn main() -> Result<(), Box<dyn Error>> {
    println!("| axes | regions | readings | `PlanLibrary::lookup`, ns | C, ns | ratio |\n|---|---|---|---|---|---|");
    compare::<2>(1024)?;
    compare::<4>(1024)?;
    compare::<4>(16_384)
}

fn compare<const AXES: usize>(regions: usize) -> Result<(), Box<dyn Error>> {
    let area = Area::Real { x: 0.0..=100.0, y: 0.0..=100.0, cells: 1024 };
    let tsp = Tsp::random(20, 7)?.with_area(area)?.with_new_cities(AXES / 2)?;
    let library = Builder::new(&tsp, |cities| tsp.solve(cities)).max_regions(regions).build()?.library;
    let (image, world) = (library.to_image()?, library.map().world().digest().to_be_bytes());
    let names = library.space().names().into_iter().map(CString::new).collect::<Result<Vec<_>, _>>()?;
    let (names, mut view) = (names.iter().map(|name| name.as_ptr()).collect::<Vec<_>>(), MaybeUninit::uninit());
    // SAFETY: each pointer has its own count.
    let status = unsafe {
        planlib_open(view.as_mut_ptr(), image.as_ptr().cast(), image.len(), world.as_ptr(), names.as_ptr(), AXES)
    };
    assert_eq!(status, Status::PlanlibOk);
    row::<_, _, AXES>(&library, view.as_ptr(), planlib_lookup_f64, |value| value);
    row::<_, _, AXES>(&library, view.as_ptr(), planlib_lookup_f32, |value| value as f32);
    row::<_, _, AXES>(&library, view.as_ptr(), planlib_lookup_i32, |value| value as i32);
    Ok(())
}

fn row<P, T: Number, const AXES: usize>(
    library: &PlanLibrary<P>,
    view: *const View,
    call: Lookup<T>,
    cast: fn(f64) -> T,
) {
    let (mut rng, call, mut answer) = (ChaCha8Rng::seed_from_u64(0), black_box(call), Answer::default());
    let readings: Vec<[T; AXES]> =
        (0..READINGS).map(|_| std::array::from_fn(|_| cast(rng.random_range(0.0..100.0)))).collect();
    let rust = fastest(&readings, |reading| black_box(library.lookup(reading).ok()).is_some());
    // SAFETY: the view is open, and the reading has `AXES` values.
    let c =
        fastest(&readings, |reading| unsafe { call(view, reading.as_ptr(), AXES, &mut answer) } == Status::PlanlibOk);
    let (regions, name) = (library.map().region_count(), std::any::type_name::<T>());
    println!("| {AXES} | {regions} | `{name}` | {rust:.1} | {c:.1} | {:.2} |", c / rust);
}

/// Nanoseconds a lookup, in the fastest pass.
fn fastest<R>(readings: &[R], mut answers: impl FnMut(&R) -> bool) -> f64 {
    let passes = (0..PASSES).map(|_| {
        let start = Instant::now();
        assert!(black_box(readings).iter().all(&mut answers));
        start.elapsed()
    });
    passes.min().unwrap_or_default().as_nanos() as f64 / readings.len() as f64
}
