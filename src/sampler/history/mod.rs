//! Recorded instances without their type, and the table of what each plan costs at each.

mod savings;
mod table;

use rand::seq::SliceRandom;
use std::collections::HashMap;

pub(crate) use savings::Savings;
pub(crate) use table::Table;

use super::random::{Stream, point_key, stream};
use crate::{Point, Space};

/// One run of instances in so many is held back.
const HELD_BACK: usize = 4;
/// The rows of a class that are costed with every plan.
const PROBES: usize = 4;

/// The instances that a build learns from.
pub(crate) struct History {
    /// With its open axes fitted to the rows.
    pub(crate) space: Space,
    /// The probes of all classes, and then the rest, in random order. Work that stops early thus has a fair sample.
    pub(crate) rows: Vec<Row>,
    /// The rows that agree on every choice axis, the largest class first.
    pub(crate) classes: Vec<Vec<usize>>,
    probes: usize,
}

pub(crate) struct Row {
    /// The point by which the sampler knows it. Its first value is the instance's place in the user's list.
    pub(crate) key: Point,
    pub(crate) features: Point,
    pub(crate) class: usize,
    /// Whether it is kept for checking splits, so that no plan is fitted to it more than to its whole class.
    pub(crate) is_held_back: bool,
}

impl History {
    /// Takes each instance's key and features, in the order recorded. There must be one.
    pub(crate) fn new(space: &Space, instances: Vec<(Point, Point)>, seed: u64) -> Self {
        let fitted = space.axes().iter().enumerate().map(|(index, axis)| {
            let values = || instances.iter().map(|(_, features)| features[index]);
            axis.fitted(values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max))
        });
        let space = Space::new(fitted);

        let (mut numbers, mut classes) = (HashMap::new(), Vec::<Vec<_>>::new());
        for instance in instances {
            let labels = space.axes().iter().zip(&instance.1).filter(|(axis, _)| axis.is_choice()).map(|it| *it.1);
            let number = *numbers.entry(point_key(&Point::from_iter(labels))).or_insert(classes.len());
            classes.resize_with(classes.len().max(number + 1), Vec::new);
            classes[number].push(instance);
        }
        classes.sort_by_key(|class| std::cmp::Reverse(class.len()));

        let (mut rng, mut ranked) = (stream(seed, Stream::Focus), Vec::new());
        let mut members = vec![Vec::new(); classes.len()];
        for (class, instances) in classes.into_iter().enumerate() {
            // Neighbours in time are alike, so single instances would be no fair check.
            let run = instances.len().isqrt();
            let row = |(place, (key, features))| Row {
                key,
                features,
                class,
                is_held_back: place / run % HELD_BACK == HELD_BACK - 1,
            };
            let mut rows: Vec<Row> = instances.into_iter().enumerate().map(row).collect();
            rows.shuffle(&mut rng);
            ranked.extend(rows.into_iter().enumerate().map(|(rank, row)| (rank.min(PROBES), row)));
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        let probes = ranked.partition_point(|(rank, _)| *rank < PROBES);
        let mut rows: Vec<Row> = ranked.into_iter().map(|(_, row)| row).collect();
        rows[probes..].shuffle(&mut rng);
        rows.iter().enumerate().for_each(|(index, row)| members[row.class].push(index));
        Self { space, rows, classes: members, probes }
    }

    pub(crate) fn choice_axes(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.space.axes().len()).filter(|&axis| self.space.axes()[axis].is_choice())
    }
}
