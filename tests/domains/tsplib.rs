use planlib::{
    Domain,
    domains::{
        Instances, MAX_FILE_BYTES, ReadError,
        tsp::{Metric, Town, Tsp},
    },
};

const CLEAN: &str = "NAME : three\nCOMMENT : a: b\nTYPE : TSP\nDIMENSION : 3\nEDGE_WEIGHT_TYPE : EUC_2D\n\
                     NODE_COORD_SECTION\n1 0 0\n2 30 40\n3 -2.5 10\nEOF\n";

#[test]
fn files_read_alike_however_they_were_saved() {
    let expected = Town::new([[0.0, 0.0], [30.0, 40.0], [-2.5, 10.0]], Metric::Rounded).unwrap();
    for text in [
        CLEAN.to_owned(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace(' ', "\t"),
        CLEAN.replace('\n', " \n\n  "),
        CLEAN.to_lowercase(),
        CLEAN.replace(" : ", ":"),
        CLEAN.replace(" : ", " "),
        CLEAN.replace("\nEOF\n", ""),
        CLEAN.replace("30 40", "3.0e+01 4.0E1"),
        CLEAN.replace("1 0 0\n2 30 40", "2 30 40\n001 0 0"),
        CLEAN.replace("EOF", "DISPLAY_DATA_SECTION\n1 9 9\n2 8 8\n3 7 7"),
    ] {
        assert_eq!(Town::parse_tsplib(&text).as_ref(), Ok(&expected), "{text:?}");
    }
}

#[test]
fn faults_are_named_with_their_lines() {
    for (from, to, line, cause) in [
        ("3 -2.5 10\n", "", 8, "end after 2 cities, but DIMENSION is 3"),
        ("EOF", "4 1 1", 10, "node 4 is outside 1 to 3"),
        ("1 0 0", "0 0 0", 7, "node 0 is outside"),
        ("2 30", "1 30", 8, "node 1 appears twice"),
        ("30 40", "30,5 40", 8, "\"30,5\""),
        ("30 40", "30", 8, "two coordinates"),
        ("30 40", "30 40 50", 8, "two coordinates"),
        ("30 40", "NaN 40", 8, "NaN"),
        ("30 40", "1e300 40", 8, "beyond"),
        (": 3", ": 0", 4, "1 to 65000 cities"),
        (": 3", ": 4000000000", 4, "1 to 65000 cities"),
        (": 3", ": many", 4, "a number of cities"),
        ("DIMENSION : 3\n", "", 5, "DIMENSION must come before"),
        ("TYPE : TSP", "DIMENSION : 2", 4, "DIMENSION appears twice"),
        (": TSP", ": CVRP", 3, "CVRP"),
        ("EUC_2D", "EXPLICIT", 5, "no coordinates"),
        ("EUC_2D", "MAN_3D", 5, "MAN_3D"),
        ("EDGE_WEIGHT_TYPE : EUC_2D\n", "", 9, "no EDGE_WEIGHT_TYPE"),
        ("NODE_COORD", "DISPLAY_DATA", 10, "no coordinates"),
        ("EOF", "FIXED_EDGES_SECTION", 10, "fixed edges"),
        ("NAME", "<html>", 1, "expected a TSPLIB keyword"),
        (CLEAN, "", 1, "no coordinates"),
    ] {
        let error = Town::parse_tsplib(&CLEAN.replace(from, to)).unwrap_err();
        assert!(error.line == line && error.message.contains(cause), "{from:?} to {to:?}: {error}");
    }
}

#[test]
fn each_edge_weight_type_rounds_its_own_way() {
    let distance = |kind: &str, from: &str, to: &str| {
        let text = format!("DIMENSION: 2\nEDGE_WEIGHT_TYPE: {kind}\nNODE_COORD_SECTION\n1 {from}\n2 {to}");
        let town = Town::parse_tsplib(&text).unwrap();
        town.metric().distance(town.cities()[0], town.cities()[1])
    };
    assert_eq!(distance("EUC_2D", "0 0", "1 1"), 1.0);
    assert_eq!(distance("EUC_2D", "0 0", "0 2.5"), 3.0);
    assert_eq!(distance("CEIL_2D", "0 0", "1 1"), 2.0);
    assert_eq!(distance("CEIL_2D", "0 0", "3 4"), 5.0);
    assert_eq!(distance("ATT", "0 0", "10 0"), 4.0);
    assert_eq!(distance("ATT", "0 0", "30 10"), 10.0);
    // From 0°30' south to 1°50' north is 2⅓ degrees of 111.32 km.
    assert_eq!(distance("GEO", "-0.30 7", "1.50 7"), 260.0);
}

#[test]
fn files_that_cannot_be_read_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("town.tsp");
    assert!(Town::read_tsplib(&path).unwrap_err().to_string().contains("town.tsp"));
    std::fs::write(&path, [b"COMMENT: Gr\xf6tschel\n", CLEAN.as_bytes()].concat()).unwrap();
    assert_eq!(Town::read_tsplib(&path).unwrap().cities().len(), 3);
    std::fs::write(&path, Vec::from_iter(CLEAN.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    assert!(Town::read_tsplib(&path).unwrap_err().to_string().contains("UTF-16"));
    std::fs::File::create(&path).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert!(matches!(Town::read_tsplib(&path), Err(ReadError::TooLarge { .. })));
}

#[test]
fn a_table_of_distances_prices_no_new_stop_even_with_places_to_draw() {
    let text = CLEAN.replace("EUC_2D", "EXPLICIT\nEDGE_WEIGHT_SECTION\n5 6 7").replace("NODE_COORD", "DISPLAY_DATA");
    let message = Town::parse_tsplib(&text).unwrap_err().message;
    assert!(message.contains("no new stop can be priced") && message.contains("only for drawing"), "{message}");
}

#[test]
fn a_town_across_the_date_line_gets_the_short_way_round() {
    let town = |longitudes: &[f64]| {
        let cities = longitudes.iter().zip(0..).map(|(&east, south)| [-f64::from(south), east]);
        Tsp::new(Town::new(Vec::from_iter(cities), Metric::Geo).unwrap())
    };
    let longitudes = |tsp: &Tsp| tsp.space().axes()[1].range();
    assert_eq!(longitudes(&town(&[-3.0, 5.0])), -3.0..=5.0);
    assert_eq!(longitudes(&town(&[-170.0, -110.0, -55.0, 0.0, 55.0, 110.0, 170.0])), -170.0..=170.0);

    let islands = town(&[177.0, -178.0, 179.0]);
    let space = islands.space();
    assert_eq!(
        (space.names(), longitudes(&islands), islands.landmarks().len()),
        (vec!["lat", "lon"], 177.0..=182.0, 3)
    );
    for (given, counted) in [(-179.0, 181.0), (181.0, 181.0), (-170.0, -170.0)] {
        assert_eq!(islands.instance(&[-1.0, given]).places(), [[-1.0, counted]]);
        let text = format!("-1,{given}");
        assert_eq!(Instances::new(&space, text.as_bytes()).next().unwrap().unwrap().1[..], [-1.0, counted]);
    }
}
