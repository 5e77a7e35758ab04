/// Why a lookup has no plan. Axes are counted from 0, in feature order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Miss {
    /// The instance does not have one feature for each axis.
    #[error("the library has {expected} axes, and the instance has {found} features")]
    WrongFeatureCount {
        /// The number of axes.
        expected: usize,
        /// The number of features given.
        found: usize,
    },
    /// A feature is NaN.
    #[error("the feature for axis {axis} is not a number")]
    NotANumber {
        /// The first axis at fault.
        axis: usize,
    },
    /// A feature lies beyond an end of its axis.
    #[error("the feature for axis {axis} is outside the axis")]
    OutsideAxis {
        /// The first axis at fault.
        axis: usize,
    },
    /// A feature on an integer or choice axis is not a whole number.
    #[error("the feature for axis {axis} is between two of the axis's values")]
    BetweenValues {
        /// The first axis at fault.
        axis: usize,
    },
    /// The library knows no plan that works here.
    #[error("no plan is known here")]
    NoPlanKnown,
    /// The library has plans that may work here, but none was shown to work throughout the region.
    /// [`lookup_best`](crate::PlanLibrary::lookup_best) checks them at the instance itself.
    #[error("no plan was shown feasible here")]
    NotShownFeasible,
}
