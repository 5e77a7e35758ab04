//! What must be true of any bytes that load, whoever wrote them.

use planlib::{ImageContents, LibraryView, LoadError, Miss, PlanLibrary, PlanMap, export_image};

use super::route::Route;

/// Loads a blob for whatever world and axes it states, and uses all of it. Panics if it loads and is unsound.
pub fn load_and_use(blob: &[u8]) -> Result<PlanLibrary<Route>, LoadError> {
    let map = PlanMap::from_bytes(blob)?;
    use_map(&map);
    if let Ok(image) = export_image(blob, ImageContents::AnswersOnly) {
        let view = LibraryView::open(&image, map.world(), &map.space().names()).unwrap();
        assert!(map.regions().all(|(region, answer)| view.lookup(region.min()) == answer));
    }
    let library = PlanLibrary::from_bytes(blob, map.world(), &map.space().names())?;
    use_library(&library);
    Ok(library)
}

/// `regions` reads the stored tree and `lookup` the packed index, so each checks the other.
fn use_map(map: &PlanMap) {
    let mut regions = 0;
    for (region, answer) in map.regions() {
        for corner in [region.min(), region.max()] {
            assert_eq!(map.lookup(corner), answer, "at {corner:?}");
        }
        assert!(map.short_list(region.min()).unwrap().all(|id| id.index() < map.plan_count()));
        regions += 1;
    }
    assert_eq!(regions, map.region_count());
    assert!(map.solved_points().all(|point| map.space().contains(&point)));
}

fn use_library(library: &PlanLibrary<Route>) {
    let bounds = library.space().bounds();
    let cost = |route: &Route| route.number.is_multiple_of(3).then_some(route.steps.len() as f64);
    for axis in 0..bounds.min().len() {
        for value in [bounds.max()[axis], 0.0, 0.5, f64::MIN, f64::MAX, f64::INFINITY, f64::NAN] {
            let mut point = bounds.min().to_vec();
            point[axis] = value;
            let id = library.lookup_id(&point);
            assert_eq!(library.lookup(&point).map(std::ptr::from_ref), id.map(|id| &raw const library[id]));
            assert_eq!(library.lookup_keeping(&point, id.ok()), id);
            assert_eq!(id == Err(Miss::NotANumber { axis }), value.is_nan());
            assert!(library.lookup_best(&point, cost).ok().is_none_or(|route| cost(route).is_some()));
        }
    }
    let saved = library.to_bytes().unwrap();
    let again = PlanLibrary::<Route>::from_bytes(&saved, library.map().world(), &library.space().names());
    assert_eq!(again.unwrap().to_bytes().unwrap(), saved);
}
