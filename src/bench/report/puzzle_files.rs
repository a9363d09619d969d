//! `failures.txt` and `slowest.txt`: puzzles as they were measured, each under a comment.

use std::collections::BTreeSet;
use std::path::Path;

use super::failures::FailedPuzzle;
use super::table::terminal_text;
use super::units;
use crate::bench::run::{ContestantInfo, Fault, Kind, Run, Task};

/// For each contestant, corpus and mode.
const SLOWEST_WRITTEN: usize = 10;

/// It starts with the command that replays its puzzles from `path`, or with one for each kind of puzzle.
pub(crate) fn failures(run: &Run, path: &Path) -> String {
    let mut puzzles = FailedPuzzle::all(run);
    let kind_of = |puzzle: &FailedPuzzle<'_>| {
        let corpus = &run.meta.corpora[puzzle.corpus];
        (&corpus.kind, &corpus.flags)
    };
    puzzles.sort_by_key(kind_of);
    let kinds: Vec<&[FailedPuzzle<'_>]> =
        puzzles.chunk_by(|a, b| kind_of(a) == kind_of(b)).collect();
    let path = quoted(&path.to_string_lossy());
    let (mut commands, mut body) = (String::new(), String::new());
    for puzzles in &kinds {
        let next_line = |body: &str| kinds.len() + body.lines().count() + 1;
        let first_line = next_line(&body);
        body.extend(puzzles.iter().map(|puzzle| with_cases(run, puzzle)));
        let start = match kinds.len() {
            1 => format!("ninefold bench {path}"),
            _ => format!("sed -n {first_line},{}p {path} | ninefold bench", next_line(&body) - 1),
        };
        let flags: Vec<String> =
            replay_flags(run, puzzles).iter().map(|flag| quoted(flag)).collect();
        commands += &comment(&format!("{start} {}", flags.join(" ")));
    }
    commands + &body
}

fn with_cases(run: &Run, puzzle: &FailedPuzzle<'_>) -> String {
    let mut text = comment(&format!("{} of {}", puzzle.source, run.corpus_name(puzzle.corpus)));
    for case in &puzzle.cases {
        let answers = case
            .answers
            .map(|it| format!("; its answer is {}, and the right one is {}", it.given, it.right));
        text += &comment(&(case.sentence(run) + &answers.unwrap_or_default()));
    }
    format!("{text}{}\n", puzzle.text)
}

/// The flags that give `puzzles`, just as they stand, to the contestants that failed on them.
fn replay_flags(run: &Run, puzzles: &[FailedPuzzle<'_>]) -> Vec<String> {
    let (settings, cases) = (&run.meta.settings, puzzles.iter().flat_map(|puzzle| &puzzle.cases));
    let modes: BTreeSet<Task> = cases.clone().flat_map(|case| case.modes.iter().copied()).collect();
    let joined = |items: Vec<String>| items.join(",");
    let mut flags = vec![
        "--no-isomorphs".to_owned(),
        format!("--mode={}", joined(modes.iter().map(Task::to_string).collect())),
        format!("--threads={}", joined(settings.threads.iter().map(usize::to_string).collect())),
    ];
    flags.extend(
        settings
            .count_limit
            .filter(|_| modes.contains(&Task::Count))
            .map(|it| format!("--limit={it}")),
    );
    if cases.clone().any(|case| case.fault == Fault::Timeout) {
        flags.push(format!(
            "--puzzle-timeout={}",
            humantime::format_duration(settings.puzzle_budget())
        ));
    }
    flags.extend(run.meta.corpora[puzzles[0].corpus].flags.iter().cloned());
    flags.push("--strategy=none".into());
    for contestant in cases.map(|case| case.contestant).collect::<BTreeSet<_>>() {
        flags.extend(flags_of(&run.meta.contestants[contestant]));
    }
    flags
}

/// A run of format 2, or one from code, has not stored them.
fn flags_of(ContestantInfo { flags, kind, name, source, .. }: &ContestantInfo) -> Vec<String> {
    match kind {
        _ if !flags.is_empty() => flags.clone(),
        Kind::Strategy => vec![format!("--strategy={name}")],
        Kind::Engine => vec![format!("--engine={name}={source}")],
        Kind::Library => vec![format!("--library={name}={source}")],
    }
}

/// `word` as a shell takes it. A flag's name stays outside the quotes.
fn quoted(word: &str) -> String {
    let is_plain = |sign: char| sign.is_ascii_alphanumeric() || "-_=,.:/".contains(sign);
    let (name, value) =
        word.split_at(word.find('=').filter(|_| word.starts_with("--")).map_or(0, |at| at + 1));
    match shlex::try_quote(value) {
        Ok(value) if !word.chars().all(is_plain) => format!("{name}{value}"),
        _ => word.into(),
    }
}

pub(crate) fn slowest(run: &Run) -> String {
    let mut text = String::new();
    for series in run.sound_series() {
        let entry = series.entry;
        let (contestant, corpus) =
            (run.contestant_name(entry.contestant), run.corpus_name(entry.corpus));
        for (index, ns) in series.slowest(SLOWEST_WRITTEN) {
            let (source, time) = (run.source_of(entry.corpus, index), units::time_or_timeout(ns));
            text += &comment(&format!(
                "{contestant}, mode {}, {source} of {corpus}: {time}",
                entry.mode
            ));
            text += &format!("{}\n", run.puzzles[entry.corpus][index].text);
        }
    }
    text
}

fn comment(text: &str) -> String {
    format!("# {}\n", terminal_text(text))
}
