/// Why a lookup has no plan. Axes are counted from 0, in feature order.
///
/// ```
/// use planlib::Miss;
///
/// fn next_step(miss: Miss) -> &'static str {
///     match miss {
///         Miss::NoPlanKnown | Miss::NotShownFeasible | Miss::OutsideAxis { .. } => "stop, and call the planner",
///         _ => "check the sensor",
///     }
/// }
/// let miss = Miss::NotANumber { axis: 1 };
/// assert_eq!((miss.name(), miss.axis(), next_step(miss)), ("not_a_number", Some(1), "check the sensor"));
/// ```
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
    /// The library has plans that may work here, but none was shown to.
    /// [`lookup_best`](crate::PlanLibrary::lookup_best) and [`lookup_any`](crate::PlanLibrary::lookup_any) check more
    /// of them at the instance itself.
    #[error("no plan was shown feasible here")]
    NotShownFeasible,
}

impl Miss {
    /// The miss for a value that its axis does not accept. `spanned` is whether it lies between the axis's ends.
    #[inline(always)]
    pub(in crate::runtime) fn of_value(axis: usize, is_nan: bool, spanned: bool) -> Self {
        match (is_nan, spanned) {
            (true, _) => Self::NotANumber { axis },
            (_, true) => Self::BetweenValues { axis },
            _ => Self::OutsideAxis { axis },
        }
    }

    /// A name that never changes, for logs and other programs: the variant's, in snake case.
    pub fn name(self) -> &'static str {
        match self {
            Self::WrongFeatureCount { .. } => "wrong_feature_count",
            Self::NotANumber { .. } => "not_a_number",
            Self::OutsideAxis { .. } => "outside_axis",
            Self::BetweenValues { .. } => "between_values",
            Self::NoPlanKnown => "no_plan_known",
            Self::NotShownFeasible => "not_shown_feasible",
        }
    }

    /// The axis whose feature is at fault, if one is.
    pub fn axis(self) -> Option<usize> {
        match self {
            Self::NotANumber { axis } | Self::OutsideAxis { axis } | Self::BetweenValues { axis } => Some(axis),
            _ => None,
        }
    }
}
