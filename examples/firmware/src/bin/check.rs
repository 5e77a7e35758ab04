//! Compares the board's answers with the host's, and feeds it blobs with forged lengths.
#![no_std]
#![no_main]

use core::panic::PanicInfo;
use cortex_m_semihosting::{debug, hprintln};
use firmware::{BLOB, HEAP, answers::answers, exit, load, start_heap};

static READINGS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/readings.bin"));
static HOST_ANSWERS: &str = include_str!(concat!(env!("OUT_DIR"), "/answers.txt"));
/// Blobs end to end, each after its length.
static FORGERIES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/forgeries.bin"));

#[cortex_m_rt::entry]
fn main() -> ! {
    start_heap();
    compare_answers();
    refuse_forgeries();
    assert_eq!(HEAP.used(), 0, "memory leaked");
    exit(debug::EXIT_SUCCESS)
}

fn compare_answers() {
    let library = load(BLOB).unwrap();
    let (regions, plans) = (library.map().region_count(), library.plans().len());
    hprintln!("blob: {} bytes, {} regions, {} plans", BLOB.len(), regions, plans);
    hprintln!("heap in use: {} bytes", HEAP.used());
    let readings: &[[[u8; 8]; 4]] = READINGS.as_chunks().0.as_chunks().0;
    assert_eq!(readings.len(), HOST_ANSWERS.lines().count());
    let mut current = None;
    for (reading, expected) in readings.iter().zip(HOST_ANSWERS.lines()) {
        let reading = reading.map(f64::from_le_bytes);
        assert_eq!(answers(&library, &reading, &mut current), expected, "at {reading:?}");
    }
    hprintln!("{} readings get the host's answers", readings.len());
}

fn refuse_forgeries() {
    let (mut rest, mut refused) = (FORGERIES, 0);
    while let Some((&len, after)) = rest.split_first_chunk() {
        let blob;
        (blob, rest) = after.split_at(u32::from_le_bytes(len) as usize);
        assert!(load(blob).is_err(), "forgery {refused} loads");
        refused += 1;
    }
    hprintln!("{} forged lengths are refused", refused);
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    hprintln!("{}", info);
    exit(debug::EXIT_FAILURE)
}
