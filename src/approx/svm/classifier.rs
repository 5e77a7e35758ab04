//! One machine for each two plans, trained by linfa. All share the kernel values at a point.

use linfa::{DatasetBase, traits::Fit};
use ndarray::{Array1, Array2, Axis};
use smallvec::SmallVec;
use std::{cmp::Reverse, collections::HashMap, ops::Range};

use super::{
    Kernel, Labelled, Svm, election,
    embedding::{Embedding, Vector},
    solved,
};
use crate::{
    BuildError, PlanId, Policy, Pool, Sampler,
    sampler::random::{PointKey, point_key},
};

/// The machines take memory by the square of the classes, and training one by the square of its points.
const MAX_CLASSES: usize = 2048;
const MAX_POINTS_PER_CLASS: usize = 1024;
/// Training stops when no point misses its margin by more than this, as in LIBSVM.
const TOLERANCE: f64 = 1e-3;

/// Tells two classes apart.
struct Machine {
    /// Each support vector's row, and its signed weight.
    support: SmallVec<[(usize, f64); 2]>,
    threshold: f64,
}

/// A plan, and the rows of its training points.
type Class = (PlanId, Range<usize>);

pub(super) struct Classifier {
    solved: HashMap<PointKey, PlanId>,
    embedding: Embedding,
    width: f64,
    kernel: Kernel,
    rows: Array2<f64>,
    classes: Vec<Class>,
    /// `machines[b][a]` is that of the classes `a < b`.
    machines: Vec<Vec<Machine>>,
}

impl Classifier {
    pub(super) fn train(svm: &Svm, width: f64, more: &[Labelled], sampler: &Sampler<'_>) -> Result<Self, BuildError> {
        let solved = solved(sampler.samples());
        let (points, classes) = by_class(solved.iter().chain(more), sampler.pool());
        let mut classifier = Self {
            solved: solved.iter().map(|(point, plan)| (point_key(point), *plan)).collect(),
            embedding: Embedding::new(sampler.space(), &points),
            width,
            kernel: svm.kernel,
            rows: Array2::default((0, 0)),
            classes,
            machines: Vec::new(),
        };
        let vectors: Vec<Vector> = points.iter().map(|point| classifier.vector(point)).collect();
        let shape = (vectors.len(), vectors.first().map_or(0, Vector::len));
        classifier.rows = Array2::from_shape_fn(shape, |(row, column)| vectors[row][column]);
        for (index, (_, second)) in classifier.classes.iter().enumerate() {
            let earlier = &classifier.classes[..index];
            let machines = sampler.map(earlier, |(_, first)| Machine::train(svm, &classifier.rows, first, second));
            classifier.machines.push(machines.into_iter().collect::<Result<_, _>>()?);
        }
        Ok(classifier)
    }

    fn vector(&self, point: &[f64]) -> Vector {
        let mut vector = self.embedding.vector(point);
        vector.iter_mut().for_each(|value| *value /= self.width);
        vector
    }
}

impl Policy for Classifier {
    fn choose(&self, point: &[f64], _: &Pool<'_>) -> Option<PlanId> {
        if let Some(&own) = self.solved.get(&point_key(point)) {
            return Some(own);
        }
        let vector = self.vector(point);
        let rows = self.rows.as_slice()?.chunks_exact(vector.len().max(1));
        let kernels: SmallVec<[f64; 256]> = rows.map(|row| self.kernel.between(row, &vector)).collect();
        let winner = election::winner(self.classes.len(), |a, b| self.machines[b][a].favours_first(&kernels))?;
        Some(self.classes[winner].0)
    }
}

impl Machine {
    fn train(svm: &Svm, rows: &Array2<f64>, first: &Range<usize>, second: &Range<usize>) -> Result<Self, BuildError> {
        let both: Vec<usize> = first.clone().chain(second.clone()).collect();
        let is_first: Array1<bool> = both.iter().map(|row| first.contains(row)).collect();
        let params = svm.kernel.training_params().pos_neg_weights(svm.penalty, svm.penalty).eps(TOLERANCE);
        let trained = (params.fit(&DatasetBase::new(rows.select(Axis(0), &both), is_first)))
            .map_err(|error| BuildError::Approximator { name: "Svm".into(), problem: error.to_string() })?;
        let support = both.into_iter().zip(trained.alpha).filter(|&(_, weight)| weight != 0.0).collect();
        Ok(Self { support, threshold: trained.rho })
    }

    #[inline]
    fn favours_first(&self, kernels: &[f64]) -> bool {
        self.support.iter().map(|&(row, weight)| weight * kernels[row]).sum::<f64>() >= self.threshold
    }
}

/// The training points in runs of one plan, the commonest plan first.
fn by_class<'p>(training: impl Iterator<Item = &'p Labelled>, pool: Pool<'_>) -> (Vec<&'p [f64]>, Vec<Class>) {
    let mut groups: Vec<_> = pool.ids().map(|plan| (plan, Vec::new())).collect();
    training.for_each(|(point, plan)| groups[plan.index()].1.push(point.as_slice()));
    groups.retain(|(_, members)| !members.is_empty());
    groups.sort_by_key(|(_, members)| Reverse(members.len()));
    let mut points = Vec::new();
    let classes = groups.into_iter().take(MAX_CLASSES).map(|(plan, members)| {
        let start = points.len();
        points.extend(members.into_iter().take(MAX_POINTS_PER_CLASS));
        (plan, start..points.len())
    });
    let classes = classes.collect();
    (points, classes)
}
