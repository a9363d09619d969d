//! Looking into arrays, whichever of Arrow's several layouts for strings and for lists they have.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, OffsetSizeTrait, RecordBatch, RecordBatchOptions, UInt32Array};
use arrow_schema::{DataType, FieldRef};
use arrow_select::take::take;

use super::slices::Result;

/// Calls `visit` for each value of an array of strings or of bytes, with `None` for a null. Returns `false`,
/// and does nothing, for any other array.
#[inline]
pub(super) fn for_each_string(array: &dyn Array, mut visit: impl FnMut(Option<&[u8]>)) -> bool {
    let of_text = |text: Option<&str>| visit(text.map(str::as_bytes));
    match array.data_type() {
        DataType::Utf8 => array.as_string::<i32>().iter().for_each(of_text),
        DataType::LargeUtf8 => array.as_string::<i64>().iter().for_each(of_text),
        DataType::Utf8View => array.as_string_view().iter().for_each(of_text),
        DataType::Binary => array.as_binary::<i32>().iter().for_each(visit),
        DataType::LargeBinary => array.as_binary::<i64>().iter().for_each(visit),
        DataType::BinaryView => array.as_binary_view().iter().for_each(visit),
        DataType::FixedSizeBinary(_) => array.as_fixed_size_binary().iter().for_each(visit),
        _ => return false,
    }
    true
}

/// The items of an array of lists. A map is a list of its entries.
pub(super) struct Lists {
    pub field: FieldRef,
    /// Those of all its rows, end to end.
    pub items: ArrayRef,
    /// Where each row starts among them, and where the last one ends.
    pub bounds: Vec<usize>,
}

impl Lists {
    pub fn of(array: &dyn Array) -> Option<Self> {
        Some(match array.data_type() {
            DataType::List(field) => Self::within(
                field,
                array.as_list::<i32>().values(),
                array.as_list::<i32>().offsets(),
            ),
            DataType::LargeList(field) => Self::within(
                field,
                array.as_list::<i64>().values(),
                array.as_list::<i64>().offsets(),
            ),
            DataType::Map(field, _) => {
                Self::within(field, array.as_map().entries(), array.as_map().offsets())
            }
            DataType::FixedSizeList(field, length) => {
                let bounds = (0..=array.len()).map(|row| row * *length as usize).collect();
                Self {
                    field: field.clone(),
                    items: array.as_fixed_size_list().values().clone(),
                    bounds,
                }
            }
            DataType::ListView(field) | DataType::LargeListView(field) => {
                Self::of(&arrow_cast::cast(array, &DataType::LargeList(field.clone())).ok()?)?
            }
            _ => return None,
        })
    }

    fn within<O: OffsetSizeTrait>(field: &FieldRef, items: &dyn Array, offsets: &[O]) -> Self {
        let first = offsets[0].as_usize();
        let bounds: Vec<usize> = offsets.iter().map(|offset| offset.as_usize() - first).collect();
        Self { field: field.clone(), items: items.slice(first, bounds[bounds.len() - 1]), bounds }
    }
}

/// The values of a dictionary array, one for each row. Any other array stays as it is.
pub(super) fn without_dictionary(array: &ArrayRef) -> Result<ArrayRef> {
    match array.as_any_dictionary_opt() {
        Some(dictionary) => take(dictionary.values(), dictionary.keys(), None),
        None => Ok(array.clone()),
    }
}

/// About how many bytes the rows of `table` take. It is the sum of that for each row, however they are sliced.
pub(super) fn weight(table: &RecordBatch) -> usize {
    table.columns().iter().map(|column| weight_of(column)).sum()
}

pub(super) fn weight_of(array: &dyn Array) -> usize {
    /// An offset, a key of a dictionary, or a value whose width is not known.
    const OVERHEAD: usize = 4;

    let mut bytes = 0;
    if let Some(strings) = array.as_string_opt::<i32>() {
        let offsets = strings.offsets();
        bytes = (offsets[array.len()] - offsets[0]) as usize;
    } else if let Some(members) = array.as_struct_opt() {
        bytes = members.columns().iter().map(|member| weight_of(member)).sum();
    } else if let Some(lists) = Lists::of(array) {
        bytes = weight_of(&lists.items);
    } else {
        for_each_string(array, |text| bytes += text.map_or(0, <[u8]>::len));
    }
    bytes + array.len() * array.data_type().primitive_width().unwrap_or(OVERHEAD)
}

/// A copy of some rows, which keeps no more of the table's memory in use than it needs.
pub(super) fn rows_of(table: &RecordBatch, rows: &[usize]) -> Result<RecordBatch> {
    let indices = UInt32Array::from_iter_values(rows.iter().map(|&row| row as u32));
    let compact = |column: ArrayRef| -> ArrayRef {
        match column.data_type() {
            DataType::Utf8View => Arc::new(column.as_string_view().gc()),
            DataType::BinaryView => Arc::new(column.as_binary_view().gc()),
            _ => column,
        }
    };
    let columns = table.columns().iter().map(|column| take(column, &indices, None).map(compact));
    let options = RecordBatchOptions::new().with_row_count(Some(rows.len()));
    RecordBatch::try_new_with_options(table.schema(), columns.collect::<Result<_>>()?, &options)
}
