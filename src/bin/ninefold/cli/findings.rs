//! What `ninefold check` writes: the findings, the clean records and the summary.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::{fmt, io};

use indicatif::HumanCount;
use ninefold::internal::Checked;
use ninefold::internal::{Layout, Skipped, push_json, push_text_cell};
use ninefold::{Finding, FindingKind};

use super::batch::guarded_cells;
use super::clean::CleanRecords;

const KINDS: [(FindingKind, &str); 9] = [
    (FindingKind::Invalid, "invalid"),
    (FindingKind::NoSolution, "no solution"),
    (FindingKind::Multiple, "many solutions"),
    (FindingKind::WrongSolution, "wrong solution"),
    (FindingKind::Duplicate, "duplicate"),
    (FindingKind::Isomorph, "isomorph"),
    (FindingKind::Leak, "in the other set"),
    (FindingKind::LimitReached, "over budget"),
    (FindingKind::SameSolution, "same solution"),
];

const EXAMPLES: usize = 3;

/// Text that is waiting to be written. `None` is not wanted.
#[derive(Default)]
pub(super) struct Streams {
    pub csv: Option<Vec<u8>>,
    pub json: Option<Vec<u8>>,
    pub clean: Option<CleanRecords>,
}

/// A finding as an object of the JSON output.
#[derive(serde::Serialize)]
struct JsonFinding<'a> {
    file: &'a str,
    line: u64,
    finding: String,
    detail: &'a str,
    puzzle: &'a str,
}

/// It prints as the summary.
#[derive(Default)]
pub(super) struct Report {
    pub streams: Streams,
    pub records: u64,
    pub findings: u64,
    pub skipped: Skipped,
    pub same_solutions_by_chance: Option<f64>,
    has_other_set: bool,
    clean: u64,
    with_solution: u64,
    sharing_solution: u64,
    only_relabelled: u64,
    by_clues: BTreeMap<usize, u64>,
    by_kind: [(u64, Vec<Finding>); KINDS.len()],
    solution_columns: Vec<String>,
    last_layout: Option<Arc<dyn Layout>>,
}

impl Report {
    pub fn new(mut streams: Streams, has_other_set: bool) -> Self {
        streams.csv.iter_mut().for_each(|out| out.extend(b"file,line,finding,detail,puzzle\n"));
        streams.json.iter_mut().for_each(|out| out.push(b'['));
        Self { streams, has_other_set, ..Self::default() }
    }

    /// It fails if the clean records of two inputs cannot share a file.
    pub fn add(&mut self, checked: &Checked<'_>) -> io::Result<()> {
        let is_new =
            self.last_layout.as_ref().is_none_or(|last| !Arc::ptr_eq(last, checked.layout));
        if is_new && checked.clues.is_some() {
            self.begin_input(checked)?;
        }
        self.records += 1;
        self.with_solution += u64::from(checked.has_solution);
        self.sharing_solution += u64::from(checked.shares_solution);
        if let Some(clues) = checked.clues {
            *self.by_clues.entry(clues).or_default() += 1;
            self.only_relabelled += u64::from(!checked.has_plain_boxes);
        }
        checked.findings.iter().for_each(|finding| self.add_finding(finding));
        self.clean += u64::from(checked.findings.is_empty());
        let clean = self.streams.clean.as_mut().filter(|_| checked.findings.is_empty());
        clean.map_or(Ok(()), |clean| clean.push(checked))
    }

    fn begin_input(&mut self, checked: &Checked<'_>) -> io::Result<()> {
        let layout = self.last_layout.insert(checked.layout.clone());
        let column =
            layout.solution_column().filter(|column| !self.solution_columns.contains(column));
        self.solution_columns.extend(column);
        self.streams.clean.as_mut().map_or(Ok(()), |clean| clean.begin_input(checked))
    }

    pub fn add_finding(&mut self, finding: &Finding) {
        let (file, line, kind) = (finding.file(), finding.line(), finding.kind());
        let (detail, puzzle) = (finding.detail(), finding.puzzle());
        let (count, examples) = &mut self.by_kind[kind as usize];
        *count += 1;
        if examples.len() < EXAMPLES {
            examples.push(finding.clone());
        }
        if let Some(out) = &mut self.streams.csv {
            for cell in [file, &*line.to_string(), &kind.to_string(), detail, puzzle] {
                push_text_cell(out, cell);
                out.push(b',');
            }
            out.pop();
            out.push(b'\n');
        }
        if let Some(out) = &mut self.streams.json {
            out.extend(if self.findings == 0 { "\n  " } else { ",\n  " }.bytes());
            push_json(out, &JsonFinding { file, line, finding: kind.to_string(), detail, puzzle });
        }
        self.findings += 1;
    }

    pub fn finish(&mut self) {
        self.streams.json.iter_mut().for_each(|out| out.extend(b"\n]\n"));
    }

    fn write_clues(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((least, most)) = self.by_clues.keys().next().zip(self.by_clues.keys().next_back())
        else {
            return Ok(());
        };
        let puzzles: u64 = self.by_clues.values().sum();
        let clues: u64 = self.by_clues.iter().map(|(&clues, count)| clues as u64 * count).sum();
        writeln!(f, "\nClues: {least} to {most}, mean {:.1}", clues as f64 / puzzles as f64)?;
        let step = (most - least) / 12 + 1;
        for start in (*least..=*most).step_by(step) {
            let (count, end): (u64, _) = (
                self.by_clues.range(start..start + step).map(|(_, count)| count).sum(),
                (start + step - 1).min(*most),
            );
            let range = if start == end { start.to_string() } else { format!("{start}-{end}") };
            let row = format!(
                "  {range:<16} {:>11}  {}",
                HumanCount(count).to_string(),
                "#".repeat((count * 40 / puzzles) as usize)
            );
            writeln!(f, "{}", row.trim_end())?;
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [records, clean, faulty, with_solution] =
            [self.records, self.clean, self.records - self.clean, self.with_solution]
                .map(HumanCount);
        writeln!(f, "Records: {records}, of which {clean} clean and {faulty} with findings")?;
        let guarded = self.streams.clean.as_ref().map_or(0, |clean| clean.guarded);
        write!(f, "{}{}", self.skipped, guarded_cells(guarded))?;
        match self.solution_columns.join(" or ") {
            _ if self.with_solution == 0 => writeln!(f, "Solutions: none given")?,
            columns if columns.is_empty() => writeln!(f, "Solutions: {with_solution} given")?,
            columns => writeln!(f, "Solutions: {with_solution} given, in column {columns}")?,
        }
        if self.sharing_solution > 0 {
            let count = HumanCount(self.sharing_solution);
            writeln!(
                f,
                "Shared solutions: {count} with the solution of an earlier puzzle, which is no finding"
            )?;
        }
        if self.only_relabelled > 0 {
            writeln!(f, "Isomorphs: for this kind of grid, those that move cells are not found")?;
        }
        self.write_clues(f)?;
        writeln!(f, "\nFindings:")?;
        for (kind, name) in KINDS {
            let (count, examples) = &self.by_kind[kind as usize];
            let applies = match kind {
                FindingKind::WrongSolution => self.with_solution > 0,
                FindingKind::Leak | FindingKind::SameSolution => self.has_other_set,
                FindingKind::LimitReached => *count > 0,
                _ => true,
            };
            if applies {
                let by_chance =
                    self.same_solutions_by_chance.filter(|_| kind == FindingKind::SameSolution);
                let remark = match by_chance {
                    None => String::new(),
                    Some(..0.01) => "  (chance explains under 0.01)".into(),
                    Some(few @ ..10.0) => format!("  (chance explains about {few:.2})"),
                    Some(many) => {
                        format!("  (chance explains about {})", HumanCount(many.round() as u64))
                    }
                };
                writeln!(f, "  {name:<16} {:>11}{remark}", HumanCount(*count).to_string())?;
                examples.iter().try_for_each(|example| writeln!(f, "      {example}"))?;
            }
        }
        Ok(())
    }
}
