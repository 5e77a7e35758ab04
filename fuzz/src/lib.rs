//! What the targets share.

use planlib::domains::ParseError;
use std::fmt::Debug;

const MEMORY_CAP: u64 = 256 << 20;

/// Panics if the work takes too much memory. libFuzzer's own limit on allocations needs a sanitizer, so nightly Rust.
pub fn within_memory_cap<T>(work: impl FnOnce() -> T) -> T {
    let mut result = None;
    let peak = allocation_counter::measure(|| result = Some(work())).bytes_max;
    assert!(peak <= MEMORY_CAP, "the input takes {peak} bytes");
    result.unwrap()
}

/// Parses the bytes as a reader of files does. An error must name one of the lines, and the text must give the same
/// result as Windows would save it.
pub fn parse_checked<T: Debug + PartialEq>(bytes: &[u8], parse: impl Fn(&str) -> Result<T, ParseError>) -> Option<T> {
    let text = String::from_utf8_lossy(bytes);
    let parsed = within_memory_cap(|| parse(&text));
    if let Err(error) = &parsed {
        assert!((1..=text.split(['\n', '\r']).count()).contains(&error.line), "{error}");
    }
    if !text.contains('\r') {
        assert_eq!(parse(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), parsed);
    }
    parsed.ok()
}
