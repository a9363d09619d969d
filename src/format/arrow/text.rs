//! Typed values as JSON.
//!
//! Dates, times and durations are in ISO 8601, and a time stamp with a zone is in UTC. Decimals are numbers
//! with all their digits. A float that JSON lacks is a string such as `"NaN"`.

use std::io::Write;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_cast::cast;
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_schema::{DataType, Field};

use super::arrays::{Lists, for_each_string, without_dictionary};
use crate::format::json_text::push_string;
use crate::format::slices::Slices;

/// What becomes of bytes that are not UTF-8.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RawBytes {
    /// Each is the character with its code.
    AreCharacters,
    /// One word stands for them all. They hold no grid, and may be long.
    AreLeftOut,
}

/// The JSON of each value of `array`, which is the column or the member `field`.
pub(super) fn json_of(field: &Field, array: &ArrayRef, raw: RawBytes) -> Slices {
    let array = &without_dictionary(array).unwrap_or_else(|_| array.clone());
    if let Some(members) = array.as_struct_opt() {
        let fields = members.fields().iter().zip(members.columns());
        let members: Vec<_> =
            fields.map(|(field, values)| (field.name(), json_of(field, values, raw))).collect();
        return each_row(array, |out, row| {
            out.push(b'{');
            for (index, (name, values)) in members.iter().enumerate() {
                out.extend(b", ".iter().filter(|_| index > 0));
                push_string(out, name.as_bytes());
                out.extend(b": ");
                out.extend_from_slice(values.get(row));
            }
            out.push(b'}');
        });
    }
    if let Some(union) = array.as_union_opt() {
        return each_row(array, |out, row| {
            out.extend_from_slice(json_of(field, &union.value(row), raw).get(0))
        });
    }
    if let Some(Lists { field, items, bounds }) = Lists::of(array) {
        let items = json_of(&field, &items, raw);
        return each_row(array, |out, row| {
            out.push(b'[');
            for item in bounds[row]..bounds[row + 1] {
                out.extend((item > bounds[row]).then_some(b','));
                out.extend_from_slice(items.get(item));
            }
            out.push(b']');
        });
    }
    let (mut strings, is_uuid) =
        (Slices::default(), field.extension_type_name() == Some("arrow.uuid"));
    let is_text = array.data_type().is_string();
    let are_strings = for_each_string(array, |bytes| {
        strings.push_with(|out| match bytes {
            None => out.extend(b"null"),
            Some(bytes) if is_uuid => push_uuid(out, bytes),
            Some(bytes) if is_text || bytes.is_ascii() => push_string(out, bytes),
            Some(bytes) if raw == RawBytes::AreLeftOut => {
                push_string(out, str::from_utf8(bytes).unwrap_or("bytes").as_bytes())
            }
            Some(bytes) => push_string(
                out,
                bytes.iter().copied().map(char::from).collect::<String>().as_bytes(),
            ),
        })
    });
    if are_strings { strings } else { json_of_scalars(array) }
}

/// `push` appends the value of a row that is not null.
fn each_row(array: &dyn Array, mut push: impl FnMut(&mut Vec<u8>, usize)) -> Slices {
    let (mut all, nulls) = (Slices::default(), array.logical_nulls());
    for row in 0..array.len() {
        let is_null = nulls.as_ref().is_some_and(|nulls| nulls.is_null(row));
        all.push_with(|out| if is_null { out.extend(b"null") } else { push(out, row) });
    }
    all
}

fn push_uuid(out: &mut Vec<u8>, bytes: &[u8]) {
    out.push(b'"');
    for (index, byte) in bytes.iter().enumerate() {
        let dash = if matches!(index, 4 | 6 | 8 | 10) { "-" } else { "" };
        // A `Vec` takes every write.
        let _ = write!(out, "{dash}{byte:02x}");
    }
    out.push(b'"');
}

/// A time that the calendar lacks is written as the number that is stored.
fn json_of_scalars(array: &ArrayRef) -> Slices {
    let in_utc = match array.data_type() {
        DataType::Timestamp(unit, Some(_)) => {
            cast(array, &DataType::Timestamp(*unit, Some("+00:00".into()))).ok()
        }
        DataType::Float16 => cast(array, &DataType::Float32).ok(),
        _ => None,
    };
    let (shown, options) =
        (in_utc.as_ref().unwrap_or(array), FormatOptions::new().with_display_error(false));
    let formatter = ArrayFormatter::try_new(shown, &options);
    let is_bare = array.data_type().is_numeric() || *array.data_type() == DataType::Boolean;
    let mut text = String::new();
    each_row(array, |out, row| {
        text.clear();
        let is_written = formatter.as_ref().is_ok_and(|it| it.value(row).write(&mut text).is_ok());
        match &*text {
            _ if !is_written => match cast(&array.slice(row, 1), &DataType::Int64) {
                Ok(number) => out.extend_from_slice(json_of_scalars(&number).get(0)),
                Err(_) => out.extend(b"null"),
            },
            "NaN" | "inf" | "-inf" => push_string(out, text.as_bytes()),
            _ if is_bare => out.extend_from_slice(text.as_bytes()),
            _ => push_string(out, text.as_bytes()),
        }
    })
}
