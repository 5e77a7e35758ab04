//! Journals that were torn, damaged or forged.

use planlib::{JournalError, Point, Report, approx, limits::MAX_JOURNAL_RECORD_BYTES};
use std::{fs, ops::Range};

use crate::{
    journal::refusal_of,
    support::assert_mentions,
    watched::{Watched, bytes, sites},
};

const CALLS: usize = 5;

/// A whole journal. Where its records lie is taken from how the file grew, not from its contents.
struct Whole {
    watched: Watched,
    file: Vec<u8>,
    records: Vec<(Range<usize>, Point)>,
    blob: Vec<u8>,
}

impl Whole {
    fn new() -> Self {
        let (mut watched, mut sizes) = (Watched::new(), Vec::new());
        watched.toy = sites(3);
        let builder = watched.builder(CALLS).approximator(approx::Sss::default());
        let built = builder.on_progress(|_| sizes.push(fs::read(&watched.journal).unwrap().len())).build().unwrap();
        sizes.dedup();
        let records = sizes.windows(2).map(|pair| pair[0]..pair[1]).zip(watched.take_calls()).collect();
        Self { file: fs::read(&watched.journal).unwrap(), watched, records, blob: bytes(&built) }
    }

    fn with(&self, range: Range<usize>, replacement: &[u8]) -> Vec<u8> {
        [&self.file[..range.start], replacement, &self.file[range.end..]].concat()
    }

    /// Resumes from `file`. Just the calls whose records are `lost` may be made again, and only once.
    #[track_caller]
    fn resume(&self, file: &[u8], lost: impl Fn(&Range<usize>) -> bool) -> Report {
        fs::write(&self.watched.journal, file).unwrap();
        let build = || self.watched.builder(CALLS).approximator(approx::Sss::default()).build().unwrap();
        let resumed = build();
        build();
        let expected: Vec<_> = self.records.iter().filter(|it| lost(&it.0)).map(|it| it.1.clone()).collect();
        assert_eq!(self.watched.take_calls(), expected);
        assert!(bytes(&resumed) == self.blob);
        resumed.report
    }

    #[track_caller]
    fn refusal(&self, file: &[u8]) -> JournalError {
        fs::write(&self.watched.journal, file).unwrap();
        refusal_of(&self.watched.journal, self.watched.builder(CALLS))
    }
}

fn frame(length: usize, body_sum: u32) -> Vec<u8> {
    let length = length as u32;
    [length, crc32fast::hash(&length.to_le_bytes()), body_sum].map(u32::to_le_bytes).concat()
}

#[test]
fn a_torn_header_or_last_record_is_dropped() {
    let whole = Whole::new();
    let last = whole.records[CALLS - 1].0.clone();
    for length in (0..=whole.records[0].0.start).step_by(4).chain(last.start..=last.end) {
        let report = whole.resume(&whole.file[..length], |record| record.end > length);
        assert_eq!(report.journal_damage, if last.contains(&length) { length - last.start } else { 0 });
        assert!(fs::read(&whole.watched.journal).unwrap() == whole.file);
    }
}

#[test]
fn a_flipped_bit_in_the_middle_costs_one_record_and_is_reported() {
    let whole = Whole::new();
    let second = whole.records[1].0.clone();
    for at in second.clone() {
        let report = whole.resume(&whole.with(at..at + 1, &[whole.file[at] ^ 1 << (at % 8)]), |it| *it == second);
        assert_mentions(report, &[&format!("had {} torn or damaged bytes", second.len())]);
    }
}

#[test]
fn bytes_that_were_lost_added_or_overwritten_cost_only_the_records_that_they_touch() {
    let whole = Whole::new();
    let [second, third] = [1, 2].map(|index| whole.records[index].0.clone());
    let inside = second.start + 14;
    for range in [inside..inside + 1, inside..second.end, inside..third.start + 14, second.start + 2..third.end] {
        for replacement in [vec![], vec![0xA5; range.len()], vec![0; 4096], vec![0xFF; 4096]] {
            let touched = |record: &Range<usize>| record.start < range.end && range.start < record.end;
            assert!(whole.resume(&whole.with(range.clone(), &replacement), touched).journal_damage > 0);
        }
    }
}

#[test]
fn a_lost_record_does_not_lead_an_approximator_that_learns_astray() {
    let watched = Watched::new();
    let unbroken = watched.builder(40).build().unwrap();
    let mut file = fs::read(&watched.journal).unwrap();
    let early = file.len() / 4;
    file[early] ^= 1;
    fs::write(&watched.journal, file).unwrap();
    assert!(bytes(&watched.builder(40).build().unwrap()) == bytes(&unbroken));
    assert_eq!(watched.take_calls().len(), 41);
}

#[test]
fn a_forged_length_hides_no_record() {
    let whole = Whole::new();
    let at = whole.records[1].0.start;
    for length in [0, 60, whole.file.len(), MAX_JOURNAL_RECORD_BYTES + 1, u32::MAX as usize] {
        assert_eq!(whole.resume(&whole.with(at..at, &frame(length, 0)), |_| false).journal_damage, 12);
    }
}

#[test]
fn a_damaged_header_is_refused() {
    let whole = Whole::new();
    for at in 0..whole.records[0].0.start {
        match (at, whole.refusal(&whole.with(at..at + 1, &[whole.file[at] ^ 4]))) {
            (..8, JournalError::NotAJournal) | (8..12, JournalError::OtherVersion(_)) => {}
            (12.., JournalError::Corrupt(0)) => {}
            (_, other) => panic!("byte {at}: {other}"),
        }
    }
}

#[test]
fn frames_that_no_accident_could_make_are_refused() {
    let whole = Whole::new();
    let at = whole.records[1].0.start;
    // A call whose point claims 2^64 - 1 values.
    let body = [[0, 253].as_slice(), &[0xFF; 8]].concat();
    let endless = [frame(body.len(), crc32fast::hash(&body)), body].concat();
    assert!(matches!(whole.refusal(&whole.with(at..at, &endless)), JournalError::Corrupt(place) if place == at));
    // Summing each of these would take time in the square of the file's length.
    let overlapping = frame(1 << 20, 0).repeat(1 << 18);
    assert!(matches!(whole.refusal(&whole.with(at..at, &overlapping)), JournalError::Corrupt(_)));
}
