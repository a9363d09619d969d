//! Columns that are dictionaries of strings, such as the categories of pandas.
//!
//! Their labels have an order, and some may be unused. The `parquet` crate would number the labels anew as they
//! occur, so such a column's two pages are written here.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::UInt32Type;
use arrow_array::{Array, ArrayRef, DictionaryArray, StringArray, UInt32Array};
use arrow_cast::{CastOptions, cast, cast_with_options};
use arrow_schema::{DataType, Field};
use arrow_select::take::take;
use bytes::Bytes;
use parquet::basic::Encoding;
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use crate::format::arrow::arrays::for_each_string;
use crate::format::arrow::slices::Result;

/// So many labels take little room, even in a row group that uses none of them.
const FEW_LABELS: usize = 1 << 16;

/// The labels of one column. A label's *code* is its index among them.
#[derive(Clone)]
pub(super) struct Categories {
    name: String,
    is_ordered: bool,
    /// How many labels the type of its keys can number.
    most_labels: u64,
    labels: Arc<Labels>,
    /// The dictionary of the last array, and the code of each of its entries.
    last: Option<(ArrayRef, UInt32Array)>,
}

#[derive(Clone, Default)]
struct Labels {
    in_order: Vec<String>,
    codes: HashMap<String, u32>,
}

impl Categories {
    /// `None` unless `field` is such a column.
    pub fn of(field: &Field) -> Option<Self> {
        let (name, is_ordered) = (field.name().clone(), field.dict_is_ordered() == Some(true));
        let DataType::Dictionary(keys, labels) = field.data_type() else { return None };
        let bits = 8 * keys.primitive_width()?.min(4) - usize::from(keys.is_signed_integer());
        let most_labels = 1 << bits;
        labels.is_string().then(|| Self {
            name,
            is_ordered,
            most_labels,
            labels: Arc::default(),
            last: None,
        })
    }

    /// The code of each value of `array`. It fails if its labels contradict the order so far, with the start of a
    /// sentence that goes on with the first input's name.
    pub fn codes_of(&mut self, array: &ArrayRef) -> std::result::Result<ArrayRef, String> {
        let as_dictionary = DataType::Dictionary(DataType::UInt32.into(), DataType::Utf8.into());
        let array = if array.as_any_dictionary_opt().is_some() {
            Ok(array.clone())
        } else {
            cast(array, &as_dictionary)
        };
        let array = array.map_err(|error| error.to_string())?;
        let (keys, entries) =
            (array.as_any_dictionary().keys(), array.as_any_dictionary().values());
        let known = self.last.take().filter(|(last, _)| last.to_data().ptr_eq(&entries.to_data()));
        let codes = known.map_or_else(|| self.learn(entries), |(_, codes)| codes);
        if self.labels.in_order.len() as u64 > self.most_labels {
            return Err(format!(
                "its column {:?} adds categories beyond the {} that fit the type of that",
                self.name, self.most_labels
            ));
        }
        if self.is_ordered && !codes.iter().flatten().is_sorted() {
            return Err(format!(
                "the categories of its column {:?} have another order than those",
                self.name
            ));
        }
        take(&self.last.insert((entries.clone(), codes)).1, keys, None)
            .map_err(|error| error.to_string())
    }

    fn learn(&mut self, entries: &ArrayRef) -> UInt32Array {
        let mut codes = Vec::new();
        for_each_string(entries, |label| {
            codes.push(label.map(String::from_utf8_lossy).map(|label| {
                match self.labels.codes.get(&*label) {
                    Some(&code) => code,
                    None => {
                        let Labels { in_order, codes } = Arc::make_mut(&mut self.labels);
                        in_order.push(label.into());
                        *codes
                            .entry(in_order[in_order.len() - 1].clone())
                            .or_insert(in_order.len() as u32 - 1)
                    }
                }
            }));
        });
        codes.into()
    }

    /// The column with these `codes`, as an array of the type `kind`.
    pub fn dictionary_array(&self, codes: &ArrayRef, kind: &DataType) -> Result<ArrayRef> {
        let labels = Arc::new(StringArray::from_iter_values(&self.labels.in_order));
        let array = DictionaryArray::try_new(codes.as_primitive::<UInt32Type>().clone(), labels)?;
        cast_with_options(&array, kind, &CastOptions { safe: false, ..CastOptions::default() })
    }

    /// The labels that a row group with these `codes` stores, and its codes for those. Each group has them all,
    /// unless they have no order and are more than its rows.
    fn of_row_group(&self, codes: &UInt32Array) -> (Vec<&String>, UInt32Array) {
        let all = &self.labels.in_order;
        if self.is_ordered || all.len() <= codes.len().max(FEW_LABELS) {
            return (all.iter().collect(), codes.clone());
        }
        let mut used: Vec<u32> = codes.iter().flatten().collect();
        used.sort_unstable();
        used.dedup();
        let codes = codes.unary(|code| used.partition_point(|&other| other < code) as u32);
        (used.iter().map(|&code| &all[code as usize]).collect(), codes)
    }

    /// The pages of the column `leaf` with these `codes`, and what the footer says of them.
    pub fn column_chunk(
        &self,
        codes: &ArrayRef,
        leaf: ColumnDescPtr,
    ) -> Result<(Bytes, ColumnCloseResult)> {
        let (labels, codes) = self.of_row_group(codes.as_primitive());
        let with_length =
            |label: &&String| [&(label.len() as u32).to_le_bytes(), label.as_bytes()].concat();
        let dictionary = Page::DictionaryPage {
            buf: labels.iter().flat_map(with_length).collect(),
            num_values: labels.len() as u32,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        };

        let mut values = Vec::new();
        if leaf.max_def_level() > 0 {
            let levels = bit_packed(codes.iter().map(|code| code.is_some().into()), 1);
            values.extend((levels.len() as u32).to_le_bytes());
            values.extend(levels);
        }
        let width = labels.len().max(2).next_power_of_two().ilog2();
        values.push(width as u8);
        values.extend(bit_packed(codes.iter().flatten(), width));
        let data = Page::DataPage {
            buf: values.into(),
            num_values: codes.len() as u32,
            encoding: Encoding::RLE_DICTIONARY,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        };

        let mut pages = TrackedWrite::new(Vec::new());
        let mut writer = SerializedPageWriter::new(&mut pages);
        let mut write =
            |page: Page| writer.write_page(CompressedPage::new(page.clone(), page.buffer().len()));
        write(dictionary)?;
        let data_start = write(data)?.offset;
        let pages = Bytes::from(pages.into_inner()?);
        let metadata = ColumnChunkMetaData::builder(leaf)
            .set_encodings(vec![Encoding::PLAIN, Encoding::RLE, Encoding::RLE_DICTIONARY])
            .set_num_values(codes.len() as i64)
            .set_total_compressed_size(pages.len() as i64)
            .set_total_uncompressed_size(pages.len() as i64)
            .set_dictionary_page_offset(Some(0))
            .set_data_page_offset(data_start as i64)
            .build()?;
        let (bytes_written, rows_written) = (pages.len() as u64, codes.len() as u64);
        let about = ColumnCloseResult {
            bytes_written,
            rows_written,
            metadata,
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        Ok((pages, about))
    }
}

/// `numbers` as one run of Parquet's hybrid encoding, with `width` bits for each.
fn bit_packed(numbers: impl Iterator<Item = u32>, width: u32) -> Vec<u8> {
    let mut numbers: Vec<u32> = numbers.collect();
    numbers.resize(numbers.len().next_multiple_of(8), 0);
    // The header counts the groups of eight, in seven bits for each byte.
    let (mut out, mut header) = (Vec::new(), (numbers.len() / 8) << 1 | 1);
    while header >= 0x80 {
        out.push(header as u8 | 0x80);
        header >>= 7;
    }
    out.push(header as u8);
    let (mut bits, mut count) = (0u64, 0);
    for number in numbers {
        bits |= u64::from(number) << count;
        count += width;
        while count >= 8 {
            out.push(bits as u8);
            (bits, count) = (bits >> 8, count - 8);
        }
    }
    out
}
