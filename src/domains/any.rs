use serde::{Serialize, de::DeserializeOwned};

use super::{elevators, grid, knapsack, network, tsp};
use crate::{ExportError, Footprint, ImageContents, LoadError, PlanId, PlanLibrary, PlanMap};

/// Any blob, for whatever world, with its plans if it was built for one of the ready-made domains.
///
/// It is for tools. A controller should use [`PlanLibrary::from_bytes`], which checks the world and the axes.
///
/// ```
/// use planlib::{Builder, domains::{AnyLibrary, AnyPlan, tsp::Tsp}};
///
/// let town = Tsp::random(8, 1)?;
/// let blob = Builder::new(&town, |stop| town.solve(stop)).solver_calls(5).build()?.library.to_bytes()?;
/// let library = AnyLibrary::from_bytes(&blob)?;
/// let plan = library.plan(library.map().lookup(&[31, 58])?);
/// assert!(matches!(plan, Some(AnyPlan::Stops(order)) if order.len() == 9));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant is named after its domain")]
pub enum AnyLibrary {
    Tsp(PlanLibrary<tsp::Tour>),
    Knapsack(PlanLibrary<knapsack::Packing>),
    Elevators(PlanLibrary<elevators::Schedule>),
    Grid(PlanLibrary<grid::Path>),
    Network(PlanLibrary<network::Routing>),
    /// A library whose plan type is unknown.
    Other(PlanMap),
}

/// A plan of a ready-made domain, in a form that serialises for people and other programs to read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AnyPlan<'a> {
    /// A tour's [order](tsp::Tour::order).
    Stops(&'a [u16]),
    /// A packing's [items](knapsack::Packing::items).
    Items(Vec<usize>),
    /// A schedule's [steps](elevators::Schedule::steps).
    Steps(&'a [elevators::Step]),
    /// A path's [corners](grid::Path::corners).
    Corners(&'a [grid::Cell]),
    /// A routing's [paths](network::Routing::paths).
    Paths(Vec<network::Path<'a>>),
}

impl AnyLibrary {
    /// Loads a blob. The name of its world tells the domain.
    ///
    /// # Errors
    /// If the blob is damaged or of a newer format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        fn load<P: Serialize + DeserializeOwned>(bytes: &[u8], map: &PlanMap) -> Result<PlanLibrary<P>, LoadError> {
            PlanLibrary::from_bytes(bytes, map.world(), &map.space().names())
        }
        let map = PlanMap::from_bytes(bytes)?;
        let loaded = match map.world().name() {
            "planlib.tsp/1" => load(bytes, &map).map(Self::Tsp),
            "planlib.knapsack/1" => load(bytes, &map).map(Self::Knapsack),
            "planlib.elevators/1" => load(bytes, &map).map(Self::Elevators),
            "planlib.grid/1" => load(bytes, &map).map(Self::Grid),
            "planlib.network/1" => load(bytes, &map).map(Self::Network),
            _ => return Ok(Self::Other(map)),
        };
        match loaded {
            // A user's domain may share a ready-made one's world, and have plans of its own.
            Err(LoadError::OtherPlanType(_)) => Ok(Self::Other(map)),
            loaded => loaded,
        }
    }

    /// [`export_image`](crate::export_image), which here takes a ready-made domain's blob of format 1 too.
    ///
    /// # Errors
    /// If the blob does not load, or is of format 1 with a plan type of your own.
    pub fn export_image(blob: &[u8], contents: ImageContents) -> Result<Vec<u8>, ExportError> {
        with_current_format(blob, |blob| crate::export_image(blob, contents))
    }

    /// [`Footprint::of_blob`], which here takes a ready-made domain's blob of format 1 too.
    ///
    /// # Errors
    /// As for [`export_image`](Self::export_image).
    pub fn footprint(blob: &[u8]) -> Result<Footprint, ExportError> {
        Ok(Footprint { blob: blob.len(), ..with_current_format(blob, Footprint::of_blob)? })
    }

    /// The library without its plans.
    pub fn map(&self) -> &PlanMap {
        match self {
            Self::Tsp(library) => library.map(),
            Self::Knapsack(library) => library.map(),
            Self::Elevators(library) => library.map(),
            Self::Grid(library) => library.map(),
            Self::Network(library) => library.map(),
            Self::Other(map) => map,
        }
    }

    /// The plan with this id, unless the plan type is unknown or there is no such plan.
    pub fn plan(&self, id: PlanId) -> Option<AnyPlan<'_>> {
        Some(match self {
            Self::Tsp(library) => AnyPlan::Stops(library.plan(id)?.order()),
            Self::Knapsack(library) => AnyPlan::Items(library.plan(id)?.items().collect()),
            Self::Elevators(library) => AnyPlan::Steps(library.plan(id)?.steps()),
            Self::Grid(library) => AnyPlan::Corners(library.plan(id)?.corners()),
            Self::Network(library) => AnyPlan::Paths(library.plan(id)?.paths().collect()),
            Self::Other(_) => return None,
        })
    }
}

fn with_current_format<T>(blob: &[u8], read: impl Fn(&[u8]) -> Result<T, ExportError>) -> Result<T, ExportError> {
    match read(blob) {
        Err(ExportError::NeedsPlanType) => read(&match AnyLibrary::from_bytes(blob)? {
            AnyLibrary::Tsp(library) => library.to_bytes(),
            AnyLibrary::Knapsack(library) => library.to_bytes(),
            AnyLibrary::Elevators(library) => library.to_bytes(),
            AnyLibrary::Grid(library) => library.to_bytes(),
            AnyLibrary::Network(library) => library.to_bytes(),
            AnyLibrary::Other(_) => return Err(ExportError::NeedsPlanType),
        }?),
        read => read,
    }
}
