use planlib::{Axis, Space, domains::Instances};
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
    sync::mpsc,
    thread,
    time::Duration,
};

use super::shell::{PARCELS, Shell, assert_one_error, json_lines};
use crate::support::toy::Toy;

fn id_of_box(size: u32) -> usize {
    PARCELS.plans().iter().position(|&plan| plan == size).unwrap()
}

fn answers(input: &str) -> Vec<Value> {
    let shell = Shell::new();
    shell.write("in", input);
    shell.json("lookup parcels.plans in")
}

#[test]
fn input_as_people_type_or_save_it_gives_the_same_answers() {
    for input in [
        "15,plain\n15,very fragile\n",
        "15 0\n15 1",
        "  15 ,  plain \n15,\tvery fragile\t\n",
        "15\tplain\n15\tvery fragile\n",
        "15\t\tplain\n15   \"very fragile\"\n",
        "\u{feff}15,plain\r\n\r\n15,very fragile\r\n",
        "15,plain\r15,very fragile\r",
        "\n \n15;plain;;\n;;;\n15;very fragile;;\n\n",
        "\"15\",\"plain\"\n\"15\",\"very fragile\"\n",
        "[15, \"plain\"]\n(1.5e1, +1.0)\n",
        "# cm, kind\n15,plain\n#\n15.0,very fragile\n",
        "\u{feff}cm,kind\r\n15,plain\r\n15,very fragile\r\n",
        "Kind CM\nplain 15\n\"very fragile\" 15\n",
        ",kind,note,cm\n0,plain,,15\n1,very fragile,\"to, from\",15\n",
        "order no\tcm\tkind\n90\t15\tplain\n91\t15\tvery fragile\n",
    ] {
        let ids: Vec<_> = answers(input).iter().map(|answer| answer["id"].clone()).collect();
        assert_eq!(ids, [id_of_box(20), id_of_box(40)], "for {input:?}");
    }
}

#[test]
fn each_answer_names_its_line_and_each_miss_its_cause() {
    let expected = [
        json!({ "line": 1, "id": id_of_box(80) }),
        json!({ "line": 3, "miss": "no_plan_known" }),
        json!({ "line": 4, "miss": "outside_axis", "axis": "cm" }),
        json!({ "line": 5, "miss": "between_values", "axis": "kind" }),
        json!({ "line": 6, "miss": "not_a_number", "axis": "cm" }),
        json!({ "line": 7, "miss": "wrong_feature_count", "expected": 2, "found": 1 }),
        json!({ "line": 8, "miss": "wrong_feature_count", "expected": 2, "found": 3 }),
    ];
    assert_eq!(answers("30,\"a,b\"\r\n\r\n81 0\r\n-6 0\r\n1 0.5\r\nNaN 0\r\n15\r\n1,0,0\r\n"), expected);
}

#[test]
fn a_bad_line_is_answered_with_its_fault_and_fails_the_run() {
    const AMBIGUOUS: &str = "\"1.000\" is ambiguous: it may be 1 or 1000; \
                             write it with no mark between thousands, or with another number of decimals";
    for (input, fault) in [
        ("1,plain\nten,plain\n1,plain", r#"expected a number for "cm", found "ten""#),
        ("1,plain\n1,heavy\n1,plain", r#"expected one of "plain", "very fragile", "a,b" for "kind", found "heavy""#),
        ("1;plain\n1.000;plain\n1;plain", AMBIGUOUS),
        ("1,plain\n,1,0\n1,plain", r#"expected a number for "cm", found """#),
        ("1,plain\n#N/A,0\n1,plain", r##"expected a number for "cm", found "#N/A""##),
        ("cm,kind\n1,0,0\n1,plain", "the header has 2 fields, and this line has 3"),
    ] {
        let shell = Shell::new();
        shell.write("in", input);
        let output = shell.run("lookup parcels.plans in");
        assert_one_error(&output, 1, &["in, line 2", fault]);
        let last = [json!({ "line": 2, "error": fault }), json!({ "line": 3, "id": id_of_box(20) })];
        assert!(json_lines(&output.stdout).ends_with(&last));
    }
}

#[test]
fn a_label_that_looks_like_a_number_or_a_comment_is_a_label() {
    let space = Space::new([Axis::choice("gear", ["# r", "2", "4"])]);
    let read = Instances::new(&space, &b"# r\n2\n1\n"[..]).map(|read| read.ok().map(|(_, point)| point[0]));
    assert_eq!(read.collect::<Vec<_>>(), [Some(0.0), Some(1.0), None]);
}

#[test]
fn a_line_end_may_be_split_between_reads() {
    let input = BufReader::with_capacity(1, &b"1 0\r\n\r2 0\n3 0"[..]);
    assert_eq!(Vec::from_iter(Instances::new(PARCELS.space(), input).map(|read| read.unwrap().0)), [1, 3, 4]);
}

#[test]
fn a_line_without_end_is_refused() {
    let shell = Shell::new();
    shell.write("in", vec![b'1'; 70_000]);
    shell.refuses("lookup parcels.plans in", 1, &["line 1", "65536 bytes"]);
}

#[test]
fn each_answer_comes_before_the_next_question() {
    let shell = Shell::new();
    let mut child = shell.spawn("lookup parcels.plans", Stdio::piped());
    let (mut input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let (sender, replies) = mpsc::channel();
    thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
    // The start of the next question must not hold an answer back.
    for (question, size) in [("15 0\n", 20), ("35 0\r", 40), ("\n75 0\n\n1", 80), (" 0\n", 20)] {
        input.write_all(question.as_bytes()).unwrap();
        let reply = replies.recv_timeout(Duration::from_secs(60)).unwrap();
        assert_eq!(json_lines(reply.as_bytes())[0]["id"], id_of_box(size));
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let shell = Shell::new();
    shell.write("in", "15 0\n".repeat(100_000));
    for arguments in ["lookup parcels.plans in", "inspect parcels.plans", "plot parcels.plans"] {
        let mut child = shell.spawn(arguments, Stdio::null());
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stderr).as_ref()), (Some(0), ""));
    }
}

#[test]
fn a_file_that_is_no_whole_library_is_refused_with_the_cause() {
    let shell = Shell::new();
    shell.write("cut.plans", &shell.read("parcels.plans")[..40]);
    for command in ["lookup", "inspect", "plot"] {
        shell.refuses(&format!("{command} town.tsp"), 1, &["town.tsp", "not a plan library"]);
        shell.refuses(&format!("{command} cut.plans"), 1, &["cut.plans", "cut short"]);
        shell.refuses(&format!("{command} no\nsuch"), 1, &["cannot read no such"]);
    }
}

#[test]
fn answers_keep_the_margin_that_the_library_was_built_with() {
    let tonnes = [Axis::real("t", 0.0..=10.0, 100).with_margin(0.5)];
    let bridges = Toy::new(tonnes, [75u32, 120], |&limit, at| (10.0 * at[0] <= limit.into()).then_some(limit.into()));
    let bridges = bridges.holding(|&limit, region| 10.0 * region.max()[0] <= limit.into());
    let (shell, library) = (Shell::new(), bridges.builder().solver_calls(20).build().unwrap().library);
    shell.write("bridges.plans", library.to_bytes().unwrap());
    shell.write("in", "6.8\n7.4\n");
    let limit = |answer: &Value| library.plans()[answer["id"].as_u64().unwrap() as usize];
    assert_eq!(Vec::from_iter(shell.json("lookup bridges.plans in").iter().map(limit)), [75, 120]);
}
