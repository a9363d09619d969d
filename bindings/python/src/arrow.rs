//! Tables and columns that come through Arrow's PyCapsule interface.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arrow_array::cast::AsArray;
use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::ArrayStreamReader;
use arrow_array::types::{Float64Type, UInt8Type};
use arrow_array::{Array, ArrayReader, ArrayRef, RecordBatch, RecordBatchIterator, make_array};
use arrow_cast::cast;
use arrow_schema::{ArrowError, DataType, Field, FieldRef, Schema};
use arrow_select::concat::concat;
use ninefold::Reader;
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::errors::value_error;

type Chunks = Box<dyn Iterator<Item = Result<ArrayRef, ArrowError>> + Send>;

/// A table, or a single column. It is streamed, and so can be read once, unless it has been kept.
#[pyclass(frozen, module = "ninefold._native")]
pub struct Table {
    /// That of a table is a struct of its columns.
    field: FieldRef,
    stream: Mutex<Option<Chunks>>,
    kept: Mutex<Vec<ArrayRef>>,
}

#[pymethods]
impl Table {
    /// `exporter` has `__arrow_c_stream__` or `__arrow_c_array__`.
    #[new]
    fn new(exporter: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (field, chunks) = if exporter.hasattr("__arrow_c_stream__")? {
            import_stream(exporter)?
        } else {
            import_array(exporter)?
        };
        Ok(Self { field, stream: Some(chunks).into(), kept: Mutex::default() })
    }

    /// The names of the columns, or `None` for a single column.
    #[getter]
    fn names(&self) -> Option<Vec<String>> {
        let DataType::Struct(fields) = self.field.data_type() else { return None };
        Some(fields.iter().map(|field| field.name().clone()).collect())
    }

    /// Whether each column holds plain numbers.
    #[getter]
    fn is_numeric(&self) -> bool {
        self.schema().fields().iter().all(|field| field.data_type().is_numeric())
    }

    /// Takes all of it into memory, without a copy, and returns the number of its rows.
    fn keep(&self, py: Python<'_>) -> PyResult<usize> {
        let stream = lock(&self.stream).take();
        let chunks: Result<Vec<ArrayRef>, _> = py.detach(|| stream.into_iter().flatten().collect());
        let mut kept = lock(&self.kept);
        kept.extend(chunks.map_err(value_error)?);
        Ok(kept.iter().map(|chunk| chunk.len()).sum())
    }

    /// For a kept column of numbers, or of equally long lists of them: all numbers, and their shape. They are bytes if
    /// each fits into one, and else floats, with NaN for a null.
    fn numbers<'py>(&self, py: Python<'py>) -> Option<(Bound<'py, PyAny>, Vec<usize>)> {
        let chunks = lock(&self.kept).clone();
        let mut shape = vec![chunks.iter().map(|chunk| chunk.len()).sum()];
        let leaves = chunks
            .iter()
            .filter(|chunk| !chunk.is_empty())
            .map(|chunk| numbers_in(chunk, 1, &mut shape));
        let leaves: Vec<ArrayRef> = leaves.collect::<Option<_>>()?;
        let all = concat(&leaves.iter().map(AsRef::as_ref).collect::<Vec<_>>()).ok()?;
        let bytes = cast(&all, &DataType::UInt8).ok()?;
        let numbers = if bytes.null_count() == 0 && all.data_type().is_integer() {
            PyArray1::from_slice(py, bytes.as_primitive::<UInt8Type>().values()).into_any()
        } else {
            let floats = cast(&all, &DataType::Float64).ok()?;
            PyArray1::from_iter(
                py,
                floats.as_primitive::<Float64Type>().iter().map(|it| it.unwrap_or(f64::NAN)),
            )
            .into_any()
        };
        Some((numbers, shape))
    }

    /// For a kept column of strings: each of them.
    fn texts(&self) -> Option<Vec<Option<String>>> {
        let mut texts = Vec::new();
        for chunk in lock(&self.kept).iter() {
            let strings =
                chunk.data_type().is_string().then(|| cast(chunk, &DataType::LargeUtf8).ok())??;
            texts.extend(strings.as_string::<i64>().iter().map(|text| text.map(str::to_owned)));
        }
        Some(texts)
    }
}

impl Table {
    fn schema(&self) -> Schema {
        match self.field.data_type() {
            DataType::Struct(fields) => {
                Schema::new_with_metadata(fields.clone(), self.field.metadata().clone())
            }
            _ => Schema::new([self
                .field
                .as_ref()
                .clone()
                .with_name("puzzle")
                .with_nullable(true)
                .into()]),
        }
    }

    pub fn reader<'a>(&self, name: &str) -> Reader<'a> {
        let kept = || Box::new(lock(&self.kept).clone().into_iter().map(Ok)) as Chunks;
        let (chunks, schema) =
            (lock(&self.stream).take().unwrap_or_else(kept), Arc::new(self.schema()));
        let of_rows = schema.clone();
        let batches = chunks.map(move |chunk| {
            let chunk = chunk?;
            let columns = match chunk.as_struct_opt() {
                Some(rows) => rows.flatten().1,
                None => vec![chunk.clone()],
            };
            RecordBatch::try_new(of_rows.clone(), columns)
        });
        Reader::of_arrow(name, RecordBatchIterator::new(batches, schema))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The numbers inside `array`, whose lists stand for this `axis`. Their length must be that of `shape`, or extends it.
fn numbers_in(array: &ArrayRef, axis: usize, shape: &mut Vec<usize>) -> Option<ArrayRef> {
    let (DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _)) =
        array.data_type()
    else {
        return array.data_type().is_numeric().then(|| array.clone());
    };
    let lists = cast(array, &DataType::LargeList(item.clone())).ok()?;
    let (lists, start) = (lists.as_list::<i64>(), lists.as_list::<i64>().offsets()[0] as usize);
    if shape.len() == axis {
        shape.push(lists.offsets().lengths().next()?);
    }
    let is_even =
        lists.null_count() == 0 && lists.offsets().lengths().all(|length| length == shape[axis]);
    is_even.then(|| {
        numbers_in(&lists.values().slice(start, lists.len() * shape[axis]), axis + 1, shape)
    })?
}

#[expect(unsafe_code, reason = "a capsule holds a raw pointer")]
fn import_stream(exporter: &Bound<'_, PyAny>) -> PyResult<(FieldRef, Chunks)> {
    let capsule = exporter.call_method0("__arrow_c_stream__")?.cast_into::<PyCapsule>()?;
    let pointer = capsule.pointer_checked(Some(c"arrow_array_stream"))?;
    // SAFETY: a capsule of this name holds an ArrowArrayStream, which its consumer may move out.
    let stream =
        unsafe { ArrayStreamReader::from_raw(pointer.cast().as_ptr()) }.map_err(value_error)?;
    Ok((stream.field().clone(), Box::new(stream)))
}

#[expect(unsafe_code, reason = "a capsule holds a raw pointer")]
fn import_array(exporter: &Bound<'_, PyAny>) -> PyResult<(FieldRef, Chunks)> {
    let (schema, array): (Bound<'_, PyCapsule>, Bound<'_, PyCapsule>) =
        exporter.call_method0("__arrow_c_array__")?.extract()?;
    let schema_pointer = schema.pointer_checked(Some(c"arrow_schema"))?.cast::<FFI_ArrowSchema>();
    let array_pointer = array.pointer_checked(Some(c"arrow_array"))?.cast::<FFI_ArrowArray>();
    // SAFETY: capsules of these names hold an ArrowSchema and an ArrowArray that fits it. The array is moved out, and
    // the schema is only borrowed while its capsule lives.
    let (field, data) = unsafe {
        let schema = schema_pointer.as_ref();
        (
            Field::try_from(schema),
            from_ffi(FFI_ArrowArray::from_raw(array_pointer.as_ptr()), schema),
        )
    };
    Ok((field.map_err(value_error)?.into(), Box::new([data.map(make_array)].into_iter())))
}
