//! A domain with `clearance` and no `holds_over`.

use planlib::{
    Axis, Builder, Domain, Space, WorldId,
    testkit::{Law, Violation, check_domain, check_library},
};

use crate::support::assert_mentions;

/// A mast must keep its distance from a post. A label makes the post thicker.
#[derive(Clone)]
struct Mast {
    slopes: Vec<f64>,
    /// The clearance that is stated, from the true one and the point.
    stated: fn(f64, &[f64; 3]) -> f64,
}

const PLACES: [f64; 4] = [1.0, 4.0, 6.5, 9.0];

fn gap(place: f64, &[x, y, thick]: &[f64; 3]) -> f64 {
    (x - place).hypot(y) - 1.0 - 0.5 * thick
}

impl Mast {
    fn new(stated: fn(f64, &[f64; 3]) -> f64) -> Self {
        Self { slopes: vec![1.0, 1.0, 0.5], stated }
    }

    fn solve(&self, post: &[f64; 3]) -> Option<f64> {
        PLACES.into_iter().find(|place| self.cost(place, post).is_some())
    }

    #[track_caller]
    fn breaks(self, law: Law) -> Violation {
        let violation = check_domain(|| self.clone(), Self::solve).unwrap_err();
        assert_eq!(violation.law, law, "{violation}");
        violation
    }
}

impl Domain for Mast {
    type Instance = [f64; 3];
    type Plan = f64;

    fn world(&self) -> WorldId {
        WorldId::new("mast/1", &PLACES)
    }

    fn space(&self) -> Space {
        let [x, y] = [("x", 0.0..=10.0), ("y", -2.0..=2.0)].map(|(name, range)| Axis::real(name, range, 64));
        Space::new([x.with_margin(0.1), y, Axis::choice("post", ["thin", "thick"])])
    }

    fn instance(&self, point: &[f64]) -> [f64; 3] {
        point.try_into().unwrap()
    }

    /// It rounds otherwise than `gap` does.
    fn cost(&self, &place: &f64, &[x, y, thick]: &[f64; 3]) -> Option<f64> {
        ((x - place).powi(2) + y * y > (1.0 + 0.5 * thick).powi(2)).then_some(place)
    }

    fn clearance(&self, &place: &f64, post: &[f64; 3]) -> Option<f64> {
        Some((self.stated)(gap(place, post), post))
    }

    fn clearance_slopes(&self) -> Vec<f64> {
        self.slopes.clone()
    }
}

#[test]
fn a_true_clearance_passes_and_so_does_a_cautious_one() {
    let exact = Mast::new(|gap, _| gap);
    let unknown = Mast { slopes: vec![1.0, 1.0, f64::INFINITY], ..exact.clone() };
    let rounded = Mast { slopes: vec![1.01, 1.01, 0.51], stated: |gap, _| f64::from(gap as f32) };
    for mast in [exact, unknown, rounded, Mast::new(|gap, _| gap.clamp(0.0, 0.3))] {
        let checked = check_domain(|| mast.clone(), Mast::solve).unwrap();
        assert!(checked.clearances > 100_000, "{checked:?}");
    }
}

#[test]
fn its_library_passes() {
    let mast = Mast::new(|gap, _| gap);
    let built = Builder::new(&mast, |post| mast.solve(post)).solver_calls(20).build().unwrap();
    let checked = check_library(&mast, &built.library).unwrap();
    assert!(checked.answered > checked.points / 2, "{checked:?}");
}

#[test]
fn a_sign_that_disagrees_with_cost() {
    let hopeful = Mast::new(|gap, _| gap + 1e-4).breaks(Law::ClearanceMatchesCost);
    assert_mentions(hopeful, &["`cost` is None"]);
    assert_mentions(Mast::new(|gap, _| gap - 1e-4).breaks(Law::ClearanceMatchesCost), &["`cost` is Some"]);
    Mast::new(|gap, post| if post[0] == 10.0 { f64::NAN } else { gap }).breaks(Law::ClearanceMatchesCost);
}

#[test]
fn slopes_that_are_missing_or_a_little_too_low() {
    let with = |slopes: &[f64]| Mast { slopes: slopes.into(), stated: |gap, _| gap }.breaks(Law::SlopesBoundClearance);
    assert_mentions(with(&[]), &["each of the 3 axes"]);
    assert_mentions(with(&[1.0, f64::NAN, 1.0]), &["NaN"]);
    assert_mentions(with(&[1.0, 0.999, 0.5]), &["at y =", "0.999 is stated"]);
    assert_mentions(with(&[1.0, 1.0, 0.0]), &["at post ="]);
}

#[test]
fn a_small_jump_that_generous_slopes_hide_over_any_long_way() {
    let jumps: fn(f64, &[f64; 3]) -> f64 = |gap, post| if post[0] > 7.3 { 1.02 * gap } else { gap };
    assert_mentions(Mast { slopes: vec![5.0; 3], stated: jumps }.breaks(Law::SlopesBoundClearance), &["at x = 7."]);
}

#[test]
fn a_clearance_that_is_wrong_only_in_the_margin_past_an_end() {
    let clamped = Mast::new(|gap, post| if post[0] < 0.0 { gap.abs() } else { gap });
    assert!(check_domain(|| clamped.clone(), Mast::solve).unwrap_err().point.unwrap()[0] < 0.0);
}
