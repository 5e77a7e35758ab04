//! What is done with a finished library.

use planlib::{
    Builder, Domain, PlanLibrary, PlanMap,
    analysis::{Leeway, MapPlot, Summary},
    approx::Sss,
    domains::{
        Instances,
        tsp::{Area, NewCities, Tour, Town, Tsp},
    },
    testkit,
};
use std::{cell::LazyCell, hint::black_box};

use crate::{
    inputs,
    table::{Job, Table},
};

struct Case {
    tsp: Tsp,
    library: PlanLibrary<Tour>,
    blob: Vec<u8>,
}

impl Case {
    fn new(cities: usize, new_cities: usize, regions: usize) -> Self {
        let town = Town::parse_tsplib(&inputs::tsplib(cities)).unwrap();
        let area = Area::around(&town, 32_768);
        let tsp = Tsp::new(town).with_area(area).and_then(|tsp| tsp.with_new_cities(new_cities)).unwrap();
        let builder = Builder::new(&tsp, |stops| tsp.solve(stops)).approximator(Sss::default()).solver_calls(60);
        let library = builder.max_regions(regions).build().unwrap().library;
        assert!(library.map().region_count() > regions * 8 / 10, "{} regions", library.map().region_count());
        Self { blob: library.to_bytes().unwrap(), library, tsp }
    }

    fn ask<'a, T>(&'a self, count: usize, ask: impl Fn(&'a Self, &NewCities) -> T) -> impl FnMut() {
        let points = inputs::points(self.library.space(), count);
        let instances: Vec<_> = points.iter().map(|point| self.tsp.instance(point)).collect();
        move || instances.iter().for_each(|instance| drop(black_box(ask(self, instance))))
    }
}

/// On tours of 100 cities, in a library of the default size.
pub fn lookups(table: &Table) {
    let case = &LazyCell::new(|| Case::new(100, 1, 65_536));
    let stream = |flags: &'static str| {
        move |count| {
            table.file("library", &case.blob);
            table.file("instances", inputs::instances(case.library.space(), count));
            format!("lookup library instances{flags}")
        }
    };
    table.library(Job("lookup", 100_000, "instances"), |count| case.ask(count, |it, at| it.library.lookup(at)));
    table.library(Job("lookup from text", 100_000, "instances"), |count| {
        let (library, text) = (&case.library, inputs::instances(case.library.space(), count));
        move || Instances::new(library.space(), text.as_bytes()).flat_map(|it| library.lookup(&it.unwrap().1)).count()
    });
    table.command(Job("lookup from text, printing ids", 100_000, "instances"), stream(" --ids"));
    table.command(Job("lookup from text, printing tours", 100_000, "instances"), stream(""));
    table.library(Job("lookup_best", 100_000, "instances"), |count| {
        case.ask(count, |it, at| it.library.lookup_best(at, |tour| it.tsp.cost(tour, at)))
    });
    table.library(Job("lookup_keeping", 100_000, "instances"), |count| {
        let current = case.library.lookup_id(&[30_000, 30_000]).ok();
        case.ask(count, move |it, at| it.library.lookup_keeping(at, current))
    });
    table.library(Job("4 alternatives", 10_000, "instances"), |count| {
        case.ask(count, |it, at| {
            it.library.alternatives(at, 4, |tour| it.tsp.cost(tour, at), |a, b| it.tsp.similarity(a, b))
        })
    });
    table.library(Job("leeway", 1000, "instances"), |count| case.ask(count, |it, at| Leeway::at(it.library.map(), at)));
}

pub fn maps(table: &Table) {
    for (axes, regions) in [(2, 25_000), (16, 1000)] {
        let cases = [regions, 10 * regions].map(|regions| LazyCell::new(move || Case::new(40, axes / 2, regions)));
        let case = |size| &*cases[usize::from(size > regions)];
        let on_blob = |command: &'static str| {
            move |size| {
                table.file("library", &case(size).blob);
                format!("{command} library")
            }
        };
        macro_rules! job {
            ($name:literal) => {
                Job(&format!("{}, {axes} axes", $name), regions, "regions")
            };
        }
        let map = |size| {
            let blob = &case(size).blob;
            move || PlanMap::from_bytes(blob).unwrap()
        };
        table.library(job!("inspect"), |size| {
            let map = map(size);
            move || Summary::of(&map()).to_string()
        });
        table.command(job!("inspect"), on_blob("inspect"));
        table.library(job!("plot"), |size| {
            let map = map(size);
            move || assert!(MapPlot::new(&map()).to_svg().unwrap().len() < 500_000)
        });
        table.command(job!("plot"), on_blob("plot"));
        table.library(job!("save"), |size| {
            let library = &case(size).library;
            move || library.to_bytes().unwrap()
        });
        table.library(job!("load"), |size| {
            let Case { tsp, library, blob } = case(size);
            move || PlanLibrary::<Tour>::from_bytes(blob, tsp.world(), &library.space().names()).unwrap()
        });
        table.library(job!("check_library"), |size| {
            let Case { tsp, library, .. } = case(size);
            move || testkit::check_library(tsp, library).unwrap()
        });
    }
}
