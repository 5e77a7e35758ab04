use planlib::analysis::{MapPlot, Summary};
use serde_json::json;

use super::shell::{PARCELS, Shell};

#[test]
fn inspect_gives_the_figures_worked_out_on_paper() {
    let shell = Shell::new();
    let summary = Summary::of(PARCELS.map()).at(&[-2, 0]).unwrap();
    let footprint = PARCELS.footprint().unwrap();
    assert_eq!(
        shell.text("inspect parcels.plans --at -2,plain"),
        format!("{summary}\n\nOn a controller: {footprint}.\n")
    );

    let found = &shell.json("inspect parcels.plans --at 25,plain --json")[0];
    assert_eq!((&found["world"]["name"], &found["plans"]), (&json!("toy/1"), &json!(3)));
    let sizes = [shell.read("parcels.plans").len(), PARCELS.to_image().unwrap().len(), footprint.heap];
    assert_eq!(["blob", "image", "heap"].map(|part| found["footprint"][part].clone()), sizes);
    assert_eq!(found["axes"][1]["labels"], json!(["plain", "very fragile", "a,b"]));
    let is_close = |value: &serde_json::Value, expected: f64| (value.as_f64().unwrap() - expected).abs() < 1e-9;
    assert!(is_close(&found["axes"][0]["plan_changes"], 2.0) && is_close(&found["axes"][0]["miss_borders"], 1.0));
    assert!(is_close(&found["no_plan_known"], (20.0 + 30.0 + 40.0) / 318.0));
    let [small, medium, large] = [20, 40, 80].map(|cm| json!({ "id": PARCELS.lookup_id(&[cm, 0]).unwrap().index() }));
    let reach = json!({
        "down": { "last": 21.0, "distance": 4.0, "beyond": small },
        "up": { "last": 40.0, "distance": 15.0, "beyond": large },
    });
    assert_eq!(found["at"], json!({ "answer": medium, "axes": [reach, { "labels": [medium, medium, large] }] }));

    shell.refuses("inspect parcels.plans --at 500,0", 1, &["--at", "outside"]);
    shell.refuses("inspect parcels.plans --at 5,heavy", 1, &["--at", "heavy"]);
}

#[test]
fn plot_draws_what_the_library_draws() {
    let (shell, plot) = (Shell::new(), || MapPlot::new(PARCELS.map()));
    assert_eq!(shell.text("plot parcels.plans"), plot().to_svg().unwrap());
    for axes in ["kind,cm", "kind cm"] {
        let drawn = shell.text(&format!("plot parcels.plans --axes {axes}"));
        assert_eq!(drawn, plot().axes(["kind", "cm"]).to_svg().unwrap());
    }
    let written = shell.json("plot parcels.plans --hold kind=a,b --title Boxes -o map.svg --json");
    let expected = plot().hold("kind", 2.0).title("Boxes").to_svg().unwrap();
    assert_eq!(shell.read("map.svg"), expected.as_bytes());
    assert_eq!(written, [json!({ "output": "map.svg", "bytes": expected.len() })]);

    shell.refuses("plot parcels.plans --axes cm,kg -o map.svg", 1, &["no axis \"kg\"", "\"kind\""]);
    shell.refuses("plot parcels.plans --hold cm=500 -o map.svg", 1, &["\"cm\" has no value 500"]);
    shell.refuses("plot parcels.plans -o ./parcels.plans", 1, &["also an input"]);
    assert_eq!(shell.read("map.svg"), expected.as_bytes());
}
