//! Unpacking a file on the threads of the pipeline, ahead of the reader.

use std::collections::VecDeque;
use std::io::{self, Cursor, Read};

use super::Codec;
use crate::batch::{Errand, errands_ahead};
use crate::format::seekable::Seekable;

/// An errand takes whole frames of at least so many packed bytes.
const SPAN: u64 = 256 << 10;

/// The most text that one errand makes of whole frames. The rest waits, so memory stays bounded.
const MOST_OF_FRAMES: usize = 16 << 20;

/// The text that one errand makes of a frame that does not end. The next can only start after it.
const STRETCH: usize = 1 << 20;

type Decoder = Box<dyn Read + Send>;

/// What one errand has made.
struct Unpacked {
    text: Vec<u8>,
    /// The decoder, if it has more, or why it has failed after that text.
    rest: io::Result<Option<Decoder>>,
}

impl Unpacked {
    fn from(decoder: io::Result<Decoder>, most: usize) -> Self {
        let mut text = Vec::with_capacity(2 * STRETCH);
        let rest = decoder.and_then(|mut decoder| {
            let count = decoder.by_ref().take(most as u64).read_to_end(&mut text)?;
            Ok((count == most).then_some(decoder))
        });
        Self { text, rest }
    }
}

pub(super) struct Unpacker {
    codec: Codec,
    file: Seekable,
    /// Where the frames start that no errand has yet.
    offset: u64,
    errands: VecDeque<Errand<Unpacked>>,
    text: Cursor<Vec<u8>>,
    /// It is reported after that text.
    failure: Option<io::Error>,
}

impl Unpacker {
    pub fn new(codec: Codec, file: Seekable) -> Self {
        Self {
            codec,
            file,
            offset: 0,
            errands: VecDeque::new(),
            text: Cursor::default(),
            failure: None,
        }
    }

    fn post_errands(&mut self) {
        while self.offset < self.file.size && self.errands.len() < errands_ahead() {
            let (start, mut end) = (self.offset, Some(self.offset));
            while let Some(at) = end.filter(|&at| at - start < SPAN && at < self.file.size) {
                end = self.codec.end_of_frame(&self.file, at);
            }
            self.offset = end.unwrap_or(self.file.size);
            let (codec, packed) = (self.codec, self.file.at(start).take(self.offset - start));
            let most = if end.is_some() { MOST_OF_FRAMES } else { STRETCH };
            let is_last = self.offset == self.file.size;
            let unpack = move || Unpacked::from(codec.decoder(packed, is_last), most);
            self.errands.push_back(Errand::post(unpack));
        }
    }
}

impl Read for Unpacker {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.text.position() == self.text.get_ref().len() as u64 {
            self.failure.take().map_or(Ok(()), Err)?;
            self.post_errands();
            let Some(errand) = self.errands.pop_front() else { return Ok(0) };
            self.post_errands();
            let Unpacked { text, rest } = errand.into_result();
            self.text = Cursor::new(text);
            match rest {
                Ok(Some(decoder)) => {
                    self.errands.push_front(Errand::post(|| Unpacked::from(Ok(decoder), STRETCH)));
                }
                Ok(None) => {}
                Err(cause) => self.failure = Some(cause),
            }
        }
        self.text.read(buffer)
    }
}
