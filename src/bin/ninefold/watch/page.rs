//! The page: one file, without outside resources.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use ninefold::internal::CELLS;

use super::matrix::candidates_of;
use super::{Follow, Recording};

/// Each area's title, what its constraints ask, and the letter in their headers.
const AREAS: [(&str, &str, char); 4] = [
    ("Cell", "each cell holds one digit", 'r'),
    ("Row and digit", "each row holds each digit once", 'r'),
    ("Column and digit", "each column holds each digit once", 'c'),
    ("Box and digit", "each box holds each digit once", 'b'),
];

impl Recording {
    /// `source` says where the puzzle is from.
    pub fn page(&self, source: &str) -> String {
        let solver = match self.follow {
            Follow::Dlx => "Dancing links",
            Follow::Bitboard => "Singles, then dancing links",
            Follow::Human => "Human techniques, then dancing links",
        };
        // No `<` may stand in a script, whatever the steps come to hold.
        let steps = serde_json::to_string(&self.steps).unwrap_or_default().replace('<', "\\u003c");
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    link rel="icon" href="data:,";
                    title { "Sudoku as exact cover: " (source) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    header {
                        h1 { "Sudoku as exact cover" }
                        p { (solver) " on " span #source { (source) } ". A solution chooses 81 of the 729 candidates, so that each of the 324 constraints is covered exactly once." }
                        noscript { p { "The steps need JavaScript. " (self.ending()) } }
                    }
                    (self.controls())
                    (self.board())
                    section #matrix aria-label="The 324 constraints" {
                        @for (area, (title, rule, letter)) in AREAS.into_iter().enumerate() {
                            section.area {
                                h2 { (title) " " small { (rule) } }
                                div { @for index in 0..CELLS { (constraint(area, index, letter)) } }
                            }
                        }
                    }
                    script #steps type="application/json" { (PreEscaped(steps)) }
                    script type="module" { (PreEscaped(include_str!("page.js"))) }
                }
            }
        };
        page.into_string()
    }

    fn controls(&self) -> Markup {
        html! {
            section #controls {
                p #sentence aria-live="polite" {}
                div.buttons {
                    button #first title="First step (Home)" { "Start" }
                    button #back title="Step back (left arrow)" { "Back" }
                    button #play title="Play or pause (space)" { "Play" }
                    button #forward title="Step forward (right arrow)" { "Step" }
                    button #branch title="Next guess, backtrack or elimination (G)" { "Skip" }
                    button #last title="Last step (End)" { "End" }
                }
                input #timeline type="range" min="0" max=(self.steps()) value="0" aria-label="Timeline";
                dl {
                    div { dt { "Step" } dd { span #step {} "/" (self.steps()) } }
                    div { dt { "Depth" } dd #depth {} }
                    div { dt { "Nodes" } dd #nodes {} }
                    div { dt { "Guesses" } dd #guesses {} }
                    div { dt { label for="speed" { "Speed" } } dd { select #speed {
                        @for speed in [0.5, 1.0, 2.0, 5.0, 20.0, 100.0] { option value=(speed) selected[speed == 1.0] { (speed) "×" } }
                    } } }
                }
            }
        }
    }

    fn board(&self) -> Markup {
        let legend = [
            ("", "open candidate"),
            ("chosen", "chosen"),
            ("out", "ruled out"),
            ("out fresh", "just ruled out"),
            ("fresh", "just brought back"),
            ("pattern", "part of the reasoning"),
        ];
        html! {
            section #board {
                div #grid role="img" aria-label="The grid" {
                    @for &value in self.puzzle.digits() {
                        div.cell.clue[value != 0] { b {} @for digit in 1..=9 { span { (digit) } } }
                    }
                }
                p #pointed { "Point at a candidate to see its four constraints." }
                ul.legend {
                    @for (class, meaning) in legend { li { i class=(class) {} (meaning) } }
                    li { b.header { "r4·7" } "open constraint" }
                    li { b.header.covered { "r4·7" } "covered" }
                }
                p.keys { "Keys: space plays, ← and → step, G skips forced moves, Home and End jump, + and − set the speed." }
            }
        }
    }
}

fn constraint(area: usize, index: usize, letter: char) -> Markup {
    html! {
        div.constraint {
            b.header { (letter) (index / 9 + 1) @if area == 0 { "c" } @else { "·" } (index % 9 + 1) }
            @for candidate in candidates_of(area * CELLS + index) { i data-n=(candidate) {} }
        }
    }
}
