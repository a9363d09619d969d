//! The part of the page that explains its notation and its marks.
//!
//! Each sample has the classes of the real thing, so the two cannot come to look different.

use maud::{Markup, html};

/// The classes of a cell, its digit, and what they mean.
const CELLS: [(&str, &str, &str); 8] = [
    ("clue", "7", "clue"),
    ("clue clash", "7", "clashing clue"),
    ("", "7", "placed"),
    ("guessed", "7", "guessed"),
    ("changed", "7", "just placed"),
    ("changed", "", "just emptied"),
    ("focus", "", "where the step looks"),
    ("differs", "7/2", "two solutions differ"),
];

/// The classes of a candidate in the grid.
const PENCILMARKS: [(&str, &str); 2] = [("", "open candidate"), ("out fresh", "just ruled out")];

/// Those that only the human techniques use.
const REASONING: [(&str, &str); 5] = [
    ("pattern", "part of the pattern"),
    ("out fresh assumed", "assumed by a chain"),
    ("holds", "would be true"),
    ("fails", "would be false"),
    ("holds fails", "would be both"),
];

/// The classes of a candidate in a constraint.
const MARKS: [(&str, &str); 5] = [
    ("", "open candidate"),
    ("chosen", "chosen"),
    ("out", "ruled out"),
    ("out fresh", "just ruled out"),
    ("fresh", "just brought back"),
];

/// Without `has_techniques`, it leaves out the marks that only those make.
pub(super) fn legend(has_techniques: bool) -> Markup {
    html! {
        details #legend open {
            summary { "How to read this page" }
            p {
                "A " b { "candidate" } " is a digit in a cell, and its " b { "rivals" } " are the others in its four constraints. "
                b { "r4c3" } " is the cell in row 4 and column 3. "
                b { "r4·7" } " is the constraint that row 4 holds one 7. "
                b { "c4·7" } " and " b { "b4·7" } " ask that of column 4 and of box 4, with boxes in reading order."
            }
            p {
                "A placed candidate " b { "covers" } " its four constraints, and rules out its rivals. The search always takes a constraint with the fewest candidates left. "
                "If that has none, it is a " b { "dead end" } ", and the search must " b { "backtrack" } ": it takes back its last guess, and tries another. "
                b { "Dancing links" } " are Donald Knuth's way to make that cheap. Each constraint keeps its candidates in a linked list. "
                "A ruled-out candidate is unlinked but remembers its neighbours, so a backtrack links it in again at once."
            }
            p {
                b { "Depth" } " counts the placements that the search could still take back. "
                b { "Nodes" } " counts the positions that it has visited. "
                b { "Guesses" } " are the orange ticks under the timeline."
            }
            ul {
                li { b { "Grid" } }
                @for (class, digit, meaning) in CELLS {
                    li { div class={ "cell " (class) } { b { (digit) } } (meaning) }
                }
                @for (class, meaning) in PENCILMARKS { (pencilmark(class, meaning)) }
            }
            @if has_techniques {
                ul {
                    li { b { "Techniques" } }
                    li { div.cell.cover {} "crossing line or box" }
                    @for (class, meaning) in REASONING { (pencilmark(class, meaning)) }
                    (arrow("holds", "makes true"))
                    (arrow("fails", "makes false"))
                    li { "‹ and › go through the numbered links of a chain" }
                }
            }
            ul {
                li { b { "Constraints" } }
                li { b.header { "r4·7" } "open" }
                li { b.header.covered { "r4·7" } "covered" }
                @for (class, meaning) in MARKS { li { i class=(class) {} (meaning) } }
                @if has_techniques { li { i.pattern {} "part of the pattern or chain" } }
            }
            p.keys { "Keys: space plays, ← and → step, G skips forced moves, Shift with ← and → steps through a chain, Home and End jump, + and − set the speed." }
        }
    }
}

fn pencilmark(class: &str, meaning: &str) -> Markup {
    html! { li { div.cell.pencilmark { b {} span class=(class) { "7" } } (meaning) } }
}

fn arrow(class: &str, meaning: &str) -> Markup {
    html! {
        li {
            svg viewBox="0 0 2 1" {
                g class={ "arrow " (class) } { path d="M0 .5H1.6" {} polygon points="2 .5 1.5 .3 1.5 .7" {} }
            }
            (meaning)
        }
    }
}
