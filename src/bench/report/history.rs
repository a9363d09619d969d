//! The table and the page of several runs.

use maud::html;

use super::html::{document, figure};
use super::table::Table;
use super::{changes, charts, units};
use crate::bench::history::{Figure, History, Point, Track};

const TITLE: &str = "Benchmark history";

pub fn table(history: &History) -> Table {
    let columns =
        ["corpus", "mode", "contestant", "figure", "run", ">value (95%)", ">change", "verdict"];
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

/// The run, the value, the change and its verdict.
fn cells(history: &History, track: &Track, point: &Point) -> [String; 4] {
    let (word, verdict): (fn(f64) -> String, _) = match track.figure {
        Figure::Time { .. } => (units::time, changes::verdict(point.change)),
        Figure::Count(_) if point.is_beyond_noise => (units::number, "changed"),
        Figure::Count(_) if point.change.is_some() => (units::number, "the same"),
        Figure::Count(_) => (units::number, "not comparable"),
    };
    [
        history.labels[point.run].clone(),
        point.value.map_or_else(|fault| fault.name().into(), |value| units::ratio(value, word)),
        point.change.map(|ratio| units::percent_change(ratio.value)).unwrap_or_default(),
        if point.run == track.points[0].run { String::new() } else { verdict.into() },
    ]
}

fn name(figure: Figure) -> String {
    match figure {
        Figure::Time { threads } => format!("time, {}", units::threads(threads)),
        Figure::Count(what) => format!("mean {what}"),
    }
}

pub fn page(history: &History) -> String {
    let mut marked = Table::new(
        "Changes beyond noise",
        &["contestant", ">change", "run", "figure", "corpus", "mode"],
    );
    for track in &history.tracks {
        for point in track.points.iter().filter(|point| point.is_beyond_noise) {
            let [run, _, change, _] = cells(history, track, point);
            let (contestant, corpus) = (track.contestant.clone(), track.corpus.clone());
            marked.rows.push(vec![
                contestant,
                change,
                run,
                name(track.figure),
                corpus,
                track.mode.to_string(),
            ]);
        }
    }
    let groups = history.tracks.chunk_by(|a, b| (&a.corpus, a.mode) == (&b.corpus, b.mode));
    let body = html! {
        p {
            "Each chart has the " (history.labels.len()) " runs from top to bottom. Its axis is linear, and need not start at zero. "
            "A bar is the 95% interval of the time per puzzle in a batch. A count has no noise, and so no bar."
        }
        p {
            "A triangle marks a change from the run before that is beyond noise: red and up for more, green and down for less. "
            "If the machine itself was slower, that much of a slowdown is not counted."
        }
        @for warning in &history.warnings { p.warning { "Warning: " (warning) "." } }
        @if marked.rows.is_empty() { p { "No change is beyond noise." } }
        (marked.to_html())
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
