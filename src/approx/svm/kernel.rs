use linfa_svm::SvmParams;

use crate::BuildError;

/// Past this degree, kernel values differ by too many orders of magnitude to train on.
const MAX_DEGREE: u8 = 8;

/// The kernel of an [`Svm`](super::Svm). It sees vectors x and y that are centred, and scaled by
/// [`Svm::width`](super::Svm::width).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {
    /// The radial basis function, exp(−|x − y|²).
    Rbf,
    /// x · y, which gives flat borders.
    Linear,
    /// (x · y + 1) to the power of the degree.
    Polynomial {
        /// From 1 to 8.
        degree: u8,
    },
}

impl Kernel {
    pub(super) fn check(self) -> Result<(), BuildError> {
        let Self::Polynomial { degree } = self else { return Ok(()) };
        BuildError::require((1..=MAX_DEGREE).contains(&degree), "degree", &format!("from 1 to {MAX_DEGREE}"))
    }

    pub(super) fn training_params(self) -> SvmParams<f64, bool> {
        match self {
            Self::Rbf => SvmParams::new().gaussian_kernel(1.0),
            Self::Linear => SvmParams::new().linear_kernel(),
            Self::Polynomial { degree } => SvmParams::new().polynomial_kernel(1.0, degree.into()),
        }
    }

    /// The value that training uses. linfa's own function allocates, which is too slow for every point of a space.
    #[inline]
    pub(super) fn between(self, x: &[f64], y: &[f64]) -> f64 {
        let pairs = || x.iter().zip(y);
        let dot = || pairs().map(|(x, y)| x * y).sum::<f64>();
        match self {
            Self::Rbf => (-pairs().map(|(x, y)| (x - y) * (x - y)).sum::<f64>()).exp(),
            Self::Linear => dot(),
            Self::Polynomial { degree } => (dot() + 1.0).powi(degree.into()),
        }
    }
}
