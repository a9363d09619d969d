//! When a search does its occasional work. All of it is counted and not timed, so a search is repeatable.

/// A look for pigeons costs about as much as four conflicts. After one that finds some, more are likely, so the next follows at
/// once. Each look in vain makes the wait a quarter longer, up to this.
const LONGEST_WAIT: u64 = 128;

/// With so many clauses, the search drops half of them and restarts. The limit then rises, so every search ends.
const FIRST_CLAUSE_LIMIT: usize = 4000;
const MORE_CLAUSES: usize = 300;

pub(super) struct Schedule {
    pub conflicts: u64,
    next_look: u64,
    wait: u64,
    pub restarts: usize,
}

impl Schedule {
    pub const START: Self =
        Self { conflicts: 0, next_look: LONGEST_WAIT, wait: LONGEST_WAIT, restarts: 0 };

    pub fn is_look_due(&self) -> bool {
        self.conflicts >= self.next_look
    }

    pub fn note_look(&mut self, has_found: bool) {
        self.wait = if has_found { 1 } else { LONGEST_WAIT.min(self.wait + self.wait / 4 + 1) };
        self.next_look = self.conflicts + self.wait;
    }

    pub fn clause_limit(&self) -> usize {
        FIRST_CLAUSE_LIMIT + self.restarts * MORE_CLAUSES
    }
}
