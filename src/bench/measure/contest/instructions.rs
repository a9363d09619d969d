//! The phase in which instructions are counted, if the user has asked for that.
//!
//! A contestant runs twice in a process of its own: once with the corpus, and once idle. The difference is
//! the work of solving, without that of starting up.

use std::time::Instant;

use super::{Contest, Slot};
use crate::bench::measure::contestant::{Pass, Reply, Runner, Timed};
use crate::bench::measure::counter::Meter;
use crate::bench::measure::grids::Grids;
use crate::bench::run::*;

impl Contest<'_> {
    pub(crate) fn count_instructions(&mut self, corpus: usize) {
        let Some(counter) = self.run.meta.settings.instruction_counter else { return };
        let trivial = self.trivial[corpus].clone();
        for mode in self.run.meta.settings.modes.clone() {
            let pass = self.pass(corpus, mode);
            let pass = Pass { timeout: pass.timeout.saturating_mul(counter.slowdown()), ..pass };
            for entry in self.line_up(corpus, mode, |_| true) {
                let (slot, mut instructions) =
                    (Slot { entry, phase: Phase::Instructions, threads: 1, round: 1 }, None);
                self.sample(slot, |runner| {
                    let started = Instant::now();
                    let counted = net_instructions(runner, pass, trivial.as_ref(), counter);
                    instructions = counted.as_ref().ok().copied();
                    let replies = vec![Reply::bare(Claim::Skipped); pass.grids.len()];
                    let timed = |_| Timed { replies, repeats: 1, elapsed: started.elapsed() };
                    Some(
                        counted
                            .map(timed)
                            .map_err(|it| it.and(&format!("that was under {counter}"))),
                    )
                });
                self.run
                    .samples
                    .last_mut()
                    .into_iter()
                    .for_each(|sample| sample.instructions = instructions);
            }
        }
    }
}

fn net_instructions(
    runner: &mut dyn Runner,
    pass: Pass<'_>,
    trivial: Option<&Grids>,
    counter: Counter,
) -> Result<u64, Failure> {
    let idle_grids = if runner.has_startup() { trivial } else { Some(pass.grids) };
    let mut count = |grids: &Grids, is_idle: bool| {
        let meter =
            Meter::new(counter).map_err(|error| Fault::Crashed.because(error.to_string()))?;
        runner.run_apart(Pass { grids, meter: Some(&meter), ..pass }, is_idle)?;
        meter.total().ok_or_else(|| Fault::Crashed.because("no instruction was counted"))
    };
    let idle = idle_grids.map_or(Ok(0), |grids| count(grids, true))?;
    Ok(count(pass.grids, false)?.saturating_sub(idle))
}
