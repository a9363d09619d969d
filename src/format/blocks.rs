//! Reading a plain file on all threads.
//!
//! The chunker runs under a lock. Before a worker asks for that, it reserves the next stretch of the
//! file, and does what takes time: it reads the bytes, and finds their line ends. The chunker then
//! takes the blocks in order. Where each record is one line, it copies nothing.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::seekable::ReadAt;
use super::text::{count_lines, mend_line_ends};

/// Whole lines, with a line feed in place of each lone carriage return.
pub(super) struct Block {
    /// It may be longer than the text.
    pub buffer: Vec<u8>,
    pub len: usize,
    pub lines: u64,
}

/// What follows the text that the chunker has.
pub(super) enum Next {
    Block(Block),
    /// No block was reserved, and so many bytes were read as they are.
    Bytes(usize),
}

pub(super) struct Blocks {
    read_at: ReadAt,
    state: Mutex<State>,
    has_arrived: Condvar,
}

struct State {
    /// Where the next block starts.
    offset: u64,
    /// The blocks in order. One that is still being read is `None`.
    reserved: VecDeque<Option<io::Result<Block>>>,
    taken: usize,
}

impl Blocks {
    /// A block is only reserved if a line ends so soon after the wanted length.
    const LONGEST_OVERRUN: usize = 512;

    pub(super) fn new(read_at: ReadAt, offset: u64) -> Self {
        let state = State { offset, reserved: VecDeque::new(), taken: 0 };
        Self { read_at, state: Mutex::new(state), has_arrived: Condvar::new() }
    }

    /// Reads about `wanted` bytes into `buffer`, and keeps that. It does nothing near the end of the
    /// file, or if each worker has a block waiting.
    pub(super) fn read_ahead(self: &Arc<Self>, wanted: usize, buffer: &mut Vec<u8>) {
        let mut state = self.lock();
        let workers = Arc::strong_count(self) - 1;
        let has_room = state.reserved.len() < workers;
        let Some(len) = has_room.then(|| self.length_of_block(state.offset, wanted)).flatten()
        else {
            return;
        };
        let (start, number) = (state.offset, state.taken + state.reserved.len());
        state.offset += len as u64;
        state.reserved.push_back(None);
        drop(state);

        let block = self.read_block(start, len, std::mem::take(buffer));
        let state = &mut *self.lock();
        state.reserved[number - state.taken] = Some(block);
        self.has_arrived.notify_all();
    }

    /// Takes the next block, or else reads into the buffer that `spare` gives.
    pub(super) fn next<'b>(&self, spare: impl FnOnce() -> &'b mut [u8]) -> io::Result<Next> {
        let is_unread = |state: &mut State| matches!(state.reserved.front(), Some(None));
        let state = self.has_arrived.wait_while(self.lock(), is_unread);
        let state = &mut *state.unwrap_or_else(PoisonError::into_inner);
        if let Some(block) = state.reserved.pop_front().flatten() {
            state.taken += 1;
            return block.map(Next::Block);
        }
        let count = (self.read_at)(spare(), state.offset)?;
        state.offset += count as u64;
        Ok(Next::Bytes(count))
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An error here is left for the chunker's own read to meet.
    fn length_of_block(&self, start: u64, wanted: usize) -> Option<usize> {
        let mut after = [0; Self::LONGEST_OVERRUN];
        let count = (self.read_at)(&mut after, start + wanted as u64).ok()?;
        memchr::memchr(b'\n', &after[..count]).map(|feed| wanted + feed + 1)
    }

    fn read_block(&self, start: u64, len: usize, mut buffer: Vec<u8>) -> io::Result<Block> {
        buffer.resize(buffer.len().max(len), 0);
        let mut filled = 0;
        while filled < len {
            match (self.read_at)(&mut buffer[filled..len], start + filled as u64) {
                Ok(0) => return Err(io::Error::other("it was cut short while it was being read")),
                Ok(count) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        mend_line_ends(&mut buffer[..len]);
        let lines = count_lines(&buffer[..len]);
        Ok(Block { buffer, len, lines })
    }
}
