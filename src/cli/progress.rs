//! The progress bar, and the wording of rates.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use ninefold::Output;

/// Progress through the inputs, shown on standard error if that is a terminal.
pub(super) struct Progress {
    bar: Option<ProgressBar>,
    started: Instant,
}

impl Progress {
    /// Progress toward `length`, if that is known.
    pub fn up_to(length: Option<u64>, quiet: bool) -> Self {
        let is_shown = !quiet && io::stderr().is_terminal();
        let bar = is_shown.then(|| {
            let template = match length {
                Some(_) => "{wide_bar} {percent:>3}%  {msg}, {eta} left",
                None => "{spinner} {msg}, {elapsed}",
            };
            let bar = ProgressBar::with_draw_target(length, ProgressDrawTarget::stderr_with_hz(10));
            let bar = bar.with_style(style(template)).with_message("0 puzzles");
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        });
        Self { bar, started: Instant::now() }
    }

    pub fn set_length(&self, length: u64) {
        self.bar.iter().for_each(|bar| bar.set_length(length));
    }

    /// Moves the bar to where a job has come in its inputs.
    pub fn follow(&self, output: &Output<'_>) {
        self.bar.iter().for_each(|bar| bar.set_position(output.bytes_read));
        self.set_done(output.summary.records);
    }

    /// For a job without inputs, whose length is in records.
    pub fn set_made(&self, records: u64) {
        self.bar.iter().for_each(|bar| bar.set_position(records));
        self.set_done(records);
    }

    /// For work that is not counted in records.
    pub fn set_state(&self, position: u64, message: String) {
        if let Some(bar) = &self.bar {
            bar.set_position(position);
            bar.set_message(message);
        }
    }

    fn set_done(&self, records: u64) {
        if let Some(bar) = &self.bar {
            bar.set_message(format!(
                "{}, {}",
                counted(records, "puzzle"),
                rate(records, self.started.elapsed())
            ));
        }
    }

    /// Runs `write` with the bar out of the way, if it `uses_terminal`.
    pub fn around<T>(&self, uses_terminal: bool, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) if uses_terminal => bar.suspend(write),
            _ => write(),
        }
    }

    /// Removes the bar.
    pub fn clear(&self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }

    /// Such as `2,000 puzzles in 4.10ms, 487,805 puzzles/s`.
    pub fn summary(&self, records: u64) -> String {
        let elapsed = self.started.elapsed();
        format!("{} in {elapsed:.2?}, {}", counted(records, "puzzle"), rate(records, elapsed))
    }
}

/// Progress through named steps. The bar is only drawn between them, so it disturbs no timing.
pub(super) struct Steps(ProgressBar);

impl Steps {
    pub fn new(quiet: bool) -> Self {
        let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
        Self(
            bar.with_style(style("{wide_bar} {percent:>3}%  {msg}, {elapsed}"))
                .with_finish(ProgressFinish::AndClear),
        )
    }

    pub fn set(&self, name: &str, step: u64, total: u64) {
        self.0.set_length(total);
        self.0.set_position(step);
        self.0.set_message(name.to_owned());
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}

/// Such as `1 thread` or `2,048 threads`.
pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

/// The summary's line on the cells that got an apostrophe, if any did.
pub(super) fn guarded_cells(count: u64) -> String {
    match count {
        0 => String::new(),
        _ => format!(
            "Guarded {} with an apostrophe, so that no spreadsheet runs it\n",
            counted(count, "cell")
        ),
    }
}

fn rate(records: u64, elapsed: Duration) -> String {
    match records as f64 / elapsed.as_secs_f64().max(1e-9) {
        slow @ ..10.0 => format!("{slow:.2} puzzles/s"),
        fast => format!("{} puzzles/s", HumanCount(fast.round() as u64)),
    }
}
