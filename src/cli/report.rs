//! `ninefold report`, and the reporting that `bench` and `diff` share with it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ninefold::Content;
use ninefold::lab::history::History;
use ninefold::lab::report::table::{Table, markdown_text, terminal_text};
use ninefold::lab::report::{self, View, charts, history, story, tables};
use ninefold::lab::run::Run;
use ninefold::lab::store;
use ninefold::lab::summary::Summary;

use super::exit::{self, Finished};
use super::input::Sources;
use super::output::{Destination, write_file};

/// Make a stored run's report again, or the history of several runs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold report run --markdown --scatter lanes,dlx
  ninefold report monday tuesday wednesday --history history.html")]
pub(super) struct Args {
    /// A folder that `bench --out` wrote. For a history give several, the oldest first
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,

    /// Also write the first throughput chart to FILE, as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,

    /// Write the page of the history to FILE [default: history.html, for several runs]
    #[arg(long, value_name = "FILE")]
    history: Option<PathBuf>,

    /// Replace a history.html that is not a history's page
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    report: ReportFlags,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    match (&args.folders[..], &args.history) {
        ([folder], None) => report_one(&args, folder)?,
        (_, Some(page)) => report_history(&args, page)?,
        (_, None) => {
            let page = Path::new("history.html");
            ensure!(
                args.force
                    || !page.exists()
                    || fs::read(page).is_ok_and(|it| history::is_page(&it)),
                "history.html is not a page that ninefold wrote; name another file with --history, or give --force"
            );
            report_history(&args, page)?;
        }
    }
    Ok(Finished::Clean)
}

fn report_one(args: &Args, folder: &Path) -> Result<()> {
    let run = store::load(folder)?;
    let stored = stored_files(&[folder])?;
    let names: Vec<&str> = run.meta.contestants.iter().map(|it| it.name.as_str()).collect();
    let view = args.report.view(&names, run.meta.settings.baseline.as_deref())?;
    let mut output = args.report.open(&stored)?;
    let chart = args
        .chart
        .as_deref()
        .map(|path| Destination::open_for(Content::Svg, Some(path), &[&stored]))
        .transpose()?;
    let summary = args.report.publish(&run, view, Some(folder), &mut output)?;
    if let Some((mut chart, contest)) = chart.zip(summary.contests.first()) {
        chart.write(charts::throughput(&run, contest, 720).as_bytes())?;
        chart.commit()?;
    }
    output.commit()
}

fn report_history(args: &Args, path: &Path) -> Result<()> {
    ensure!(
        args.chart.is_none() && args.report.scatter.is_empty() && args.report.baseline.is_none(),
        "--chart, --scatter and --baseline are for one run, and not for a history"
    );
    let load = |folder: &PathBuf| {
        let name = folder
            .file_name()
            .filter(|&own| args.folders.iter().filter(|it| it.ends_with(own)).count() == 1);
        Ok((name.unwrap_or(folder.as_os_str()).to_string_lossy().into(), store::load(folder)?))
    };
    let history = History::of(&args.folders.iter().map(load).collect::<Result<Vec<_>>>()?);
    let stored = stored_files(&args.folders.iter().map(PathBuf::as_path).collect::<Vec<_>>())?;
    let (mut output, mut page) =
        (args.report.open(&stored)?, Destination::open_for(Content::Html, Some(path), &[&stored])?);
    let bullet = if args.report.tables.markdown { "- " } else { "" };
    let escape = if args.report.tables.markdown { markdown_text } else { terminal_text };
    let story =
        story::lines(&history).into_iter().map(|line| format!("{bullet}{}\n", escape(&line.text)));
    output.write((story.collect::<String>() + "\n").as_bytes())?;
    output.write(args.report.tables.text(&[history::table(&history)]).as_bytes())?;
    page.write(history::page(&history).as_bytes())?;
    page.commit()?;
    output.commit()?;
    warn(&history.warnings);
    exit::tell(&format!("The history is {}\n", path.display()));
    Ok(())
}

/// The raw data in `folders`, which no output may replace.
pub(super) fn stored_files(folders: &[&Path]) -> Result<Sources> {
    let files = folders.iter().flat_map(|folder| {
        [store::META, store::SAMPLES, store::PUZZLES].map(|name| folder.join(name))
    });
    Sources::new(&files.collect::<Vec<_>>())
}

pub(super) fn warn(warnings: &[String]) {
    warnings
        .iter()
        .for_each(|warning| exit::tell(&format!("warning: {}\n", terminal_text(warning))));
}

#[derive(clap::Args)]
pub(super) struct TableFlags {
    /// Print the tables as Markdown
    #[arg(long)]
    markdown: bool,

    /// Write the tables to FILE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl TableFlags {
    pub fn path(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("-"))
    }

    pub fn text(&self, tables: &[Table]) -> String {
        tables.iter().map(|table| table.to_text(self.markdown)).collect()
    }
}

#[derive(clap::Args)]
pub(super) struct ReportFlags {
    #[command(flatten)]
    tables: TableFlags,

    /// The two contestants that the report first compares puzzle by puzzle [default: the best two]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    scatter: Vec<String>,

    /// Also compare each contestant with this one, round by round
    #[arg(long, value_name = "NAME")]
    pub baseline: Option<String>,
}

impl ReportFlags {
    pub fn open(&self, inputs: &Sources) -> Result<Destination> {
        Destination::open(self.tables.output.as_deref(), &[inputs])
    }

    /// For a run with these contestants, which may have a baseline of its own.
    pub fn view(&self, names: &[&str], own_baseline: Option<&str>) -> Result<View> {
        let place = |flag: &str, wanted: &str| {
            let place = names.iter().position(|&name| name == wanted);
            place.with_context(|| format!("{flag}: no contestant is named {wanted:?}"))
        };
        let duel = match &self.scatter[..] {
            [] => None,
            [across, up] => Some([place("--scatter", across)?, place("--scatter", up)?]),
            _ => bail!("--scatter takes two contestants, as A,B"),
        };
        let baseline =
            self.baseline.as_deref().or(own_baseline).map(|name| place("--baseline", name));
        Ok(View { duel, baseline: baseline.transpose()?, threshold: None })
    }

    /// Writes the reports into `folder`, and prints the tables.
    pub fn publish(
        &self,
        run: &Run,
        view: View,
        folder: Option<&Path>,
        output: &mut Destination,
    ) -> Result<Summary> {
        let summary = Summary::of(run);
        if let Some(folder) = folder {
            for (name, bytes) in report::files(run, &summary, view, folder)? {
                write_file(&folder.join(name), |out| out.write_all(&bytes))?;
            }
        }
        output.write(self.tables.text(&tables::of_run(run, &summary, view)).as_bytes())?;
        warn(&summary.warnings);
        Ok(summary)
    }
}
