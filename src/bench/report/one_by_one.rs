//! The sections of the page that come from clocking each puzzle alone.

use maud::{Markup, html};

use super::html::{Section, figure};
use super::{charts, tables, units};
use crate::bench::run::{Claim, PuzzleResult, Run, Series, Task};
use crate::bench::summary::{Count, Summary};

/// The dots of all scatter charts of one kind together. It holds the page's size whatever the run's.
const MOST_POINTS: usize = 12_000;
const MOST_POINTS_IN_A_CHART: usize = 1500;

/// With more charts for the pairs of contestants, each would have too few dots.
const MOST_PAIR_CHARTS: usize = 120;
const SLOWEST_SHOWN: usize = 3;

/// For each of the two contestants of a pair.
const DIFFERENCES_SHOWN: usize = 2;

pub(super) struct OneByOne<'a> {
    run: &'a Run,
    mode: Task,
    /// In the order of their corpora.
    clocked: Vec<&'a Series>,
}

impl<'a> OneByOne<'a> {
    pub(crate) fn new(run: &'a Run, mode: Task) -> Self {
        let clocked = run.sound_series().filter(|it| it.entry.mode == mode && it.is_clocked());
        Self { run, mode, clocked: clocked.collect() }
    }

    /// `duel` is the pair of contestants to show first.
    pub(crate) fn sections(&self, summary: &Summary, duel: Option<[usize; 2]>) -> Vec<Section> {
        let parts = [
            ("Time of one puzzle", Some(self.latency())),
            ("Time against nodes", self.time_against_counts()),
            ("Puzzle by puzzle", self.duels(summary, duel)),
            ("Slowest puzzles", self.slowest()),
        ];
        let section = |(title, body): (&str, Option<Markup>)| {
            Some(Section::new(format!("{title}: mode {}", self.mode), body?))
        };
        parts
            .into_iter()
            .filter(|_| self.run.entrants(self.mode).next().is_some())
            .filter_map(section)
            .collect()
    }

    /// The name of each corpus, and its series.
    fn corpora(&self) -> impl Iterator<Item = (&str, &[&'a Series])> {
        let groups = self.clocked.chunk_by(|a, b| a.entry.corpus == b.entry.corpus);
        groups.map(|all| (self.run.corpus_name(all[0].entry.corpus), all))
    }

    /// The charts of a kind that has so many for each corpus and mode.
    fn charts_with(&self, for_each: usize) -> usize {
        (for_each * self.corpora().count() * self.run.meta.settings.modes.len()).max(1)
    }

    fn dots_with(&self, for_each: usize) -> usize {
        (MOST_POINTS / self.charts_with(for_each)).min(MOST_POINTS_IN_A_CHART)
    }

    fn latency(&self) -> Markup {
        let Self { run, mode, .. } = *self;
        if run.meta.settings.latency_passes == 0 {
            return html! { p { "No puzzle was clocked alone, because --latency-passes was 0." } };
        }
        let has_unclocked =
            run.entries().iter().filter(|it| it.mode == mode).count() > self.clocked.len();
        html! {
            @if !self.clocked.is_empty() {
                p {
                    "In these cactus plots, further left is faster. Each puzzle is solved alone, and keeps the least time of its passes. "
                    "A large mark shows the middle one of a contestant's times. A curve that ends low belongs to one that did not finish."
                }
            }
            .charts { @for (name, all) in self.corpora() { (figure(name, charts::cactus(run, all))) } }
            details open[has_unclocked] {
                summary { "Median, p90, p99 and worst" }
                (tables::latency(run, mode).with_remarks("note").to_html())
            }
        }
    }

    /// A library counts only its guesses, so those get a chart too if there is one.
    fn time_against_counts(&self) -> Option<Markup> {
        let counts: [(&str, Count); 2] = [("nodes", |it| it.nodes), ("guesses", |it| it.guesses)];
        let has = |series: &Series, count: Count| {
            series.results.iter().any(|it| count(&it.counts).is_some())
        };
        let mut figures = Vec::new();
        for (name, all) in self.corpora() {
            let has_only_guesses =
                all.iter().any(|it| !has(it, counts[0].1) && has(it, counts[1].1));
            for &(title, count) in &counts[..1 + usize::from(has_only_guesses)] {
                let counted: Vec<&Series> =
                    all.iter().copied().filter(|it| has(it, count)).collect();
                let chart = |dots| {
                    figure(name, charts::time_against(self.run, &counted, (title, count), dots))
                };
                figures.extend(self.dots_with(1).checked_div(counted.len()).map(chart));
            }
        }
        (!figures.is_empty()).then(|| html! {
            p {
                "Contestants count nodes in their own ways. A dot is a puzzle, and dots that would overlap are drawn once. "
                "A large mark shows a contestant's largest search."
            }
            .charts { @for figure in figures { (figure) } }
        })
    }

    /// One pair of contestants puzzle by puzzle, and each other pair behind a click.
    fn duels(&self, summary: &Summary, chosen: Option<[usize; 2]>) -> Option<Markup> {
        let contest = summary.contests.iter().find(|contest| contest.mode == self.mode)?;
        let mut ranked: Vec<usize> = contest.overall.iter().map(|it| it.contestant).collect();
        ranked.retain(|&it| self.clocked.iter().any(|series| series.entry.contestant == it));
        let later = |(place, &first): (usize, &usize)| {
            ranked[place + 1..].iter().map(move |&it| [first, it])
        };
        let mut pairs: Vec<[usize; 2]> = ranked.iter().enumerate().flat_map(later).collect();
        let chosen = chosen.filter(|pair| pair.iter().all(|it| ranked.contains(it)));
        let main @ [across, up] = chosen.or(pairs.first().copied())?;
        pairs.retain(|&pair| pair != main && pair != [up, across]);
        let title = |[across, up]: [usize; 2]| {
            format!("{} against {}", self.run.contestant_name(up), self.run.contestant_name(across))
        };
        Some(html! {
            p {
                "A dot is a puzzle that both finished. Above the diagonal, it took the contestant on the vertical axis longer. "
                "Under each chart are the puzzles at both ends of the ratio between the two."
            }
            h3 { (title(main)) }
            (self.duel(main, self.dots_with(1)))
            @if self.charts_with(pairs.len()) > MOST_PAIR_CHARTS {
                p { "For another pair, run " code { "ninefold report" } " with " code { "--scatter A,B" } "." }
            } @else {
                @for &pair in &pairs { details { summary { (title(pair)) } (self.duel(pair, self.dots_with(pairs.len()))) } }
            }
        })
    }

    fn duel(&self, pair: [usize; 2], dots: usize) -> Markup {
        let figures = self.corpora().filter_map(|(name, all)| {
            let [across, up] = pair.map(|it| all.iter().copied().find(|series| series.entry.contestant == it));
            let both = [across?, up?];
            Some(html! { div {
                (figure(name, charts::head_to_head(self.run, both, dots)))
                ul.puzzles { @for index in largest_differences(both) { (self.puzzle(&both, index)) } }
            } })
        });
        html! { .charts { @for figure in figures { (figure) } } }
    }

    /// It also has the puzzles on which a contestant that was not clocked has timed out.
    fn slowest(&self) -> Option<Markup> {
        let known = self
            .run
            .sound_series()
            .filter(|it| it.entry.mode == self.mode && !it.slowest(1).is_empty());
        let known: Vec<&Series> = known.collect();
        let corpora = known.chunk_by(|a, b| a.entry.corpus == b.entry.corpus).map(|all| {
            let mut puzzles: Vec<_> = all
                .iter()
                .flat_map(|&series| {
                    series.slowest(SLOWEST_SHOWN).into_iter().map(move |it| (series, it))
                })
                .collect();
            puzzles.sort_by_key(|(_, (_, ns))| ns.is_some());
            (self.run.corpus_name(all[0].entry.corpus), puzzles)
        });
        (!known.is_empty()).then(|| html! {
            p { "They are shown as measured. A click selects one. The file slowest.txt has more." }
            @for (place, (name, puzzles)) in corpora.enumerate() {
                details open[place == 0] {
                    summary { (name) }
                    ul.puzzles { @for (series, (index, _)) in puzzles { (self.puzzle(&[series], index)) } }
                }
            }
        })
    }

    /// A puzzle, with the time that each of `series` took for it.
    fn puzzle(&self, series: &[&Series], index: usize) -> Markup {
        let corpus = series[0].entry.corpus;
        html! { li {
            code { (self.run.puzzles[corpus][index].text) }
            span {
                @for own in series {
                    (self.run.contestant_name(own.entry.contestant)) ": " (units::time_or_timeout(own.results[index].time_ns)) ", "
                }
                (self.run.source_of(corpus, index))
            }
        } }
    }
}

/// The puzzles with the highest ratio of the second's time to the first's, and then those with the lowest.
fn largest_differences([first, second]: [&Series; 2]) -> Vec<usize> {
    let time = |result: &PuzzleResult| {
        result.time_ns.or((result.claim == Claim::Timeout).then_some(u64::MAX))
    };
    let ratio = |index: usize| {
        Some((
            time(&second.results[index])? as f64 / time(&first.results[index])?.max(1) as f64,
            index,
        ))
    };
    let mut ratios: Vec<(f64, usize)> =
        (0..first.results.len().min(second.results.len())).filter_map(ratio).collect();
    ratios.sort_by(|a, b| b.0.total_cmp(&a.0));
    if ratios.len() > 2 * DIFFERENCES_SHOWN {
        ratios.drain(DIFFERENCES_SHOWN..ratios.len() - DIFFERENCES_SHOWN);
    }
    ratios.into_iter().map(|(_, index)| index).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::fixture::{JITTER, run_of};

    #[test]
    fn a_pair_lists_both_ends_and_a_timeout_is_the_very_end() {
        let mut run = run_of(&[&JITTER, &JITTER]);
        for (index, time_ns) in [(10, Some(5000)), (20, None), (30, Some(1)), (40, Some(100))] {
            run.series[1].results[index].time_ns = time_ns;
        }
        run.series[1].results[20].claim = Claim::Timeout;
        assert_eq!(largest_differences([&run.series[0], &run.series[1]]), [20, 10, 40, 30]);
    }
}
