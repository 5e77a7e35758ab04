//! Bad settings are refused by name, before any solver call.

use planlib::{
    Approximator, Axis, BuildError, Builder,
    approx::{Sbe, Sc, ScActive, ScBias},
};

use crate::support::{
    assert_mentions, refusal,
    toys::{depots, parcels},
};

#[track_caller]
fn assert_refused(approximator: impl Approximator, setting: &str) {
    let (toy, called) = (depots(9), std::sync::OnceLock::new());
    let solver = |at: &planlib::Point| {
        called.get_or_init(|| ());
        toy.solve(at)
    };
    let error = refusal(Builder::new(&toy, solver).approximator(approximator));
    assert!(matches!(error, BuildError::Setting { name, .. } if name == setting), "{error}");
    assert!(called.get().is_none());
}

const NOT_POSITIVE: [f64; 4] = [0.0, -1.0, f64::NAN, f64::INFINITY];

#[test]
fn polls() {
    for bad in NOT_POSITIVE {
        assert_refused(Sc::default().radius(bad), "radius");
        assert_refused(ScBias::default().radius(bad), "radius");
        assert_refused(ScBias::default().bias(bad), "bias");
        assert_refused(ScBias::default().polling(Sc::default().radius(bad)), "radius");
        assert_refused(ScActive::default().polling(Sc::default().radius(bad)), "radius");
        assert_refused(ScActive::default().alpha(bad), "alpha");
        assert_refused(ScActive::default().landslide(bad), "landslide");
    }
    assert_refused(ScActive::default().alpha(1.01), "alpha");
    assert_refused(ScActive::default().landslide(0.99), "landslide");
}

#[cfg(feature = "svm")]
#[test]
fn machines() {
    use planlib::approx::{Kernel, Svm, SvmSbe};
    for bad in NOT_POSITIVE {
        assert_refused(Svm::default().penalty(bad), "penalty");
        assert_refused(Svm::default().width(bad), "width");
        assert_refused(SvmSbe::default().alpha(bad), "alpha");
        assert_refused(SvmSbe::default().svm(Svm::default().penalty(bad)), "penalty");
    }
    for degree in [0, 9] {
        assert_refused(Svm::default().kernel(Kernel::Polynomial { degree }), "degree");
    }
    assert_refused(Svm::default().width(1e-200), "width");
    assert_refused(Svm::default().penalty(1e200), "penalty");
}

#[test]
fn sbe_needs_two_axes() {
    let error = refusal(parcels(Axis::int("cm", 1..=80)).builder().approximator(Sbe::default()));
    assert_mentions(error, &["Sbe", "two axes", "has 1"]);
}
