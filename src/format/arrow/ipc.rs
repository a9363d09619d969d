//! An Arrow IPC file or stream as slices, which are its record batches.
//!
//! Both are a series of messages, each with a header and a body. A file lists them in its footer, and in a
//! stream each header tells where the next one starts.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_buffer::Buffer;
use arrow_ipc::convert::try_fb_to_schema;
use arrow_ipc::reader::{read_dictionary, read_footer_length, read_record_batch};
use arrow_ipc::{Message, root_as_footer, root_as_message};
use arrow_schema::{ArrowError, SchemaRef};

use super::slices::{Result, Slice, SlicedTable, Slices};
use crate::format::seekable::Seekable;

const FILE_MARK: &[u8] = b"ARROW1";

/// It stands before the length of a header, except in files from before Arrow 0.15.
const CONTINUATION: [u8; 4] = [0xff; 4];

fn damaged(why: impl ToString) -> ArrowError {
    ArrowError::IpcError(why.to_string())
}

#[derive(Clone)]
pub(super) struct IpcFile {
    file: Seekable,
    schema: SchemaRef,
    /// Where its dictionaries and its record batches start. A dictionary comes before the batches that use it.
    starts: Arc<[u64]>,
}

/// The header of one message.
struct Header {
    bytes: Vec<u8>,
    body_start: u64,
}

impl Header {
    /// `None` at the end of a stream.
    fn read(file: &Seekable, mut start: u64) -> Result<Option<Self>> {
        if start == file.size {
            return Ok(None);
        }
        let word_at = |start: u64| file.bytes(start, 4).map(|it| [it[0], it[1], it[2], it[3]]);
        if word_at(start)? == CONTINUATION {
            start += 4;
        }
        let length = u32::from_le_bytes(word_at(start)?);
        let bytes = file.bytes(start + 4, length as usize)?;
        Ok((length > 0).then_some(Self { bytes, body_start: start + 4 + u64::from(length) }))
    }

    fn message(&self) -> Result<Message<'_>> {
        root_as_message(&self.bytes).map_err(damaged)
    }

    fn body_length(&self) -> Result<usize> {
        self.message()?.bodyLength().try_into().map_err(damaged)
    }

    fn body(&self, file: &Seekable) -> Result<Buffer> {
        Ok(Buffer::from_vec(file.bytes(self.body_start, self.body_length()?)?))
    }

    /// `None` unless it is that of a record batch.
    fn rows(&self) -> Result<Option<usize>> {
        self.message()?
            .header_as_record_batch()
            .map(|it| it.length().try_into().map_err(damaged))
            .transpose()
    }
}

impl IpcFile {
    pub fn open(file: Seekable) -> Result<Self> {
        if file.bytes(0, FILE_MARK.len())? != FILE_MARK {
            return Self::of_stream(file);
        }
        let end = file.size.saturating_sub(10);
        let length = read_footer_length(file.bytes(end, 10)?.try_into().unwrap_or_default())?;
        let footer = file.bytes(end.saturating_sub(length as u64), length)?;
        let footer = root_as_footer(&footer).map_err(damaged)?;
        let schema = try_fb_to_schema(footer.schema().ok_or_else(|| damaged("it has no schema"))?)?;
        let blocks = footer.dictionaries().into_iter().chain(footer.recordBatches()).flatten();
        Ok(Self {
            schema: schema.into(),
            starts: blocks.map(|it| it.offset() as u64).collect(),
            file,
        })
    }

    fn of_stream(file: Seekable) -> Result<Self> {
        let (mut schema, mut starts, mut start) = (None, Vec::new(), 0);
        while let Some(header) = Header::read(&file, start)? {
            match header.message()?.header_as_schema() {
                Some(own) if schema.is_none() => schema = Some(try_fb_to_schema(own)?),
                _ => starts.push(start),
            }
            start = header.body_start.saturating_add(header.body_length()? as u64);
        }
        if file.size - start > 2 * CONTINUATION.len() as u64 {
            return Err(damaged("other bytes follow the end of its stream"));
        }
        Ok(Self {
            schema: schema.ok_or_else(|| damaged("it has no schema"))?.into(),
            starts: starts.into(),
            file,
        })
    }

    fn header(&self, start: u64) -> Result<Header> {
        Header::read(&self.file, start)?.ok_or_else(|| damaged("a batch is missing"))
    }

    pub fn rows(&self) -> Result<u64> {
        self.starts.iter().map(|&start| Ok(self.header(start)?.rows()?.unwrap_or(0) as u64)).sum()
    }

    /// The slice that starts at `start`. `None` for a dictionary, which goes into `dictionaries`.
    fn slice_at(
        &self,
        start: u64,
        columns: &Arc<[usize]>,
        dictionaries: &mut HashMap<i64, ArrayRef>,
    ) -> Result<Option<Slice>> {
        let header = self.header(start)?;
        let Some(rows) = header.rows()? else {
            let message = header.message()?;
            let dictionary =
                message.header_as_dictionary_batch().ok_or_else(|| damaged("it holds no table"))?;
            read_dictionary(
                &header.body(&self.file)?,
                dictionary,
                &self.schema,
                dictionaries,
                &message.version(),
            )?;
            return Ok(None);
        };
        let (Self { file, schema, .. }, columns, dictionaries) =
            (self.clone(), columns.clone(), dictionaries.clone());
        let decode = move || {
            let message = header.message()?;
            let batch =
                message.header_as_record_batch().ok_or_else(|| damaged("a batch is missing"))?;
            read_record_batch(
                &header.body(&file)?,
                batch,
                schema,
                &dictionaries,
                Some(&columns),
                &message.version(),
            )
        };
        Ok(Some(Slice { rows, decode: Box::new(decode) }))
    }
}

impl SlicedTable for IpcFile {
    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    fn opening(&self) -> Slices {
        self.slices(&(0..self.schema.fields().len()).collect::<Vec<_>>(), 0)
    }

    fn slices(&self, columns: &[usize], _: usize) -> Slices {
        let (file, columns, mut dictionaries) = (self.clone(), columns.into(), HashMap::new());
        let slice = move |index: usize| {
            file.slice_at(file.starts[index], &columns, &mut dictionaries).transpose()
        };
        Box::new((0..self.starts.len()).filter_map(slice))
    }
}
