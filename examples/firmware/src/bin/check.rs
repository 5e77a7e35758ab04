//! Compares the board's answers with the host's: those of both images with no heap, and then a `PlanLibrary`'s.
#![no_std]
#![no_main]

extern crate alloc;

use alloc::vec::Vec;
use core::{
    hint::black_box,
    panic::PanicInfo,
    sync::atomic::{AtomicU32, Ordering::SeqCst},
};
use cortex_m_semihosting::{debug, hprintln};
use firmware::{
    IMAGE, WORLD, built,
    checks::{HEAP, code},
    exit,
    robot::{AXES, cost},
};
use planlib::{Features, LibraryView, LoadError, PlanLibrary};

/// Not zero once software `f64` has run.
static USED_F64: AtomicU32 = AtomicU32::new(0);

core::arch::global_asm!(
    concat!(".irp name,", env!("SOFTWARE_F64")),
    r".section .text.spy_\name",
    r".global __wrap___aeabi_\name",
    ".thumb_func",
    r"__wrap___aeabi_\name:",
    "ldr r12, ={flag}",
    "str r12, [r12]",
    r"b __real___aeabi_\name",
    ".ltorg",
    ".endr",
    flag = sym USED_F64,
);

#[cortex_m_rt::entry]
fn main() -> ! {
    let (readings, answers) =
        (bytemuck::cast_slice(built!("readings.bin")), bytemuck::cast_slice(built!("answers.bin")));
    assert_eq!((readings.len(), answers.len()), (10_000, 10_000));
    check_views(readings, answers);
    // SAFETY: the macro's memory is its own, and nothing has allocated.
    unsafe {
        embedded_alloc::init!(HEAP, 64 * 1024);
    }
    check_library(readings, answers);
    refuse_forgeries();
    assert_eq!(HEAP.used(), 0, "memory leaked");
    exit(debug::EXIT_SUCCESS)
}

fn check_views(readings: &[[f64; 4]], answers: &[[u64; 5]]) {
    let [view, bare] = [built!("routes-lists"), IMAGE].map(|image| LibraryView::open(image, WORLD, &AXES).unwrap());
    let route = |id| view.plan_array(id).and_then(|array| array.numbers()).unwrap().as_chunks().0;
    let mut current = None;
    for (reading, expected) in readings.iter().zip(answers) {
        let (single, whole) = (reading.map(|value| value as f32), reading.map(|value| value as i32));
        let kept = view.lookup_keeping(&single, current);
        current = kept.ok().or(current);
        let best = view.lookup_best(reading, |id| cost(route(id), reading));
        let plain = |view: &LibraryView| [view.lookup(reading), view.lookup(&single), view.lookup(&whole)].map(code);
        assert_eq!((&plain(&view)[..], &[kept, best].map(code)[..]), expected.split_at(3), "at {reading:?}");
        assert_eq!(plain(&bare), expected[..3], "at {reading:?}, with answers alone");

        let within_turn = (0.0..=360.0).contains(&single[2]);
        assert!(!within_turn || !uses_f64(&view, &single), "at {single:?}");
        assert!(!within_turn || whole.iter().any(|value| value.unsigned_abs() > 1 << 24) || !uses_f64(&view, &whole));
        assert!(uses_f64(&view, reading), "the spies see nothing");
    }
    hprintln!("{} readings get the host's answers from both images", readings.len());
    hprintln!("no software f64 runs for f32 or integer readings");
}

#[inline(never)]
fn uses_f64(view: &LibraryView, reading: &impl Features) -> bool {
    USED_F64.store(0, SeqCst);
    let _ = black_box(view.lookup(black_box(reading)));
    USED_F64.load(SeqCst) != 0
}

fn load(blob: &[u8]) -> Result<PlanLibrary<Vec<[i16; 2]>>, LoadError> {
    PlanLibrary::from_bytes(blob, WORLD, &AXES)
}

fn check_library(readings: &[[f64; 4]], answers: &[[u64; 5]]) {
    let blob: &[u8] = built!("routes.plans");
    let library = load(blob).unwrap();
    for (reading, expected) in readings.iter().zip(answers) {
        assert_eq!(code(library.lookup_id(reading)), expected[0], "at {reading:?}");
    }
    hprintln!("a PlanLibrary gives them too, from a blob of {} bytes in {} of heap", blob.len(), HEAP.used());
}

fn refuse_forgeries() {
    // Blobs end to end, each after its length.
    let (mut rest, mut refused): (&[u8], _) = (built!("forgeries.bin"), 0);
    while let Some((&len, after)) = rest.split_first_chunk() {
        let blob;
        (blob, rest) = after.split_at(u32::from_le_bytes(len) as usize);
        assert!(load(blob).is_err(), "forgery {refused} loads");
        refused += 1;
    }
    hprintln!("{} blobs with forged lengths are refused", refused);
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    hprintln!("{}", info);
    exit(debug::EXIT_FAILURE)
}
