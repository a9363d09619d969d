//! The sentence that explains each step.

use ninefold::{Pos, Status, Step, Sudoku, Unit};

use super::matrix::{CELLS, Matrix, constraint_name, constraints_of, unit_name};
use super::step::Link;

/// The most candidates that a sentence names in a row. More would not fit above the grid.
const MOST_NAMED: usize = 4;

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

fn all(items: &[impl ToString]) -> String {
    list(items.iter().map(ToString::to_string))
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

/// Such as `row 4 has one place left for 7`.
fn options_left(constraint: usize, options: usize) -> String {
    match constraint.checked_sub(CELLS) {
        None => format!("cell {} has {} left", cell(constraint), counted(options, "digit")),
        Some(index) => {
            let unit = unit_name(index / 9);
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
    let left = capitalised(&options_left(constraint, options));
    let chosen = candidate(chosen);
    match (options - tried, tried) {
        (1, 0) => format!("{left}, so place {chosen}."),
        (1, _) => format!("{left}, and only one is untried, so place {chosen}."),
        (_, 0) => format!("{left}, and nothing is forced, so guess {chosen}."),
        _ => format!("{left}, so guess the next: {chosen}."),
    }
}

/// `chosen` is the only candidate that `constraint` has left.
pub(super) fn single(chosen: usize, constraint: usize) -> String {
    let name = if constraint < CELLS { "Naked single" } else { "Hidden single" };
    format!("{name}: {}, so place {}.", options_left(constraint, 1), candidate(chosen))
}

/// What placing `chosen` does, if `matrix` is the state before it.
pub(super) fn covering(chosen: usize, matrix: &Matrix) -> String {
    let covered = list(constraints_of(chosen).into_iter().map(constraint_name));
    format!(
        "That covers {covered}, and rules out {}.",
        counted(matrix.rivals(chosen).len(), "rival")
    )
}

/// Why a candidate of a chain would be true or false. It follows `from` some of its rivals in `constraint`.
pub(super) fn link(holds: bool, from: &[usize], constraint: usize) -> String {
    let place =
        constraint.checked_sub(CELLS).map_or("its cell".into(), |index| unit_name(index / 9));
    let place = format!("{place} ({})", constraint_name(constraint));
    let rivals = list(from.iter().copied().map(candidate));
    match (holds, from.len()) {
        (_, 0) => "is assumed".into(),
        (false, _) => format!("would be false, as {rivals} is true, which is its rival in {place}"),
        (true, 1) => format!("would be true, as its only rival in {place} is false: {rivals}"),
        (true, _) => format!("would be true, as its rivals in {place} are false: {rivals}"),
    }
}

pub(super) fn dead_end(constraint: usize) -> String {
    format!("{}, so this is a dead end.", capitalised(&options_left(constraint, 0)))
}

pub(super) fn backtrack(guess: usize, others: usize) -> String {
    let others = if others == 0 {
        String::new()
    } else {
        format!(", and {} after it", counted(others, "placement"))
    };
    format!(
        "Backtrack: take back the guess {}{others}, which brings back all that they ruled out.",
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

pub(super) fn deduction(step: &Step, links: &[Link], removed: &[usize]) -> String {
    let (cells, digits, units) = (all(&step.cells), all(&step.values), all(&step.units));
    let technique = step.technique;
    let why = match technique.split('-').collect::<Vec<_>>()[..] {
        ["locked", _] => {
            format!("{units} can only have its {digits} among {cells}, in {}", all(&step.cover))
        }
        ["naked", _] => format!("in {units}, {cells} can only hold {digits}"),
        ["hidden", _] => format!("in {units}, {digits} fit only {cells}"),
        ["xy" | "xyz", "wing"] => wing(step, removed[0] % 9 + 1),
        ["forcing", "chain"] => forcing_chain(links),
        [.., "chain"] => chain(links),
        _ => {
            format!("{} can only have their {digits} in {}", lines(&step.units), lines(&step.cover))
        }
    };
    let name = match technique {
        wing if wing.ends_with("wing") => wing.replace("-wing", "").to_uppercase() + "-wing",
        "x-chain" => "X-chain".into(),
        other => capitalised(&other.replace('-', " ")),
    };
    let ruled_out = if removed.len() > MOST_NAMED {
        counted(removed.len(), "candidate")
    } else {
        list(removed.iter().copied().map(candidate))
    };
    format!("{name}: {why}, which rules out {ruled_out}.")
}

/// The rows or the columns of a fish, such as `rows 1, 4 and 7`.
fn lines(units: &[Unit]) -> String {
    let kind = if matches!(units[0], Unit::Row(_)) { "rows" } else { "columns" };
    let numbers = units.iter().filter_map(|unit| match unit {
        Unit::Row(line) | Unit::Column(line) => Some((line + 1).to_string()),
        _ => None,
    });
    format!("{kind} {}", list(numbers))
}

/// `digit` is the one that the wing rules out. Only the pivot of an XYZ-wing has it too.
fn wing(step: &Step, digit: usize) -> String {
    let (pivot, pincers) = (step.cells[0], all(&step.cells[1..]));
    if step.technique == "xy-wing" {
        let others = step.values.iter().filter(|&&value| usize::from(value) != digit);
        let others: Vec<String> = others.map(ToString::to_string).collect();
        format!(
            "one of the pincers {pincers} must hold {digit}, whether the pivot {pivot} holds {}",
            others.join(" or ")
        )
    } else {
        format!("the pivot {pivot} or one of the pincers {pincers} must hold {digit}")
    }
}

/// The last candidate that the assumption forces is a rival of the assumption.
fn chain(links: &[Link]) -> String {
    let forced = links[1..].iter().filter(|link| link.holds);
    let mut forced: Vec<String> = forced.map(|link| candidate(link.candidate)).collect();
    let rival = forced.pop().unwrap_or_default();
    let before = match forced.len() {
        0 => String::new(),
        1..MOST_NAMED => format!("{}, then ", forced.join(", then ")),
        count => format!("{}, then ", counted(count, "placement")),
    };
    format!("{} would force {before}its own rival {rival}", candidate(links[0].candidate))
}

/// The last link contradicts an earlier one.
fn forcing_chain(links: &[Link]) -> String {
    let [first, last] = [0, links.len() - 1].map(|index| candidate(links[index].candidate));
    if first == last {
        format!("along the arrows, {first} would make itself false")
    } else {
        format!("along the arrows, {first} would make {last} both true and false")
    }
}

/// `first` and `second` are the candidates that only one of the solutions has, by their cells.
pub(super) fn two_solutions(first: &[usize], second: &[usize]) -> String {
    format!(
        "The puzzle has multiple solutions. Two of them differ in {}, such as {}, which holds {} or {}.",
        counted(first.len(), "cell"),
        cell(first[0] / 9),
        second[0] % 9 + 1,
        first[0] % 9 + 1
    )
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
        None if status == Status::Conflict => format!("The puzzle has {verdict}."),
        None => format!("Nothing is left to try, so the puzzle has {verdict}."),
    }
}
