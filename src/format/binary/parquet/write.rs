//! From rows to columns.

use std::io;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type as Field;

use super::Column;
use super::leaf::{self, misfit};
use super::schema::{Kind, Node, Schema, field_for};
use crate::format::json_scan::{items, members};
use crate::format::json_types::Type;
use crate::format::spool::Emit;

/// A row group ends at this much JSON. Its columns take up to six times as much memory.
const GROUP_BYTES: usize = 12 << 20;

pub(in crate::format) struct ParquetWriter {
    file: SerializedFileWriter<Vec<u8>>,
    root: Node,
    columns: Vec<Column>,
    /// The length of the rows in those.
    waiting: usize,
}

impl ParquetWriter {
    /// The columns of `source`, if there is one, and `others` in place of those or after them.
    pub fn new(source: Option<&Schema>, others: &[(String, Type)]) -> io::Result<Self> {
        let own_fields = source.map(|schema| schema.fields.clone()).unwrap_or_default();
        let mut fields = own_fields.clone();
        for (name, kind) in others {
            let field = field_for(name, kind)?;
            match fields.iter_mut().find(|own| own.name() == name) {
                Some(own) => *own = field,
                None => fields.push(field),
            }
        }
        let metadata = source.filter(|_| fields == own_fields).and_then(|it| it.metadata.clone());
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_key_value_metadata(metadata);
        let root = Node::of_row(&fields);
        let schema = Field::group_type_builder("schema").with_fields(fields).build()?;
        let file =
            SerializedFileWriter::new(Vec::new(), schema.into(), Arc::new(properties.build()))?;
        let columns = root.leaves.clone().map(|_| Column::default()).collect();
        Ok(Self { file, root, columns, waiting: 0 })
    }

    /// `text` is whole lines, with an object on each.
    pub fn push(&mut self, text: &[u8], emit: Emit<'_>) -> io::Result<()> {
        for row in str::from_utf8(text).map_err(io::Error::other)?.lines() {
            take_apart(row, &self.root, "", 0, &mut self.columns)?;
            self.waiting += row.len();
            if self.waiting >= GROUP_BYTES {
                self.end_group()?;
                emit(self.file.inner())?;
                self.file.inner_mut().clear();
            }
        }
        Ok(())
    }

    pub fn finish(mut self, emit: Emit<'_>) -> io::Result<()> {
        if self.waiting > 0 {
            self.end_group()?;
        }
        emit(&self.file.into_inner()?)
    }

    fn end_group(&mut self) -> Result<()> {
        let leaves = self.file.schema_descr().columns().to_vec();
        let mut group = self.file.next_row_group()?;
        for (leaf, column) in leaves.iter().zip(&mut self.columns) {
            let Some(mut writer) = group.next_column()? else { break };
            leaf::write(writer.untyped(), leaf, std::mem::take(column))?;
            writer.close()?;
        }
        self.waiting = 0;
        group.close().map(drop)
    }
}

/// Adds `json` to the leaves of `node`, at the repetition level `level`. `name` is for an error.
fn take_apart(
    json: &str,
    node: &Node,
    name: &str,
    level: i16,
    columns: &mut [Column],
) -> Result<()> {
    let mut end_at = |defined: i16| {
        for column in &mut columns[node.leaves.clone()] {
            column.definitions.push(defined);
            column.repetitions.push(level);
        }
    };
    match &node.kind {
        _ if json == "null" && node.is_optional => end_at(node.defined - 1),
        Kind::Leaf if json != "null" => {
            end_at(node.defined);
            let column = &mut columns[node.leaves.start];
            column.text.extend_from_slice(json.as_bytes());
            column.ends.push(column.text.len());
        }
        Kind::Object(wanted) if json.starts_with('{') => {
            // The members mostly come in the schema's order.
            let mut in_order = members(json).peekable();
            for member in wanted {
                let is_it = |(key, _): &(_, &str)| *key == member.name;
                let found = in_order.next_if(is_it).or_else(|| members(json).find(is_it));
                let value = found.map_or("null", |(_, value)| value);
                take_apart(value, &member.value, &member.name, level, columns)?;
            }
        }
        Kind::List { item, level: of_later } if json.starts_with('[') => {
            if items(json).next().is_none() {
                end_at(node.defined);
            }
            for (index, value) in items(json).enumerate() {
                take_apart(value, item, name, if index == 0 { level } else { *of_later }, columns)?;
            }
        }
        _ => return Err(misfit(name, json)),
    }
    Ok(())
}
