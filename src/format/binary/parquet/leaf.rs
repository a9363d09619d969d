//! The values of one leaf, to JSON and back without loss.
//!
//! Dates and time stamps are in ISO 8601, and decimals are numbers. A float that JSON lacks is a
//! string such as `"NaN"`. Each byte of binary data is the character with that code.

use std::fmt::Display;
use std::io::Write;

use bytes::Bytes;
use chrono::{DateTime, NaiveDate, NaiveDateTime};
use half::f16;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type as Physical};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::column::writer::{ColumnWriter, ColumnWriterImpl};
use parquet::data_type::{ByteArray, DataType, Int96};
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::ColumnDescriptor;

use super::Column;
use crate::format::json_text::{contents, push_string};

const NANOSECONDS: i128 = 1_000_000_000;
const SECONDS_IN_A_DAY: i128 = 86_400;
/// The Julian day of 1 January 1970. Spark and Hive count their time stamps in those.
const EPOCH_DAY: i128 = 2_440_588;

/// What the stored integers or bytes stand for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Plain,
    Text,
    Unsigned,
    Half,
    Decimal { scale: usize },
    Date,
    Time { ticks_per_second: i128, is_utc: bool },
}

impl Meaning {
    pub fn of(leaf: &ColumnDescriptor) -> Self {
        use ConvertedType::*;

        let time = |ticks_per_second, is_utc| Self::Time { ticks_per_second, is_utc };
        match (leaf.logical_type_ref(), leaf.converted_type()) {
            _ if leaf.physical_type() == Physical::INT96 => time(NANOSECONDS, false),
            (Some(LogicalType::Timestamp(stamp)), _) => match stamp.unit {
                TimeUnit::MILLIS => time(1000, stamp.is_adjusted_to_u_t_c),
                TimeUnit::MICROS => time(1_000_000, stamp.is_adjusted_to_u_t_c),
                TimeUnit::NANOS => time(NANOSECONDS, stamp.is_adjusted_to_u_t_c),
            },
            (Some(LogicalType::Float16), _) => Self::Half,
            (Some(LogicalType::String), _) | (_, UTF8 | ENUM | JSON) => Self::Text,
            (_, UINT_8 | UINT_16 | UINT_32 | UINT_64) => Self::Unsigned,
            (_, DECIMAL) if leaf.type_precision() <= 38 && leaf.type_length() <= 16 => {
                Self::Decimal { scale: leaf.type_scale().clamp(0, 38) as usize }
            }
            (_, DATE) => Self::Date,
            (_, TIMESTAMP_MILLIS) => time(1000, true),
            (_, TIMESTAMP_MICROS) => time(1_000_000, true),
            _ => Self::Plain,
        }
    }

    /// A time that the calendar lacks stays a number.
    fn push_integer(self, out: &mut Vec<u8>, number: i128) {
        let time = |ticks: i128, per_second: i128| {
            let fraction = ticks.rem_euclid(per_second) * (NANOSECONDS / per_second);
            DateTime::from_timestamp(ticks.div_euclid(per_second).try_into().ok()?, fraction as u32)
        };
        let text = match self {
            Self::Decimal { scale: scale @ 1.. } => {
                let digits = format!("{:01$}", number.unsigned_abs(), scale + 1);
                let (whole, fraction) = digits.split_at(digits.len() - scale);
                Some(format!("{}{whole}.{fraction}", if number < 0 { "-" } else { "" }))
            }
            Self::Date => {
                time(number * SECONDS_IN_A_DAY, 1).map(|it| format!("\"{}\"", it.date_naive()))
            }
            Self::Time { ticks_per_second, is_utc } => time(number, ticks_per_second)
                .map(|it| format!("\"{:?}{}\"", it.naive_utc(), if is_utc { "Z" } else { "" })),
            _ => None,
        };
        match text {
            Some(text) => out.extend_from_slice(text.as_bytes()),
            None => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
        }
    }

    fn integer(self, json: &str) -> Option<i128> {
        match (self, json.strip_prefix('"').map(|text| text.trim_end_matches(['"', 'Z']))) {
            (Self::Decimal { .. }, _) => json.replace('.', "").parse().ok(),
            (Self::Date, Some(text)) => {
                let days = text.parse::<NaiveDate>().ok()? - DateTime::UNIX_EPOCH.date_naive();
                Some(days.num_days().into())
            }
            (Self::Time { ticks_per_second, .. }, Some(text)) => {
                let time = text.parse::<NaiveDateTime>().ok()?.and_utc();
                let fraction = i128::from(time.timestamp_subsec_nanos());
                let fraction = fraction / (NANOSECONDS / ticks_per_second);
                Some(i128::from(time.timestamp()) * ticks_per_second + fraction)
            }
            _ => json.parse().ok(),
        }
    }

    fn push_bytes(self, out: &mut Vec<u8>, bytes: &[u8]) {
        match (self, bytes) {
            (Self::Text, _) => push_string(out, bytes),
            (Self::Half, &[low, high]) => push_float(out, f16::from_le_bytes([low, high]).to_f32()),
            (Self::Decimal { .. }, _) => {
                let sign = bytes.first().map_or(0, |&first| i128::from(first as i8 >> 7));
                self.push_integer(
                    out,
                    bytes.iter().fold(sign, |all, &it| all << 8 | i128::from(it)),
                );
            }
            _ if bytes.is_ascii() => push_string(out, bytes),
            _ => push_string(
                out,
                bytes.iter().copied().map(char::from).collect::<String>().as_bytes(),
            ),
        }
    }

    /// `json` is a slice of `all`, which a plain string then shares. `length` is that of a fixed type.
    fn bytes(self, json: &str, all: &Bytes, length: Option<usize>) -> Option<ByteArray> {
        let bytes: Vec<u8> = match (self, contents(json)) {
            (Self::Text, std::borrow::Cow::Borrowed(text)) => {
                return Some(all.slice_ref(text).into());
            }
            (Self::Text, text) => text.into(),
            (Self::Half, _) => f16::from_f32(float(json)?).to_le_bytes().into(),
            (Self::Decimal { .. }, _) => {
                self.integer(json)?.to_be_bytes()[16 - length.unwrap_or(16)..].into()
            }
            (_, text) => {
                let characters = str::from_utf8(&text).ok()?.chars();
                characters.map(|it| it.try_into().ok()).collect::<Option<_>>()?
            }
        };
        length.is_none_or(|length| length == bytes.len()).then(|| bytes.into())
    }
}

fn push_float<F: Into<f64> + Copy + Display + std::fmt::Debug>(out: &mut Vec<u8>, number: F) {
    // A `Vec` takes every write.
    let _ = if number.into().is_finite() {
        write!(out, "{number:?}")
    } else {
        write!(out, "\"{number}\"")
    };
}

fn float<F: std::str::FromStr>(json: &str) -> Option<F> {
    json.trim_matches('"').parse().ok()
}

/// Replaces `column` by up to `rows` more, and returns how many there were.
pub(super) fn read(
    reader: &mut ColumnReader,
    meaning: Meaning,
    rows: usize,
    column: &mut Column,
) -> Result<usize> {
    fn read_as<T: DataType>(
        reader: &mut ColumnReaderImpl<T>,
        (rows, column): (usize, &mut Column),
        push: &dyn Fn(&mut Vec<u8>, &T::T),
    ) -> Result<usize> {
        let (Column { definitions, repetitions, text, ends }, mut values) = (column, Vec::new());
        let (rows, _, levels) =
            reader.read_records(rows, Some(definitions), Some(repetitions), &mut values)?;
        // A leaf that is never null, or in no list, stores no such levels.
        definitions.resize(levels, 0);
        repetitions.resize(levels, 0);
        for value in &values {
            push(text, value);
            ends.push(text.len());
        }
        Ok(rows)
    }

    column.clear();
    let (to, is_unsigned) = ((rows, column), meaning == Meaning::Unsigned);
    match reader {
        ColumnReader::BoolColumnReader(reader) => {
            read_as(reader, to, &|out, &is| out.extend(if is { "true" } else { "false" }.bytes()))
        }
        ColumnReader::Int32ColumnReader(reader) => read_as(reader, to, &|out, &it| {
            meaning.push_integer(out, if is_unsigned { (it as u32).into() } else { it.into() })
        }),
        ColumnReader::Int64ColumnReader(reader) => read_as(reader, to, &|out, &it| {
            meaning.push_integer(out, if is_unsigned { (it as u64).into() } else { it.into() })
        }),
        ColumnReader::Int96ColumnReader(reader) => read_as(reader, to, &|out, time| {
            let [low, high, day] = [0, 1, 2].map(|word| i128::from(time.data()[word]));
            let midnight = (day - EPOCH_DAY) * SECONDS_IN_A_DAY * NANOSECONDS;
            meaning.push_integer(out, midnight + (high << 32 | low));
        }),
        ColumnReader::FloatColumnReader(reader) => {
            read_as(reader, to, &|out, &it| push_float(out, it))
        }
        ColumnReader::DoubleColumnReader(reader) => {
            read_as(reader, to, &|out, &it| push_float(out, it))
        }
        ColumnReader::ByteArrayColumnReader(reader) => {
            read_as(reader, to, &|out, it| meaning.push_bytes(out, it.data()))
        }
        ColumnReader::FixedLenByteArrayColumnReader(reader) => {
            read_as(reader, to, &|out, it| meaning.push_bytes(out, it.data()))
        }
    }
}

pub(super) fn write(
    writer: &mut ColumnWriter<'_>,
    leaf: &ColumnDescriptor,
    column: Column,
) -> Result<()> {
    let Column { definitions, repetitions, text, ends } = column;
    let (meaning, all) = (Meaning::of(leaf), Bytes::from(text));
    let text = str::from_utf8(&all)?;
    let batch =
        Batch { name: leaf.name(), text, ends: &ends, levels: [&definitions, &repetitions] };
    match writer {
        ColumnWriter::BoolColumnWriter(writer) => batch.write(writer, &|json| json.parse().ok()),
        ColumnWriter::Int32ColumnWriter(writer) => {
            batch.write(writer, &|json| Some(meaning.integer(json)? as i32))
        }
        ColumnWriter::Int64ColumnWriter(writer) => {
            batch.write(writer, &|json| Some(meaning.integer(json)? as i64))
        }
        ColumnWriter::Int96ColumnWriter(writer) => batch.write(writer, &|json| {
            let (time, whole_day) = (meaning.integer(json)?, SECONDS_IN_A_DAY * NANOSECONDS);
            let (day, rest) = (time.div_euclid(whole_day) + EPOCH_DAY, time.rem_euclid(whole_day));
            Some(Int96::from(vec![rest as u32, (rest >> 32) as u32, day as u32]))
        }),
        ColumnWriter::FloatColumnWriter(writer) => batch.write(writer, &float),
        ColumnWriter::DoubleColumnWriter(writer) => batch.write(writer, &float),
        ColumnWriter::ByteArrayColumnWriter(writer) => {
            batch.write(writer, &|json| meaning.bytes(json, &all, None))
        }
        ColumnWriter::FixedLenByteArrayColumnWriter(writer) => batch.write(writer, &|json| {
            meaning.bytes(json, &all, leaf.type_length().try_into().ok()).map(Into::into)
        }),
    }
}

/// A column on its way out.
struct Batch<'a> {
    name: &'a str,
    text: &'a str,
    ends: &'a [usize],
    levels: [&'a [i16]; 2],
}

impl Batch<'_> {
    fn write<T: DataType>(
        &self,
        writer: &mut ColumnWriterImpl<'_, T>,
        parse: &dyn Fn(&str) -> Option<T::T>,
    ) -> Result<()> {
        let (mut values, mut start) = (Vec::with_capacity(self.ends.len()), 0);
        for &end in self.ends {
            let json = &self.text[std::mem::replace(&mut start, end)..end];
            values.push(parse(json).ok_or_else(|| misfit(self.name, json))?);
        }
        writer.write_batch(&values, Some(self.levels[0]), Some(self.levels[1])).map(drop)
    }
}

pub(super) fn misfit(name: &str, json: &str) -> ParquetError {
    ParquetError::General(format!("{json:.40} does not fit the type of the column {name:?}"))
}
