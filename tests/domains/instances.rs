//! Rows of instances as people type and save them. In these tests `→` is a tab.

use planlib::{
    Axis, Space,
    domains::{InstanceError, Instances},
};
use proptest::{prelude::*, test_runner::RngSeed};
use std::io::{self, BufReader, Read};

type Rows = Vec<Result<(usize, Vec<f64>), String>>;

fn plane() -> Space {
    Space::new([Axis::real("x", 0.0..=2000.0, 8), Axis::real("y", 0.0..=2000.0, 8)])
}

fn read_bytes(space: &Space, input: impl io::BufRead) -> Rows {
    let row = |read: Result<(usize, planlib::Point), InstanceError>| read.map(|(line, point)| (line, point.to_vec()));
    Instances::new(space, input).map(|read| row(read).map_err(|error| error.to_string())).collect()
}

fn read(text: &str) -> Rows {
    read_bytes(&plane(), text.replace('→', "\t").as_bytes())
}

#[track_caller]
fn assert_points<const N: usize>(space: &Space, text: &str, expected: &[[f64; N]]) {
    for line_end in ["\n", "\r\n", "\r"] {
        let rows = read_bytes(space, text.replace('→', "\t").replace('\n', line_end).as_bytes());
        let points: Result<Vec<_>, _> = rows.into_iter().map(|row| Ok::<_, String>(row?.1)).collect();
        assert_eq!(points, Ok(expected.iter().map(|point| point.to_vec()).collect()), "for {text:?}");
    }
}

#[test]
fn empty_cells_and_separators_within_cells_move_no_column() {
    for text in [
        "van→x→y→note\nVan 7→1700→30→",
        "van→x→y→note\nVan 7→1700→30",
        "van→x→y→note\n→1700→30→2 boxes",
        "van x y note\nA 1700 30",
        "1700→30→",
        "1700→→30",
        "→x→y\n0→1700→30",
        ",x,y\n0,1700,30",
        "\"\";\"x\";\"y\"\n\"0\";\"1700\";\"30\"\n\"\";\"\";\"\"",
        "name→x→y\nBerg, Anna→1700→30",
        "name, first name→x→y\nBerg; Anna→1700→30",
        "x,y,note\n1700,30,ring; then wait",
        "x,y,note\n1700,30,ring→twice",
        "part→x→y\n12\" pipe→1700→30",
        "part,x,y\n\"12\"\" pipe, bent\",1700,30",
        "part, x, y\n  \"a, b\" , \"1700\" , 30",
        "note,x,y\n\"ring,\n\n# then\nwait\",1700,30",
        "\"y\n(m)\",\"x\n(m)\"\n30,1700",
        "a,y,x,b\n(new),30,1700,(old)",
        "1700\u{a0}30",
    ] {
        assert_points(&plane(), text, &[[1700.0, 30.0]]);
    }
}

#[test]
fn a_header_sets_the_order_however_it_is_written() {
    for text in [
        "# y,x\n30,1700",
        "# y,x\n3.000000000000000000e+01 1.700000000000000000e+03",
        "#y,x\n30,1700",
        "# t y x\n5 30 1700",
        "# y (m) x (m)\n30 1700",
        "# y x in metres\n30 1700",
        "# columns: y, x\n30,1700",
        "# y,x\n# x and y are in metres\n30,1700",
        "# y,x,note\n30,1700",
        "#→y→x\n1→30→1700",
        "# y grows downwards, and x to the right\n1700,30",
        "# y and x are in metres\n1700 30",
        "x,y\n# y,x\n1700,30",
        "y (m),x (m)\n30,1700",
        "Y[m];X[m]\n30;1700",
        "y_m,x_m\n30,1700",
        "# y_m x_m\n30 1700",
        "# y / m, x / m\n30,1700",
        "y in m/s;x in m/s\n30;1700",
        "# pos_x,pos_y\n1700,30",
        "| y | x |\n|---|--:|\n| 30 | 1700 |",
        "x (old),y,x\n1,30,1700",
    ] {
        assert_points(&plane(), text, &[[1700.0, 30.0]]);
    }
    assert_points(&plane(), "x,y\n1,2\ny;x\n4;3\n", &[[1.0, 2.0], [3.0, 4.0]]);
    assert_points(&plane(), "# x,y\n1,2\n# y,x\n4,3\n# x or y\n6,5", &[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]);
}

#[test]
fn what_stands_around_a_table_is_passed_over() {
    for text in [
        "Stops of 2024,\n,\nx,y\n1,2\n3,4",
        "The x and y of each stop\nrows;2\ny;x\n2;1\n4;3",
        "Stops by x,\n,\n1,2\n3,4",
        "Place,,\nx,y,note\nm,(m),\n1,2,\n3,4,",
        "sep=;\n1;2\n3;4",
        "```csv\nx,y\n1,2\n3,4\n```",
        "van,x,y\nTotal,1,2\nb,3,4\nTotal,4,6",
    ] {
        assert_points(&plane(), text, &[[1.0, 2.0], [3.0, 4.0]]);
    }
    assert_points(&plane(), "van,x,y\na,1,2\nb,3,4\nTotal,5,6", &[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]);
}

#[test]
fn a_file_shows_its_own_decimal_mark() {
    for text in [
        "1700;30,5\n2;1\u{a0}100,25",
        "1.700;30,5\n2;1.100,25",
        "1.700→30,5\n2→1 100,25",
        "\"1,700\",30.5\n2,\"1,100.25\"",
        "1'700;30.500\n2;1100.250\n",
        "１７００,30.500\n2.000,1100.250",
    ] {
        assert_points(&plane(), text, &[[1700.0, 30.5], [2.0, 1100.25]]);
    }
    assert_points(&plane(), "100;1.000\n0.5;2\n", &[[100.0, 1.0], [0.5, 2.0]]);
    assert_points(&plane(), "100;1.000\n0,5;2\n", &[[100.0, 1000.0], [0.5, 2.0]]);
    assert_points(&plane(), "100→1.000\n0,5→2\n", &[[100.0, 1000.0], [0.5, 2.0]]);
    assert_points(&plane(), "x,y\n100,1.000\n\"0,5\",2\n", &[[100.0, 1000.0], [0.5, 2.0]]);
    assert_points(&plane(), "100→1.000\n100 1.000", &[[100.0, 1.0]; 2]);
    assert_points(&Space::new([Axis::real("x", 0.0..=9.0, 8)]), "x\n1,5", &[[1.5]]);
}

#[test]
fn a_decimal_comma_that_arrives_too_late_is_an_error() {
    let rows = read_bytes(&plane(), "100\t1.000\n".as_bytes().chain("0,5\t2\n".as_bytes()));
    let fault = "line 2: this line has a decimal comma, but \"1.000\" above was read with a decimal point";
    assert_eq!(rows, [Ok((1, vec![100.0, 1.0])), Err(fault.into())]);
}

#[test]
fn what_is_ambiguous_or_missing_is_refused_with_its_cause() {
    for (text, fault) in [
        ("100;1.000", "line 1: \"1.000\" is ambiguous: it may be 1 or 1000"),
        ("y,x\n\"1,700\",30", "line 2: \"1,700\" is ambiguous: it may be 1700 or 1.7"),
        ("0,5;0.5\n1.700;3", "line 2: \"1.700\" is ambiguous"),
        ("1700,5 300", "line 1: expected a number for \"y\""),
        ("x;y\n1,5", "line 2: the header has 2 fields, and this line has 1"),
        ("x→y→z\n→30→5", "line 2: expected a number for \"x\", found \"\""),
        ("x,y\nn/a,n/a", "line 2: expected a number"),
        ("x,y,note\n1,?,swap x and y", "line 2: expected a number"),
        ("# pos_y,pos_x\n30,1700", "line 2: a comment seems to give the columns in another order"),
        ("# Y pos→X pos\n30→1700", "line 2: a comment seems to give the columns in another order"),
        ("Y pos→X pos→n\n30→1700→5", "line 2: the header has no column for \"x\""),
        ("van x y kg\n    1700 30 5", "line 2: the header has 4 fields, and this line has 3"),
        ("y_old,x_old\n30,1700", "line 2: the header has no column for \"x\""),
        ("x (m),y,x (ft)\n1,2,3", "line 2: the header has two columns for \"x\""),
        ("Van 7,1700,30", "line 1: expected a number"),
        ("1700,30,ring", "other columns need a header"),
    ] {
        let last = read(text).pop().unwrap();
        assert!(last.as_ref().is_err_and(|error| error.contains(fault)), "{text:?}: {last:?}");
    }
    for text in ["north,east\n\n1,2", "ten 20\n\n1,2", "n/a\n1,2"] {
        assert!(read(text)[0].is_err(), "{text:?}");
    }
}

#[test]
fn a_row_has_the_number_of_its_first_line_and_a_stray_quote_costs_one_row() {
    let point = |line, x| Ok((line, vec![x, 0.0]));
    assert_eq!(read("n,x,y\r\n\"a\r\nb\",1,0\r\nc,2,0"), [point(2, 1.0), point(4, 2.0)]);
    let stray = Err("line 2: a quote is opened and never closed".into());
    assert_eq!(read("n,x,y\n\"a,1,0\nb,2,0\n\"c\",3,0\n"), [stray, point(3, 2.0), point(4, 3.0)]);
}

#[test]
fn other_encodings_are_named() {
    let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(bytes));
    for text in ["\u{feff}1,2\r\n", "1,2\r\n"] {
        for bytes in [wide(text, u16::to_le_bytes), wide(text, u16::to_be_bytes)] {
            assert_eq!(read_bytes(&plane(), &bytes[..]), [Err("the text is UTF-16; save it as UTF-8".into())]);
        }
    }
    let rows = read_bytes(&plane(), &b"n,x,y\nK\xf6ln,1,2\n,1\xb0,2"[..]);
    assert!(rows[0].is_ok() && rows[1].as_ref().is_err_and(|error| error.ends_with("not UTF-8")), "{rows:?}");
}

#[test]
fn a_label_is_found_as_a_spreadsheet_respells_it() {
    let space = Space::new([Axis::choice("open", ["false", "true", "a", "A", "2"]), Axis::int("n", 0..=9)]);
    assert_points(&space, "TRUE,1\nA,2\n2.0,3", &[[1.0, 1.0], [3.0, 2.0], [4.0, 3.0]]);
    let space = Space::new([Axis::choice("load", ["half full", "(none)", "a\nb"])]);
    assert_points(&space, "half full\n(none)\n\"a\nb\"", &[[0.0], [1.0], [2.0]]);
}

/// Fails where a pipe would wait.
struct Silence;

impl Read for Silence {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("waited"))
    }
}

#[test]
fn no_question_good_or_bad_waits_for_the_next() {
    for question in ["1 2\n", "[1, 2]\r", "hello\r\n", "ten twenty\n", "1,\"2\n", "x,y\n1,\"2\n", "100;1.000\n"] {
        let first = read_bytes(&plane(), BufReader::new(question.as_bytes().chain(Silence))).remove(0);
        assert_ne!(first, Err("waited".into()), "{question:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    /// The rows are written by the rules of RFC 4180.
    #[test]
    fn any_notes_leave_the_values_alone(
        rows in prop::collection::vec(("[a-cé,;\t\"\n ()\\[\\]]{0,6}", 0..2000u16, 0..2000u16, "[a-c,;\t\"\n ()]{0,6}"), 1..5),
        separator in "[,;\t]",
        capacity in 1..40usize,
    ) {
        let cell = |text: &String| match text.contains(['"', '\n']) || text.contains(&separator) {
            true => format!("\"{}\"", text.replace('"', "\"\"")),
            false => text.clone(),
        };
        let mut text = ["from", "y", "x", "to\n"].join(&separator);
        for (from, y, x, to) in &rows {
            text += &[cell(from), y.to_string(), x.to_string(), cell(to) + "\n"].join(&separator);
        }
        let found = read_bytes(&plane(), BufReader::with_capacity(capacity, text.as_bytes()));
        let found = Vec::from_iter(found.into_iter().map(|row| row.map(|(_, point)| point)));
        prop_assert_eq!(found, Vec::from_iter(rows.iter().map(|&(_, y, x, _)| Ok(vec![x.into(), y.into()]))));
    }
}
