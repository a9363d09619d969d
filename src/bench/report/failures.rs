//! What went wrong in a run, with each failure and each puzzle told once.

use std::collections::HashMap;

use maud::{Markup, html};

use super::table::Table;
use super::units;
use crate::bench::run::*;

/// The page shows so many puzzles for each contestant. The file has all.
const PUZZLES_SHOWN: usize = 5;

/// One failure, and the modes in which it happened.
struct FailedPass<'a> {
    sample: &'a Sample,
    failure: &'a Failure,
    modes: Vec<Task>,
}

impl<'a> FailedPass<'a> {
    fn all(run: &'a Run) -> Vec<Self> {
        let mut passes: Vec<Self> = Vec::new();
        for (sample, failure) in run.failures() {
            let place = |it: &Sample| (it.entry.contestant, it.entry.corpus, it.phase);
            let is_same = |it: &&mut Self| {
                place(it.sample) == place(sample) && it.failure.detail == failure.detail
            };
            match passes.iter_mut().find(is_same) {
                Some(pass) => add_once(&mut pass.modes, sample.entry.mode),
                None => passes.push(Self { sample, failure, modes: vec![sample.entry.mode] }),
            }
        }
        passes.sort_by_key(|pass| pass.sample.entry.contestant);
        passes
    }

    fn name(&self) -> String {
        match self.sample.phase {
            Phase::Probe => "probe".into(),
            Phase::Check => "check".into(),
            Phase::Latency => "latency".into(),
            Phase::Instructions => "instructions".into(),
            Phase::Startup | Phase::Throughput => format!("-j {}", self.sample.threads),
        }
    }
}

fn add_once(modes: &mut Vec<Task>, mode: Task) {
    if !modes.contains(&mode) {
        modes.push(mode);
    }
}

/// A puzzle on which some contestant has failed.
pub(super) struct FailedPuzzle<'a> {
    pub(crate) corpus: usize,
    pub(crate) text: &'a str,
    /// Such as `an isomorph of line 12`.
    pub(crate) source: String,
    pub(crate) cases: Vec<Case<'a>>,
}

/// How one contestant has failed on a puzzle.
pub(super) struct Case<'a> {
    pub(crate) contestant: usize,
    pub(crate) modes: Vec<Task>,
    pub(crate) fault: Fault,
    pub(crate) detail: Option<&'a str>,
    pub(crate) answers: Option<&'a Answers>,
}

impl<'a> FailedPuzzle<'a> {
    pub(crate) fn all(run: &'a Run) -> Vec<Self> {
        let (mut puzzles, mut places) = (Vec::<Self>::new(), HashMap::new());
        let mut add = |entry: Entry, text: &'a str, source: &dyn Fn() -> String, case: Case<'a>| {
            let place = *places.entry(text).or_insert_with(|| {
                puzzles.push(Self {
                    corpus: entry.corpus,
                    text,
                    source: source(),
                    cases: Vec::new(),
                });
                puzzles.len() - 1
            });
            let cases = &mut puzzles[place].cases;
            let is_same = |it: &&mut Case<'_>| {
                (it.contestant, it.fault, it.answers) == (case.contestant, case.fault, case.answers)
            };
            match cases.iter_mut().find(is_same) {
                Some(known) => add_once(&mut known.modes, entry.mode),
                None => cases.push(case),
            }
        };
        let case = |entry: Entry, fault, detail, answers| Case {
            contestant: entry.contestant,
            modes: vec![entry.mode],
            fault,
            detail,
            answers,
        };
        for &Series { entry, ref results } in &run.series {
            for (index, (result, puzzle)) in
                results.iter().zip(&run.puzzles[entry.corpus]).enumerate()
            {
                if let Some(fault) = result.fault() {
                    let case =
                        case(entry, fault, result.detail.as_deref(), result.answers.as_deref());
                    add(entry, &puzzle.text, &|| run.source_of(entry.corpus, index), case);
                }
            }
        }
        // These add the probes, and the puzzles that failed after the check.
        for (&Sample { entry, phase, .. }, failure) in run.failures() {
            if let Some(Culprit { puzzle, answers }) = failure.culprit.as_deref() {
                // The detail of another phase is about the whole pass, and not about this puzzle.
                let detail = (phase == Phase::Probe).then_some(failure.detail.as_str());
                let case = case(entry, failure.fault, detail, answers.as_ref());
                add(entry, puzzle, &|| run.source_of_text(entry.corpus, puzzle), case);
            }
        }
        puzzles
    }
}

impl Case<'_> {
    /// Such as `mine crashed in mode unique: ...`.
    pub(crate) fn sentence(&self, run: &Run) -> String {
        let (name, modes) = (run.contestant_name(self.contestant), units::listed(&self.modes));
        let detail = self.detail.map(|it| format!(": {it}")).unwrap_or_default();
        format!("{name} {} in mode {modes}{detail}", self.fault.verb())
    }
}

/// For the terminal.
pub fn table(run: &Run) -> Table {
    /// A larger puzzle would not fit in a row.
    const LONGEST_PUZZLE: usize = 81;

    let mut table =
        Table::new("Failures", &["contestant", "corpus", "mode", "pass", "result", "detail"]);
    for pass in FailedPass::all(run) {
        let puzzle = pass.failure.culprit.as_ref().filter(|it| it.puzzle.len() <= LONGEST_PUZZLE);
        table.rows.push(vec![
            run.contestant_name(pass.sample.entry.contestant).into(),
            run.corpus_name(pass.sample.entry.corpus).into(),
            units::listed(&pass.modes),
            pass.name(),
            pass.failure.fault.name().into(),
            pass.failure.detail.clone()
                + &puzzle.map(|it| format!("; the puzzle is {}", it.puzzle)).unwrap_or_default(),
        ]);
    }
    table
}

/// For the page.
pub(super) fn section(run: &Run) -> Markup {
    let puzzles = FailedPuzzle::all(run);
    let mut shown_of = vec![0; run.meta.contestants.len()];
    let has_room = |puzzle: &&FailedPuzzle<'_>| {
        puzzle.cases.iter().for_each(|case| shown_of[case.contestant] += 1);
        puzzle.cases.iter().any(|case| shown_of[case.contestant] <= PUZZLES_SHOWN)
    };
    let shown: Vec<&FailedPuzzle<'_>> = puzzles.iter().filter(has_room).collect();
    html! {
        ul.failures {
            @for pass in FailedPass::all(run) {
                li {
                    strong { (run.contestant_name(pass.sample.entry.contestant)) " " (pass.failure.fault.verb()) }
                    " on " (run.corpus_name(pass.sample.entry.corpus)) ", in mode " (units::listed(&pass.modes))
                    " (pass " (pass.name()) "): " (pass.failure.detail)
                }
            }
        }
        @if !shown.is_empty() {
            p {
                @if shown.len() < puzzles.len() { "These are " (shown.len()) " of the " (puzzles.len()) " puzzles. " }
                "A click selects one. The file failures.txt has them all, and the command that replays them."
            }
        }
        @for puzzle in shown {
            .failed {
                h3 { (run.corpus_name(puzzle.corpus)) ", " (puzzle.source) }
                code { (puzzle.text) }
                @for case in &puzzle.cases {
                    p { (case.sentence(run)) }
                    @if let Some(Answers { given, right }) = case.answers {
                        dl { dt { "Its answer" } dd { code { (given) } } dt { "The right one" } dd { code { (right) } } }
                    }
                }
            }
        }
    }
}
