//! Extremely randomised trees over all solvers' times at once, used only for who shares a leaf with whom.
//!
//! smartcore's forests have one output, and do not show their leaves.

use rand::{RngExt, SeedableRng, seq::index};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::ops::Range;
use wide::f32x8;

const MOST_TREES: usize = 400;
/// The trees take these in turn: small leaves trust the closest instance, and larger ones hedge.
const SMALLEST_LEAVES: [usize; 2] = [1, 2];
/// A tree sees at most this many instances.
const LARGEST_SAMPLE: usize = 2048;
/// All trees together see at most this many, which bounds the time to train.
const ALL_SAMPLES: usize = 300_000;
/// A smaller fall in squared error is rounding.
const LEAST_GAIN: f32 = 1e-6;

pub(super) struct Forest {
    trees: Vec<Tree>,
    instance_count: usize,
}

struct Tree {
    /// The root comes first.
    nodes: Vec<Node>,
    /// The instances, with those of a leaf side by side.
    instances: Vec<usize>,
}

enum Node {
    Leaf(Range<usize>),
    /// Its two children are at `low` and the place after it.
    Split {
        cut: Cut,
        low: usize,
    },
}

#[derive(Clone, Copy)]
struct Cut {
    column: usize,
    threshold: f32,
    gain: f32,
}

struct Training {
    columns: Vec<Vec<f32>>,
    /// Padded with zeros.
    targets: Vec<Vec<f32x8>>,
}

impl Forest {
    /// The forest, and the squared error that each column's splits removed.
    pub(super) fn grow(rows: &[Vec<f64>], targets: &[Vec<f32>], seed: u64) -> (Self, Vec<f64>) {
        let columns = (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column] as f32).collect()).collect();
        let targets = targets.iter().map(|target| padded(target)).collect();
        let training = Training { columns, targets };
        let grow = |number: usize| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            rng.set_stream(number as u64);
            training.tree(SMALLEST_LEAVES[number % SMALLEST_LEAVES.len()], &mut rng)
        };
        let tree_count = MOST_TREES.min(ALL_SAMPLES / rows.len().min(LARGEST_SAMPLE));
        let trees: Vec<Tree> = (0..tree_count).into_par_iter().map(grow).collect();
        let mut importance = vec![0.0; rows[0].len()];
        for node in trees.iter().flat_map(|tree| &tree.nodes) {
            if let Node::Split { cut, .. } = node {
                importance[cut.column] += f64::from(cut.gain);
            }
        }
        (Self { trees, instance_count: rows.len() }, importance)
    }

    /// Each training instance's share of the leaves that this row falls into. They sum to 1.
    pub(super) fn likeness(&self, row: &[f64]) -> Vec<f64> {
        let mut weights = vec![0.0; self.instance_count];
        for leaf in self.trees.iter().map(|tree| tree.leaf(row)) {
            let weight = 1.0 / (leaf.len() * self.trees.len()) as f64;
            leaf.iter().for_each(|&instance| weights[instance] += weight);
        }
        weights
    }
}

impl Tree {
    fn leaf(&self, row: &[f64]) -> &[usize] {
        let mut place = 0;
        loop {
            match &self.nodes[place] {
                Node::Leaf(range) => return &self.instances[range.clone()],
                Node::Split { cut, low } => place = low + usize::from(row[cut.column] as f32 > cut.threshold),
            }
        }
    }
}

impl Training {
    fn tree(&self, smallest_leaf: usize, rng: &mut ChaCha8Rng) -> Tree {
        let mut instances = index::sample(rng, self.targets.len(), self.targets.len().min(LARGEST_SAMPLE)).into_vec();
        let mut nodes = vec![Node::Leaf(0..instances.len())];
        let mut place = 0;
        while let Some(node) = nodes.get(place) {
            if let Node::Leaf(Range { start, end }) = *node
                && let Some(cut) = self.best_cut(&instances[start..end], smallest_leaf, rng)
            {
                let is_high = |&instance: &usize| self.columns[cut.column][instance] > cut.threshold;
                instances[start..end].sort_by_key(is_high);
                let middle = start + instances[start..end].partition_point(|instance| !is_high(instance));
                nodes[place] = Node::Split { cut, low: nodes.len() };
                nodes.extend([Node::Leaf(start..middle), Node::Leaf(middle..end)]);
            }
            place += 1;
        }
        Tree { nodes, instances }
    }

    /// The best of a few random cuts.
    fn best_cut(&self, instances: &[usize], smallest_leaf: usize, rng: &mut ChaCha8Rng) -> Option<Cut> {
        let count = instances.len();
        if count < 2 * smallest_leaf || self.columns.is_empty() {
            return None;
        }
        let mut total = vec![f32x8::ZERO; self.targets[0].len()];
        let mut low_total = total.clone();
        self.sum(instances.iter(), &mut total);
        let tries = (4 * self.columns.len().isqrt()).max(8);
        let cuts = (0..tries).filter_map(|_| {
            let column = rng.random_range(0..self.columns.len());
            let values = &self.columns[column];
            let widen = |(least, most): (f32, f32), &it: &usize| (least.min(values[it]), most.max(values[it]));
            let (least, most) = instances.iter().fold((f32::MAX, f32::MIN), widen);
            let threshold = least + (most - least) * rng.random::<f32>();
            let low = self.sum(instances.iter().filter(|&&instance| values[instance] <= threshold), &mut low_total);
            let share = low as f32 / count as f32;
            let shifts = low_total.iter().zip(&total).map(|(&low, &all)| low - all * f32x8::splat(share));
            let shift: f32 = shifts.map(|shift| sum_of_lanes(shift * shift)).sum();
            let gain = shift / (low as f32 * (1.0 - share));
            (low.min(count - low) >= smallest_leaf && gain > LEAST_GAIN).then_some(Cut { column, threshold, gain })
        });
        cuts.max_by(|a, b| a.gain.total_cmp(&b.gain))
    }

    /// Sums the instances' targets into `total`, and counts them.
    fn sum<'i>(&self, instances: impl Iterator<Item = &'i usize>, total: &mut [f32x8]) -> usize {
        total.fill(f32x8::ZERO);
        instances.fold(0, |count, &instance| {
            total.iter_mut().zip(&self.targets[instance]).for_each(|(sum, &target)| *sum += target);
            count + 1
        })
    }
}

fn padded(values: &[f32]) -> Vec<f32x8> {
    let pad = |eight: &[f32]| f32x8::from_array(std::array::from_fn(|lane| eight.get(lane).copied().unwrap_or(0.0)));
    values.chunks(8).map(pad).collect()
}

/// Loading a model grows its trees again, and a vector's own sum rounds differently from one processor to the next.
fn sum_of_lanes(vector: f32x8) -> f32 {
    let [a, b, c, d, e, f, g, h] = vector.to_array();
    (a + b + c + d) + (e + f + g + h)
}

#[cfg(test)]
mod tests {
    /// With AVX, `reduce_add` first cancels the two large lanes, and gives 1.
    #[test]
    fn each_half_is_summed_by_itself() {
        assert_eq!(super::sum_of_lanes([1e8, 1.0, 0.0, 0.0, -1e8, 0.0, 0.0, 0.0].into()), 0.0);
    }
}
