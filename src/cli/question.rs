//! The flags that say what to find out about each puzzle, and how to print it.

use std::path::PathBuf;

use anyhow::{Result, bail};
use ninefold::jobs::Answer;
use ninefold::{Mode, OutputFormat};

use super::batch::Printing;
use super::flags::{BatchFlags, at_least_one, one_of};
use super::input::is_standard;

#[derive(clap::Args)]
pub(super) struct Question {
    /// What to find out about each puzzle
    #[arg(long, value_enum, default_value_t)]
    mode: ModeFlag,

    /// With --mode count or all: stop at N solutions of a puzzle
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    limit: Option<u64>,

    /// How to print a solution [default: as its puzzle was written]
    #[arg(long, value_parser = one_of([
        ("line", "All cells on one line", OutputFormat::Line),
        ("grid", "Bare rows", OutputFormat::Grid),
        ("pretty", "Rows with the boxes drawn, for people", OutputFormat::Pretty),
    ]))]
    format: Option<OutputFormat>,

    /// In place of the answers, write the input's own columns with the results after them
    #[arg(long, conflicts_with = "format")]
    append: bool,

    /// Write a row with status, nodes, guesses and time for each puzzle. `-` writes the rows to
    /// standard output, in place of the answers
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum ModeFlag {
    /// The solution, NO SOLUTION or MULTIPLE SOLUTIONS
    #[default]
    Unique,
    /// Any solution, without looking for a second
    First,
    /// The number of solutions, with + if it stopped at --limit
    Count,
    /// Every solution, and an empty line after a puzzle's last
    All,
}

impl Question {
    /// How far each search goes, and what is printed for it. A form with columns has the input's too.
    pub fn mode(&self, form: Option<OutputFormat>) -> Result<(Mode, Answer)> {
        let counting = self.limit.map_or(Mode::Count, Mode::CountUpTo);
        let appends = self.append || form.is_some_and(OutputFormat::has_columns);
        let is_array = form == Some(OutputFormat::Npy);
        Ok(match (self.mode, self.limit) {
            (ModeFlag::All, _) if appends || is_array => {
                let cause = form.map_or("--append".into(), |form| format!("the form {form}"));
                bail!("{cause} writes one row for each record, so it cannot list all solutions")
            }
            (mode, _) if is_array && (appends || matches!(mode, ModeFlag::Count)) => {
                bail!(
                    "an array holds only grids; for counts or other columns, write .parquet or .csv"
                )
            }
            (ModeFlag::Count, _) => (counting, Answer::Count),
            (ModeFlag::All, _) => (counting, Answer::All),
            (_, Some(_)) => bail!(
                "--limit counts the solutions of one puzzle, so it needs --mode count or --mode all"
            ),
            (ModeFlag::Unique, None) => (Mode::Unique, Answer::Verdict),
            (ModeFlag::First, None) => (Mode::First, Answer::Verdict),
        })
    }

    /// Where the answers go and where the CSV goes, if anywhere.
    pub fn printing<'a>(
        &'a self,
        batch: &'a BatchFlags,
        form: Option<OutputFormat>,
    ) -> Printing<'a> {
        let csv = self.csv.as_deref();
        let has_answers =
            batch.run.output.is_some() || self.append || !csv.is_some_and(is_standard);
        let answers = has_answers.then(|| batch.run.output_path());
        Printing { answers, csv, form, format: self.format, appends: self.append }
    }
}
