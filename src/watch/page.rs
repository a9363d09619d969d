//! The page: one file, without outside resources.

use std::collections::BTreeSet;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::legend::legend;
use super::matrix::{CELLS, candidates_of, constraint_name};
use super::step::Kind;
use super::{Follow, Recording};

/// Each area's title, and what its constraints ask.
const AREAS: [(&str, &str); 4] = [
    ("Cell", "each cell holds one digit"),
    ("Row and digit", "each row holds each digit once"),
    ("Column and digit", "each column holds each digit once"),
    ("Box and digit", "each box holds each digit once"),
];

const STYLE: &str = concat!(include_str!("layout.css"), include_str!("marks.css"));

/// Each comes after those that it imports.
const MODULES: [&str; 8] = [
    include_str!("script/elements.js"),
    include_str!("script/recording.js"),
    include_str!("script/chain.js"),
    include_str!("script/selection.js"),
    include_str!("script/picker.js"),
    include_str!("script/drawing.js"),
    include_str!("script/controls.js"),
    include_str!("script/panel.js"),
];

/// The places on the timeline where a guess can be marked: about one for each pixel.
const TIMELINE_WIDTH: usize = 400;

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
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    div #panel { (self.controls()) div #stage { (self.board()) (selection()) } }
                    main {
                        header {
                            h1 { "Sudoku as exact cover" }
                            p { (solver) " on " span #source { (source) } ". A solution chooses 81 of the 729 candidates, so that each of the 324 constraints is covered exactly once." }
                            noscript { p { "The steps need JavaScript. " (self.ending()) } }
                        }
                        (legend(self.follow == Follow::Human))
                        (matrix())
                    }
                    script #steps type="application/json" { (PreEscaped(steps)) }
                    script type="module" { (PreEscaped(script())) }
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
                // A browser would otherwise put the slider back where it was, on a page that starts anew.
                input #timeline type="range" autocomplete="off" min="0" max=(self.steps()) value="0" aria-label="Timeline";
                (self.guess_marks())
                dl {
                    div { dt { "Step" } dd { span #step {} "/" (self.steps()) } }
                    div.of-search { dt { "Depth" } dd #depth {} }
                    div.of-search { dt { "Nodes" } dd #nodes {} }
                    div.of-search { dt { "Guesses" } dd #guesses {} }
                    div #links { dt { "Link" } dd {
                        button #link-back title="Previous link (Shift and left arrow)" aria-label="Previous link" { "‹" }
                        span #link {}
                        button #link-forward title="Next link (Shift and right arrow)" aria-label="Next link" { "›" }
                        button #all-links title="Show all links" { "All" }
                    } }
                    div { dt { label for="speed" { "Speed" } } dd { select #speed {
                        @for speed in [0.5, 1.0, 2.0, 5.0, 20.0, 100.0] { option value=(speed) selected[speed == 1.0] { (speed) "×" } }
                    } } }
                }
            }
        }
    }

    fn guess_marks(&self) -> Markup {
        let guesses = self.steps.iter().enumerate().filter(|(_, step)| step.kind == Kind::Guess);
        let places: BTreeSet<usize> =
            guesses.map(|(index, _)| index * TIMELINE_WIDTH / self.steps()).collect();
        html! {
            svg #guess-marks viewBox={ "0 0 " (TIMELINE_WIDTH) " 1" } preserveAspectRatio="none" aria-hidden="true" {
                @for x in places { line x1=(x) x2=(x) y2="1" {} }
            }
        }
    }

    fn board(&self) -> Markup {
        html! {
            section #board {
                div.frame {
                    div #columns aria-hidden="true" { @for column in 1..=9 { span { "c" (column) } } }
                    div #rows aria-hidden="true" { @for row in 1..=9 { span { "r" (row) } } }
                    div #grid role="img" aria-label="The grid" {
                        @for &value in self.puzzle.digits() {
                            div.cell.clue[value != 0] { b {} @for digit in 1..=9 { span { (digit) } } }
                        }
                    }
                    svg #chain viewBox="0 0 27 27" aria-hidden="true" {}
                }
            }
        }
    }
}

/// The modules as one, because a script within a page has no files to import from.
fn script() -> String {
    let lines = MODULES.into_iter().flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

fn selection() -> Markup {
    html! {
        section #selection {
            div #copies aria-hidden="true" {}
            p #pointed aria-live="polite" { "Point at or tap a candidate to see its constraints." }
            div #picker role="group" aria-label="The candidates near the tap" {}
        }
    }
}

fn matrix() -> Markup {
    html! {
        section #matrix aria-label="The 324 constraints" {
            @for (area, (title, rule)) in AREAS.into_iter().enumerate() {
                section.area {
                    h2 { (title) " " small { (rule) } }
                    div { @for index in 0..CELLS { (constraint(area * CELLS + index)) } }
                }
            }
        }
    }
}

fn constraint(number: usize) -> Markup {
    html! {
        div.constraint {
            b.header { (constraint_name(number)) }
            @for candidate in candidates_of(number) { i data-n=(candidate) {} }
        }
    }
}
