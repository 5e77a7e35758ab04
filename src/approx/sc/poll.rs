//! Classifies a point by the votes of the solved points around it.

use smallvec::SmallVec;

use crate::{
    PlanId, Policy, Pool,
    approx::neighbours::{Neighbour, Neighbours, SLACK},
};

/// How much a solved point's vote weighs in a poll of [`Sc`](super::Sc).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vote {
    /// All votes weigh the same.
    Plain,
    /// A vote from distance d weighs 1/d.
    InverseDistance,
    /// A vote from distance d weighs 1/d².
    InverseSquare,
}

impl Vote {
    fn weight(self, distance_squared: f64) -> f64 {
        match self {
            Self::Plain => 1.0,
            Self::InverseDistance => distance_squared.sqrt().recip(),
            Self::InverseSquare => distance_squared.recip(),
        }
    }

    /// Each candidate's standing, the highest score first.
    pub(super) fn tally<T: Copy + Ord>(self, voters: &mut [Neighbour<T>]) -> SmallVec<[Standing<T>; 16]> {
        voters.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let mut standings: SmallVec<[_; 16]> = (voters.chunk_by(|a, b| a.0 == b.0))
            .map(|voters| Standing {
                candidate: voters[0].0,
                score: voters.iter().map(|&(_, squared)| self.weight(squared)).sum(),
                nearest: voters[0].1,
            })
            .collect();
        standings.sort_unstable_by(|a, b| b.score.total_cmp(&a.score));
        standings
    }
}

pub(super) struct Standing<T> {
    candidate: T,
    pub(super) score: f64,
    /// The squared distance of its nearest voter.
    nearest: f64,
}

pub(super) struct Poll {
    pub(super) voters: Neighbours<PlanId>,
    pub(super) first_radius: f64,
    pub(super) vote: Vote,
}

impl Policy for Poll {
    fn choose(&self, point: &[f64], _: &Pool<'_>) -> Option<PlanId> {
        let mut within = self.voters.widening(point);
        let mut radius = self.first_radius;
        loop {
            let mut voters = within(radius);
            if let Some(&(own, _)) = voters.iter().find(|&&(_, squared)| squared == 0.0) {
                return Some(own);
            }
            let standings = self.vote.tally(&mut voters);
            let leaders = standings.iter().take_while(|it| it.score >= standings[0].score * (1.0 - SLACK));
            if leaders.clone().count() == 1 || voters.len() == self.voters.len() || radius.is_infinite() {
                let nearest =
                    leaders.min_by(|a, b| a.nearest.total_cmp(&b.nearest).then(a.candidate.cmp(&b.candidate)));
                return nearest.map(|leader| leader.candidate);
            }
            radius *= 2.0;
        }
    }
}
