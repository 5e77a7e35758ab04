use serde::Serialize;

/// How far apart two places are. All but the first are TSPLIB's, and give whole numbers.
///
/// ```
/// use planlib::domains::tsp::Metric;
///
/// assert_eq!(Metric::Euclidean.distance([0.0, 0.0], [1.0, 1.0]), 2f64.sqrt());
/// assert_eq!(Metric::Ceiling.distance([0.0, 0.0], [1.0, 1.0]), 2.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Metric {
    /// The straight-line distance, unrounded.
    Euclidean,
    /// `EUC_2D`: the straight-line distance, to the nearest whole number.
    Rounded,
    /// `CEIL_2D`: the straight-line distance, rounded up.
    Ceiling,
    /// `ATT`: the straight-line distance over √10, rounded up.
    Att,
    /// `GEO`: kilometres over the globe, between places given as latitude and longitude in **decimal degrees**.
    ///
    /// TSPLIB files hold degrees and minutes as DDD.MM, which makes no axis: 16.99 would lie north of 17.00.
    /// The reader converts them.
    Geo,
}

impl Metric {
    /// The distance between two places whose coordinates are within [`MAX_COORDINATE`](super::MAX_COORDINATE).
    #[inline]
    pub fn distance(self, from: [f64; 2], to: [f64; 2]) -> f64 {
        let (dx, dy) = (from[0] - to[0], from[1] - to[1]);
        let squared = dx * dx + dy * dy;
        match self {
            Self::Euclidean => squared.sqrt(),
            Self::Rounded => round_down(squared.sqrt() + 0.5),
            Self::Ceiling => round_up(squared.sqrt()),
            Self::Att => round_up((squared / 10.0).sqrt()),
            Self::Geo => great_circle(from, to),
        }
    }

    /// A point in space whose straight-line distances rank places as this metric does.
    pub(super) fn embed(self, [x, y]: [f64; 2]) -> [f64; 3] {
        match self {
            Self::Geo => {
                let (latitude, longitude) = (radians(x), radians(y));
                [latitude.cos() * longitude.cos(), latitude.cos() * longitude.sin(), latitude.sin()]
            }
            _ => [x, y, 0.0],
        }
    }
}

/// On baseline x86-64 `floor` is a library call, and a cast is a few instructions.
#[inline]
fn round_down(length: f64) -> f64 {
    length as i64 as f64
}

#[inline]
fn round_up(length: f64) -> f64 {
    let whole = round_down(length);
    whole + f64::from(whole < length)
}

#[allow(clippy::approx_constant, reason = "TSPLIB's optima depend on its short value of pi")]
fn radians(degrees: f64) -> f64 {
    3.141592 * degrees / 180.0
}

fn great_circle(from: [f64; 2], to: [f64; 2]) -> f64 {
    const EARTH_RADIUS_KM: f64 = 6378.388;
    let (from, to) = (from.map(radians), to.map(radians));
    let across = (from[1] - to[1]).cos();
    let cosine = 0.5 * ((1.0 + across) * (from[0] - to[0]).cos() - (1.0 - across) * (from[0] + to[0]).cos());
    round_down(EARTH_RADIUS_KM * cosine.clamp(-1.0, 1.0).acos() + 1.0)
}
