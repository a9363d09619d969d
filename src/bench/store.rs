//! The folder that holds a run.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::run::*;
use crate::format::defused;
use crate::grid::Sudoku;

/// The version of the folder's format. Readers ignore columns and keys that they do not know, so
/// it only rises when the meaning of one changes.
///
/// Version 2 may have other kinds of puzzle than classic clues, the mode `count`, and rows for puzzles
/// without an answer. Version 3 may have the phases `probe` and `instructions`. A folder of an earlier
/// version is a sound one of the latest without the later columns and keys.
pub(crate) const FORMAT_VERSION: u32 = 3;

/// The file with the settings and the machine. A folder that has it holds a whole run.
pub const META: &str = "meta.json";
/// The file with a row for each timed pass.
pub const SAMPLES: &str = "samples.csv";
/// The file with a row for each puzzle and contestant.
pub const PUZZLES: &str = "puzzles.csv";
pub(crate) const SUMMARY: &str = "summary.csv";
/// The report for a browser.
pub const PAGE: &str = "report.html";
/// The puzzles on which a contestant has failed.
pub const FAILURES: &str = "failures.txt";
pub(crate) const SLOWEST: &str = "slowest.txt";

/// The first three are the data, and the others are made from those.
pub const FILES: [&str; 7] = [META, SAMPLES, PUZZLES, SUMMARY, PAGE, FAILURES, SLOWEST];

#[derive(Serialize, Deserialize)]
struct SampleRow<'a> {
    corpus: Cow<'a, str>,
    mode: Task,
    threads: usize,
    contestant: Cow<'a, str>,
    phase: Phase,
    round: u32,
    puzzles: u64,
    time_ns: u64,
    yardstick_ns: u64,
    status: &'a str,
    detail: Cow<'a, str>,
    instructions: Option<u64>,
    puzzle: Option<Cow<'a, str>>,
    answer: Option<Cow<'a, str>>,
    right_answer: Option<Cow<'a, str>>,
}

#[derive(Serialize, Deserialize)]
struct PuzzleRow<'a> {
    corpus: &'a str,
    line: u64,
    puzzle: &'a str,
    mode: Task,
    contestant: &'a str,
    status: Claim,
    correct: Option<bool>,
    nodes: Option<u64>,
    guesses: Option<u64>,
    time_ns: Option<u64>,
    clues: Option<usize>,
    solutions: Option<u64>,
    conflicts: Option<u64>,
    detail: Option<&'a str>,
    answer: Option<&'a str>,
    right_answer: Option<&'a str>,
}

/// Writes the contents of [`META`].
pub fn write_meta(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, &run.meta)?;
    writeln!(out)
}

/// Writes the contents of [`SAMPLES`].
pub fn write_samples(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    for sample in &run.samples {
        let culprit = sample.failure.as_ref().and_then(|failure| failure.culprit.as_deref());
        let answers = culprit.and_then(|culprit| culprit.answers.as_ref());
        csv.serialize(SampleRow {
            corpus: defused(run.corpus_name(sample.entry.corpus)),
            mode: sample.entry.mode,
            threads: sample.threads,
            contestant: defused(run.contestant_name(sample.entry.contestant)),
            phase: sample.phase,
            round: sample.round,
            puzzles: sample.puzzles,
            time_ns: sample.time_ns,
            yardstick_ns: sample.yardstick_ns,
            status: sample.failure.as_ref().map_or("ok", |failure| failure.fault.name()),
            detail: defused(sample.failure.as_ref().map_or("", |failure| &failure.detail)),
            instructions: sample.instructions,
            puzzle: culprit.map(|culprit| defused(&culprit.puzzle)),
            answer: answers.map(|answers| defused(&answers.given)),
            right_answer: answers.map(|answers| defused(&answers.right)),
        })?;
    }
    csv.flush()
}

/// Writes the contents of [`PUZZLES`].
pub fn write_puzzles(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    // The header is written by hand, because a run in which everyone crashed has no row.
    writeln!(
        out,
        "corpus,line,puzzle,mode,contestant,status,correct,nodes,guesses,time_ns,clues,solutions,conflicts,detail,answer,right_answer"
    )?;
    let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    for Series { entry, results } in &run.series {
        let (corpus, contestant) = (
            defused(run.corpus_name(entry.corpus)),
            defused(run.contestant_name(entry.contestant)),
        );
        for (puzzle, result) in run.puzzles[entry.corpus].iter().zip(results) {
            let Counts { solutions, nodes, guesses, conflicts } = result.counts;
            csv.serialize(PuzzleRow {
                corpus: &corpus,
                line: puzzle.line,
                puzzle: &defused(&puzzle.text),
                mode: entry.mode,
                contestant: &contestant,
                status: result.claim,
                correct: result.is_correct,
                nodes,
                guesses,
                time_ns: result.time_ns,
                clues: Some(puzzle.clues),
                solutions,
                conflicts,
                detail: result.detail.as_deref().map(defused).as_deref(),
                answer: result.answers.as_ref().map(|it| defused(&it.given)).as_deref(),
                right_answer: result.answers.as_ref().map(|it| defused(&it.right)).as_deref(),
            })?;
        }
    }
    csv.flush()
}

/// Reads the run in `folder`.
pub fn load(folder: &Path) -> Result<Run> {
    let failed = |name: &str| format!("cannot read {}", folder.join(name).display());
    let meta = read_meta(&folder.join(META)).with_context(|| failed(META))?;
    let samples = read_samples(&meta, &folder.join(SAMPLES)).with_context(|| failed(SAMPLES))?;
    let (puzzles, series) =
        read_puzzles(&meta, &folder.join(PUZZLES)).with_context(|| failed(PUZZLES))?;
    let run = Run { meta, puzzles, series, samples };
    check_complete(&run).with_context(|| format!("{} is incomplete", folder.display()))?;
    Ok(run)
}

fn read_meta(path: &Path) -> Result<Meta> {
    let json: serde_json::Value = serde_json::from_slice(&fs::read(path)?)?;
    match json["format_version"].as_u64() {
        Some(version) if (1..=u64::from(FORMAT_VERSION)).contains(&version) => {
            Ok(serde_json::from_value(json)?)
        }
        Some(version) => bail!(
            "it has format version {version}, and this ninefold reads 1 to {FORMAT_VERSION}; upgrade ninefold"
        ),
        None => bail!("it has no format_version, so `ninefold bench` did not write it"),
    }
}

fn for_each_row(
    path: &Path,
    mut take: impl FnMut(&csv::StringRecord, &csv::StringRecord) -> Result<()>,
) -> Result<()> {
    let mut csv = csv::Reader::from_path(path)?;
    let (header, mut row) = (csv.headers()?.clone(), csv::StringRecord::new());
    while csv.read_record(&mut row)? {
        take(&row, &header)
            .with_context(|| format!("line {}", row.position().map_or(0, csv::Position::line)))?;
    }
    Ok(())
}

fn find_entry(meta: &Meta, corpus: &str, mode: Task, contestant: &str) -> Result<Entry> {
    fn index<'a>(mut names: impl Iterator<Item = &'a String>, cell: &str) -> Result<usize> {
        names
            .position(|name| defused(name) == cell)
            .ok_or_else(|| anyhow!("{META} does not list {cell:?}"))
    }
    let corpus = index(meta.corpora.iter().map(|corpus| &corpus.name), corpus)?;
    let contestant = index(meta.contestants.iter().map(|contestant| &contestant.name), contestant)?;
    Ok(Entry { corpus, mode, contestant })
}

/// `cell` without the apostrophe that has kept a spreadsheet from running it.
fn text_in(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| defused(text) == cell).unwrap_or(cell)
}

fn answers_in(given: Option<&str>, right: Option<&str>) -> Option<Answers> {
    Some(Answers { given: text_in(given?).into(), right: text_in(right?).into() })
}

fn read_samples(meta: &Meta, path: &Path) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for_each_row(path, |row, header| {
        let row: SampleRow<'_> = row.deserialize(Some(header))?;
        let fault = Fault::ALL.into_iter().find(|fault| fault.name() == row.status);
        ensure!(fault.is_some() || row.status == "ok", "the status {:?} is unknown", row.status);
        ensure!(
            fault.is_some() || (row.puzzles > 0 && row.time_ns > 0 && row.yardstick_ns > 0),
            "a time or a count is 0"
        );
        let culprit = row.puzzle.as_deref().map(|puzzle| {
            let answers = answers_in(row.answer.as_deref(), row.right_answer.as_deref());
            Box::new(Culprit { puzzle: text_in(puzzle).into(), answers })
        });
        samples.push(Sample {
            entry: find_entry(meta, &row.corpus, row.mode, &row.contestant)?,
            phase: row.phase,
            threads: row.threads,
            round: row.round,
            puzzles: row.puzzles,
            time_ns: row.time_ns,
            yardstick_ns: row.yardstick_ns,
            instructions: row.instructions,
            failure: fault.map(|fault| Failure { culprit, ..fault.because(row.detail) }),
        });
        Ok(())
    })?;
    Ok(samples)
}

fn read_puzzles(meta: &Meta, path: &Path) -> Result<(Vec<Vec<Puzzle>>, Vec<Series>)> {
    let mut puzzles = vec![Vec::<Puzzle>::new(); meta.corpora.len()];
    let mut series = BTreeMap::<Entry, Vec<PuzzleResult>>::new();
    for_each_row(path, |row, header| {
        let row: PuzzleRow<'_> = row.deserialize(Some(header))?;
        let entry = find_entry(meta, row.corpus, row.mode, row.contestant)?;
        let (corpus, results) = (&mut puzzles[entry.corpus], series.entry(entry).or_default());
        let text = text_in(row.puzzle);
        match corpus.get(results.len()) {
            Some(puzzle) => {
                ensure!(puzzle.text == text, "the puzzles are not in the order that they ran in")
            }
            None => {
                let clues =
                    row.clues.map_or_else(|| text.parse().map(|it: Sudoku| it.clues()), Ok)?;
                corpus.push(Puzzle { text: text.into(), line: row.line, clues });
            }
        }
        let PuzzleRow { solutions, nodes, guesses, conflicts, .. } = row;
        results.push(PuzzleResult {
            claim: row.status,
            is_correct: row.correct,
            counts: Counts { solutions, nodes, guesses, conflicts },
            time_ns: row.time_ns,
            detail: row.detail.map(Box::from),
            answers: answers_in(row.answer, row.right_answer).map(Box::new),
        });
        Ok(())
    })?;
    Ok((puzzles, series.into_iter().map(|(entry, results)| Series { entry, results }).collect()))
}

/// A file that was cut short must not pass for a smaller run.
fn check_complete(run: &Run) -> Result<()> {
    ensure!(!run.samples.is_empty(), "{SAMPLES} has no rows");
    // A check that failed may have given no answer at all.
    let has_rows =
        |check: &&Sample| check.failure.is_none() || run.series_of(check.entry).is_some();
    for check in run.samples.iter().filter(|sample| sample.phase == Phase::Check).filter(has_rows) {
        let (entry, settings) = (check.entry, &run.meta.settings);
        let place = format!(
            "{:?} on {:?}",
            run.contestant_name(entry.contestant),
            run.corpus_name(entry.corpus)
        );
        let rows = run.series_of(entry).map_or(0, |series| series.results.len());
        ensure!(
            rows == run.meta.corpora[entry.corpus].measured,
            "{PUZZLES} has {rows} rows for {place}"
        );
        if !run.samples.iter().any(|sample| sample.entry == entry && sample.failure.is_some()) {
            for &threads in &settings.threads {
                let rounds = run.timed(entry, threads, Phase::Throughput).count();
                ensure!(
                    rounds == settings.rounds as usize,
                    "{SAMPLES} has {rounds} rounds for {place}"
                );
            }
        }
    }
    Ok(())
}
