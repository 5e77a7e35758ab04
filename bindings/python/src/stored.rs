//! Plans as a blob holds them: `Vec<f64>`, `Vec<i64>`, or a `Vec` of such rows.

use numpy::Element;
use planlib::{ImageContents, LibraryView, LoadError, NumberType, PlanLibrary, PlanMap, SaveError, Space, WorldId};
use pyo3::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    axis::{Axis, space_of},
    errors::load_error,
    plan::{Numbers, Plan, read_only},
};

/// The blob of a build, in the plainest type that holds all of its plans.
pub fn to_blob(library: PlanLibrary<Plan>) -> Result<Vec<u8>, SaveError> {
    let is_float = |plan: &Plan| matches!(&plan.numbers, Numbers::Floats(numbers) if !numbers.is_empty());
    match library.plans().iter().any(is_float) {
        true => blob_of(library, |numbers| match numbers {
            Numbers::Ints(numbers) => numbers.into_iter().map(|number| number as f64).collect(),
            Numbers::Floats(numbers) => numbers,
        }),
        false => blob_of(library, |numbers| if let Numbers::Ints(numbers) = numbers { numbers } else { Vec::new() }),
    }
}

fn blob_of<T: Clone + Serialize>(
    library: PlanLibrary<Plan>,
    flat: fn(Numbers) -> Vec<T>,
) -> Result<Vec<u8>, SaveError> {
    if library.plans().iter().all(|plan| plan.shape.len() == 1) {
        return library.map_plans(|plan| flat(plan.numbers))?.to_bytes();
    }
    let rows = |plan: Plan| {
        let (numbers, columns) = (flat(plan.numbers), plan.shape.get(1).copied().unwrap_or(0));
        Vec::from_iter((0..plan.shape[0]).map(|row| numbers[row * columns..][..columns].to_vec()))
    };
    library.map_plans(rows)?.to_bytes()
}

/// What a load checks of the space.
#[derive(FromPyObject)]
pub enum Axes {
    Whole(Vec<Axis>),
    Names(Vec<String>),
}

/// A blob, and what it must be for.
pub struct Stored<'a> {
    pub blob: &'a [u8],
    pub map: &'a PlanMap,
    pub world: WorldId,
    pub axes: Option<Axes>,
}

type Arrays<'py> = Vec<Bound<'py, PyAny>>;

impl Stored<'_> {
    /// Each plan as an array. Fails if the world or the axes differ, or if the plans are not arrays.
    pub fn arrays<'py>(&self, py: Python<'py>) -> PyResult<Arrays<'py>> {
        let readers = [Self::flat::<f64>, Self::flat::<i64>, Self::in_rows::<f64>, Self::in_rows::<i64>];
        let plain = readers.iter().find_map(|read| read(self, py).transpose());
        plain.unwrap_or_else(|| self.by_image(py))
    }

    /// `None` if the plans have another type.
    fn load<P: Serialize + DeserializeOwned>(&self) -> PyResult<Option<PlanLibrary<P>>> {
        let loaded = match &self.axes {
            Some(Axes::Whole(axes)) => PlanLibrary::load(self.blob, self.world, &space_of(axes)),
            Some(Axes::Names(names)) => {
                PlanLibrary::from_bytes(self.blob, self.world, &Vec::from_iter(names.iter().map(String::as_str)))
            }
            None => PlanLibrary::load(self.blob, self.world, self.map.space()),
        };
        match loaded {
            Err(LoadError::OtherPlanType(_)) => Ok(None),
            loaded => loaded.map(Some).map_err(load_error),
        }
    }

    fn flat<'py, T: Element + Serialize + DeserializeOwned>(&self, py: Python<'py>) -> PyResult<Option<Arrays<'py>>> {
        let Some(library) = self.load::<Vec<T>>()? else { return Ok(None) };
        library.plans().iter().map(|plan| read_only(py, plan, &[plan.len()]).map(Some)).collect()
    }

    fn in_rows<'py, T>(&self, py: Python<'py>) -> PyResult<Option<Arrays<'py>>>
    where
        T: Clone + Element + Serialize + DeserializeOwned,
    {
        let Some(library) = self.load::<Vec<Vec<T>>>()? else { return Ok(None) };
        let any_row = library.plans().iter().flatten().next();
        let array = |plan: &Vec<Vec<T>>| {
            let columns = plan.first().or(any_row).map_or(0, Vec::len);
            let is_array = plan.iter().all(|row| row.len() == columns);
            is_array.then(|| read_only(py, &plan.concat(), &[plan.len(), columns])).transpose()
        };
        library.plans().iter().map(array).collect()
    }

    /// Rust's other arrays, such as `Vec<u16>` and `Vec<[f32; 2]>`, as C gets them.
    fn by_image<'py>(&self, py: Python<'py>) -> PyResult<Arrays<'py>> {
        let space: &Space = self.map.space();
        if matches!(&self.axes, Some(Axes::Whole(axes)) if space_of(axes) != *space) {
            return Err(load_error(format!("the library is for another space: {:?}", space.axes())));
        }
        let image = planlib::export_image(self.blob, ImageContents::AnswersOnly).map_err(load_error)?;
        let view = LibraryView::open(&image, self.world, &space.names()).map_err(load_error)?;
        let plans: Option<Vec<_>> = (0..view.plan_count()).map(|index| view.plan_array(view.plan_id(index)?)).collect();
        let plans = plans.ok_or_else(|| load_error("the library's plans are not arrays of numbers"))?;
        let (numpy, columns) = (py.import("numpy")?, plans.iter().map(|plan| plan.columns).max().unwrap_or(0));
        let array = |plan: &planlib::PlanArray<'_>| {
            let flat = numpy.call_method1("frombuffer", (plan.bytes, dtype(plan.number_type)))?;
            let shape = (plan.rows, if plan.rows == 0 { columns } else { plan.columns });
            if columns > 1 { flat.call_method1("reshape", shape) } else { Ok(flat) }
        };
        plans.iter().map(array).collect()
    }
}

fn dtype(number: NumberType) -> String {
    use NumberType::*;
    let kind = match number {
        I8 | I16 | I32 | I64 => 'i',
        U8 | U16 | U32 | U64 => 'u',
        F32 | F64 => 'f',
    };
    format!("<{kind}{}", number.size())
}
