//! How the answers or the records of one input are written, and what stands above them.

use std::sync::Arc;

use super::as_they_came;
use super::staged::Staged;
use crate::format::arrow::Table;
use crate::format::batch::Batch;
use crate::format::columns::is_called;
use crate::format::csv_cell::{Guarded, push_row};
use crate::format::grid_text::Format;
use crate::format::npy::ArrayRows;
use crate::format::origin::{Origin, Style};
use crate::format::output_format::OutputFormat;
use crate::format::results::Column;
use crate::grid::CELLS;

/// What a job writes for each record.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Subject {
    /// Its answer alone.
    #[default]
    Answers,
    /// The record as it came, and then the job's columns.
    Appended,
    /// The record as it came.
    Records,
    /// The record's columns and the job's, with the usual delimiter and header of the form.
    Converted,
}

/// What is asked of an output, whatever the input.
#[derive(Clone, Default)]
pub(crate) struct Writing {
    pub subject: Subject,
    /// Without one, it is that of the input.
    pub form: Option<OutputFormat>,
    /// Whether an answer is a grid in the format of its record, unless a form is given. If not, it is a line.
    pub answers_in_kind: bool,
    /// Whether a binary input is converted to text, unless a form is given.
    pub prefers_text: bool,
    /// What stands for a blank cell of a puzzle.
    pub blank: Option<char>,
    /// The input's columns that are left out.
    pub dropped: Vec<String>,
}

impl Writing {
    /// Whether it may write any of an input's columns.
    pub fn has_columns(&self) -> bool {
        self.subject != Subject::Answers && self.form.is_none_or(OutputFormat::has_columns)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    /// Only an answer, or only the puzzle.
    Bare,
    /// In the input's own layout.
    AsTheyCame,
    /// As a table with this delimiter, whose columns are known beforehand.
    Table(u8),
    Objects,
    /// As text that waits until the last record has settled the columns and their types.
    Staged,
    /// From typed columns to typed columns.
    Typed,
}

/// Which puzzles are written anew, on one line, in place of their own text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NewPuzzles {
    None,
    Lists,
    All,
}

pub(crate) struct Plan {
    pub origin: Arc<Origin>,
    pub(super) writing: Writing,
    pub(super) form: Option<OutputFormat>,
    pub(super) way: Way,
    pub(super) new_puzzles: NewPuzzles,
    /// The job's columns, without values.
    pub(super) added: Vec<Column>,
    /// The line that stands above the records. It is empty if there is none.
    pub(super) header: Vec<u8>,
    /// The cells of that line that got an apostrophe.
    pub(super) guarded: Guarded,
}

impl Plan {
    pub fn new(writing: &Writing, origin: &Arc<Origin>, added: Vec<Column>) -> Self {
        let added = if writing.subject == Subject::Answers { Vec::new() } else { added };
        let form = form_for(writing, origin, added.len());
        let is_own_form = writing.subject != Subject::Converted
            && writing.dropped.is_empty()
            && form == Some(as_they_came::form(origin, !added.is_empty()));
        let is_typed = origin.is_typed();
        let way = match form {
            _ if writing.subject == Subject::Answers => Way::Bare,
            Some(form) if !form.has_columns() => Way::Bare,
            None if is_typed => Way::Objects,
            None => Way::AsTheyCame,
            Some(_) if is_own_form && !is_typed => Way::AsTheyCame,
            Some(OutputFormat::Jsonl | OutputFormat::Json) => Way::Objects,
            Some(form) if form.is_typed() && is_typed => Way::Typed,
            Some(form) => {
                form.delimiter().filter(|_| origin.is_flat).map_or(Way::Staged, Way::Table)
            }
        };
        let new_puzzles = match way {
            _ if writing.subject != Subject::Converted => NewPuzzles::None,
            _ if writing.blank.is_some() => NewPuzzles::All,
            _ if way == Way::Typed || form == Some(origin.form) => NewPuzzles::None,
            _ if origin.form.has_columns() => NewPuzzles::Lists,
            _ => NewPuzzles::All,
        };
        let (origin, writing, header) = (origin.clone(), writing.clone(), Vec::new());
        let mut plan = Self { origin, writing, form, way, new_puzzles, added, header, guarded: 0 };
        (plan.header, plan.guarded) = plan.header();
        plan
    }

    /// The format of the answer to a record that has the format `own`.
    #[inline]
    pub fn format(&self, own: Format) -> Format {
        let is_in_kind = match self.writing.subject {
            Subject::Answers => self.writing.answers_in_kind,
            _ => self.added.is_empty() && self.origin.style == Style::Lines,
        };
        match self.form {
            _ if self.writing.subject == Subject::Answers && !is_in_kind => Format::Line,
            Some(form) => Format::of(form),
            None if is_in_kind => own,
            None => Format::Line,
        }
    }

    /// Whether it writes grids as their values, and not as text.
    pub fn is_array(&self) -> bool {
        self.form == Some(OutputFormat::Npy)
    }

    /// Whether it makes typed columns of typed columns. Even a batch without records then tells of them.
    pub fn is_typed(&self) -> bool {
        self.way == Way::Typed
    }

    /// Whether it is a table whose header is only known after the last record.
    pub fn has_late_header(&self) -> bool {
        self.way == Way::Staged && self.form.and_then(OutputFormat::delimiter).is_some()
    }

    /// Before the layout is known, so are the columns. A broken record could then not stand under the header.
    pub(super) fn has_place_for_records(&self) -> bool {
        let is_table = self.form.and_then(OutputFormat::delimiter).is_some();
        self.origin.is_known
            || self.origin.is_typed()
            || !(is_table && self.writing.subject == Subject::Converted)
    }

    pub(super) fn is_written(&self, name: &str) -> bool {
        !self.writing.dropped.iter().any(|dropped| is_called(name, dropped))
    }

    /// The names of the input's columns that are written, as it spells them.
    pub(super) fn own_names(&self) -> Vec<&[u8]> {
        let Origin { names, raw_names, .. } = &*self.origin;
        let written = names.iter().enumerate().filter(|(_, name)| self.is_written(name));
        let raw_name = |index: usize| raw_names.iter().find(|(own, _)| *own == index);
        written
            .map(|(index, name)| raw_name(index).map_or(name.as_bytes(), |(_, raw)| raw))
            .collect()
    }

    fn header(&self) -> (Vec<u8>, Guarded) {
        let mut line = Vec::new();
        let guarded = match self.way {
            Way::AsTheyCame => as_they_came::push_header(&mut line, &self.origin, &self.added),
            Way::Table(delimiter) if self.has_place_for_records() => {
                let names = self.own_names();
                let new =
                    self.added.iter().map(|it| it.name.as_bytes()).filter(|it| !names.contains(it));
                push_row(
                    &mut line,
                    names.iter().copied().chain(new),
                    delimiter,
                    self.origin.guard(),
                )
            }
            _ => 0,
        };
        (line, guarded)
    }

    /// Whether the records of both inputs would be read aright from one output.
    pub(super) fn joins(&self, first: &Self) -> bool {
        let (own, other) = (&self.origin, &first.origin);
        let has_same_rules = own.notation.shape == other.notation.shape
            && own.notation.symbols() == other.notation.symbols();
        match self.way {
            _ if self.way != first.way || self.form != first.form => false,
            Way::Bare if self.writing.subject == Subject::Answers && !self.is_array() => true,
            Way::AsTheyCame => {
                as_they_came::are_alike(own, other) && (has_same_rules || !self.added.is_empty())
            }
            Way::Table(_) => has_same_rules && self.own_names() == first.own_names(),
            // The keys of JSON may differ from record to record anyway, and typed columns are compared later.
            _ => has_same_rules,
        }
    }
}

fn form_for(writing: &Writing, origin: &Origin, added: usize) -> Option<OutputFormat> {
    let own = origin.form;
    writing.form.or(match writing.subject {
        Subject::Converted => match own {
            OutputFormat::Line if added == 0 && writing.blank.is_none() => None,
            _ if !own.has_columns() && origin.names.len() + added > 1 => Some(OutputFormat::Csv),
            OutputFormat::Npy if writing.prefers_text => Some(OutputFormat::Line),
            _ if own.is_typed() && writing.prefers_text => Some(OutputFormat::Jsonl),
            _ => Some(own),
        },
        // Only named columns can be left out.
        _ => Some(own).filter(|own| own.delimiter().is_some() && !writing.dropped.is_empty()),
    })
}

/// What a worker has made of a batch. The form decides which of its parts are in use.
#[derive(Default)]
pub(crate) struct Encoded {
    /// It outlasts [`Encoded::clear`]. `None` if the batch has nothing to write.
    pub plan: Option<Arc<Plan>>,
    pub(super) text: Vec<u8>,
    /// The formats of the first and the last answer that begin in that text.
    pub(super) formats: Option<(Format, Format)>,
    pub(super) array: ArrayRows,
    pub(super) staged: Vec<Staged>,
    pub(super) tables: Vec<Table>,
    /// The records that were written.
    pub records: u64,
    pub guarded: Guarded,
}

impl Encoded {
    /// About how many bytes it holds. Records in columns count as if each were a plain line.
    #[inline]
    pub fn len(&self) -> usize {
        let is_in_columns = self.has_table() || !self.staged.is_empty();
        self.text.len()
            + self.array.len()
            + if is_in_columns { self.records as usize * CELLS } else { 0 }
    }

    pub fn has_table(&self) -> bool {
        !self.tables.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0 && self.records == 0
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.array.clear();
        self.staged.clear();
        self.tables.clear();
        (self.formats, self.records, self.guarded) = Default::default();
    }

    /// Forgets the plan if `batch` has given the output nothing, not even its header or its columns.
    pub fn end_batch(&mut self, batch: &Batch) {
        let has_heading =
            batch.origin.is_typed() || (batch.origin.is_known && batch.records.len() > 0);
        if !has_heading && self.is_empty() {
            self.plan = None;
        }
    }

    /// Puts an empty line before the next answer, if it or the last one is a grid in rows.
    #[inline]
    pub(super) fn begin_answer(&mut self, format: Format) {
        let (first, previous) = self.formats.unzip();
        if previous.is_some_and(|previous| previous.is_apart_from(format)) {
            self.text.push(b'\n');
        }
        self.formats = Some((first.unwrap_or(format), format));
    }

    /// Ends a list of answers with an empty line.
    pub fn end_list(&mut self) {
        self.text.push(b'\n');
    }
}
