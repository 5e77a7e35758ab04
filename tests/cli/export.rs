use planlib::{Axis, ImageContents, PlanLibrary, PlanMap, domains::tsp::Tour};
use serde_json::json;

use super::shell::{PARCELS, Shell};
use crate::support::toy::Toy;

#[test]
fn an_image_has_the_bytes_that_the_library_gives() {
    let shell = Shell::new();
    let written = shell.json("export parcels.plans -o full.image --json").remove(0);
    let image = PARCELS.to_image().unwrap();
    assert_eq!((&written["image_bytes"], &written["axes"]), (&json!(image.len()), &json!(["cm", "kind"])));
    assert_eq!(shell.read("full.image"), image);
    assert_eq!(shell.text("export parcels.plans -o bare.h --format image --answers-only"), "");
    assert_eq!(shell.read("bare.h"), PARCELS.to_image_of(ImageContents::AnswersOnly).unwrap());

    let files = shell.file_count();
    shell.refuses("export parcels.plans -o ./parcels.plans", 1, &["also an input"]);
    shell.refuses("export town.tsp -o out", 1, &["not a plan library"]);
    shell.refuses("export parcels.plans -o out.h --name a;b", 2, &["--name", "a letter"]);
    assert_eq!(shell.file_count(), files);
}

#[test]
fn a_blob_of_format_1_needs_a_ready_made_plan_type() {
    let (shell, blob) = (Shell::new(), include_bytes!("town-v1.plans"));
    shell.write("town.plans", blob);
    shell.text("export town.plans -o town.image");
    let library = PlanLibrary::<Tour>::from_bytes(blob, PlanMap::from_bytes(blob).unwrap().world(), &["x", "y"]);
    assert_eq!(shell.read("town.image"), library.unwrap().to_image().unwrap());
    let footprint = &shell.json("inspect town.plans --json")[0]["footprint"];
    assert_eq!([&footprint["blob"], &footprint["image"]], [blob.len(), shell.read("town.image").len()]);

    shell.write("own.plans", include_bytes!("../../fuzz/seeds/blob/v1.plans"));
    shell.refuses("export own.plans -o own.image", 1, &["format 1", "plan type"]);
    assert!(shell.text("inspect own.plans").contains("format 1"));
}

/// The compiler is the one that links Rust programs.
#[cfg(unix)]
#[test]
fn a_c_compiler_finds_the_image_the_world_and_any_axis_names() {
    const PROGRAM: &str = r#"
        #include "2-way.plans.h"
        #include "2-way.plans.h"
        #include "other.h"
        #include <stdio.h>
        int main(void) {
            fwrite(library_2_way_plans_image.bytes, 1, sizeof library_2_way_plans_image.bytes, stdout);
            for (int byte = 0; byte < 16; byte++) printf("%02x", lift_world[byte]);
            for (int axis = 0; axis < lift_axis_count; axis++) printf("|%s", lift_axes[axis]);
            return (uintptr_t)lift_image.bytes % 8 != 0;
        }"#;
    let names = ["say \"hi\"\\", "*/ ??/ %s\n#error", "größe1"];
    let domain = Toy::new(names.map(|name| Axis::int(name, 0..=1)), [1u32], |_, _| Some(1.0));
    let library = domain.builder().solver_calls(8).build().unwrap().library;
    let shell = Shell::new();
    shell.write("odd.plans", library.to_bytes().unwrap());
    shell.write("main.c", PROGRAM);
    shell.text("export odd.plans -o other.h --name lift");
    shell.text("export odd.plans -o 2-way.plans.h");

    let run = |command: &mut std::process::Command| {
        let output = command.current_dir(shell.path("")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    run(std::process::Command::new("cc").args("-std=c99 -pedantic -Wall -Wextra -Werror main.c -o main".split(' ')));
    let text = format!("{:032x}|{}", library.map().world().digest(), names.join("|"));
    assert_eq!(
        run(&mut std::process::Command::new(shell.path("main"))),
        [library.to_image().unwrap(), text.into()].concat()
    );
}
