//! What happened in a history: failures, steps and creeps.

use std::collections::BTreeMap;

use super::{Figure, History, Track};
use crate::bench::run::{Fault, Run};
use crate::bench::stats::Ratio;

/// With more marked steps than this, a track is told as a whole.
const MOST_STEPS_TOLD: usize = 2;

/// The runs in which one contestant failed in one way.
pub struct Outage {
    pub(crate) contestant: String,
    pub(crate) fault: Fault,
    pub(crate) runs: Vec<usize>,
    pub(crate) corpora: Vec<String>,
    /// The first run after those in which it took part without any failure.
    pub(crate) recovery: Option<usize>,
}

impl Outage {
    /// Those that last until the end come first.
    pub(super) fn all(runs: &[&Run]) -> Vec<Self> {
        let mut outages = BTreeMap::new();
        for (index, run) in runs.iter().enumerate() {
            for (sample, failure) in run.failures() {
                let (name, fault) = (run.contestant_name(sample.entry.contestant), failure.fault);
                let new = || Self {
                    contestant: name.into(),
                    fault,
                    runs: Vec::new(),
                    corpora: Vec::new(),
                    recovery: None,
                };
                let outage = outages.entry((name, fault.name())).or_insert_with(new);
                add_once(&mut outage.runs, index);
                add_once(&mut outage.corpora, run.corpus_name(sample.entry.corpus).into());
            }
        }
        let mut outages: Vec<Self> = outages.into_values().collect();
        for outage in &mut outages {
            let after = outage.runs.last().map_or(0, |last| last + 1);
            outage.recovery =
                (after..runs.len()).find(|&it| is_sound_in(runs[it], &outage.contestant));
        }
        outages.sort_by_key(|outage| outage.recovery.is_some());
        outages
    }
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

fn is_sound_in(run: &Run, name: &str) -> bool {
    run.meta.contestants.iter().any(|it| it.name == name)
        && run.failures().all(|(sample, _)| run.contestant_name(sample.entry.contestant) != name)
}

/// A change of one track, between two runs.
pub struct Event<'a> {
    pub(crate) track: &'a Track,
    pub(crate) kind: EventKind,
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) ratio: Ratio,
}

/// What has happened to a contestant from one run to a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// From one run to the next.
    Step,
    /// Over many runs, of which no one or two explain it.
    Creep,
    /// So many steps, up and down.
    Swings(usize),
}

impl History {
    /// Growth first, and among that the largest.
    pub(crate) fn events(&self) -> Vec<Event<'_>> {
        let mut events: Vec<Event<'_>> =
            self.tracks.iter().flat_map(|it| self.events_of(it)).collect();
        let weight =
            |event: &Event<'_>| (event.ratio.value > 1.0, event.ratio.value.ln().abs().to_bits());
        events.sort_by_key(|event| std::cmp::Reverse(weight(event)));
        events
    }

    fn events_of<'a>(&self, track: &'a Track) -> Vec<Event<'a>> {
        let marked_steps = track.points.iter().filter_map(|point| {
            let step = point.step.filter(|&step| self.is_marked(track.figure, step))?;
            Some(Event {
                track,
                kind: EventKind::Step,
                from: step.from,
                to: point.run,
                ratio: step.change.ratio?,
            })
        });
        let mut steps: Vec<Event<'_>> = marked_steps.collect();
        let last =
            track.points.iter().rev().find_map(|point| Some((point.run, point.since_first?)));
        let Some((to, total, ratio)) =
            last.and_then(|(to, total)| Some((to, total, total.change.ratio?)))
        else {
            return steps;
        };
        let whole = |kind| Event { track, kind, from: total.from, to, ratio };
        if steps.len() > MOST_STEPS_TOLD {
            let has_one_direction =
                steps.iter().all(|it| (it.ratio.value > 1.0) == (ratio.value > 1.0));
            return vec![whole(if has_one_direction {
                EventKind::Creep
            } else {
                EventKind::Swings(steps.len())
            })];
        }

        // What the steps leave unexplained has the errors of their runs too.
        let explained: f64 = steps.iter().map(|step| step.ratio.value).product();
        let rest = Ratio {
            value: ratio.value / explained,
            interval: ratio.interval.map(|(low, high)| (low / explained, high / explained)),
        };
        let is_rest_clear = self.widened(rest, (1.0 + steps.len() as f64).sqrt()).is_clear();
        let has_rest = match track.figure {
            Figure::Time { .. } => is_rest_clear,
            Figure::Count(_) => steps.is_empty(),
        };
        if self.is_marked(track.figure, total) && has_rest {
            steps.retain(|step| step.ratio.value.ln().abs() > rest.value.ln().abs() / 2.0);
            steps.push(whole(EventKind::Creep));
        }
        steps
    }
}
