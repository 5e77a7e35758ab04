//! One routing for many matrices: gradient descent on their mean peak load, as in DOTE (Perry et al. 2023).
//!
//! The peak is softened, less and less, so that every busy link is pushed down and not only the fullest. Now and then
//! each demand drops the paths that it has left, and gains the one that is cheapest at the gradient's prices.

use std::iter::zip;

use super::{
    graph::Graph,
    routing::{Arcs, Split},
};

/// The matrices of one step.
const BATCH: usize = 32;
/// Rounds of steps, each with the number of times that a link's share of the peak is squared to give its price.
const SHARPNESS: [u32; 10] = [2, 2, 3, 3, 4, 4, 5, 5, 5, 5];
/// The steps of a round. One matrix needs few, since the linear program follows.
const STEPS: usize = 30;
const STEPS_FOR_ONE: usize = 6;
/// The price of a link that is nowhere near the peak, so that the load is spread there too.
const SPREAD: f32 = 0.003;
const MAX_PATHS: usize = 4;
/// A path with a smaller share is dropped, and a new one starts with twice as much.
const LEAST_SHARE: f32 = 0.02;
/// Adam's first rate, and the decay of its two averages.
const RATE: f32 = 0.25;
const DECAY: [f32; 2] = [0.8, 0.98];

struct Choice {
    arcs: Arcs,
    share: f32,
    gradient: f32,
    momentum: f32,
}

struct Demand {
    /// In each matrix, on a scale on which `f32` serves. Empty if all are zero.
    sizes: Vec<f32>,
    choices: Vec<Choice>,
    /// The recent mean square of its gradients.
    variance: f32,
}

/// Improves on `start`, which has a split for each demand.
pub(super) fn descend(graph: &Graph, matrices: &[&[f64]], start: Vec<Split>) -> Vec<Split> {
    let (width, batches) = (matrices.len().min(BATCH), matrices.len().div_ceil(BATCH));
    let largest = matrices.iter().copied().flatten().fold(f64::MIN_POSITIVE, |most, &size| most.max(size));
    let narrowest = graph.narrowness.iter().copied().fold(0.0, f64::max);
    let narrowness: Vec<f32> = graph.narrowness.iter().map(|it| (it / narrowest) as f32).collect();
    // Each batch takes its matrices from the whole history.
    let order = (0..batches).flat_map(|batch| (0..width).map(move |lane| (lane * batches + batch) % matrices.len()));
    let demand = |(index, split): (usize, Split)| {
        let sizes: Vec<f32> = order.clone().map(|matrix| (matrices[matrix][index] / largest) as f32).collect();
        let sizes = if sizes.iter().any(|&size| size > 0.0) { sizes } else { Vec::new() };
        let choices = split.into_iter().map(|(arcs, share)| Choice::new(arcs, share as f32)).collect();
        Demand { sizes, choices, variance: 0.0 }
    };
    let (mut demands, mut prices) = (Vec::from_iter(start.into_iter().enumerate().map(demand)), Vec::new());

    let steps = if width > 1 { STEPS } else { STEPS_FOR_ONE };
    for step in 0..SHARPNESS.len() * steps {
        let (round, first) = (step / steps, step % batches * width);
        prices = vec![0.0; narrowness.len() * width];
        demands.iter().filter(|it| it.is_busy()).for_each(|demand| demand.add_traffic(first, width, &mut prices));
        price(&mut prices, &narrowness, SHARPNESS[round]);
        if step % steps == 0 && round + 2 < SHARPNESS.len() {
            offer_paths(graph, &mut demands, first, &prices);
        }
        let rate = RATE * (1.0 - step as f32 / (SHARPNESS.len() * steps) as f32);
        demands.iter_mut().filter(|it| it.is_busy()).for_each(|demand| demand.step(first, width, &prices, rate));
    }

    // A demand that has never been seen keeps off the busy links.
    let mean_prices: Vec<f64> = prices.chunks(width).map(|lanes| lanes.iter().sum::<f32>().into()).collect();
    let split = |(mut demand, cheapest): (Demand, Arcs)| match demand.is_busy() {
        false => [(cheapest, 1.0)].into(),
        true => {
            demand.choices.retain(|choice| choice.share >= LEAST_SHARE / 2.0);
            let total: f64 = demand.choices.iter().map(|choice| f64::from(choice.share)).sum();
            demand.choices.into_iter().map(|choice| (choice.arcs, f64::from(choice.share) / total)).collect()
        }
    };
    zip(demands, graph.cheapest_paths(&mean_prices)).map(split).collect()
}

/// Each source weighs the batch's prices by what it sends in each matrix.
fn offer_paths(graph: &Graph, demands: &mut [Demand], first: usize, prices: &[f32]) {
    let width = prices.len() / graph.narrowness.len();
    for (source, demands) in demands.chunks_mut(graph.nodes() - 1).enumerate() {
        let sent = |lane: usize| demands.iter().filter_map(|demand| demand.sizes.get(first + lane)).sum();
        let sent: Vec<f32> = (0..width).map(sent).collect();
        let own: Vec<f64> = prices.chunks(width).map(|lanes| dot(lanes, &sent).into()).collect();
        zip(demands, graph.cheapest_paths_from(source, &own)).for_each(|(demand, path)| demand.offer(path));
    }
}

/// Turns each arc's traffic, in each matrix of a batch, into what one more unit would add to that matrix's soft peak.
fn price(traffic: &mut [f32], narrowness: &[f32], sharpness: u32) {
    let width = traffic.len() / narrowness.len();
    let (mut peaks, mut totals) = ([f32::MIN_POSITIVE; BATCH], [0.0; BATCH]);
    for (lanes, narrowness) in zip(traffic.chunks_mut(width), narrowness) {
        for (load, peak) in zip(lanes, &mut peaks) {
            *load *= narrowness;
            *peak = peak.max(*load);
        }
    }
    for lanes in traffic.chunks_mut(width) {
        for ((load, peak), total) in zip(lanes, peaks).zip(&mut totals) {
            let share = *load / peak;
            // The floor keeps clear of subnormal numbers, which are slow.
            *load = (0..sharpness).fold(share, |power, _| (power * power).max(1e-12)) + SPREAD * (share * share + 0.01);
            *total += *load;
        }
    }
    for (lanes, narrowness) in zip(traffic.chunks_mut(width), narrowness) {
        zip(lanes, totals).for_each(|(price, total)| *price *= narrowness / total);
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Sums side by side, which the compiler can vectorise.
    let ((a, a_rest), (b, b_rest), mut sums) = (a.as_chunks::<4>(), b.as_chunks::<4>(), [0.0; 4]);
    zip(a, b).for_each(|(a, b)| (0..4).for_each(|lane| sums[lane] += a[lane] * b[lane]));
    sums.into_iter().chain(zip(a_rest, b_rest).map(|(a, b)| a * b)).sum()
}

impl Choice {
    fn new(arcs: Arcs, share: f32) -> Self {
        Self { arcs, share, gradient: 0.0, momentum: 0.0 }
    }
}

impl Demand {
    fn is_busy(&self) -> bool {
        !self.sizes.is_empty()
    }

    fn add_traffic(&self, first: usize, width: usize, traffic: &mut [f32]) {
        for Choice { arcs, share, .. } in &self.choices {
            for &arc in arcs {
                let lanes = &mut traffic[usize::from(arc) * width..][..width];
                zip(lanes, &self.sizes[first..]).for_each(|(lane, size)| *lane += share * size);
            }
        }
    }

    fn offer(&mut self, arcs: Arcs) {
        self.choices.retain(|choice| choice.share >= LEAST_SHARE || choice.arcs == arcs);
        match self.choices.iter().position(|choice| choice.arcs == arcs) {
            Some(known) => self.choices[known].share = self.choices[known].share.max(2.0 * LEAST_SHARE),
            None if self.choices.len() < MAX_PATHS => self.choices.push(Choice::new(arcs, 2.0 * LEAST_SHARE)),
            None => {}
        }
    }

    /// One step of Adam on the logarithms of the shares.
    fn step(&mut self, first: usize, width: usize, prices: &[f32], rate: f32) {
        if self.choices.len() > 1 {
            let sizes = &self.sizes[first..first + width];
            for Choice { arcs, gradient, .. } in &mut self.choices {
                *gradient = arcs.iter().map(|&arc| dot(&prices[usize::from(arc) * width..][..width], sizes)).sum();
            }
            let mean: f32 = self.choices.iter().map(|choice| choice.share * choice.gradient).sum();
            let square: f32 = self.choices.iter().map(|it| it.share * (it.gradient - mean).powi(2)).sum();
            let before = DECAY[1] * self.variance;
            // It rises at once and falls slowly, which spares Adam's correction of its first steps.
            self.variance = square.max(before).midpoint(before + (1.0 - DECAY[1]) * square);
            for Choice { share, gradient, momentum, .. } in &mut self.choices {
                let slope = (*gradient - mean) / self.variance.sqrt().max(1e-18);
                *momentum = DECAY[0] * *momentum + (1.0 - DECAY[0]) * slope.clamp(-4.0, 4.0);
                *share = (*share * (-rate * *momentum).exp()).max(1e-4);
            }
        }
        let total: f32 = self.choices.iter().map(|choice| choice.share).sum();
        self.choices.iter_mut().for_each(|choice| choice.share /= total);
    }
}
