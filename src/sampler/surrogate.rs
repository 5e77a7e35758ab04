//! Local models of a plan's cost: quadratics, fitted by ridge regression to the values seen in a region.
//!
//! A model is fitted in the region's own coordinates and stored in the space's, so models from different regions
//! share one set of features at a point, and one can correct another.

use crate::{Point, Region, Space};

/// With more axes than this, a model has no products of two different ones.
const MAX_COUPLED_AXES: usize = 8;
/// The ridge on the linear and on the quadratic terms. The first pair all but interpolates; the second suits values
/// that are few or rough. Each fit takes the one that predicts its own values better.
const RIDGES: [[f64; 2]; 2] = [[1e-9, 1e-7], [1e-2, 1.0]];

/// The terms of a model: a constant, each axis, and products of two axes.
pub(crate) struct Basis {
    whole: Frame,
    products: Vec<(usize, usize)>,
}

/// Coordinates that run from -1 to 1 across a region.
struct Frame {
    centre: Point,
    scale: Point,
}

impl Frame {
    fn of(region: &Region) -> Self {
        let ends = region.min().iter().zip(region.max());
        let (centre, scale) =
            ends.map(|(min, max)| (min.midpoint(*max), if min < max { 2.0 / (max - min) } else { 0.0 })).unzip();
        Self { centre, scale }
    }
}

impl Basis {
    pub(crate) fn new(space: &Space) -> Self {
        let axes = space.axes().len();
        let pairs = (0..axes).flat_map(|first| (first..axes).map(move |second| (first, second)));
        let products = pairs.filter(|(first, second)| first == second || axes <= MAX_COUPLED_AXES).collect();
        Self { whole: Frame::of(&space.bounds()), products }
    }

    pub(crate) fn terms(&self) -> usize {
        1 + self.whole.centre.len() + self.products.len()
    }

    /// Enough points to fit every term, and to tell how well.
    pub(crate) fn points_needed(&self) -> usize {
        self.terms() + self.terms() / 4 + 3
    }

    pub(crate) fn features(&self, point: &[f64]) -> Vec<f64> {
        self.features_in(&self.whole, point)
    }

    fn features_in(&self, frame: &Frame, point: &[f64]) -> Vec<f64> {
        let mut features = Vec::with_capacity(self.terms());
        features.push(1.0);
        features.extend((0..point.len()).map(|axis| (point[axis] - frame.centre[axis]) * frame.scale[axis]));
        for &(first, second) in &self.products {
            features.push(features[1 + first] * features[1 + second]);
        }
        features
    }

    /// The same polynomial, in the coordinates of the whole space.
    fn widen(&self, frame: &Frame, local: &[f64]) -> Vec<f64> {
        let (axes, whole) = (frame.centre.len(), &self.whole);
        let gain = |axis: usize| if frame.scale[axis] > 0.0 { frame.scale[axis] / whole.scale[axis] } else { 0.0 };
        let offset = |axis: usize| (whole.centre[axis] - frame.centre[axis]) * frame.scale[axis];
        let mut wide = vec![0.0; local.len()];
        wide[0] = local[0];
        for axis in 0..axes {
            wide[0] += local[1 + axis] * offset(axis);
            wide[1 + axis] = local[1 + axis] * gain(axis);
        }
        for (term, &(a, b)) in (1 + axes..).zip(&self.products) {
            wide[0] += local[term] * offset(a) * offset(b);
            wide[1 + a] += local[term] * gain(a) * offset(b);
            wide[1 + b] += local[term] * gain(b) * offset(a);
            wide[term] = local[term] * gain(a) * gain(b);
        }
        wide
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Surrogate {
    /// Terms that are left out are 0.
    weights: Vec<f64>,
    /// The root mean square of the errors when each value is predicted from the others.
    pub(crate) error: f64,
}

impl Surrogate {
    pub(crate) fn constant(value: f64, error: f64) -> Self {
        Self { weights: vec![value], error }
    }

    #[inline]
    pub(crate) fn at(&self, features: &[f64]) -> f64 {
        dot(&self.weights, features)
    }

    /// Turns a fit to what `prior` gets wrong into a model of the values themselves.
    pub(crate) fn added_to(mut self, prior: &Self) -> Self {
        self.weights.resize(self.weights.len().max(prior.weights.len()), 0.0);
        self.weights.iter_mut().zip(&prior.weights).for_each(|(weight, prior)| *weight += prior);
        self
    }
}

/// Points of a region, factorised once for all the plans that are costed at them.
pub(crate) struct Design<'a> {
    basis: &'a Basis,
    frame: Frame,
    rows: Vec<Vec<f64>>,
    smoothers: [Smoother; 2],
}

/// The least-squares problem with one pair of ridges.
struct Smoother {
    /// The Cholesky factor of the normal equations, by rows.
    factor: Vec<Vec<f64>>,
    /// For each point, the share of its own value in its fitted one.
    leverages: Vec<f64>,
}

impl<'a> Design<'a> {
    /// There must be at least one point.
    pub(crate) fn new(basis: &'a Basis, region: &Region, points: &[impl AsRef<[f64]>]) -> Self {
        let frame = Frame::of(region);
        let rows: Vec<Vec<f64>> = points.iter().map(|point| basis.features_in(&frame, point.as_ref())).collect();
        let mut gram: Vec<Vec<f64>> = (1..=basis.terms()).map(|length| vec![0.0; length]).collect();
        for row in &rows {
            for (sums, feature) in gram.iter_mut().zip(row) {
                sums.iter_mut().zip(row).for_each(|(sum, other)| *sum += feature * other);
            }
        }
        let smoothers = RIDGES.map(|[linear, quadratic]| {
            let mut factor = gram.clone();
            (1..factor.len())
                .for_each(|it| factor[it][it] += if it <= frame.centre.len() { linear } else { quadratic });
            cholesky(&mut factor);
            Smoother { leverages: leverages(&factor, &rows), factor }
        });
        Self { basis, frame, rows, smoothers }
    }

    /// One finite value for each point.
    pub(crate) fn fit(&self, values: &[f64]) -> Surrogate {
        // Shifting and scaling keep small differences between large values, and keep squares finite.
        let (shift, count) = (values[0], values.len() as f64);
        let scale = values.iter().map(|value| (value - shift).abs()).fold(0.0, f64::max);
        if scale == 0.0 || scale.is_infinite() {
            return Surrogate::constant(shift, scale.min(f64::MAX));
        }
        let values: Vec<f64> = values.iter().map(|value| (value - shift) / scale).collect();
        let mut moments = vec![0.0; self.basis.terms()];
        for (row, value) in self.rows.iter().zip(&values) {
            moments.iter_mut().zip(row).for_each(|(sum, feature)| *sum += feature * value);
        }
        let [close, smooth] = self.smoothers.each_ref().map(|Smoother { factor, leverages }| {
            let weights = backward(factor, forward(factor, moments.clone()));
            let left_out = (self.rows.iter().zip(&values).zip(leverages))
                .map(|((row, value), leverage)| (value - dot(row, &weights)) / (1.0 - leverage).max(f64::EPSILON));
            Surrogate { error: (left_out.map(|error| error * error).sum::<f64>() / count).sqrt(), weights }
        });
        let best = if close.error < smooth.error { close } else { smooth };
        let mut weights = self.basis.widen(&self.frame, &best.weights);
        weights.iter_mut().for_each(|weight| *weight *= scale);
        weights[0] += shift;
        Surrogate { weights, error: best.error * scale }
    }
}

#[inline]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    // A plain loop, because iterators are many times slower in a user's debug build.
    let (mut sum, mut term, terms) = (0.0, 0, a.len().min(b.len()));
    while term < terms {
        sum += a[term] * b[term];
        term += 1;
    }
    sum
}

/// Factorises a positive definite matrix, given by its lower triangle, in place.
fn cholesky(matrix: &mut [Vec<f64>]) {
    for index in 0..matrix.len() {
        let (mut row, diagonal) = (std::mem::take(&mut matrix[index]), index);
        row = forward(&matrix[..index], row);
        row[diagonal] = (row[diagonal] - dot(&row[..diagonal], &row)).max(f64::EPSILON).sqrt();
        matrix[index] = row;
    }
}

fn forward(factor: &[Vec<f64>], mut values: Vec<f64>) -> Vec<f64> {
    for (index, row) in factor.iter().enumerate() {
        values[index] = (values[index] - dot(&row[..index], &values)) / row[index];
    }
    values
}

/// The squared length of each row after [`forward`]. They go side by side, since one alone waits on each of its sums.
fn leverages(factor: &[Vec<f64>], rows: &[Vec<f64>]) -> Vec<f64> {
    let (mut by_term, mut squares) = (vec![0.0; factor.len() * rows.len()], vec![0.0; rows.len()]);
    for (term, weights) in factor.iter().enumerate() {
        let (earlier, sums) = by_term.split_at_mut(term * rows.len());
        for (values, weight) in earlier.chunks(rows.len()).zip(weights) {
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
        }
        for ((sum, row), square) in sums.iter_mut().zip(rows).zip(&mut squares) {
            *sum = (row[term] - *sum) / weights[term];
            *square += *sum * *sum;
        }
    }
    squares
}

fn backward(factor: &[Vec<f64>], mut values: Vec<f64>) -> Vec<f64> {
    for (index, row) in factor.iter().enumerate().rev() {
        let value = values[index] / row[index];
        values[index] = value;
        values[..index].iter_mut().zip(row).for_each(|(earlier, weight)| *earlier -= weight * value);
    }
    values
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::Axis;

    /// The error that a model claims, and the one that it has at other points of a small region.
    fn errors(cost: impl Fn(&[f64]) -> f64, count: usize) -> [f64; 2] {
        let basis = Basis::new(&Space::new(["x", "y", "z"].map(|name| Axis::real(name, -50.0..=50.0, 64))));
        let (region, mut rng) =
            (Region::new(&[3.0, -9.0, 7.0], &[4.0, -7.0, 7.0]), rand_chacha::ChaCha8Rng::seed_from_u64(1));
        let mut draw =
            |count| Vec::from_iter((0..count).map(|_| [rng.random_range(3.0..4.0), rng.random_range(-9.0..-7.0), 7.0]));
        let points = draw(count);
        let model = Design::new(&basis, &region, &points).fit(&Vec::from_iter(points.iter().map(|at| cost(at))));
        let squares = draw(1000).into_iter().map(|at| (model.at(&basis.features(&at)) - cost(&at)).powi(2));
        [model.error, (squares.sum::<f64>() / 1000.0).sqrt()]
    }

    #[test]
    fn a_quadratic_is_fitted_exactly() {
        let errors = errors(|at| 1e6 + 3.0 * at[0] * at[1] - at[1] * at[1] + at[2], 15);
        assert!(errors.iter().all(|&error| error < 1e-5), "{errors:?}");
    }

    #[test]
    fn the_error_claimed_is_about_the_true_one() {
        let [cone, ripple]: [fn(&[f64]) -> f64; 2] = [|at| (at[0] - 3.3).hypot(at[1] + 8.0), |at| (40.0 * at[0]).sin()];
        for [claimed, real] in [errors(cone, 15), errors(cone, 60), errors(ripple, 15)] {
            assert!((0.4..2.5).contains(&(claimed / real)), "{claimed} {real}");
        }
    }
}
