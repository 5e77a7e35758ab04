//! A journal of each format version, which every later release must open. The files never change.

use planlib::{
    Approximator, Axis, BuildError, Builder, Built, Call, Outcome, Point, Policy, Sampler, Solver, SolverError,
    approx::Cheapest,
};
use std::fs;

use crate::support::toy::Toy;

const JOURNALS: [&[u8]; 2] = [include_bytes!("golden/v1.journal"), include_bytes!("golden/v2.journal")];

/// Solves parcels of these lengths.
struct Parcels(Vec<u32>);

impl Approximator for Parcels {
    fn name(&self) -> &str {
        "Parcels"
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        sampler.solve(&self.0.iter().map(|&cm| [cm.into(), 2.5, 90.0, 1.0]).collect::<Vec<_>>())?;
        Ok(Box::new(Cheapest))
    }
}

fn boxes() -> Toy<u32> {
    let axes = [
        Axis::int("cm", 1..=400),
        Axis::real("kg", 0.0..=10.0, 2).with_margin(0.5),
        Axis::periodic("heading", 0.0..=360.0, 2),
        Axis::choice("load", ["empty", "full"]),
    ];
    let toy = Toy::new(axes, [], |&size: &u32, at| (at[0] <= size.into()).then_some(size.into()));
    toy.holding(|&size, region| region.max()[0] <= size.into())
}

fn answers() -> [(u32, Result<Option<u32>, SolverError>); 9] {
    [
        (10, Ok(Some(20))),
        (SEEDED, Ok(Some(40))),
        (280, Ok(Some(300))),
        (400, Ok(None)),
        (1, Err(SolverError::failed("no licence"))),
        (2, Err(SolverError::Panicked("überlauf".into()))),
        (3, Err(SolverError::InfeasiblePlan)),
        (4, Err(SolverError::TimedOut { stderr: "depth 9".into() })),
        (5, Err(SolverError::Crashed { status: "exit status: 3".into(), stderr: "bad input".into() })),
    ]
}

/// The parcel for which the solver looked at its seed.
const SEEDED: u32 = 30;
/// The parcel whose failure was forgotten.
const FORGOTTEN: u32 = 70;

struct Recorded;

impl Solver<Toy<u32>> for Recorded {
    fn solve(&self, at: &Point, call: &Call) -> Result<Option<u32>, SolverError> {
        if at[0] == f64::from(SEEDED) {
            call.seed();
        }
        answers().into_iter().find(|it| at[0] == f64::from(it.0)).map_or(Err(SolverError::failed("busy")), |it| it.1)
    }
}

#[test]
fn every_golden_journal_gives_its_answers() {
    for (journal, seed) in JOURNALS.into_iter().flat_map(|journal| [(journal, 7), (journal, 8)]) {
        let (toy, file) = (boxes(), tempfile::NamedTempFile::new().unwrap());
        fs::write(&file, journal).unwrap();
        let mut expected = answers().to_vec();
        expected.push((FORGOTTEN, Ok(Some(99))));
        let builder = || Builder::new(&toy, |_| Some(99)).solver_name("recorded").seed(seed).journal(file.path());
        let parcels = || Parcels(expected.iter().map(|it| it.0).collect());
        let Built { library, report } = builder().approximator(parcels()).build().unwrap();
        assert_eq!(report.replayed_calls, answers().len());
        assert_eq!(builder().approximator(parcels()).build().unwrap().report.replayed_calls, expected.len());
        let found = report.samples.into_iter().map(|sample| match sample.outcome {
            Outcome::Failed(failure) => (sample.point[0] as u32, Err(failure)),
            outcome => (sample.point[0] as u32, Ok(outcome.priced().map(|(_, size)| size as u32))),
        });
        assert_eq!(found.collect::<Vec<_>>(), expected);
        assert_eq!((library.lookup(&[200, 0, 0, 0]), report.journal_damage), (Ok(&300), 0));
    }
}

#[test]
fn a_journal_of_format_1_gives_its_plans_to_another_space() {
    let (mut toy, file) = (boxes(), tempfile::NamedTempFile::new().unwrap());
    toy.space = planlib::Space::new([Axis::int("mm", 1..=300)]);
    fs::write(&file, JOURNALS[0]).unwrap();
    let library = Builder::new(&toy, |_| Some(500)).solver_calls(1).journal(file.path()).build().unwrap().library;
    assert_eq!([20, 40, 300].map(|mm| library.lookup(&[mm]).copied()), [Ok(20), Ok(40), Ok(300)]);
}

#[test]
fn the_newest_golden_journal_is_what_this_release_writes() {
    let (toy, file) = (boxes(), tempfile::NamedTempFile::new().unwrap());
    let builder =
        || Builder::with_solver(&toy, Recorded).solver_name("recorded").seed(7).threads(1).journal(file.path());
    builder().approximator(Parcels(vec![FORGOTTEN])).build().unwrap_err();
    builder().approximator(Parcels(vec![10])).build().unwrap();
    builder().approximator(Parcels(answers()[1..].iter().map(|it| it.0).collect())).build().unwrap();
    if fs::read(&file).unwrap() != JOURNALS[JOURNALS.len() - 1] {
        panic!("the format has changed; raise its version, and add {:?} as a golden journal", file.keep().unwrap().1);
    }
}
