//! Any bytes must be read without a panic, and alike in small chunks and in large ones.
#![no_main]

use ninefold::internal::{Chunk, Chunker, Input, Records};
use ninefold::{Gaps, Hints, InputFormat};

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

    let mut chunker = Chunker::new(Input::new("fuzz", data), hints.clone());
    let (mut chunk, mut records, mut all) = (Chunk::default(), Records::default(), Vec::new());
    while chunker.next(size, &mut chunk).map_err(|error| error.to_string())? {
        chunk.parse(&mut records);
        let grids = records.iter_grids();
        all.extend(grids.map(|(record, grid)| (record.line, grid.ok().map(|it| it.to_string()))));
        if all.len() > MOST_RECORDS {
            all.truncate(MOST_RECORDS);
            break;
        }
    }
    Ok(all)
}
