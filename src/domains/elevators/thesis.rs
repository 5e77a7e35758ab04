//! The elevator problems of Holder 2016, section 4.3.

use super::{Building, Elevators, Floor, Lift, Passenger, Speed};

/// As in the IPC's problems for optimal planners.
const SLOW_CAPACITY: u8 = 2;
const FAST_CAPACITY: u8 = 3;

/// The thesis's elevator experiments (Holder 2016, sections 4.3.1 and 4.3.2).
///
/// It gives the numbers of floors, lifts, passengers and instances, but not where anyone starts or goes. Those floors
/// were drawn at random here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Experiment {
    /// Floors 0 to 12, two slow lifts and a fast one. Two of three passengers start anywhere: 169 points.
    TwelveFloors,
    /// Floors 0 to 24, six slow lifts and three fast ones. Three of six passengers start on any of six floors in a
    /// row: 216 points.
    NineLifts,
    /// Floors 0 to 24 and four slow lifts, with passengers as in [`NineLifts`](Self::NineLifts): 216 points.
    FourLifts,
}

struct Layout {
    top: Floor,
    /// Where the slow lift of each block of floors starts.
    slow: &'static [Floor],
    fast: &'static [Floor],
    /// Each passenger's start and goal.
    journeys: &'static [(Floor, Floor)],
    /// The lowest and highest starts of the first passengers.
    varied: &'static [(Floor, Floor)],
}

impl Experiment {
    /// All three.
    pub const ALL: [Self; 3] = [Self::TwelveFloors, Self::NineLifts, Self::FourLifts];

    fn layout(self) -> Layout {
        match self {
            Self::TwelveFloors => Layout {
                top: 12,
                slow: &[5, 12],
                fast: &[9],
                journeys: &[(10, 11), (1, 4), (2, 1)],
                varied: &[(0, 12), (0, 12)],
            },
            Self::NineLifts => Layout {
                top: 24,
                slow: &[3, 7, 8, 14, 17, 21],
                fast: &[10, 6, 10],
                journeys: &[(6, 7), (5, 15), (14, 22), (10, 2), (23, 20), (17, 7)],
                varied: &[(4, 9), (3, 8), (12, 17)],
            },
            Self::FourLifts => Layout {
                top: 24,
                slow: &[2, 10, 18, 24],
                fast: &[],
                journeys: &[(13, 10), (0, 20), (12, 2), (9, 24), (14, 3), (5, 16)],
                varied: &[(11, 16), (0, 5), (10, 15)],
            },
        }
    }
}

impl Elevators {
    /// One of the thesis's experiments. Each slow lift serves a block of floors, and shares its ends with the next
    /// blocks. Fast lifts stop at the ends and the middle of every block.
    pub fn thesis(experiment: Experiment) -> Self {
        let Layout { top, slow, fast, journeys, varied } = experiment.layout();
        let height = top / slow.len() as Floor;
        let fast = fast.iter().zip(0..).map(|(&start, number): (_, u8)| {
            let stops = (0..=top).step_by(usize::from(height / 2)).collect();
            Lift { name: format!("fast{number}"), speed: Speed::Fast, stops, start, capacity: FAST_CAPACITY }
        });
        let slow = slow.iter().zip(0..).map(|(&start, block): (_, u8)| {
            let stops = (block * height..=(block + 1) * height).collect();
            Lift { name: format!("slow{block}-0"), speed: Speed::Slow, stops, start, capacity: SLOW_CAPACITY }
        });
        let name = |number: usize| format!("p{number}");
        let passengers =
            journeys.iter().enumerate().map(|(number, &(start, goal))| Passenger { name: name(number), start, goal });
        let varied = varied.iter().enumerate().map(|(number, &(low, high))| (name(number), low..=high));
        Building::new(usize::from(top) + 1, Vec::from_iter(fast.chain(slow)), Vec::from_iter(passengers))
            .and_then(|building| Self::new(building).with_varied(varied))
            .expect("the thesis's buildings are valid")
    }
}
