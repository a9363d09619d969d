//! `report.html`: one file, without scripts or outside resources.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::one_by_one::OneByOne;
use super::table::Table;
use super::{View, charts, failures, tables, units};
use crate::bench::run::{Meta, Run};
use crate::bench::summary::Summary;

/// A part of the page that the list of contents leads to.
pub(super) struct Section {
    pub(crate) title: String,
    pub(crate) body: Markup,
}

impl Section {
    pub(crate) fn new(title: impl Into<String>, body: Markup) -> Self {
        Self { title: title.into(), body }
    }

    fn id(&self) -> String {
        self.title.to_lowercase().replace(':', "").replace(' ', "-")
    }
}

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

pub(crate) fn page(run: &Run, summary: &Summary, view: View) -> String {
    let Meta { machine, settings, origin, .. } = &run.meta;
    let form = if settings.isomorphs { "random isomorphs" } else { "puzzles as stored" };
    let sections = sections(run, summary, view);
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
        nav aria-label="Contents" { ul { @for section in &sections { li { a href={ "#" (section.id()) } { (section.title) } } } } }
        @for section in &sections { h2 id=(section.id()) { (section.title) } (section.body) }
    };
    document("Sudoku solver benchmark", body)
}

fn sections(run: &Run, summary: &Summary, view: View) -> Vec<Section> {
    let ranking = html! {
        p { "A ratio is the geometric mean over the corpora, with a 95% confidence interval from paired rounds." }
        .ranking {
            @for contest in &summary.contests {
                (tables::ranking(run, contest).with_early(tables::RATIO).with_remarks("note").to_html())
            }
        }
        @if let Some(table) = tables::against_baseline(run, view) { (table.with_remarks("verdict").to_html()) }
        (tables::instructions(run).to_html())
        (tables::corpora(run).to_html())
    };
    let throughput = html! {
        .charts { @for contest in &summary.contests { (figure(&tables::setting(contest), charts::throughput(run, contest, 400))) } }
        details {
            summary { "Ratios and intervals for each corpus" }
            @for contest in &summary.contests { (tables::by_corpus(run, contest).with_remarks("note").to_html()) }
        }
    };
    let mut sections =
        Vec::from_iter(run.has_failure().then(|| Section::new("Failures", failures::section(run))));
    sections.extend([
        Section::new("Ranking", ranking),
        Section::new("Throughput by corpus", throughput),
    ]);
    for &mode in &run.meta.settings.modes {
        sections.extend(OneByOne::new(run, mode).sections(summary, view.duel));
    }
    sections.push(Section::new(
        "What ran",
        html! { @for table in setup(&run.meta) { (table.to_html()) } },
    ));
    sections
}

/// plotters escapes the text in its SVG.
pub(super) fn figure(caption: &str, svg: String) -> Markup {
    html! { figure { figcaption { (caption) } (PreEscaped(svg)) } }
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
