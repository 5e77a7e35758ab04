//! Axes and their cells.

use planlib::{Axis, Space};

use crate::support::random;

#[test]
fn cells_follow_each_other_without_gap_or_overlap() {
    let mut rng = random::rng(0);
    for axis in (0..300).map(|_| random::axis("x".into(), &mut rng)) {
        let (min, max) = axis.range().into_inner();
        let last = (axis.cells() - 1) as u16;
        let (least, greatest) = axis.bounds_of_cells(0, last);
        assert_eq!((least, greatest), (min, max), "{axis:?}");
        for cell in (0..last).step_by(1 + usize::from(last) / 200) {
            let (start, end) = axis.bounds_of_cells(cell, cell);
            let next = axis.bounds_of_cells(cell + 1, last).0;
            assert!(start <= end, "cell {cell} of {axis:?}");
            if axis.value_count().is_some() {
                assert_eq!(next, end + 1.0, "cell {cell} of {axis:?}");
            } else {
                assert_eq!(next, end.next_up(), "cell {cell} of {axis:?}");
                let cells_before = (next - min) / (max - min) * f64::from(axis.cells());
                assert!((cells_before - f64::from(cell + 1)).abs() < 1e-6, "cell {cell} of {axis:?}");
            }
        }
    }
}

#[test]
fn an_integer_axis_shares_cells_only_past_65536_values() {
    assert_eq!(Axis::int("n", 1..=65_536).cells(), 65_536);
    assert_eq!(Axis::int("n", 1..=65_537).bounds_of_cells(0, 0), (1.0, 2.0));
    assert!(Axis::int("n", -(1 << 51)..=1 << 51).cells() <= 65_536);
}

#[test]
fn points_are_listed_once_with_the_last_axis_fastest() {
    let space = Space::new([Axis::int("n", -1..=47), Axis::choice("c", ["a", "b", "c"])]);
    let expected: Vec<_> = (-1..=47).flat_map(|n| (0..3).map(move |c| vec![f64::from(n), f64::from(c)])).collect();
    assert_eq!(space.points().map(|point| point.to_vec()).collect::<Vec<_>>(), expected);
    assert_eq!(space.point_count(), Some(147));
}

#[test]
fn counts_do_not_overflow() {
    let space = Space::new((0..32).map(|axis| Axis::int(format!("n{axis}"), 1..=65_536)));
    assert_eq!((space.point_count(), space.cell_count()), (None, 2f64.powi(512)));
    assert!(space.is_finite());
}

#[test]
fn distances_respect_the_kind_of_axis() {
    assert_eq!(Axis::real("x", 0.0..=80.0, 4).distance(70.0, 10.0), 0.75);
    assert_eq!(Axis::periodic("turn", 0.0..=80.0, 4).distance(70.0, 10.0), 0.25);
    assert_eq!(Axis::choice("c", ["a", "b", "c"]).distance(0.0, 1.0), 1.0);
    assert_eq!(Axis::int("n", 3..=3).distance(3.0, 3.0), 0.0);
}
