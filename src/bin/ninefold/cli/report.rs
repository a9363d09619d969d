//! `ninefold report`, and the reporting that `bench` and `diff` share with it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use ninefold::internal::lab::report::table::{Table, terminal_text};
use ninefold::internal::lab::report::{charts, html, summary_csv, tables};
use ninefold::internal::lab::run::Run;
use ninefold::internal::lab::store;
use ninefold::internal::lab::summary::Summary;

use super::exit::{self, Finished};
use super::input::Sources;
use super::output::{Destination, write_file};

/// Make the tables, summary.csv and report.html of a stored `bench` run again
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ninefold report run --markdown --scatter lanes,dlx")]
pub(super) struct Args {
    /// The folder that `bench --out` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Also write the first throughput chart to FILE, as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,

    #[command(flatten)]
    report: ReportFlags,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let run = store::load(&args.folder)?;
    let stored = stored_files(&[&args.folder])?;
    let mut output = args.report.open(&stored)?;
    let chart = args.chart.map(|path| Destination::open(Some(&path), &[&stored])).transpose()?;
    let summary = args.report.publish(&run, Some(&args.folder), &mut output)?;
    if let Some((mut chart, contest)) = chart.zip(summary.contests.first()) {
        chart.write(charts::throughput(&run, contest, 720).as_bytes())?;
        chart.commit()?;
    }
    output.commit()?;
    Ok(Finished::Clean)
}

/// The raw data in `folders`, which no output may replace.
pub(super) fn stored_files(folders: &[&Path]) -> Result<Sources> {
    let files = folders.iter().flat_map(|folder| {
        [store::META, store::SAMPLES, store::PUZZLES].map(|name| folder.join(name))
    });
    Ok(Sources::new(&files.collect::<Vec<_>>())?)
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
    pub fn open(&self, inputs: &Sources) -> Result<Destination> {
        Destination::open(self.output.as_deref(), &[inputs])
    }

    pub fn print(
        &self,
        tables: &[Table],
        warnings: &[String],
        output: &mut Destination,
    ) -> Result<()> {
        output.write(
            tables.iter().map(|table| table.to_text(self.markdown)).collect::<String>().as_bytes(),
        )?;
        warnings
            .iter()
            .for_each(|warning| exit::tell(&format!("warning: {}\n", terminal_text(warning))));
        Ok(())
    }
}

#[derive(clap::Args)]
pub(super) struct ReportFlags {
    #[command(flatten)]
    tables: TableFlags,

    /// The two contestants that the report compares puzzle by puzzle [default: the best two]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    scatter: Vec<String>,
}

impl ReportFlags {
    pub fn open(&self, inputs: &Sources) -> Result<Destination> {
        self.tables.open(inputs)
    }

    /// The places among `names` of the two contestants that `--scatter` gives.
    pub fn duel<'a>(
        &self,
        names: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<Option<[usize; 2]>> {
        let place = |wanted: &str| {
            names
                .clone()
                .position(|name| name == wanted)
                .with_context(|| format!("--scatter: no contestant is named {wanted:?}"))
        };
        match &self.scatter[..] {
            [] => Ok(None),
            [across, up] => Ok(Some([place(across)?, place(up)?])),
            _ => bail!("--scatter takes two contestants, as A,B"),
        }
    }

    /// Writes the reports into `folder`, and prints the tables.
    pub fn publish(
        &self,
        run: &Run,
        folder: Option<&Path>,
        output: &mut Destination,
    ) -> Result<Summary> {
        let (summary, duel) =
            (Summary::of(run), self.duel(run.meta.contestants.iter().map(|it| it.name.as_str()))?);
        if let Some(folder) = folder {
            write_file(&folder.join(store::SUMMARY), |out| summary_csv::write(run, &summary, out))?;
            write_file(&folder.join(store::PAGE), |out| {
                out.write_all(html::page(run, &summary, duel).as_bytes())
            })?;
        }
        self.tables.print(&tables::of_run(run, &summary), &summary.warnings, output)?;
        Ok(summary)
    }
}
