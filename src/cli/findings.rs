//! What `ninefold check` writes about a set: the findings and the summary.

use std::fmt;

use indicatif::HumanCount;
use ninefold::{Apart, AuditSummary, Finding, FindingKind, StreamSummary, push_text_cell};

use super::progress::guarded_cells;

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

/// It prints as the summary.
#[derive(Default)]
pub(super) struct Report {
    pub findings: u64,
    pub seen: AuditSummary,
    read: StreamSummary,
    has_other_set: bool,
    apart: Apart,
    /// The text that is waiting to be written. `None` is not wanted.
    csv: Option<Vec<u8>>,
    json: Option<Vec<u8>>,
    /// The number of each kind, and its first few.
    by_kind: [(u64, Vec<Finding>); KINDS.len()],
}

impl Report {
    pub fn new(has_csv: bool, has_json: bool, has_other_set: bool, apart: Apart) -> Self {
        let csv = has_csv.then(|| b"file,line,finding,detail,puzzle\n".into());
        Self { csv, json: has_json.then(|| b"[".into()), has_other_set, apart, ..Self::default() }
    }

    pub fn add(&mut self, findings: Vec<Finding>) {
        findings.into_iter().for_each(|finding| self.add_one(finding));
    }

    fn add_one(&mut self, finding: Finding) {
        let (file, line, kind) = (finding.file(), finding.line(), finding.kind());
        let (detail, puzzle) = (finding.detail(), finding.puzzle());
        if let Some(out) = &mut self.csv {
            for cell in [file, &*line.to_string(), &kind.to_string(), detail, puzzle] {
                push_text_cell(out, cell);
                out.push(b',');
            }
            out.pop();
            out.push(b'\n');
        }
        if let Some(out) = &mut self.json {
            out.extend(if self.findings == 0 { "\n  " } else { ",\n  " }.bytes());
            let [file, kind, detail, puzzle] =
                [file, &kind.to_string(), detail, puzzle].map(serde_json::Value::from);
            let object = format!(
                r#"{{"file": {file}, "line": {line}, "finding": {kind}, "detail": {detail}, "puzzle": {puzzle}}}"#
            );
            out.extend(object.bytes());
        }
        self.findings += 1;
        let (count, examples) = &mut self.by_kind[kind as usize];
        *count += 1;
        if examples.len() < EXAMPLES {
            examples.push(finding);
        }
    }

    pub fn finish(&mut self, read: &StreamSummary) {
        self.read = read.clone();
        self.json.iter_mut().for_each(|out| out.extend(b"\n]\n"));
    }

    /// The CSV and the JSON since the last call.
    pub fn take_texts(&mut self) -> [Vec<u8>; 2] {
        [&mut self.csv, &mut self.json]
            .map(|text| text.as_mut().map(std::mem::take).unwrap_or_default())
    }

    fn write_clues(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let by_clues = &self.seen.by_clues;
        let Some((least, most)) = by_clues.keys().next().zip(by_clues.keys().next_back()) else {
            return Ok(());
        };
        let puzzles: u64 = by_clues.values().sum();
        let clues: u64 = by_clues.iter().map(|(&clues, count)| clues as u64 * count).sum();
        writeln!(f, "\nClues: {least} to {most}, mean {:.1}", clues as f64 / puzzles as f64)?;
        let step = (most - least) / 12 + 1;
        for start in (*least..=*most).step_by(step) {
            let (count, end): (u64, _) = (
                by_clues.range(start..start + step).map(|(_, count)| count).sum(),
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
        let seen = &self.seen;
        let [records, clean, faulty, with_solution] =
            [seen.records, seen.clean, seen.records - seen.clean, seen.with_solution]
                .map(HumanCount);
        writeln!(f, "Records: {records}, of which {clean} clean and {faulty} with findings")?;
        write!(f, "{}{}", self.read.note_on_skipped(), guarded_cells(self.read.guarded))?;
        match seen.solution_columns.join(" or ") {
            _ if seen.with_solution == 0 => writeln!(f, "Solutions: none given")?,
            columns if columns.is_empty() => writeln!(f, "Solutions: {with_solution} given")?,
            columns => writeln!(f, "Solutions: {with_solution} given, in column {columns}")?,
        }
        if seen.sharing_solution > 0 {
            let count = HumanCount(seen.sharing_solution);
            writeln!(
                f,
                "Shared solutions: {count} with the solution of an earlier puzzle, which is no finding"
            )?;
        }
        if seen.only_relabelled > 0 {
            writeln!(f, "Isomorphs: for this kind of grid, those that move cells are not found")?;
        }
        self.write_clues(f)?;
        writeln!(f, "\nFindings:")?;
        for (kind, name) in KINDS {
            let (count, examples) = &self.by_kind[kind as usize];
            let applies = match kind {
                FindingKind::WrongSolution => seen.with_solution > 0,
                FindingKind::Isomorph => self.apart >= Apart::Isomorphs,
                FindingKind::Leak => self.has_other_set,
                FindingKind::SameSolution => self.has_other_set && self.apart == Apart::Solutions,
                FindingKind::LimitReached => *count > 0,
                _ => true,
            };
            if applies {
                let by_chance =
                    seen.same_solutions_by_chance.filter(|_| kind == FindingKind::SameSolution);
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
