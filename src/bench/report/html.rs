//! `report.html`: one file, without scripts or outside resources.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::table::Table;
use super::{View, charts, tables, units};
use crate::bench::run::{Meta, Run, Series, Task};
use crate::bench::summary::Summary;

/// The dots of all scatter charts of one kind together. It holds the page's size whatever the run's.
const MOST_POINTS: usize = 12_000;
const MOST_POINTS_IN_A_CHART: usize = 1500;

/// With more charts for the pairs of contestants, each would have too few dots.
const MOST_PAIR_CHARTS: usize = 120;
const SLOWEST_SHOWN: usize = 3;

pub(super) fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body { h1 { (title) } (body) }
        }
    };
    page.into_string()
}

pub fn page(run: &Run, summary: &Summary, view: View) -> String {
    let Meta { machine, settings, origin, .. } = &run.meta;
    let form = if settings.isomorphs { "random isomorphs" } else { "puzzles as stored" };
    let body = html! {
        p {
            @if let Some(label) = &origin.label { (label) " · " }
            (machine.cpu) ", " (machine.simd) " · " (settings.rounds) " interleaved rounds on " (form) " · " (run.meta.started)
        }
        p {
            @for mode in &settings.modes { "In mode " strong { (mode) } ", the task is to " (mode.summary().to_lowercase()) ". " }
            @if settings.isomorphs { "An isomorph is the same puzzle with its digits renamed and its rows and columns moved. " }
            "Axes of time, speed and nodes are logarithmic: each line is ten times the one before."
        }
        @for warning in &summary.warnings { p.warning { "Warning: " (warning) "." } }
        .failures { (tables::failures(run).with_early("result").to_html()) }

        h2 { "Ranking" }
        p { "A ratio is the geometric mean over the corpora, with a 95% confidence interval from paired rounds." }
        .ranking { @for contest in &summary.contests { (tables::ranking(run, contest).with_early(tables::RATIO).to_html()) } }
        @if let Some(table) = tables::against_baseline(run, view) { (table.to_html()) }

        h2 { "Throughput by corpus" }
        .charts { @for contest in &summary.contests { (figure(&tables::setting(contest), charts::throughput(run, contest, 400))) } }
        details {
            summary { "Ratios and intervals for each corpus" }
            @for contest in &summary.contests { (tables::by_corpus(run, contest).to_html()) }
        }

        @for &mode in &settings.modes { (OneByOne::new(run, mode).sections(summary, view.duel)) }

        h2 { "What ran" }
        @for table in setup(&run.meta) { (table.to_html()) }
    };
    document("Sudoku solver benchmark", body)
}

/// plotters escapes the text in its SVG.
pub(super) fn figure(caption: &str, svg: String) -> Markup {
    html! { figure { figcaption { (caption) } (PreEscaped(svg)) } }
}

/// Everything that comes from clocking each puzzle alone, in one mode.
struct OneByOne<'a> {
    run: &'a Run,
    mode: Task,
    /// In the order of their corpora.
    clocked: Vec<&'a Series>,
}

impl<'a> OneByOne<'a> {
    fn new(run: &'a Run, mode: Task) -> Self {
        let clocked = run.sound_series().filter(|it| it.entry.mode == mode && it.is_clocked());
        Self { run, mode, clocked: clocked.collect() }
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

    fn sections(&self, summary: &Summary, duel: Option<[usize; 2]>) -> Markup {
        let Self { run, mode, .. } = *self;
        let by_nodes = self.corpora().filter_map(|(name, all)| {
            let has_nodes =
                |series: &&Series| series.results.iter().any(|it| it.counts.nodes.is_some());
            let counted: Vec<&Series> = all.iter().copied().filter(has_nodes).collect();
            let dots = self.dots_with(1).checked_div(counted.len())?;
            Some(figure(name, charts::time_against_nodes(run, &counted, dots)))
        });
        let by_nodes: Vec<Markup> = by_nodes.collect();
        html! {
            @if !self.clocked.is_empty() {
                h2 { "Puzzles solved within each time: mode " (mode) }
                p {
                    "In these cactus plots, further left is faster. Each puzzle is solved alone, and keeps the least time of its passes. "
                    "A large mark shows the middle one of a contestant's times. A curve that ends low belongs to one that did not finish."
                }
                .charts { @for (name, all) in self.corpora() { (figure(name, charts::cactus(run, all))) } }
                details { summary { "Median, p90, p99 and worst" } (tables::latency(run, mode).to_html()) }

                @if !by_nodes.is_empty() {
                    h2 { "Time against nodes: mode " (mode) }
                    p {
                        "Strategies count nodes in their own ways. A dot is a puzzle, and dots that would overlap are drawn once. "
                        "A large mark shows a contestant's puzzle with the most nodes."
                    }
                    .charts { @for figure in by_nodes { (figure) } }
                }
                (self.duels(summary, duel))

                h2 { "Slowest puzzles: mode " (mode) }
                p { "They are shown as measured. A click selects one. The file slowest.txt has more." }
                @for (index, (name, all)) in self.corpora().enumerate() {
                    details open[index == 0] { summary { (name) } ul.puzzles { @for series in all { (slowest(run, series)) } } }
                }
            }
        }
    }

    /// One pair of contestants puzzle by puzzle, and each other pair behind a click.
    fn duels(&self, summary: &Summary, chosen: Option<[usize; 2]>) -> Markup {
        let contest = summary.contests.iter().find(|contest| contest.mode == self.mode);
        let mut ranked: Vec<usize> =
            contest.iter().flat_map(|it| &it.overall).map(|it| it.contestant).collect();
        ranked.retain(|&it| self.clocked.iter().any(|series| series.entry.contestant == it));
        let later = |(place, &first): (usize, &usize)| {
            ranked[place + 1..].iter().map(move |&it| [first, it])
        };
        let mut pairs: Vec<[usize; 2]> = ranked.iter().enumerate().flat_map(later).collect();
        let Some(main @ [across, up]) = chosen.or(pairs.first().copied()) else { return html! {} };
        pairs.retain(|&pair| pair != main && pair != [up, across]);
        html! {
            h2 { "Puzzle by puzzle: mode " (self.mode) }
            p { "A dot is a puzzle that both finished. Above the diagonal, it took the contestant on the vertical axis longer." }
            (self.duel(main, self.dots_with(1)))
            @if self.charts_with(pairs.len()) > MOST_PAIR_CHARTS {
                p { "For another pair, run " code { "ninefold report" } " with " code { "--scatter A,B" } "." }
            } @else {
                @for &pair @ [across, up] in &pairs {
                    details {
                        summary { (self.run.contestant_name(up)) " against " (self.run.contestant_name(across)) }
                        (self.duel(pair, self.dots_with(pairs.len())))
                    }
                }
            }
        }
    }

    fn duel(&self, pair: [usize; 2], dots: usize) -> Markup {
        let figures = self.corpora().filter_map(|(name, all)| {
            let [across, up] =
                pair.map(|it| all.iter().copied().find(|series| series.entry.contestant == it));
            Some(figure(name, charts::head_to_head(self.run, [across?, up?], dots)))
        });
        html! { .charts { @for figure in figures { (figure) } } }
    }
}

fn slowest(run: &Run, series: &Series) -> Markup {
    let (corpus, name) = (series.entry.corpus, run.contestant_name(series.entry.contestant));
    html! {
        @for (index, ns) in series.slowest(SLOWEST_SHOWN) {
            li {
                code { (run.puzzles[corpus][index].text) }
                span { (name) ": " (units::time(ns as f64)) ", " (run.source_of(corpus, index)) }
            }
        }
    }
}

fn setup(meta: &Meta) -> [Table; 3] {
    let Meta { machine, settings, origin, .. } = meta;
    let mut facts = Table::new("Machine and settings", &["item", "value"]);
    let budget = settings.puzzle_timeout_ns.map(|ns| units::time(ns as f64));
    let rows = [
        ("CPU", format!("{}, {} cores, {}", machine.cpu, machine.cores, machine.os)),
        ("SIMD level", machine.simd.clone()),
        ("Build", format!("ninefold {}, {}", meta.version, machine.compiler)),
        ("Seed", settings.seed.to_string()),
        ("Latency passes", settings.latency_passes.to_string()),
        ("Budget for a puzzle", budget.unwrap_or_default()),
        ("Limit of a count", settings.count_limit.map(|it| it.to_string()).unwrap_or_default()),
        ("Commit", origin.commit.clone().unwrap_or_default()),
        ("Command", origin.command_line.join(" ")),
    ];
    let rows = rows.into_iter().filter(|(_, value)| !value.is_empty());
    facts.rows.extend(rows.map(|(name, value)| vec![name.into(), value]));

    let mut corpora =
        Table::new("Corpora", &["corpus", "kind", ">puzzles", ">measured", "SHA-256"]);
    for it in &meta.corpora {
        let [all, measured] = [it.puzzles, it.measured].map(|count| count.to_string());
        corpora.rows.push(vec![it.name.clone(), it.kind.clone(), all, measured, it.sha256.clone()]);
    }
    let mut contestants = Table::new("Contestants", &["contestant", "kind", "source", "SHA-256"]);
    for it in &meta.contestants {
        let kind = format!("{:?}", it.kind).to_lowercase();
        contestants.rows.push(vec![
            it.name.clone(),
            kind,
            it.source.clone(),
            it.sha256.clone().unwrap_or_default(),
        ]);
    }
    [facts, corpora, contestants]
}
