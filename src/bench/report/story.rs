//! The first lines of a history: what happened, in words.

use super::units;
use crate::bench::history::{Event, EventKind, Figure, History, Outage, Track};
use crate::bench::verdict::Verdict;

/// The table has the others.
const MOST_EVENTS: usize = 8;

/// One sentence about a history.
pub struct Line {
    /// It is plain text, with the users' names in it.
    pub text: String,
    /// Whether it tells of a failure, or of more time or work.
    pub(crate) is_bad: bool,
}

/// Failures come first, and then the largest slowdowns.
pub fn lines(history: &History) -> Vec<Line> {
    let (events, neutral) = (history.events(), |text: String| Line { text, is_bad: false });
    let failures =
        history.outages.iter().map(|it| Line { text: of_outage(history, it), is_bad: true });
    let changes =
        events.iter().map(|it| Line { text: of_event(history, it), is_bad: it.ratio.value > 1.0 });
    let mut lines: Vec<Line> = failures.chain(changes.take(MOST_EVENTS)).collect();
    if events.len() > MOST_EVENTS {
        lines.push(neutral(format!("The table has {} more changes.", events.len() - MOST_EVENTS)));
    }

    let steps =
        history.tracks.iter().flat_map(|track| &track.points).filter_map(|point| point.step);
    let is_unknown = |verdict| matches!(verdict, Verdict::NotComparable | Verdict::Unknown);
    let of_times =
        history.tracks.iter().filter(|track| matches!(track.figure, Figure::Time { .. }));
    let time_steps = of_times.flat_map(|track| &track.points).filter_map(|point| point.step);
    let unknown = time_steps.clone().filter(|step| is_unknown(step.change.verdict())).count();
    if lines.is_empty() && steps.count() == 0 {
        lines.push(neutral(
            "No contestant failed. No two runs measured the same thing, so nothing was compared."
                .into(),
        ));
    } else if lines.is_empty() && unknown == time_steps.count() {
        lines.push(neutral("No contestant failed.".into()));
    } else if lines.is_empty() {
        let limit = history.sensitivity().map(|ratio| {
            format!(
                " A slowdown of under about {:.0}% would not show.",
                ((ratio - 1.0) * 100.0).max(1.0)
            )
        });
        lines.push(neutral(format!(
            "No contestant failed, and no change is beyond noise.{}",
            limit.unwrap_or_default()
        )));
    }
    if unknown > 0 {
        lines.push(neutral(format!(
            "Of the times, {unknown} cannot be compared with the run before. The warnings say why."
        )));
    }
    lines
}

fn of_outage(history: &History, outage: &Outage) -> String {
    let runs: Vec<&String> = outage.runs.iter().map(|&run| &history.labels[run]).collect();
    let recovery =
        outage.recovery.map(|run| format!(" It works again in {}.", history.labels[run]));
    let (runs, corpora) = (units::listed(&runs), units::listed(&outage.corpora));
    format!(
        "{} {} in {runs}, on {corpora}.{}",
        outage.contestant,
        outage.fault.verb(),
        recovery.unwrap_or_default()
    )
}

fn of_event(history: &History, event: &Event<'_>) -> String {
    let Event { track, kind, ratio, .. } = *event;
    let Track { contestant, corpus, mode, figure, .. } = track;
    let (from, to) = (&history.labels[event.from], &history.labels[event.to]);
    let amount = match (figure, ratio.value > 1.0) {
        (Figure::Time { .. }, true) => format!("{:.1}% slower", (ratio.value - 1.0) * 100.0),
        (Figure::Time { .. }, false) => format!("{:.1}% faster", (1.0 - ratio.value) * 100.0),
        (Figure::Count(what), true) if ratio.value.is_infinite() => what.name().into(),
        (Figure::Count(what), true) => {
            format!("{:.1}% more {}", (ratio.value - 1.0) * 100.0, what.name())
        }
        (Figure::Count(what), false) => {
            format!("{:.1}% fewer {}", (1.0 - ratio.value) * 100.0, what.name())
        }
    };
    let news = match (kind, figure) {
        (EventKind::Step, Figure::Time { .. }) => format!("became {amount} in {to}"),
        (EventKind::Step, Figure::Count(_)) => format!("needs {amount} in {to}"),
        (EventKind::Creep, Figure::Time { .. }) => format!("crept {amount} from {from} to {to}"),
        (EventKind::Creep, Figure::Count(_)) => format!("crept to {amount} from {from} to {to}"),
        (EventKind::Swings(steps), _) => {
            format!("went up and down in {steps} runs, and ends at {amount} in {to} than in {from}")
        }
    };
    let interval = ratio.interval.map(|(low, high)| {
        format!(" ({} to {})", units::percent_change(low), units::percent_change(high))
    });
    let threads = match figure {
        Figure::Time { threads, .. } => format!(", {}", units::threads(*threads)),
        Figure::Count(_) => String::new(),
    };
    format!(
        "{contestant} {news}{}, on {corpus} in mode {mode}{threads}.",
        interval.unwrap_or_default()
    )
}
