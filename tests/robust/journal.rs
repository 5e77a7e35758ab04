//! What a journal saves, and which journals are refused.

use planlib::{
    Axis, BuildError, Builder, Domain, Fallible, JournalError, Point, WorldId, approx, limits::MAX_JOURNAL_RECORD_BYTES,
};
use std::{
    fs,
    path::Path,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use crate::{
    support::{
        assert_mentions, refusal,
        toy::Toy,
        toys::{grid, parcels},
    },
    watched::{Watched, approximators, bytes, sites},
};

/// Why a build refuses a journal, which it must leave as it was.
#[track_caller]
pub fn refusal_of<D: Domain>(path: &Path, builder: Builder<'_, D>) -> JournalError {
    let before = fs::read(path).ok();
    let error = refusal(builder.journal(path).retry_failures());
    assert!(fs::read(path).ok() == before, "the journal was changed");
    assert_mentions(&error, &[path.to_str().unwrap()]);
    let BuildError::Journal { cause, .. } = error else { panic!("{error}") };
    cause
}

#[test]
fn a_second_build_repeats_no_call_and_a_journal_never_shows_in_the_bytes() {
    for approximator in approximators() {
        let watched = Watched::new();
        let plain = watched.toy.builder().solver_calls(40).audit(5).approximator(&approximator).build().unwrap();
        let build = || watched.builder(40).audit(5).approximator(&approximator).build().unwrap();
        let (first, paid) = (build(), watched.take_calls().len());
        let second = build();
        assert_eq!(watched.take_calls().len(), 0, "{}", approximator.name());
        assert!(bytes(&first) == bytes(&plain) && bytes(&second) == bytes(&plain), "{}", approximator.name());
        assert_eq!((first.report.replayed_calls, second.report.replayed_calls), (0, paid));
        assert_eq!(second.report.solver_calls, paid);
        assert_mentions(second.report, &[&format!("answered {paid} of the calls")]);
    }
}

#[test]
fn a_larger_budget_pays_only_for_the_extra_calls() {
    let watched = Watched::new();
    watched.builder(25).build().unwrap();
    assert_eq!(watched.take_calls().len(), 25);
    let larger = watched.builder(60).build().unwrap();
    assert_eq!(watched.take_calls().len(), 35);
    assert!(bytes(&larger) == bytes(&watched.toy.builder().solver_calls(60).build().unwrap()));
}

#[test]
fn each_result_is_in_the_file_before_anything_hears_of_it() {
    let (watched, sizes) = (Watched::new(), Mutex::new(Vec::new()));
    let note = |done| sizes.lock().unwrap().push((done, fs::metadata(&watched.journal).unwrap().len()));
    watched.builder(12).on_progress(|progress| note(progress.calls_done)).build().unwrap();
    let whole = fs::read(&watched.journal).unwrap();
    for (done, size) in sizes.lock().unwrap().drain(..) {
        fs::write(&watched.journal, &whole[..size as usize]).unwrap();
        assert_eq!(watched.builder(12).build().unwrap().report.replayed_calls, done);
    }
}

#[test]
fn failures_and_unsolvable_points_are_kept_until_they_are_retried() {
    let (watched, toy, calls) = (Watched::new(), parcels(Axis::int("cm", 71..=90)), AtomicUsize::new(0));
    let build = |is_mended: bool, retries: bool| {
        let solver = Fallible::new(|cm: &Point| {
            calls.fetch_add(1, Relaxed);
            if is_mended || cm[0] > 73.0 { Ok(toy.solve(cm)) } else { Err("no licence") }
        });
        let builder = Builder::with_solver(&toy, solver).approximator(approx::Sss::default()).journal(&watched.journal);
        let report = if retries { builder.retry_failures() } else { builder }.build().unwrap().report;
        (calls.swap(0, Relaxed), report.failed_calls, report.unsolvable_calls)
    };
    assert_eq!(build(false, false), (20, 3, 10));
    assert_eq!(build(true, false), (0, 3, 10));
    assert_eq!(build(true, true), (13, 0, 10));
    assert_eq!(build(true, false), (0, 0, 10));
}

#[test]
fn a_solver_that_never_worked_is_called_again_once_it_is_mended() {
    for budget in [4, 30] {
        let watched = Watched::new();
        let broken = Builder::with_solver(&watched.toy, Fallible::new(|_: &Point| Err("no licence")));
        assert_mentions(refusal(broken.solver_calls(budget).journal(&watched.journal)), &["no licence"]);
        assert_eq!(watched.builder(budget).build().unwrap().report.failed_calls, 0);
        assert_eq!(watched.take_calls().len(), budget);
    }
}

#[test]
fn a_journal_of_another_world_or_plan_type_is_refused_and_left_untouched() {
    let watched = Watched::new();
    let path = &watched.journal;
    watched.builder(5).build().unwrap();
    // Not even a torn end may be tidied away.
    fs::write(path, [fs::read(path).unwrap(), vec![7; 5]].concat()).unwrap();

    let mut toy = sites(20);
    toy.world = WorldId::new("toy/1", &1);
    assert!(matches!(refusal_of(path, toy.builder()), JournalError::OtherWorld));
    // The recorded bytes would decode as this type.
    let unsigned = Toy::new(grid(20), [(1u64, 1u64)], |_, _| Some(1.0));
    assert!(matches!(refusal_of(path, unsigned.builder()), JournalError::OtherPlanType));
}

#[test]
fn what_is_no_journal_is_refused_and_left_untouched() {
    let watched = Watched::new();
    let (path, builder) = (&watched.journal, || watched.toy.builder().solver_calls(5));
    for contents in [b"notes\n".to_vec(), bytes(&builder().build().unwrap())] {
        fs::write(path, contents).unwrap();
        assert!(matches!(refusal_of(path, builder()), JournalError::NotAJournal));
    }
    fs::write(path, b"PLANJRNL\x63\0\0\0").unwrap();
    assert!(matches!(refusal_of(path, builder()), JournalError::OtherVersion(99)));
    for path in [path.parent().unwrap(), &path.with_file_name("missing").join("journal")] {
        assert!(matches!(refusal_of(path, builder()), JournalError::Io(_)));
    }
}

#[test]
fn a_journal_in_use_is_refused_and_the_first_build_goes_on() {
    let (watched, mut second) = (Watched::new(), None);
    let first = watched.builder(5).on_progress(|progress| {
        if progress.calls_done == 3 {
            second = Some(refusal_of(&watched.journal, watched.toy.builder()));
        }
    });
    first.build().unwrap();
    assert!(matches!(second, Some(JournalError::InUse)));
    assert_eq!(watched.builder(5).build().unwrap().report.replayed_calls, 5);
}

#[test]
fn a_plan_past_the_record_limit_stops_the_build_but_an_endless_message_does_not() {
    let (watched, toy) = (Watched::new(), Toy::<String>::new([Axis::int("x", 0..=1)], [], |_, _| Some(1.0)));
    let builder = |answer: Result<usize, usize>| {
        let solver = Fallible::new(move |at: &Point| match answer {
            _ if at[0] == 0.0 => Ok(Some(String::new())),
            Ok(length) => Ok(Some("a".repeat(length))),
            Err(length) => Err("é".repeat(length)),
        });
        Builder::with_solver(&toy, solver).approximator(approx::Sss::default()).journal(&watched.journal)
    };
    assert_eq!(builder(Err(MAX_JOURNAL_RECORD_BYTES)).build().unwrap().report.failed_calls, 1);
    let too_large = refusal(builder(Ok(MAX_JOURNAL_RECORD_BYTES)).retry_failures());
    assert_mentions(too_large, &["the limit is 16777216"]);
    for replayed in [1, 2] {
        let report = builder(Ok(MAX_JOURNAL_RECORD_BYTES - 64)).retry_failures().build().unwrap().report;
        assert_eq!((report.replayed_calls, report.failed_calls), (replayed, 0));
    }
}

#[test]
fn a_fault_in_cost_loses_none_of_the_solvers_work() {
    type Cost = fn(&u32, &[f64]) -> Option<f64>;
    let (right, picky): (Cost, Cost) = (|_, _| Some(1.0), |&size, _| (size > 3).then_some(1.0));
    let (rejecting, panicking): (Cost, Cost) = (|_, _| None, |_, _| panic!("not written yet"));
    let (file, calls) = (tempfile::NamedTempFile::new().unwrap(), AtomicUsize::new(0));
    // The solver's calls, and the failed calls of a build that succeeds.
    let build = |cost: Cost, retries: bool| {
        let toy = Toy::new([Axis::int("cm", 1..=8)], [], cost);
        let builder = Builder::new(&toy, |cm| {
            calls.fetch_add(1, Relaxed);
            Some(cm[0] as u32)
        });
        let builder = builder.approximator(approx::Sss::default()).solver_calls(8).threads(1).journal(file.path());
        let builder = if retries { builder.retry_failures() } else { builder };
        let built = builder.build().ok();
        (calls.swap(0, Relaxed), built.map(|built| built.report.failed_calls))
    };
    assert_eq!(build(panicking, false), (1, None));
    assert_eq!(build(picky, false), (7, Some(3)));
    assert_eq!(build(picky, false), (0, Some(3)));
    assert_eq!(build(picky, true), (3, Some(3)));
    assert_eq!(build(right, false), (0, Some(0)));
    // After a build without plans, either `cost` or the solver may have been mended.
    fs::write(&file, "").unwrap();
    assert_eq!([build(rejecting, false), build(rejecting, false)], [(8, None); 2]);
    assert_eq!(build(right, false), (0, Some(0)));
}
