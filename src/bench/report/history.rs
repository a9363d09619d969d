//! The table and the page of several runs.

use maud::html;

use super::html::{document, figure};
use super::table::Table;
use super::{charts, story, units};
use crate::bench::history::{Figure, History, Point, Shift, Track};
use crate::bench::verdict::Verdict;

const TITLE: &str = "Benchmark history";

/// A row for each contest of each contestant, with its runs side by side.
pub fn table(history: &History) -> Table {
    let columns = [
        "corpus",
        "mode",
        "contestant",
        "figure",
        "run",
        ">value (95%)",
        ">change (95%)",
        "verdict",
        ">since the first (95%)",
        "verdict",
    ];
    let mut table = Table::new("History", &columns);
    for track in &history.tracks {
        let mut names = vec![
            track.corpus.clone(),
            track.mode.to_string(),
            track.contestant.clone(),
            name(track.figure),
        ];
        for point in &track.points {
            let mut row = std::mem::replace(&mut names, vec![String::new(); 4]);
            row.extend(cells(history, track, point));
            table.rows.push(row);
        }
    }
    table
}

/// The run, the value, and each of the two changes with its verdict.
fn cells(history: &History, track: &Track, point: &Point) -> Vec<String> {
    let word =
        if matches!(track.figure, Figure::Time { .. }) { units::time } else { units::number };
    let value =
        point.value.map_or_else(|fault| fault.name().into(), |value| units::ratio(value, word));
    let mut cells = vec![history.labels[point.run].clone(), value];
    for shift in [point.step, point.since_first] {
        let ratio = shift.and_then(|shift| shift.change.ratio);
        cells.push(
            ratio.map(|ratio| units::ratio(ratio, units::percent_change)).unwrap_or_default(),
        );
        cells.push(shift.map_or("", |shift| verdict(history, track.figure, shift)).into());
    }
    cells
}

fn verdict(history: &History, figure: Figure, shift: Shift) -> &'static str {
    match (figure, shift.change.verdict(), history.is_marked(figure, shift)) {
        (_, Verdict::NotComparable, _) => Verdict::NotComparable.words(),
        (Figure::Count(_), _, true) => "changed",
        (Figure::Count(_), _, false) => "the same",
        (_, Verdict::Slower | Verdict::Faster, false) => "could be chance",
        (_, verdict, _) => verdict.words(),
    }
}

fn name(figure: Figure) -> String {
    match figure {
        Figure::Time { threads, has_startup: true } => {
            format!("time with start-up, {}", units::threads(threads))
        }
        Figure::Time { threads, .. } => format!("time, {}", units::threads(threads)),
        Figure::Count(what) => format!("mean {}", what.name()),
    }
}

/// The whole history as one page of HTML.
pub fn page(history: &History) -> String {
    let groups = history.tracks.chunk_by(|a, b| (&a.corpus, a.mode) == (&b.corpus, b.mode));
    let body = html! {
        ul.story { @for line in story::lines(history) { li.bad[line.is_bad] { (line.text) } } }
        @for warning in &history.warnings { p.warning { "Warning: " (warning) "." } }
        p {
            "Each chart has the " (history.labels.len()) " runs from top to bottom. Its axis is linear, and need not start at zero. "
            "A bar is the 95% interval of the time per puzzle in a batch. A count has no bar."
        }
        p {
            "A triangle marks a change from the run before that is beyond noise: red and up for more, green and down for less. "
            "Among many comparisons some are clear by chance, so a longer history needs a clearer change for a mark."
        }
        @for group in groups {
            h2 { (group[0].corpus) ", mode " (group[0].mode) }
            .charts {
                @for track in group {
                    (figure(&format!("{}: {}", track.contestant, name(track.figure)), charts::track(history, track)))
                }
            }
        }
        details { summary { "All figures" } (table(history).to_html()) }
    };
    document(TITLE, body)
}

/// Whether `text` is a page that [`page`] wrote, in any version.
pub fn is_page(text: &[u8]) -> bool {
    let has = |part: String| memchr::memmem::find(text, part.as_bytes()).is_some();
    has(format!("<title>{TITLE}</title><style>")) && has(format!("</head><body><h1>{TITLE}</h1>"))
}
