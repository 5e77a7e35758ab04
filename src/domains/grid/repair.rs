use super::{
    Cell, Grid, Path,
    obstacle::Footprint,
    run::{Run, walk_units},
    straighten::straighten,
    window::Window,
};

/// How far beyond the obstacle a detour may swing, in cells. The wider window is for when the first has no way.
const DETOUR_PADS: [f64; 2] = [5.0, 16.0];
/// How far beyond the obstacle a shortcut is searched for.
const SHORTCUT_PAD: f64 = 5.0;

impl Grid {
    /// A feasible path made from a blocked one, or a shorter one made from a feasible one.
    pub(super) fn edit(&self, path: &Path, footprint: &Footprint) -> Option<Path> {
        match self.length_clear_of(path, footprint) {
            Some(length) => self.shorten(path, length, footprint),
            None => self.detour(path, footprint),
        }
    }

    fn shorten(&self, path: &Path, length: f64, footprint: &Footprint) -> Option<Path> {
        if length <= self.original_length {
            return None;
        }
        let window = Window::around(self.map(), footprint, SHORTCUT_PAD);
        let waypoints = replace_visits(path, &window, |visit| {
            Some(window.search(visit[0], visit[visit.len() - 1], walk_units(visit)).unwrap_or_else(|| visit.to_vec()))
        })?;
        Some(straighten(self.map(), waypoints, footprint)).filter(|edited| edited.length() < length)
    }

    fn detour(&self, path: &Path, footprint: &Footprint) -> Option<Path> {
        self.length_clear_of(path, &Footprint::NOWHERE)?;
        if footprint.covers(self.start()) || footprint.covers(self.goal()) {
            return None;
        }
        let waypoints = DETOUR_PADS.into_iter().find_map(|pad| {
            let window = Window::around(self.map(), footprint, pad);
            replace_visits(path, &window, |visit| {
                if Run::along(visit).all(|step| footprint.misses(step)) {
                    return Some(visit.to_vec());
                }
                window.search(visit[0], visit[visit.len() - 1], u64::MAX)
            })
        })?;
        Some(straighten(self.map(), waypoints, footprint))
    }
}

/// The path's waypoints, with other cells for each unbroken stretch of it within the window.
fn replace_visits(
    path: &Path,
    window: &Window<'_>,
    replace: impl Fn(&[Cell]) -> Option<Vec<Cell>>,
) -> Option<Vec<Cell>> {
    let mut waypoints = Vec::with_capacity(path.corners().len() + 128);
    waypoints.push(path.corners()[0]);
    for run in path.runs() {
        if window.overlaps(run.bounds()) {
            waypoints.extend(run.cells());
        } else {
            waypoints.push(run.to);
        }
    }
    let mut edited = Vec::with_capacity(waypoints.capacity());
    for stretch in waypoints.chunk_by(|&a, &b| window.contains(a) == window.contains(b)) {
        if window.contains(stretch[0]) {
            edited.extend(replace(stretch)?);
        } else {
            edited.extend(stretch);
        }
    }
    Some(edited)
}
