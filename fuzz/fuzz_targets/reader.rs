//! Any bytes must be read without a panic, and alike in small chunks and in large ones.
#![no_main]

use std::io;

use ninefold::{Gaps, Hints, InputFormat, Reader, StreamErrorKind};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // The length chooses the hints, so that any sample file is a seed as it stands.
    let hints = hints(data.len());
    assert_eq!(read(data, &hints, 1), read(data, &hints, 4096));
});

fn hints(choice: usize) -> Hints {
    use InputFormat::{Grids, Json, Jsonl, Lines, Table};

    let mut hints = Hints::default();
    match choice % 24 {
        layout @ 0..5 => hints.format = Some([Lines, Grids, Table, Jsonl, Json][layout]),
        5 => hints.column = Some("2".into()),
        6 => hints.column = Some("puzzle".into()),
        7 => hints.solution_column = Some("1".into()),
        8 => hints.symbols = "0-9A-F".parse().ok(),
        9 => hints.shape = ninefold::Shape::boxes(2, 3).ok(),
        10 => hints.gaps = Some(Gaps { above: 1, between: 2 }),
        11 => hints.is_strict = true,
        _ => {}
    }
    hints
}

/// A record's line, and its puzzle if it is valid.
type Record = (u64, Option<String>);

/// The first records, or the message with which the input is refused.
fn read(data: &[u8], hints: &Hints, size: usize) -> Result<Vec<Record>, String> {
    /// A short archive can hold far more.
    const MOST_RECORDS: usize = 10_000;

    let mut all = Vec::new();
    let read = Reader::new("fuzz", data).hints(hints.clone()).threads(1).batch_size(size).for_each(
        |record| {
            all.push((record.line(), record.puzzle().ok().map(|it| it.to_string())));
            if all.len() < MOST_RECORDS { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
        },
    );
    match read {
        Err(error) if error.kind() != StreamErrorKind::Sink => Err(error.to_string()),
        _ => Ok(all),
    }
}
