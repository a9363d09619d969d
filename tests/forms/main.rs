//! Writes known puzzles in random forms, and reads them back from a file and from a pausing pipe.
//!
//! Each record must be the right puzzle in its place, or invalid, or the file must be refused. A file
//! without damage must be read whole. It may be refused only if it has two readings, and then the
//! hint that the refusal asks for must work. `scripts/reader-forms.sh` runs this for long.

mod cells;
mod delivery;
mod dice;
mod grids;
mod json;
mod lines;
mod sample;
mod table;

use std::collections::BTreeMap;

use ninefold::Hints;
use ninefold::{Refusal, StreamErrorKind};
use rayon::prelude::*;

use crate::delivery::{Reading, encode, read};
use crate::dice::Dice;
use crate::sample::Sample;

/// How a file ended, if it ended well.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Ending {
    Read,
    ReadWithHint,
    DamagedAndRead,
    DamagedAndRefused,
}

/// What the damage to a file has cost.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Judgement {
    ending: Ending,
    /// The records without damage that are invalid.
    lost: usize,
}

/// The most of the damaged files that may be refused, in percent. A reader that refused them all would
/// never misread one.
const MOST_REFUSED: usize = 6;

/// The most of the damaged files in which a sound record may be invalid, in percent.
const MOST_WITH_LOSSES: usize = 2;

/// A file may lose so many sound records, or else at most as many as it keeps. Where grids touch, it
/// takes some grids with clashing clues to show where a row was lost.
const FEW_RECORDS: usize = 8;

/// The shares above are only tested on at least so many damaged files.
const FEWEST_FOR_A_SHARE: usize = 500;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect("a whole number"))
}

#[test]
fn each_record_is_right_in_its_place_or_invalid_or_the_file_is_refused() {
    let (files, seed) = (setting("FORMS_FILES", 3000), setting("FORMS_SEED", 1));
    let numbers = setting("FORMS_FIRST", 0)..setting("FORMS_FIRST", 0) + files;
    let results: Vec<_> = numbers
        .collect::<Vec<_>>()
        .into_par_iter()
        .with_max_len(100)
        .map(|number| try_file(seed, number))
        .collect();

    let mut endings = BTreeMap::new();
    results.iter().flatten().for_each(|it| *endings.entry(it.ending).or_insert(0) += 1);
    println!("{files} files with seed {seed}: {endings:?}");

    let mut failures: Vec<_> = results.iter().filter_map(|it| it.as_ref().err()).collect();
    failures.sort();
    failures.iter().take(100).for_each(|(_, message)| println!("{message}"));
    assert_eq!(failures.len(), 0, "files were misread");

    let count = |ending| endings.get(&ending).copied().unwrap_or(0);
    let refused = count(Ending::DamagedAndRefused);
    let damaged = refused + count(Ending::DamagedAndRead);
    let with_losses = results.iter().flatten().filter(|it| it.lost > 0).count();
    println!(
        "of {damaged} damaged files, {refused} were refused and {with_losses} lost a sound record"
    );
    if damaged >= FEWEST_FOR_A_SHARE {
        assert!(refused * 100 <= damaged * MOST_REFUSED, "too many were refused");
        assert!(with_losses * 100 <= damaged * MOST_WITH_LOSSES, "too many lost a sound record");
    }
}

/// A failure comes with the length of its file, which is kept.
fn try_file(seed: u64, number: u64) -> Result<Judgement, (usize, String)> {
    let dice = &mut Dice::new(seed, number);
    let layouts = [lines::write, grids::write, grids::write_sheet, table::write, json::write];
    let sample = dice.pick(&layouts)(dice);
    let bytes = encode(&sample.text, dice);
    let from_file = read(&bytes, &Hints::default(), false, dice);
    let from_pipe = read(&bytes, &Hints::default(), true, dice);
    let judgement = judge(&sample, &from_file).and_then(|judgement| {
        judge(&sample, &from_pipe).map_err(|why| format!("from a pipe, {why}"))?;
        compare(&from_file, &from_pipe, sample.is_damaged())?;
        if judgement.ending == Ending::ReadWithHint {
            let hinted = read(&bytes, &sample.hints, false, dice);
            let ending = judge(&sample, &hinted).map(|it| it.ending);
            if ending != Ok(Ending::Read) {
                return Err(format!("the hint does not help: {ending:?}"));
            }
        }
        Ok(judgement)
    });
    judgement.map_err(|why| {
        let path = format!("{}/form-{seed}-{number}", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&path, &bytes).unwrap();
        (bytes.len(), format!("FORMS_SEED={seed} FORMS_FIRST={number}: {why}\n{path}"))
    })
}

fn judge(sample: &Sample, reading: &Reading) -> Result<Judgement, String> {
    let ending = ending_of(sample, reading)?;
    let sound = reading.records.iter().zip(&sample.puzzles).filter(|(_, puzzle)| !puzzle.is_broken);
    let kept = sound.clone().filter(|(record, _)| record.is_ok()).count();
    let lost = if ending == Ending::DamagedAndRead { sound.count() - kept } else { 0 };
    if lost > FEW_RECORDS.max(kept) {
        return Err(format!("{lost} sound records are invalid, and {kept} were read"));
    }
    Ok(Judgement { ending, lost })
}

fn ending_of(sample: &Sample, reading: &Reading) -> Result<Ending, String> {
    // The run fails, and its message says that the answers so far are in doubt.
    if sample.is_damaged() && reading.refusal() == Some(&Refusal::AnsweredTooSoon) {
        return Ok(Ending::DamagedAndRefused);
    }
    // The size and the symbols are those of most records, and broken ones have none.
    let broken = sample.puzzles.iter().filter(|puzzle| puzzle.is_broken).count();
    let is_mostly_broken = broken * 2 > sample.puzzles.len();
    let may_lose_any = is_mostly_broken || (sample.is_damaged() && sample.can_lose_neighbours);
    for (index, (record, puzzle)) in reading.records.iter().zip(&sample.puzzles).enumerate() {
        let may_be_lost = puzzle.is_broken || may_lose_any;
        match record {
            Ok(candidates) if *candidates == puzzle.candidates() => {}
            Ok(_) => {
                return Err(format!(
                    "WRONG: record {index} is another puzzle ({})",
                    puzzle.is_broken
                ));
            }
            Err(_) if may_be_lost => {}
            Err(cause) => return Err(format!("sound record {index} is invalid: {cause}")),
        }
    }
    let (found, written) = (reading.records.len(), sample.puzzles.len());
    match &reading.error {
        None if found != written => Err(format!("WRONG: {found} records, not {written}")),
        None if sample.is_damaged() => Ok(Ending::DamagedAndRead),
        None => Ok(Ending::Read),
        Some(error) if error.kind() != StreamErrorKind::Io && sample.is_damaged() => {
            Ok(Ending::DamagedAndRefused)
        }
        Some(error) if error.refusal().is_some_and(|why| (sample.has_two_readings)(why)) => {
            Ok(Ending::ReadWithHint)
        }
        Some(error) => Err(format!("refused: {error}")),
    }
}

/// A pipe gives what the file gives. It may only have answered grids before their damage showed.
fn compare(file: &Reading, pipe: &Reading, is_damaged: bool) -> Result<(), String> {
    let valid = |it: &Reading| it.records.iter().map(Result::is_ok).collect::<Vec<_>>();
    let is_same =
        file.refusal() == pipe.refusal() && (file.error.is_some() || valid(file) == valid(pipe));
    if is_same || (is_damaged && pipe.refusal() == Some(&Refusal::AnsweredTooSoon)) {
        return Ok(());
    }
    let summary = |it: &Reading| {
        (it.records.len(), it.records.iter().flatten().count(), it.refusal().cloned())
    };
    Err(format!("the file gives {:?}, and the pipe {:?}", summary(file), summary(pipe)))
}
