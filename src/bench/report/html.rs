//! `report.html`: one file, without scripts or outside resources.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::table::Table;
use super::{charts, tables, units};
use crate::bench::run::{Meta, Run, Series, Task};
use crate::bench::summary::Summary;

/// The dots of all scatter charts together. It holds the page's size whatever the run's.
const MOST_POINTS: usize = 24_000;
const SLOWEST_SHOWN: usize = 3;

/// `duel` names the two contestants to compare puzzle by puzzle. `None` takes the best two.
pub fn page(run: &Run, summary: &Summary, duel: Option<[usize; 2]>) -> String {
    let Meta { machine, settings, .. } = &run.meta;
    let form = if settings.isomorphs { "random isomorphs" } else { "puzzles as stored" };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Sudoku solver benchmark" }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                h1 { "Sudoku solver benchmark" }
                p { (machine.cpu) ", " (machine.simd) " · " (settings.rounds) " interleaved rounds on " (form) " · " (run.meta.started) }
                @for warning in &summary.warnings { p.warning { "Warning: " (warning) "." } }
                .failures { (tables::failures(run).to_html()) }

                h2 { "Ranking" }
                p { "A ratio is the geometric mean over the corpora, with a 95% confidence interval from paired rounds." }
                @for contest in &summary.contests { (tables::ranking(run, contest).to_html()) }

                h2 { "Throughput by corpus" }
                .charts { @for contest in &summary.contests { (figure(&tables::setting(contest), charts::throughput(run, contest, 400))) } }
                details {
                    summary { "Ratios and intervals for each corpus" }
                    @for contest in &summary.contests { (tables::by_corpus(run, contest).to_html()) }
                }

                @for &mode in &settings.modes { (one_by_one(run, summary, mode, duel)) }

                h2 { "What ran" }
                @for table in setup(&run.meta) { (table.to_html()) }
            }
        }
    };
    page.into_string()
}

/// plotters escapes the text in its SVG.
fn figure(caption: &str, svg: String) -> Markup {
    html! { figure { figcaption { (caption) } (PreEscaped(svg)) } }
}

/// Everything that comes from clocking each puzzle alone.
fn one_by_one(run: &Run, summary: &Summary, mode: Task, duel: Option<[usize; 2]>) -> Markup {
    let clocked: Vec<&Series> = run
        .sound_series()
        .filter(|series| {
            series.entry.mode == mode
                && series.results.iter().any(|result| result.time_ns.is_some())
        })
        .collect();
    let corpora: Vec<&[&Series]> =
        clocked.chunk_by(|a, b| a.entry.corpus == b.entry.corpus).collect();
    let name = |series: &[&Series]| run.corpus_name(series[0].entry.corpus);
    let most_points =
        (MOST_POINTS / 2 / run.meta.settings.modes.len() / corpora.len().max(1)).min(1500);

    let ranked = summary
        .contests
        .iter()
        .find(|contest| contest.mode == mode)
        .into_iter()
        .flat_map(|contest| &contest.overall);
    let mut best = ranked
        .map(|standing| standing.contestant)
        .filter(|&contestant| clocked.iter().any(|series| series.entry.contestant == contestant));
    let duel = duel.or_else(|| Some([best.next()?, best.next()?]));
    let duels = corpora.iter().filter_map(|all| {
        let [across, up] = duel?.map(|contestant| {
            all.iter().copied().find(|series| series.entry.contestant == contestant)
        });
        Some(figure(name(all), charts::head_to_head(run, [across?, up?], most_points)))
    });
    let by_nodes = corpora.iter().filter_map(|all| {
        let counted: Vec<&Series> = all
            .iter()
            .copied()
            .filter(|series| series.mean(|result| result.nodes).is_some())
            .collect();
        Some(figure(
            name(all),
            charts::time_against_nodes(run, &counted, most_points.checked_div(counted.len())?),
        ))
    });
    let latencies = corpora.iter().map(|all| figure(name(all), charts::latency(run, all)));
    html! {
        (section(&format!("Latency: mode {mode}"), "Each puzzle is solved alone, and keeps the least time of its passes. A mark shows the median.", latencies))
        @if !clocked.is_empty() { details { summary { "Median, p90, p99 and worst" } (tables::latency(run, mode).to_html()) } }
        (section(&format!("Time against nodes: mode {mode}"), "Strategies count nodes in their own ways. Dots that would overlap are drawn once.", by_nodes))
        (section(&format!("Puzzle by puzzle: mode {mode}"), "A puzzle above the diagonal took the contestant on the vertical axis longer.", duels))
        @if !clocked.is_empty() {
            h2 { "Slowest puzzles: mode " (mode) }
            p { "They are shown as measured. A click selects one." }
            @for (index, all) in corpora.iter().enumerate() {
                details open[index == 0] { summary { (name(all)) } ul.puzzles { @for series in *all { (slowest(run, series)) } } }
            }
        }
    }
}

fn section(title: &str, explanation: &str, figures: impl Iterator<Item = Markup>) -> Markup {
    let figures: Vec<Markup> = figures.collect();
    html! { @if !figures.is_empty() { h2 { (title) } p { (explanation) } .charts { @for figure in figures { (figure) } } } }
}

fn slowest(run: &Run, series: &Series) -> Markup {
    let puzzles = &run.puzzles[series.entry.corpus];
    let mut times: Vec<(u64, usize)> = series
        .results
        .iter()
        .enumerate()
        .filter_map(|(index, result)| Some((result.time_ns?, index)))
        .collect();
    times.sort_unstable();
    html! {
        @for &(ns, index) in times.iter().rev().take(SLOWEST_SHOWN) {
            li {
                code { (puzzles.grids[index]) }
                span { (run.contestant_name(series.entry.contestant)) ": " (units::time(ns as f64)) ", from line " (puzzles.lines[index]) }
            }
        }
    }
}

fn setup(meta: &Meta) -> [Table; 3] {
    let Meta { machine, settings, .. } = meta;
    let mut facts = Table::new("Machine and settings", &["item", "value"]);
    let rows = [
        ("CPU", format!("{}, {} cores, {}", machine.cpu, machine.cores, machine.os)),
        ("SIMD level", machine.simd.clone()),
        ("Build", format!("ninefold {}, {}", meta.version, machine.compiler)),
        ("Seed", settings.seed.to_string()),
        ("Latency passes", settings.latency_passes.to_string()),
    ];
    facts.rows = rows.map(|(name, value)| vec![name.into(), value]).into();
    let mut corpora = Table::new("Corpora", &["corpus", ">puzzles", ">measured", "SHA-256"]);
    corpora.rows = meta
        .corpora
        .iter()
        .map(|it| {
            vec![
                it.name.clone(),
                it.puzzles.to_string(),
                it.measured.to_string(),
                it.sha256.clone(),
            ]
        })
        .collect();
    let mut contestants = Table::new("Contestants", &["contestant", "kind", "source"]);
    contestants.rows = meta
        .contestants
        .iter()
        .map(|it| vec![it.name.clone(), format!("{:?}", it.kind).to_lowercase(), it.source.clone()])
        .collect();
    [facts, corpora, contestants]
}
