//! Pictures, as SVG.
//!
//! `map` and `loss` each fill in a `figure`, whose sides are `scale`s. A map is first made a `raster`, so that its size
//! does not follow the number of regions, and `colours` tells its neighbours apart.

mod colours;
mod figure;
mod loss;
mod map;
mod raster;
mod scale;

pub use loss::LossPlot;
pub use map::MapPlot;

/// Why a picture could not be drawn.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PlotError {
    /// The space has no axis of this name.
    #[error("the library has no axis {name:?}; its axes are {axes:?}")]
    NoSuchAxis {
        /// The name given.
        name: String,
        /// The names that it has.
        axes: Vec<String>,
    },
    /// An axis was drawn twice, held twice, or both drawn and held.
    #[error("the axis {0:?} is named twice; draw it or hold it, once")]
    RepeatedAxis(String),
    /// An axis was held at a value that it does not have.
    #[error("the axis {name:?} has no value {value}")]
    NoSuchValue {
        /// The axis.
        name: String,
        /// The value given.
        value: f64,
    },
    /// More than two axes were chosen, or every axis is held.
    #[error("a map is drawn over one or two axes, not {0}")]
    AxisCount(usize),
    /// The comparison has no approximator to draw.
    #[error("the results have no rows to draw")]
    NoResults,
    /// The drawing crate failed.
    #[error("cannot draw the picture: {0}")]
    Drawing(String),
}
