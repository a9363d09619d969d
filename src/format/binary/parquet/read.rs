//! From columns to rows.

use std::cell::Cell;
use std::io::{self, BufReader};
use std::panic::{AssertUnwindSafe, catch_unwind, set_hook, take_hook};
use std::sync::{Arc, Once};

use bytes::Bytes;
use parquet::column::reader::ColumnReader;
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{ChunkReader, FileReader, Length, SerializedFileReader};

use super::Column;
use super::leaf::{self, Meaning};
use super::schema::{Kind, Node, Schema};
use crate::format::binary::{Lines, Opened, Seekable, Stretches};
use crate::format::hints::Hints;

/// About how much text is made at a time. It should stay in the cache.
const STRETCH_BYTES: usize = 128 << 10;

impl Length for Seekable {
    fn len(&self) -> u64 {
        self.size
    }
}

impl ChunkReader for Seekable {
    type T = BufReader<Self>;

    fn get_read(&self, start: u64) -> Result<Self::T> {
        Ok(BufReader::new(self.at(start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        Ok(self.bytes(start, length)?.into())
    }
}

pub(in crate::format::binary) fn open(file: Seekable, _: &Hints) -> io::Result<Opened> {
    let (mut rows, schema) = guarded(|| {
        let file = SerializedFileReader::new(file)?;
        let about = file.metadata().file_metadata();
        let fields = about.schema().get_fields().to_vec();
        let leaves = about.schema_descr().columns().iter();
        let meanings = leaves.map(|leaf| Meaning::of(leaf)).collect();
        let (root, metadata) = (Node::of_row(&fields), about.key_value_metadata().cloned());
        let rows =
            Rows { file, root, meanings, next_group: 0, left: 0, leaves: Vec::new(), step: 1 };
        Ok((rows, Schema { fields, metadata }))
    })?;
    let text = Stretches::boxed(move |out: &mut Vec<u8>| guarded(|| rows.push_stretch(out)));
    Ok((text, Lines::Objects(Arc::new(schema))))
}

/// The `parquet` crate panics on some damaged files. That becomes an error, and prints nothing. Any
/// other panic still goes to the program's own hook.
fn guarded<T>(read: impl FnOnce() -> Result<T>) -> io::Result<T> {
    thread_local!(static IS_READING: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();

    HOOK.call_once(|| {
        let earlier = take_hook();
        set_hook(Box::new(move |panic| {
            if !IS_READING.get() {
                earlier(panic);
            }
        }));
    });
    // A program that aborts on a panic needs the message.
    IS_READING.set(cfg!(panic = "unwind"));
    let result = catch_unwind(AssertUnwindSafe(read));
    IS_READING.set(false);
    result.unwrap_or_else(|_| Err(uneven())).map_err(|cause| {
        let cause = cause.to_string().replacen("Parquet error: ", "", 1);
        io::Error::other(format!("the Parquet file is cut short or corrupt: {cause}"))
    })
}

fn uneven() -> ParquetError {
    ParquetError::General("its columns do not make whole rows".into())
}

struct Rows {
    file: SerializedFileReader<Seekable>,
    root: Node,
    meanings: Vec<Meaning>,
    next_group: usize,
    /// The rows of the current group that have not been read.
    left: usize,
    leaves: Vec<Leaf>,
    /// The rows of the next stretch.
    step: usize,
}

struct Leaf {
    reader: ColumnReader,
    column: Column,
    /// The indices of its next levels, and of its next value.
    level: usize,
    value: usize,
}

impl Rows {
    fn push_stretch(&mut self, out: &mut Vec<u8>) -> Result<()> {
        while self.left == 0 {
            if self.next_group == self.file.num_row_groups() {
                return Ok(());
            }
            self.open_next_group()?;
        }
        let rows = self.step.min(self.left);
        for (leaf, &meaning) in self.leaves.iter_mut().zip(&self.meanings) {
            leaf.level = 0;
            leaf.value = 0;
            if leaf::read(&mut leaf.reader, meaning, rows, &mut leaf.column)? != rows {
                return Err(uneven());
            }
        }
        for _ in 0..rows {
            push_value(out, &self.root, &mut self.leaves).ok_or_else(uneven)?;
            out.push(b'\n');
        }
        if self.leaves.iter().any(|leaf| leaf.level != leaf.column.definitions.len()) {
            return Err(uneven());
        }
        self.left -= rows;
        self.step = (STRETCH_BYTES * rows / out.len()).clamp(1, 4 * self.step);
        Ok(())
    }

    fn open_next_group(&mut self) -> Result<()> {
        let group = self.file.get_row_group(self.next_group)?;
        self.next_group += 1;
        self.left = group.metadata().num_rows().try_into()?;
        self.leaves.clear();
        for index in 0..self.meanings.len() {
            let reader = group.get_column_reader(index)?;
            self.leaves.push(Leaf { reader, column: Column::default(), level: 0, value: 0 });
        }
        Ok(())
    }
}

/// `None` if a column ends too soon.
fn push_value(out: &mut Vec<u8>, node: &Node, leaves: &mut [Leaf]) -> Option<()> {
    let first = leaves.get_mut(node.leaves.clone())?.first_mut()?;
    let defined = *first.column.definitions.get(first.level)?;
    let is_null = defined < node.defined;
    match &node.kind {
        Kind::Leaf if !is_null => {
            out.extend_from_slice(first.column.value(first.value)?);
            first.value += 1;
            first.level += 1;
        }
        Kind::Object(members) if !is_null => {
            for (index, member) in members.iter().enumerate() {
                if index == 0 {
                    out.push(b'{')
                } else {
                    out.extend(b", ")
                }
                out.extend_from_slice(&member.key);
                push_value(out, &member.value, leaves)?;
            }
            out.push(b'}');
        }
        Kind::List { item, level } if defined > node.defined => {
            out.push(b'[');
            loop {
                push_value(out, item, leaves)?;
                let first = &leaves[node.leaves.start];
                if first.column.repetitions.get(first.level) != Some(level) {
                    break out.push(b']');
                }
                out.push(b',');
            }
        }
        _ => {
            out.extend(if is_null { "null" } else { "[]" }.bytes());
            leaves[node.leaves.clone()].iter_mut().for_each(|leaf| leaf.level += 1);
        }
    }
    Some(())
}
