use planlib::{
    Axis, Miss, PlanId,
    analysis::{Comparison, LossPlot, MapPlot, PlotError, Survey},
    approx::{Sc, Sss},
};
use roxmltree::{Document, Node};
use std::collections::{HashMap, HashSet};

use super::small_library;
use crate::support::{random, toy::Toy, toys};

fn numbers(text: &str) -> Vec<f64> {
    text.split(|it: char| !it.is_ascii_digit() && !"-.".contains(it)).filter_map(|it| it.parse().ok()).collect()
}

/// The colour of each pixel by column and row, read back from the strokes.
fn pixels(svg: &str) -> HashMap<[i32; 2], String> {
    let (document, mut pixels) = (Document::parse(svg).unwrap(), HashMap::new());
    let answers = document.descendants().find(|node| node.attribute("id") == Some("answers")).unwrap();
    for path in answers.children().filter(Node::is_element) {
        let [mut x, mut y] = [0, 0];
        for run in numbers(path.attribute("d").unwrap()).chunks(3) {
            [x, y] = [x + run[0] as i32, y + run[1] as i32];
            for _ in 0..run[2] as i32 {
                assert_eq!(pixels.insert([x, y], path.attribute("stroke").unwrap().to_owned()), None);
                x += 1;
            }
        }
    }
    pixels
}

fn texts(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    document.descendants().filter(|it| it.has_tag_name("text")).map(|it| it.text().unwrap().trim().into()).collect()
}

fn is_dark(colour: &str) -> bool {
    u8::from_str_radix(&colour[3..5], 16).unwrap() < 0x40
}

#[test]
fn each_cell_has_its_answers_colour_and_neighbours_differ() {
    for library in (0..40).map(small_library).filter(|library| library.space().axes().len() > 1) {
        let (axes, mut point) = (library.space().axes(), random::point(library.space(), &mut random::rng(2)));
        let [across, up] = [axes.len() - 1, 0];
        let plot = MapPlot::new(library.map()).axes([axes[across].name(), axes[up].name()]);
        let plot = (1..across).fold(plot, |plot, axis| plot.hold(axes[axis].name(), point[axis]));
        let pixels = pixels(&plot.to_svg().unwrap());
        assert_eq!(pixels.len() as u32, axes[across].cells() * axes[up].cells());

        let mut answer_at = |pixel: [i32; 2]| {
            for (axis, cell) in [across, up].into_iter().zip(pixel) {
                point[axis] = axes[axis].at_fraction((f64::from(cell) + 0.5) / f64::from(axes[axis].cells()));
            }
            library.lookup_id(&point)
        };
        let mut colours: HashMap<Result<PlanId, Miss>, &String> = HashMap::new();
        for (&pixel, colour) in &pixels {
            assert_eq!(*colours.entry(answer_at(pixel)).or_insert(colour), colour);
            assert_eq!(is_dark(colour), answer_at(pixel).is_err());
        }
        assert_eq!(HashSet::<&&String>::from_iter(colours.values()).len(), colours.len());
    }
}

#[test]
fn neighbours_differ_when_every_plan_touches_every_other() {
    let domain = Toy::new(toys::grid(40), 0..30, |&plan, at| Some(1.0 + random::noise(plan, at)));
    let library = domain.builder().approximator(Sss::default()).solver_calls(200).build().unwrap().library;
    let pixels = pixels(&MapPlot::new(library.map()).to_svg().unwrap());
    assert!(HashSet::<&String>::from_iter(pixels.values()).len() > 20);
    for (&[x, y], colour) in &pixels {
        for next in [[x + 1, y], [x, y + 1], [x + 1, y + 1]].iter().filter(|next| pixels.contains_key(*next)) {
            assert_eq!(pixels[next] == *colour, library.lookup_id(next) == library.lookup_id(&[x, y]));
        }
    }
}

#[test]
fn a_map_of_noise_stays_small() {
    let domain = Toy::new(toys::grid(256), 0..6, |&plan, at| Some(1.0 + random::noise(plan, at)));
    let library = domain.builder().approximator(Sss::default()).build().unwrap().library;
    assert!(library.map().region_count() > 50_000);
    let svg = MapPlot::new(library.map()).to_svg().unwrap();
    assert!(svg.len() < 500_000 && svg.contains("Drawn at 128 × 128"), "{} bytes", svg.len());
}

#[test]
fn a_gap_thinner_than_a_pixel_is_drawn() {
    let domain = Toy::new([Axis::int("x", 0..=9999)], [0], |_, at| (at[0] != 7000.0).then_some(1.0));
    let library = domain.builder().solver_calls(5).build().unwrap().library;
    let pixels = pixels(&MapPlot::new(library.map()).to_svg().unwrap());
    let dark: Vec<_> = pixels.iter().filter(|(_, colour)| is_dark(colour)).map(|(pixel, _)| *pixel).collect();
    assert_eq!(dark, [[7000 * 512 / 10_000, 0]]);
}

#[test]
fn solved_points_are_dots_at_their_cells() {
    let built = toys::depots(16).builder().solver_calls(9).build().unwrap();
    let svg = MapPlot::new(built.library.map()).to_svg().unwrap();
    let document = Document::parse(&svg).unwrap();
    let dots = document.descendants().find(|node| node.attribute("stroke") == Some("#ffffff")).unwrap();
    let dots: HashSet<_> =
        numbers(dots.attribute("d").unwrap()).chunks(3).map(|it| [it[0] as u32, it[1] as u32]).collect();
    let solved = built.report.samples.iter().map(|it| [it.point[0] as u32 * 32 + 16, 496 - it.point[1] as u32 * 32]);
    assert_eq!(dots, solved.collect());
}

#[test]
fn names_stay_text() {
    let [name, label, held] = ["</text><b>&amp;", "\"><i x='", "]]>\u{0}\u{ffff}"];
    let axes = [Axis::choice(name, [label, "plain"]), Axis::real("y", 0.0..=0.3, 3), Axis::int(held, 4..=4)];
    let domain = Toy::new(axes, [0], |_, _| Some(1.0)).holding(|_, _| true);
    let library = domain.builder().solver_calls(3).build().unwrap().library;
    let svg =
        MapPlot::new(library.map()).title("<!-- a < b").line("<line>", [[0.0, 0.0], [1.0, 0.3]]).to_svg().unwrap();
    let texts = texts(&svg);
    for text in [name, label, "]]>\\u{0}\\u{ffff} = 4", "<!-- a < b", "<line>", "0.15", "0.3"] {
        assert!(texts.iter().any(|found| found == text), "{text} is not among {texts:?}");
    }
}

#[test]
fn awkward_axes_are_drawn_with_ticks() {
    let domains = (0..12).map(|seed| random::domain(1 + seed as usize % 3, &mut random::rng(seed)));
    let libraries = Vec::from_iter(domains.filter_map(|domain| random::try_library(&domain, 100)));
    assert!(libraries.len() >= 9);
    for library in libraries {
        let svg = MapPlot::new(library.map()).to_svg().unwrap();
        assert!(texts(&svg).iter().any(|text| text.parse::<f64>().is_ok_and(f64::is_finite)));
        assert!(!svg.contains("NaN") && !svg.contains("inf"));
    }
}

#[test]
fn a_slice_that_does_not_exist_is_refused() {
    let library = toys::depots(4).builder().build().unwrap().library;
    let plot = || MapPlot::new(library.map());
    let message = plot().axes(["x", "z"]).to_svg().unwrap_err().to_string();
    assert_eq!(message, r#"the library has no axis "z"; its axes are ["x", "y"]"#);
    assert_eq!(plot().axes(["x"]).hold("x", 1.0).to_svg(), Err(PlotError::RepeatedAxis("x".into())));
    assert_eq!(plot().hold("y", 1.5).to_svg(), Err(PlotError::NoSuchValue { name: "y".into(), value: 1.5 }));
    assert_eq!(plot().hold("x", 1.0).hold("y", 1.0).to_svg(), Err(PlotError::AxisCount(0)));
}

#[test]
fn a_loss_plot_puts_each_mean_on_logarithmic_sides() {
    let domain = toys::depots(20);
    let reference = Survey::new(&domain, |at| domain.solve(at)).run().unwrap();
    let comparison = Comparison::new(&reference).approximator(Sc::default()).approximator(Sss::default());
    let results =
        comparison.online("<first>", |_| Some(domain.plans[0])).solver_calls([2, 4, 16]).seeds(0..3).run().unwrap();
    let svg = LossPlot::new(&results).to_svg().unwrap();
    assert!(["Sc", "Sss", "<first>", "solver calls", "16"].iter().all(|name| texts(&svg).contains(&name.to_string())));

    let document = Document::parse(&svg).unwrap();
    let circles = document.descendants().filter(|node| node.has_tag_name("circle"));
    let dots: Vec<_> = circles.map(|it| ["cx", "cy"].map(|name| numbers(it.attribute(name).unwrap())[0])).collect();
    let rows = ["Sc", "Sss"].iter().flat_map(|name| [2, 4, 16].map(|budget| results.row(name, budget).unwrap()));
    let logs: Vec<_> = rows.map(|row| [(row.budget as f64).ln(), row.loss().mean.ln()]).collect();
    assert_eq!(dots.len(), 6);
    for (side, sign) in [(0, 1.0), (1, -1.0)] {
        let slope = (dots[5][side] - dots[0][side]) / (logs[5][side] - logs[0][side]);
        assert!(slope * sign > 0.0);
        for (dot, log) in dots.iter().zip(&logs) {
            assert!((dots[0][side] + slope * (log[side] - logs[0][side]) - dot[side]).abs() < 2.0);
        }
    }
}

#[test]
fn a_curve_shows_from_under_one_that_coincides_with_it() {
    let domain = toys::depots(20);
    let reference = Survey::new(&domain, |at| domain.solve(at)).run().unwrap();
    let twins = Comparison::new(&reference).approximator(Sss::default()).approximator_as("twin", Sss::default());
    let svg = LossPlot::new(&twins.solver_calls([2, 4, 8]).seeds([0]).run().unwrap()).to_svg().unwrap();

    let document = Document::parse(&svg).unwrap();
    let line = |node: Node| Some((numbers(node.attribute("points")?), numbers(node.attribute("stroke-width")?)[0]));
    let curves: Vec<_> = document.descendants().filter_map(line).filter(|(points, _)| points.len() == 6).collect();
    let [(lower, lower_width), (upper, upper_width)] = &curves[..] else { panic!("{curves:?}") };
    assert_eq!(lower, upper);
    assert!(*lower_width >= upper_width + 2.0);
}
