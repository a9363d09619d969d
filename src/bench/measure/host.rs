//! The child process that loads somebody else's library, so that a crash in it is only a row.
//!
//! ```text
//! parent                                   host
//! a Request, then a line per puzzle    ->
//!                                      <-  one byte: ready
//! one byte: go                         ->  solves
//!                                      <-  one byte: done
//! one byte: report                     ->
//!                                      <-  a Record per puzzle
//! ```
//!
//! The parent's clock runs from "go" to "done", so no transfer is timed. Before each call, the host notes the
//! puzzle's number in a file that it shares with the parent. So that number outlives any crash.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::Result;

/// The hidden subcommand that runs [`serve`].
pub const SUBCOMMAND: &str = "library-host";

/// What to do with the puzzles that follow.
pub(super) struct Request {
    pub(crate) puzzles: u64,
    /// With the line feed.
    pub(crate) bytes_each: u64,
    pub(crate) limit: u64,
    pub(crate) repeats: u64,
    pub(crate) clocks_each: bool,
}

impl Request {
    pub(crate) fn encode(&self) -> Vec<u8> {
        [self.puzzles, self.bytes_each, self.limit, self.repeats, self.clocks_each.into()]
            .map(u64::to_le_bytes)
            .concat()
    }

    fn decode(bytes: &[u8; 40]) -> Self {
        let [puzzles, bytes_each, limit, repeats, clocks_each] = numbers(bytes);
        Self { puzzles, bytes_each, limit, repeats, clocks_each: clocks_each != 0 }
    }
}

/// What the library said about one puzzle.
#[derive(Clone, Copy)]
pub(super) struct Record {
    pub(crate) solutions: u64,
    /// [`Record::UNSET`] if the library does not count them.
    pub(crate) guesses: u64,
    pub(crate) time_ns: u64,
    pub(crate) solution: [u8; 81],
}

impl Record {
    pub(crate) const SIZE: usize = 24 + 81;
    pub(crate) const UNSET: u64 = usize::MAX as u64;

    fn encode(&self) -> Vec<u8> {
        [
            [self.solutions, self.guesses, self.time_ns].map(u64::to_le_bytes).as_flattened(),
            &self.solution,
        ]
        .concat()
    }

    pub(crate) fn decode(bytes: &[u8; Self::SIZE]) -> Self {
        let [solutions, guesses, time_ns] = numbers(bytes);
        Self { solutions, guesses, time_ns, solution: std::array::from_fn(|cell| bytes[24 + cell]) }
    }
}

fn numbers<const N: usize>(bytes: &[u8]) -> [u64; N] {
    std::array::from_fn(|index| u64::from_le_bytes(bytes.as_chunks().0[index]))
}

/// Answers requests until standard input ends. The file `progress` holds the number of the puzzle at hand,
/// from 1, or else 0.
pub fn serve(path: &OsStr, symbol: &str, config: u32, progress: &Path) -> Result<()> {
    let at_hand = foreign::shared_number(&File::options().read(true).write(true).open(progress)?)?;
    std::fs::remove_file(progress)?;
    // What the library prints must not mix with the replies.
    let mut replies = BufWriter::new(File::from(rustix::io::dup(io::stdout())?));
    rustix::stdio::dup2_stdout(io::stderr())?;
    let solver = foreign::Solver::load(path, symbol, config)?;

    let (mut requests, mut header) = (io::stdin().lock(), [0; 40]);
    while requests.read_exact(&mut header).is_ok() {
        let request = Request::decode(&header);
        let mut text = vec![0; (request.puzzles * request.bytes_each) as usize];
        requests.read_exact(&mut text)?;
        text.iter_mut().filter(|byte| **byte == b'\n').for_each(|byte| *byte = 0);
        let puzzles: Vec<&[u8]> = text.chunks(request.bytes_each as usize).collect();
        let mut records =
            vec![
                Record { solutions: 0, guesses: Record::UNSET, time_ns: 0, solution: [b'?'; 81] };
                puzzles.len()
            ];

        let mut signal_and_wait = || {
            replies
                .write_all(b".")
                .and_then(|()| replies.flush())
                .and_then(|()| requests.read_exact(&mut [0]))
        };
        signal_and_wait()?;
        for _ in 0..request.repeats {
            for (number, (puzzle, record)) in (1..).zip(puzzles.iter().zip(&mut records)) {
                at_hand.store(number, Relaxed);
                let started = request.clocks_each.then(Instant::now);
                solver.solve(puzzle, request.limit as usize, record);
                record.time_ns = started.map_or(0, |started| started.elapsed().as_nanos() as u64);
            }
        }
        at_hand.store(0, Relaxed);
        signal_and_wait()?;
        records.iter().try_for_each(|record| replies.write_all(&record.encode()))?;
        replies.flush()?;
    }
    Ok(())
}

#[expect(unsafe_code, reason = "loading and calling a C function cannot be checked")]
mod foreign {
    use std::ffi::OsStr;
    use std::fs::File;
    use std::sync::atomic::AtomicU64;

    use rustix::mm::{MapFlags, ProtFlags, mmap};

    use super::Record;

    /// The first eight bytes of `file`, as memory.
    pub(crate) fn shared_number(file: &File) -> std::io::Result<&'static AtomicU64> {
        const LENGTH: usize = size_of::<AtomicU64>();

        file.set_len(LENGTH as u64)?;
        let access = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: a new mapping overlaps nothing and is aligned to a page. It is never unmapped, and the
        // only other user of the file reads it.
        unsafe {
            Ok(AtomicU64::from_ptr(
                mmap(std::ptr::null_mut(), LENGTH, access, MapFlags::SHARED, file, 0)?.cast(),
            ))
        }
    }

    type Function = unsafe extern "C" fn(
        puzzle: *const u8,
        limit: usize,
        config: u32,
        solution: *mut u8,
        guesses: *mut usize,
    ) -> usize;

    pub(crate) struct Solver {
        function: Function,
        config: u32,
        _library: libloading::Library,
    }

    impl Solver {
        pub(crate) fn load(
            path: &OsStr,
            symbol: &str,
            config: u32,
        ) -> Result<Self, libloading::Error> {
            // SAFETY: the user asked for this library's code to run, and this process exists to
            // take whatever damage it does.
            let library = unsafe { libloading::Library::new(path) }?;
            // SAFETY: the user vouches for the signature. The library stays loaded beside the pointer.
            let function = *unsafe { library.get::<Function>(symbol.as_bytes()) }?;
            Ok(Self { function, config, _library: library })
        }

        /// `puzzle` is 81 or 729 symbols, and a NUL.
        #[inline]
        pub(crate) fn solve(&self, puzzle: &[u8], limit: usize, record: &mut Record) {
            // Room for a terminator, and for a last vector store that runs over.
            let (mut solution, mut guesses) = ([b'?'; 128], usize::MAX);
            // SAFETY: each pointer is valid for what the signature says is read or written through it.
            let solutions = unsafe {
                (self.function)(
                    puzzle.as_ptr(),
                    limit,
                    self.config,
                    solution.as_mut_ptr(),
                    &raw mut guesses,
                )
            };
            (record.solutions, record.guesses) = (solutions as u64, guesses as u64);
            record.solution.copy_from_slice(&solution[..81]);
        }
    }
}
