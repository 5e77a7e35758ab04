//! Any saved portfolio is refused, or gives schedules that name its solvers and keep to its cutoff.
//!
//! The input is the file's body, which gets a valid header. It is also tried as a whole file.
#![no_main]

use planlib::portfolio::{FORMAT_VERSION, Model};

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let _ = Model::from_bytes(body);
    let header = [FORMAT_VERSION, 20 + body.len() as u32, crc32fast::hash(body)].map(u32::to_le_bytes);
    let file = [b"\x89PLANPFO", header.as_flattened(), body].concat();
    let Ok(model) = planlib_fuzz::within_memory_cap(|| Model::from_bytes(&file)) else { return };
    let runs = model.runs();
    for features in
        [&runs.records()[0].features, &vec![f64::MAX; runs.feature_count()], &vec![f64::NAN; runs.feature_count()]]
    {
        let schedule = model.schedule(features);
        assert!(schedule.iter().all(|slot| slot.solver < runs.solver_count() && slot.seconds > 0.0));
        assert!(schedule.iter().map(|slot| slot.seconds).sum::<f64>() <= runs.cutoff());
    }
    model.to_bytes().unwrap();
});
