//! What must be true of any image that opens, whoever wrote it.

use planlib::{Features, LibraryView};

/// Looks up values of every type and size. Panics if a plan does not exist, or its array is not whole.
pub fn use_view(view: LibraryView<'_>, axes: usize) {
    let values = [0.0, 1.0, 2.0, -2.0, 0.1, 5.25, 100.0, -170.0, 900_000.0, 3e9, f64::INFINITY, f64::NAN];
    for (turn, &odd) in values.iter().enumerate() {
        for axis in 0..axes {
            let mut point = vec![(turn % 2 + 1) as f64; axes];
            point[axis] = odd;
            use_reading(view, &point);
            use_reading(view, &point.iter().map(|&value| value as f32).collect::<Vec<_>>());
            use_reading(view, &point.iter().map(|&value| value as i32).collect::<Vec<_>>());
        }
    }
    for id in (0..view.plan_count()).map(|index| view.plan_id(index).unwrap()) {
        let _ = view.plan_bytes(id);
        if let Some(array) = view.plan_array(id) {
            assert_eq!(array.rows * array.columns * array.number_type.size(), array.bytes.len());
        }
    }
}

fn use_reading(view: LibraryView<'_>, reading: &impl Features) {
    let answer = view.lookup(reading);
    assert_eq!(view.lookup_keeping(reading, answer.ok()), answer);
    let best = view.lookup_best(reading, |id| Some(id.index()));
    for id in view.short_list(reading).into_iter().flatten().chain(answer).chain(best) {
        assert_eq!(view.plan_id(id.index()), Some(id));
    }
}
