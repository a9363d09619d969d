//! Putting results back in order, with a bounded number of them waiting.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// A result buffer that is emptied and used again.
pub(crate) trait Reusable: Default + Send {
    fn clear(&mut self);
}

/// Takes the results, one at a time and in order. It breaks to stop the run.
pub(super) type Sink<'s, O> = &'s mut (dyn FnMut(&mut O) -> ControlFlow<()> + Send);

/// Whose turn it is to write.
pub(super) struct Turns<'s, O> {
    state: Mutex<State<O>>,
    changed: Condvar,
    /// Only locked by the worker whose turn it is, so that a slow write blocks no one else.
    sink: Mutex<Sink<'s, O>>,
    most_parked: usize,
}

struct State<O> {
    next: u64,
    /// The place that may next do something [in order](Turn::in_order).
    next_in_order: u64,
    /// Results that were finished before their turn.
    parked: BTreeMap<u64, O>,
    spare: Vec<O>,
    has_stopped: bool,
}

impl<'s, O: Reusable> Turns<'s, O> {
    pub fn new(threads: usize, sink: Sink<'s, O>) -> Self {
        let state = State {
            next: 0,
            next_in_order: 0,
            parked: BTreeMap::new(),
            spare: Vec::new(),
            has_stopped: false,
        };
        Self {
            state: Mutex::new(state),
            changed: Condvar::new(),
            sink: Mutex::new(sink),
            most_parked: 4 * threads,
        }
    }

    /// Starts the result that has this `place` in the order. Every place must be finished.
    pub fn begin(&self, place: u64, output: O) -> Turn<'_, 's, O> {
        Turn { turns: self, place, output }
    }

    /// Whether nothing more will be written.
    pub fn has_stopped(&self) -> bool {
        self.lock().has_stopped
    }

    fn lock(&self) -> MutexGuard<'_, State<O>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until `is_ready`. Returns `None` if the batch stops first.
    fn wait(&self, is_ready: impl Fn(&State<O>) -> bool) -> Option<MutexGuard<'_, State<O>>> {
        let state =
            self.changed.wait_while(self.lock(), |state| !state.has_stopped && !is_ready(state));
        state.ok().filter(|state| !state.has_stopped)
    }

    fn write(&self, output: &mut O) -> ControlFlow<()> {
        let written = self.sink.lock().unwrap_or_else(PoisonError::into_inner)(output);
        output.clear();
        if written.is_break() {
            self.stop();
        }
        written
    }

    fn stop(&self) {
        self.lock().has_stopped = true;
        self.changed.notify_all();
    }
}

/// One result in the making.
pub(crate) struct Turn<'t, 's, O: Reusable> {
    turns: &'t Turns<'s, O>,
    place: u64,
    pub output: O,
}

impl<O: Reusable> Turn<'_, '_, O> {
    /// Waits for this result's turn, and writes what it has so far. A worker calls it when its
    /// output has grown large. It breaks if the batch has stopped.
    pub fn flush(&mut self) -> ControlFlow<()> {
        if self.turns.wait(|state| state.next == self.place).is_none() {
            self.output.clear();
            return ControlFlow::Break(());
        }
        self.turns.write(&mut self.output)
    }

    /// Whether all earlier results have been written, so that [`Turn::flush`] would not wait.
    pub fn is_first(&self) -> bool {
        self.turns.lock().next == self.place
    }

    /// Runs `work` once all earlier places have run theirs, which is long before they are written.
    /// If one place calls it, each must, and once. It returns `None` if the batch has stopped.
    pub fn in_order<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        drop(self.turns.wait(|state| state.next_in_order == self.place)?);
        let result = work();
        self.turns.lock().next_in_order += 1;
        self.turns.changed.notify_all();
        Some(result)
    }

    /// Hands in the result, and returns an empty buffer for the next.
    pub fn finish(mut self) -> O {
        let (turns, mut output) = (self.turns, std::mem::take(&mut self.output));
        let has_room =
            |state: &State<O>| state.next == self.place || state.parked.len() < turns.most_parked;
        let Some(mut state) = turns.wait(has_room) else { return O::default() };
        if state.next != self.place {
            state.parked.insert(self.place, output);
            return state.spare.pop().unwrap_or_default();
        }
        drop(state);
        while turns.write(&mut output).is_continue() {
            let state = &mut *turns.lock();
            state.next += 1;
            turns.changed.notify_all();
            let Some(follower) = state.parked.remove(&state.next) else { break };
            state.spare.push(std::mem::replace(&mut output, follower));
        }
        output
    }
}

/// A worker that panics never finishes its turn, and those after it must not wait for that.
impl<O: Reusable> Drop for Turn<'_, '_, O> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.turns.stop();
        }
    }
}
