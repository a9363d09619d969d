//! Finding how deep the records of a document are, from its first grids.

use super::walker::{Next, Step, Walker, keys};
use crate::format::columns::{names_puzzles, names_solutions};
use crate::format::hints::Hints;
use crate::format::json_paths::{DEEPEST, is_grid, leaves};
use crate::format::json_scan::items;
use crate::format::json_text::contents;
use crate::format::layout::{More, SAMPLE_RECORDS, Stop};
use crate::format::replies::speaker;
use crate::format::sizes::fit_puzzles;

/// The first grids of a document.
#[derive(Default)]
pub(super) struct Survey {
    pub puzzles: Vec<Vec<Step>>,
    pub full_grids: Vec<Vec<Step>>,
    broken: Vec<Vec<Step>>,
    pub error: Option<Stop>,
}

impl Survey {
    pub fn of(text: &[u8], more: More, hints: &Hints) -> Self {
        let (mut survey, mut walker) = (Self::default(), Walker::default());
        survey.error = survey.walk(&mut walker, text, more, hints).err();
        // A broken grid is a record too, if it stands as deep as the first sound one.
        if let Some(depth) = survey.puzzles.first().map(Vec::len) {
            survey.puzzles.extend(survey.broken.drain(..).filter(|path| path.len() == depth));
        }
        survey
    }

    fn walk(
        &mut self,
        walker: &mut Walker,
        text: &[u8],
        more: More,
        hints: &Hints,
    ) -> Result<(), Stop> {
        while self.puzzles.len().max(self.full_grids.len()).max(self.broken.len())
            < SAMPLE_RECORDS / 4
        {
            let byte = match walker.next(text, more)? {
                Next::Value(byte) => byte,
                Next::Text(_) => continue,
                Next::Nothing => break,
            };
            let may_enter = b"[{".contains(&byte) && walker.path.len() < DEEPEST;
            let value = match byte {
                b'{' if may_enter => None,
                b'[' if may_enter => walker.value(text, more).unwrap_or(None),
                _ => walker.value(text, more)?,
            };
            let json = String::from_utf8_lossy(value.unwrap_or_default());
            if items(&json).next().and_then(speaker).is_some() {
                // The messages of a conversation are no records, so it counts as one grid under a key.
                let messages = leaves("", &json, hints);
                if let Some((_, grid)) = messages.iter().find(|(_, leaf)| is_grid(leaf, hints)) {
                    let path = [&walker.path[..], &[Step::Key(String::new())]].concat();
                    self.note(grid, path, hints);
                }
            } else if value.is_some() && is_grid(&json, hints) {
                self.note(&json, walker.path.clone(), hints);
            } else if may_enter {
                walker.enter(byte);
                continue;
            }
            let Some(value) = value else { break };
            walker.pass(value);
        }
        Ok(())
    }

    fn note(&mut self, grid: &str, path: Vec<Step>, hints: &Hints) {
        let list = match fit_puzzles(&[&contents(grid)], hints) {
            _ if names_solutions(&keys(&path)) => &mut self.full_grids,
            None => &mut self.broken,
            Some(fit) if fit.has_blanks() => &mut self.puzzles,
            Some(_) => &mut self.full_grids,
        };
        list.push(path);
    }

    /// The grids that show where the records are.
    pub fn grids(&self) -> &[Vec<Step>] {
        [&self.puzzles, &self.broken, &self.full_grids]
            .into_iter()
            .find(|it| !it.is_empty())
            .map_or(&[], |it| it)
    }
}

/// The records are the items of the innermost list that holds several of `grids`. An object counts
/// as such a list only outside every array, and only if its keys are no names of columns. Failing
/// that, they are the items of the outermost array, or else the whole value.
pub(super) fn depth_of_records(grids: &[Vec<Step>]) -> usize {
    let first = &grids[0];
    let outermost = first.iter().position(|step| matches!(step, Step::Index(_)));
    let is_column = |step: &Step| matches!(step, Step::Key(key) if !key.contains(char::is_numeric) && (names_puzzles(key) || names_solutions(key)));
    let forks = grids.windows(2).filter_map(|pair| {
        let fork = pair[0].iter().zip(&pair[1]).position(|(a, b)| a != b)?;
        let is_list = match &pair[0][fork] {
            Step::Index(_) => true,
            step => {
                outermost.is_none_or(|array| fork < array)
                    && !is_column(step)
                    && !is_column(&pair[1][fork])
            }
        };
        (is_list && fork < first.len()).then_some(fork)
    });
    forks.chain(outermost).max().map_or(0, |fork| fork + 1)
}
