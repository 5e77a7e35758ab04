//! Counts the instructions and the stack of lookups in three libraries, from Rust, from C and as nested `if`s. It fails
//! if the firmware's own library is a fifth past a target. The counts move a little with each change to the builder.
#![no_std]
#![no_main]

#[allow(dead_code, reason = "only opening and a lookup are counted")]
#[path = "../../../../../bindings/c/src/api/mod.rs"]
mod api;
mod meter;

use api::{lookup::planlib_lookup_f32, status::Status, view::planlib_open};
use core::{ffi::CStr, hint::black_box, mem::MaybeUninit, panic::PanicInfo};
use cortex_m_semihosting::{debug, hprintln};
use firmware::{built, exit};
use meter::{Cost, cost};
use planlib::{LibraryView, WorldId};

struct Case<const AXES: usize> {
    name: &'static str,
    regions: usize,
    world: WorldId,
    axes: [&'static CStr; AXES],
    /// With the short lists, and with answers alone.
    images: [&'static [u8]; 2],
    uniform: &'static [[f32; AXES]],
    /// In every region, most on a border or one float beyond. Some are outside the space, but none wraps.
    borders: &'static [[f32; AXES]],
    /// Up to two turns outside a periodic axis.
    wrapping: &'static [[f32; AXES]],
    nested_ifs: unsafe extern "C" fn(*const f32) -> i32,
}

macro_rules! case {
    ($name:literal, $nested_ifs:ident, $regions:literal, $world:literal, $axes:expr) => {{
        unsafe extern "C" {
            fn $nested_ifs(readings: *const f32) -> i32;
        }
        Case {
            name: $name,
            regions: $regions,
            world: WorldId::from_digest($name, $world),
            axes: $axes,
            images: [built!($name, "-lists"), built!($name, "-answers")],
            uniform: bytemuck::cast_slice(built!($name, "-uniform")),
            borders: bytemuck::cast_slice(built!($name, "-borders")),
            wrapping: bytemuck::cast_slice(built!($name, "-wrapping")),
            nested_ifs: $nested_ifs,
        }
    }};
}

#[cortex_m_rt::entry]
fn main() -> ! {
    meter::start();
    let (routes, tours, packings) = include!(concat!(env!("OUT_DIR"), "/cases.rs"));
    let costs = report(&routes);
    report(&tours);
    report(&packings);
    for [open, uniform, borders] in costs {
        for (count, target) in [(open.worst, 150_000), (uniform.mean, 150), (uniform.worst.max(borders.worst), 250)] {
            assert!(count <= target + target / 5, "{count} instructions, for a target of {target}");
        }
        assert!(uniform.stack.max(borders.stack) <= 256);
    }
    exit(debug::EXIT_SUCCESS)
}

/// Prints a table. Returns, for each image, the cost of opening it and of uniform and border readings.
fn report<const AXES: usize>(case: &Case<AXES>) -> [[Cost; 3]; 2] {
    hprintln!("\n{}: {} regions on {} axes", case.name, case.regions, AXES);
    hprintln!("| what | mean instructions | worst | stack |");
    let names = case.axes.map(|name| name.to_str().unwrap());
    let costs = [("with short lists", case.images[0]), ("of answers alone", case.images[1])].map(|(kind, image)| {
        hprintln!("| an image {}: {} bytes |", kind, image.len());
        let open = |image: &&'static [u8]| LibraryView::open(image, case.world, &names);
        let view = open(&image).unwrap();
        let single = |readings: &[[f32; AXES]]| cost(readings.iter().copied(), move |reading| view.lookup(reading));
        let costs = [cost([image], open), single(case.uniform), single(case.borders)];
        for (what, cost) in ["open", "f32", "f32 at borders"].into_iter().zip(costs) {
            hprintln!("| {} | {} |", what, cost);
        }
        if !case.wrapping.is_empty() {
            hprintln!("| f32 that wraps | {} |", single(case.wrapping));
        }
        let wholes = case.uniform.iter().map(|reading| reading.map(|value| value as i32));
        hprintln!("| i32 | {} |", cost(wholes, move |reading| view.lookup(reading)));
        let doubles = case.uniform.iter().map(|reading| reading.map(f64::from));
        hprintln!("| f64 | {} |", cost(doubles, move |reading| view.lookup(reading)));
        report_c(case, image);
        for reading in case.uniform {
            // SAFETY: the function reads one value for each axis.
            let index = unsafe { (case.nested_ifs)(reading.as_ptr()) };
            assert_eq!(
                index,
                view.lookup(reading).map_or(-1, |id| id.index() as i32),
                "the nested ifs are another tree"
            );
        }
        costs
    });
    let nested_ifs = case.nested_ifs;
    for (what, readings) in [("", case.uniform), (" at borders", case.borders)] {
        // SAFETY: as above.
        let cost = cost(readings.iter().copied(), move |reading| unsafe { nested_ifs(reading.as_ptr()) });
        hprintln!("| nested ifs{} | {} |", what, cost);
    }
    costs
}

fn report_c<const AXES: usize>(case: &Case<AXES>, image: &[u8]) {
    let (world, names) = (case.world.digest().to_be_bytes(), case.axes.map(CStr::as_ptr));
    let (mut view, mut answer) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    let (view, answer, lookup) = (
        view.as_mut_ptr(),
        answer.as_mut_ptr(),
        black_box(planlib_lookup_f32 as unsafe extern "C" fn(*const _, _, _, _) -> _),
    );
    // SAFETY: each pointer has its own count.
    let status =
        unsafe { planlib_open(view, image.as_ptr().cast(), image.len(), world.as_ptr(), names.as_ptr(), AXES) };
    assert_eq!(status, Status::PlanlibOk);
    for (what, readings) in [("", case.uniform), (" at borders", case.borders)] {
        // SAFETY: as above.
        let cost =
            cost(readings.iter().copied(), move |reading| unsafe { lookup(view, reading.as_ptr(), AXES, answer) });
        hprintln!("| planlib_lookup_f32{} | {} |", what, cost);
    }
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    hprintln!("{}", info);
    exit(debug::EXIT_FAILURE)
}
