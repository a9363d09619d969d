//! The sentence that explains each step.

use ninefold::internal::{CELLS, unit_name};
use ninefold::{Pos, Status, Step, Sudoku};

use super::matrix::Matrix;

fn cell(cell: usize) -> String {
    Pos::from((cell / 9, cell % 9)).to_string()
}

/// Such as `7 in r4c2`.
fn candidate(candidate: usize) -> String {
    format!("{} in {}", candidate % 9 + 1, cell(candidate / 9))
}

/// Such as `a, b and c`.
fn list(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<String> = items.collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}"),
        1 => format!("one {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

/// Such as `Row 4 has one place left for 7`.
fn options_left(constraint: usize, options: usize) -> String {
    match constraint.checked_sub(CELLS) {
        None => format!("Cell {} has {} left", cell(constraint), counted(options, "digit")),
        Some(index) => {
            let unit = capitalised(&unit_name(index / 9));
            format!("{unit} has {} left for {}", counted(options, "place"), index % 9 + 1)
        }
    }
}

pub(super) fn start(clues: usize, matrix: &Matrix) -> String {
    let [covered, open] =
        [&matrix.is_covered[..], &matrix.is_open].map(|all| all.iter().filter(|&&is| is).count());
    format!(
        "With {}, {covered} of the 324 constraints are covered, and {open} of the 729 candidates are left.",
        counted(clues, "clue")
    )
}

/// `tried` of the `options` came before this one.
pub(super) fn choice(chosen: usize, constraint: usize, options: usize, tried: usize) -> String {
    let (left, chosen) = (options_left(constraint, options), candidate(chosen));
    match (options - tried, tried) {
        (1, 0) => format!("{left}, so place {chosen}."),
        (1, _) => format!("{left}, and only one is untried, so place {chosen}."),
        (_, 0) => format!("{left}, and nothing is forced, so guess {chosen}."),
        _ => format!("{left}, so guess the next: {chosen}."),
    }
}

pub(super) fn dead_end(constraint: usize) -> String {
    format!("{}, so this is a dead end.", options_left(constraint, 0))
}

pub(super) fn backtrack(guess: usize, others: usize) -> String {
    let others = if others == 0 {
        String::new()
    } else {
        format!(", and {} after it", counted(others, "placement"))
    };
    format!(
        "Take back the guess {}{others}, which brings back all that they ruled out.",
        candidate(guess)
    )
}

pub(super) fn solution(earlier: usize, has_guessed: bool) -> String {
    match (earlier, has_guessed) {
        (0, false) => "Every constraint is covered exactly once, so this is a solution.",
        (0, true) => "Every constraint is covered exactly once, so this is a solution, but a guess may hide another.",
        _ => "Every constraint is covered again, in another way, so this is a second solution.",
    }
    .into()
}

pub(super) fn deduction(step: &Step, removed: &[usize]) -> String {
    fn all(items: &[impl ToString]) -> String {
        list(items.iter().map(ToString::to_string))
    }

    let (cells, digits, units) = (all(&step.cells), all(&step.values), all(&step.units));
    let (technique, first) = (step.technique, candidate(removed[0]));
    let why = match technique.split('-').collect::<Vec<_>>()[..] {
        ["locked", _] => {
            format!("{units} can only have its {digits} among {cells}, in {}", all(&step.cover))
        }
        ["naked", _] => format!("in {units}, {cells} can only hold {digits}"),
        ["hidden", _] => format!("in {units}, {digits} fit only {cells}"),
        [wing, "wing"] if wing != "x" => {
            let (pivot, pincers) = (step.cells[0], all(&step.cells[1..]));
            let holders = if wing == "xy" { pincers } else { cells };
            format!("whatever {pivot} holds, one of {holders} must hold {}", removed[0] % 9 + 1)
        }
        ["forcing", _] => format!("placing {first} leads by singles to a contradiction"),
        [.., "chain"] => {
            let length = step.links.iter().skip(1).filter(|link| link.holds).count();
            format!(
                "placing {first} would, through {}, force one of its rivals",
                counted(length, "either-or link")
            )
        }
        _ => format!("{units} can only have their {digits} in {}", all(&step.cover)),
    };
    let name = match technique {
        wing if wing.ends_with("wing") => wing.replace("-wing", "").to_uppercase() + "-wing",
        "x-chain" => "X-chain".into(),
        other => capitalised(&other.replace('-', " ")),
    };
    let ruled_out = if removed.len() > 4 {
        counted(removed.len(), "candidate")
    } else {
        list(removed.iter().copied().map(candidate))
    };
    format!("{name}: {why}, which rules out {ruled_out}.")
}

pub(super) fn end(puzzle: &Sudoku, status: Status, cut_after: Option<usize>) -> String {
    let verdict = match status {
        Status::Unique => "exactly one solution".into(),
        Status::Multiple => "multiple solutions".into(),
        _ => format!(
            "no solution{}",
            puzzle.conflict().map(|conflict| format!(": {conflict}")).unwrap_or_default()
        ),
    };
    match cut_after {
        Some(steps) => format!(
            "The recording is cut here, after {}; a whole search shows that the puzzle has {verdict}.",
            counted(steps, "step")
        ),
        None if matches!(status, Status::Multiple | Status::Conflict) => {
            format!("The puzzle has {verdict}.")
        }
        None => format!("Nothing is left to try, so the puzzle has {verdict}."),
    }
}
