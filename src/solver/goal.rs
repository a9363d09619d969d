//! When a search stops, and the counters that tell.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use super::cancel::Cancel;

/// It gets the values of each solution.
pub(crate) type Visit<'a> = Option<&'a mut dyn FnMut(&[u8]) -> ControlFlow<()>>;

/// Who may help with a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Helpers {
    /// The lanes that no other puzzle of the batch wants.
    SpareLanes,
    /// All lanes, from the start. The caller has just this one puzzle, and waits for it.
    AllLanes,
    /// The spare lanes, and for a long count the other threads of the current rayon pool.
    Pool,
}

/// When a search stops: at enough solutions, or at the end of its budget.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub solutions: u64,
    pub max_nodes: u64,
    /// Whether another strategy takes over at `max_nodes`, so that no answer depends on it.
    pub is_trial: bool,
    pub timeout: Option<Duration>,
    /// Unlike the timeout, it is the same moment for all puzzles.
    pub deadline: Option<Instant>,
    pub cancel: Option<Cancel>,
    pub helpers: Helpers,
}

impl Goal {
    pub const UNIQUE: Self = Self {
        solutions: 2,
        max_nodes: u64::MAX,
        is_trial: false,
        timeout: None,
        deadline: None,
        cancel: None,
        helpers: Helpers::SpareLanes,
    };

    pub fn with_helpers(&self, helpers: Helpers) -> Self {
        Self { helpers, ..self.clone() }
    }

    /// The same budget, for a search that stops at its second solution at the latest.
    pub fn up_to_two(&self) -> Self {
        Self { solutions: self.solutions.min(2), ..self.clone() }
    }

    pub fn is_count(&self) -> bool {
        self.solutions > 2
    }

    pub fn has_node_budget(&self) -> bool {
        self.max_nodes != u64::MAX && !self.is_trial
    }

    /// Whether [`Goal::check_time`] can ever end a search.
    pub fn watches_clock(&self) -> bool {
        self.timeout.is_some() || self.deadline.is_some() || self.cancel.is_some()
    }

    #[inline]
    pub fn check_cancel(&self) -> ControlFlow<End> {
        match &self.cancel {
            Some(cancel) if cancel.is_cancelled() => Break(End::Cancelled),
            _ => Continue(()),
        }
    }

    /// Ends a search that has been charged the time `spent`, if it is out of time or cancelled.
    pub fn check_time(&self, spent: Duration, now: Instant) -> ControlFlow<End> {
        self.check_cancel()?;
        let is_overdue = self.timeout.is_some_and(|timeout| spent >= timeout)
            || self.deadline.is_some_and(|deadline| now >= deadline);
        if is_overdue { Break(End::OutOfTime) } else { Continue(()) }
    }

    /// Whether work must end that had been charged `spent` when it went on at `since`. It only reads the clock if that matters.
    pub fn has_run_out(&self, spent: Duration, since: Instant) -> bool {
        if self.timeout.is_none() && self.deadline.is_none() {
            return self.check_cancel().is_break();
        }
        let now = Instant::now();
        self.check_time(spent + (now - since), now).is_break()
    }

    /// Moves `clock` on by the time that `visit` takes, which may wait for a slow reader.
    #[inline(never)]
    fn off_the_clock<T>(&self, clock: &mut Instant, visit: impl FnOnce() -> T) -> T {
        let began = self.timeout.map(|_| Instant::now());
        let result = visit();
        *clock += began.map_or(Duration::ZERO, |began| began.elapsed());
        result
    }
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Exhausted,
    Enough,
    OutOfNodes,
    OutOfTime,
    Cancelled,
}

/// The counters of one search.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub solutions: u64,
    pub nodes: u64,
    pub guesses: u64,
}

impl Tally {
    /// A search that has entered its root.
    pub const ROOT: Self = Self { solutions: 0, nodes: 1, guesses: 0 };

    /// Counts a node below the root, if the budget allows one more.
    #[inline]
    pub fn enter_node(&mut self, goal: &Goal) -> ControlFlow<End> {
        if self.nodes >= goal.max_nodes {
            return Break(End::OutOfNodes);
        }
        self.nodes += 1;
        Continue(())
    }

    /// Counts some solutions that are not written out, as far as the goal wants them.
    #[inline]
    pub fn record_unseen(&mut self, count: u64, goal: &Goal) -> ControlFlow<End> {
        self.solutions = self.solutions.saturating_add(count).min(goal.solutions);
        if self.solutions == goal.solutions { Break(End::Enough) } else { Continue(()) }
    }

    /// Counts a solution. `solution` is only called if someone will look at the grid. `clock`
    /// is the moment from which the search is charged.
    #[inline(always)]
    pub fn record(
        &mut self,
        goal: &Goal,
        first: &mut [u8],
        visit: &mut Visit<'_>,
        clock: &mut Instant,
        solution: impl FnOnce(&mut [u8]),
    ) -> ControlFlow<End> {
        self.solutions += 1;
        // With a visitor, a later solution takes the place of the first, which no one reads once
        // there are two.
        if self.solutions == 1 || visit.is_some() {
            solution(first);
            if visit
                .as_mut()
                .is_some_and(|visit| goal.off_the_clock(clock, || visit(first)).is_break())
            {
                return Break(End::Enough);
            }
        }
        if self.solutions >= goal.solutions { Break(End::Enough) } else { Continue(()) }
    }
}
