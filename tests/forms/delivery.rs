//! The ways in which a text reaches the reader.

use std::io::{self, Read, Write};

use ninefold::{Grid, Hints, Reader, Refusal, StreamError};

use crate::dice::Dice;

/// `text` with some line end, in some encoding, and perhaps in an archive.
pub fn encode(text: &str, dice: &mut Dice) -> Vec<u8> {
    let text = if dice.one_in(6) { text.trim_end_matches('\n') } else { text };
    let text = text.replace('\n', dice.pick(&["\n", "\n", "\n", "\r\n", "\r\n", "\r"]));
    let marked = format!("\u{feff}{text}");
    let bytes = match dice.below(12) {
        0 => marked.into_bytes(),
        1 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        2 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        3 if text.chars().all(|c| c <= 'ÿ') => text.chars().map(|c| c as u8).collect(),
        _ => text.into_bytes(),
    };
    if !dice.one_in(50) {
        return bytes;
    }
    let mut archive = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    archive.write_all(&bytes).and_then(|()| archive.finish()).unwrap()
}

/// Gives a random number of bytes for each read, or one line.
struct Trickle<'a> {
    bytes: &'a [u8],
    longest: Option<usize>,
    dice: Dice,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = match self.longest {
            Some(longest) => 1 + self.dice.below(longest),
            None => 1 + self.bytes.iter().take_while(|&&byte| byte != b'\n').count(),
        };
        Read::take(&mut self.bytes, length as u64).read(buffer)
    }
}

pub struct Reading {
    /// The candidates of each cell, or the fault.
    pub records: Vec<Result<Vec<u64>, String>>,
    pub error: Option<StreamError>,
}

impl Reading {
    pub fn refusal(&self) -> Option<&Refusal> {
        self.error.as_ref()?.refusal()
    }
}

/// On a live input, each read is followed by a pause.
pub fn read(bytes: &[u8], hints: &Hints, is_live: bool, dice: &mut Dice) -> Reading {
    let longest = match dice.below(3) {
        0 if bytes.len() < 4000 => None,
        1 => Some(bytes.len() / 20 + 2),
        _ => Some(100_000),
    };
    let trickle = Trickle { bytes, longest, dice: Dice::new(dice.below(1 << 30) as u64, 0) };
    let file = (!is_live && dice.one_in(2)).then(|| {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(bytes).map(|()| file).unwrap()
    });
    let reader = match &file {
        // One thread may read ahead in a file while another takes its turn.
        Some(file) => Reader::open(file.path()).threads(dice.pick(&[1, 3])),
        None if is_live => Reader::live("in", trickle).threads(1),
        None => Reader::new("in", trickle).threads(1),
    };
    let mut records = Vec::new();
    let read =
        reader.hints(hints.clone()).batch_size(dice.pick(&[1, 7, 100, 4096])).for_each(|record| {
            records.push(match record.puzzle() {
                Ok(grid) => Ok(candidates(&grid.to_grid())),
                Err(fault) => Err(format!("{:?}: {fault}", fault.line())),
            });
            Ok(())
        });
    Reading { records, error: read.err() }
}

fn candidates(grid: &Grid) -> Vec<u64> {
    let mask = |values: Vec<u8>| values.iter().map(|value| 1 << (value - 1)).sum();
    grid.positions().map(|pos| mask(grid.candidates(pos).unwrap())).collect()
}
