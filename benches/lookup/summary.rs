//! The closing tables, in Markdown.

use std::collections::BTreeMap;

use crate::{
    measure::{Figures, Versus},
    support::timing::geometric_mean,
};

pub fn print(cases: &[Figures]) {
    let Some(first) = cases.first() else { return };
    let heading =
        "Regions | Plans | lookup | rstar (variant) | Ratio | Chained | Ratio | Table | lookup / table | 99.9% (clock)";
    table("Lookups, in ns", heading, cases, |case| {
        let Figures { independent: Versus { ours, rstar, variant }, chained, .. } = case;
        format!(
            "{} | {} | {ours:.1} | {rstar:.0} ({variant}) | {:.1} | {:.1} | {:.1} | {:.1} | {:.1} | {:.0} ({:.0})",
            case.regions,
            case.plans,
            case.independent.ratio(),
            chained.ours,
            chained.ratio(),
            case.table,
            ours / case.table,
            case.tail,
            case.clock
        )
    });
    let heading =
        "Index a region | Short lists a region | Blob | rstar in f64 / blob | Smallest rstar / blob (variant)";
    table("Sizes, in bytes", heading, cases, |case| {
        let [index, lists] = [case.index_bytes, case.short_list_bytes].map(|bytes| bytes as f64 / case.regions as f64);
        let (blob, smallest) = (&case.blob, &case.blob_to_smallest);
        let (ratio, variant) = (smallest.ratio(), &smallest.variant);
        format!("{index:.1} | {lists:.1} | {} | {:.1} | {ratio:.1} ({variant})", blob.ours, blob.ratio())
    });
    let heading = "from_bytes | rstar in f64 / from_bytes | Fastest rstar / from_bytes (variant)";
    table("Loading, in µs", heading, cases, |Figures { load: [in_f64, fastest], .. }| {
        format!("{:.0} | {:.1} | {:.1} ({})", fastest.ours / 1e3, in_f64.ratio(), fastest.ratio(), fastest.variant)
    });
    let heading: Vec<_> = first.callers.iter().map(|&(name, _)| name).collect();
    table("Other calls, in ns", &heading.join(" | "), cases, |case| {
        case.callers.iter().map(|(_, time)| format!("{time:.1}")).collect::<Vec<_>>().join(" | ")
    });
    targets(cases);
}

fn table(title: &str, heading: &str, cases: &[Figures], row: impl Fn(&Figures) -> String) {
    println!("\n{title}\n\n| Case | {heading} |\n|---|{}", "---|".repeat(heading.split('|').count()));
    for case in cases {
        println!("| {} | {} |", case.name, row(case).replace("NaN", "-"));
    }
}

fn targets(cases: &[Figures]) {
    println!("\nTargets\n\n| Measure | Target | Measured |\n|---|---|---|");
    let row = |measure: &str, target: &str, figure: f64| println!("| {measure} | {target} | {figure:.1} |");
    let least = |figure: fn(&Figures) -> f64| cases.iter().map(figure).fold(f64::NAN, f64::min);
    let most = |figure: fn(&Figures) -> f64| cases.iter().map(figure).fold(f64::NAN, f64::max);
    let mut by_axes = BTreeMap::<_, Vec<_>>::new();
    for case in cases {
        by_axes.entry(case.axes).or_default().push(case.independent.ratio());
    }
    for (axes, ratios) in by_axes {
        row(&format!("rstar / lookup, geometric mean on {axes} axes"), "10 or more", geometric_mean(&ratios));
    }
    row("rstar / lookup, worst case", "5 or more", least(|case| case.independent.ratio()));
    row("lookup / table, worst case", "2 or less", most(|case| case.independent.ours / case.table));
    let view = |case: &Figures| {
        let times = case.callers.iter().filter(|(name, _)| name.starts_with("view")).map(|&(_, time)| time);
        times.fold(f64::NAN, f64::max) / case.independent.ours
    };
    row("view / lookup, worst case", "2 or less", most(view));
    let on_two_axes =
        |case: &Figures| if case.axes == 2 { case.index_bytes as f64 / case.regions as f64 } else { f64::NAN };
    row("bytes a region on two axes, worst case", "under 16", most(on_two_axes));
    row("99.9th percentile in ns, worst case", "under 500 at 65,536 regions", most(|case| case.tail));
    row("rstar in f64 / blob, worst case", "4 or more", least(|case| case.blob.ratio()));
    row("smallest rstar / blob, worst case", "4 or more", least(|case| case.blob_to_smallest.ratio()));
    row("rstar in f64 / from_bytes, worst case", "3 or more", least(|case| case.load[0].ratio()));
    row("fastest rstar / from_bytes, worst case", "3 or more", least(|case| case.load[1].ratio()));
}
