//! What changed from one run to another.
//!
//! Two runs cannot be paired round by round, and the machine may have been busier in one. So rounds
//! that the yardstick shows as disturbed are left out, and a change only counts for as much as the
//! yardstick's own change does not explain.

use super::run::*;
use super::stats::{self, Ratio};

pub struct Diff {
    pub changes: Vec<Change>,
    pub counts: Vec<CountChange>,
    pub warnings: Vec<String>,
}

/// The throughput of one entry of the new run, beside the old.
pub struct Change {
    pub entry: Entry,
    pub threads: usize,
    pub old: Result<f64, Fault>,
    pub new: Result<f64, Fault>,
    /// New time over old, beyond what the machine explains.
    pub ratio: Option<Ratio>,
}

impl Change {
    /// Whether it is slower than `threshold` allows even at the low end of its interval, or has begun to fail.
    pub fn is_regression(&self, threshold: f64) -> bool {
        match (self.old, self.new) {
            (Ok(_), Err(_)) | (_, Err(Fault::Wrong)) => true,
            _ => self
                .ratio
                .and_then(|ratio| ratio.interval)
                .is_some_and(|(low, _)| low > 1.0 + threshold),
        }
    }
}

/// A search that differs on the very same puzzles.
pub struct CountChange {
    pub entry: Entry,
    /// `nodes`, or `guesses` for a contestant that only counts those.
    pub what: &'static str,
    pub puzzles_changed: usize,
    pub old_mean: f64,
    pub new_mean: f64,
}

impl Diff {
    pub fn between(old: &Run, new: &Run) -> Self {
        let mut diff = Self {
            changes: Vec::new(),
            counts: Vec::new(),
            warnings: differences(&old.meta, &new.meta),
        };
        let calm_ns = calm_limit(old, new);
        let mut entries: Vec<Entry> = new.samples.iter().map(|sample| sample.entry).collect();
        entries.sort_unstable();
        entries.dedup();
        let mut drifts = Vec::new();
        for (entry, before) in
            entries.into_iter().filter_map(|entry| Some((entry, counterpart(old, new, entry)?)))
        {
            for &threads in new
                .meta
                .settings
                .threads
                .iter()
                .filter(|threads| old.meta.settings.threads.contains(threads))
            {
                let sides = [
                    Side::of(old, before, threads, calm_ns),
                    Side::of(new, entry, threads, calm_ns),
                ];
                let drift = calm_ns
                    .and(sides[1].yardstick.zip(sides[0].yardstick))
                    .map_or(1.0, |(new, old)| new / old);
                let ratio =
                    Ratio::unpaired(sides[1].times.iter().copied(), sides[0].times.iter().copied());
                let [old, new] = sides.map(|side| side.result);
                diff.changes.push(Change {
                    entry,
                    threads,
                    old,
                    new,
                    ratio: ratio.map(|ratio| discount(ratio, drift)),
                });
                drifts.push(drift);
            }
            if old.puzzles[before.corpus].grids == new.puzzles[entry.corpus].grids {
                diff.counts.extend(
                    old.series_of(before)
                        .zip(new.series_of(entry))
                        .and_then(|(old, new)| count_change(old, new)),
                );
            }
        }
        if let Some(drift) =
            stats::median(drifts.into_iter()).filter(|drift| drift.max(1.0 / drift) > CALM)
        {
            let busier = if drift > 1.0 { "new" } else { "old" };
            diff.warnings.push(format!("the machine was much busier in the {busier} run, which can hide a change; measure it again"));
        }
        diff
    }
}

/// The same entry in the old run. A corpus is known by its puzzles, or else by its name.
fn counterpart(old: &Run, new: &Run, entry: Entry) -> Option<Entry> {
    let corpus = matching_corpus(&old.meta, &new.meta.corpora[entry.corpus])?;
    let contestant = old
        .entrants(entry.mode)
        .find(|&index| old.contestant_name(index) == new.contestant_name(entry.contestant))?;
    Some(Entry { corpus, contestant, ..entry })
}

fn matching_corpus(old: &Meta, corpus: &CorpusInfo) -> Option<usize> {
    let likeness = |&index: &usize| {
        (old.corpora[index].sha256 == corpus.sha256, old.corpora[index].name == corpus.name)
    };
    (0..old.corpora.len()).max_by_key(likeness).filter(|index| likeness(index) != (false, false))
}

/// The slowest yardstick of a calm round, if the two runs' yardsticks can be compared at all.
fn calm_limit(old: &Run, new: &Run) -> Option<f64> {
    let key = |run: &Run| {
        (
            run.meta.machine.cpu.clone(),
            run.meta.machine.compiler.clone(),
            run.meta.machine.debug_build,
        )
    };
    let fastest = old.samples.iter().chain(&new.samples).map(|sample| sample.yardstick_ns).min()?;
    (key(old) == key(new)).then_some(fastest as f64 * CALM)
}

struct Side {
    result: Result<f64, Fault>,
    times: Vec<f64>,
    yardstick: Option<f64>,
}

impl Side {
    const FEWEST_CALM_ROUNDS: usize = 5;

    fn of(run: &Run, entry: Entry, threads: usize, calm_ns: Option<f64>) -> Self {
        let mut rounds: Vec<(f64, f64)> = run
            .throughput(entry, threads)
            .map(|(sample, ns)| (sample.yardstick_ns as f64, ns))
            .collect();
        let is_calm = |&(yardstick, _): &(f64, f64)| calm_ns.is_none_or(|limit| yardstick <= limit);
        if rounds.iter().filter(|round| is_calm(round)).count() >= Self::FEWEST_CALM_ROUNDS {
            rounds.retain(is_calm);
        }
        let (yardsticks, times): (Vec<f64>, Vec<f64>) = rounds.into_iter().unzip();
        let fault = run
            .failure_of(entry, Phase::Throughput, threads)
            .map_or(Fault::Crashed, |failure| failure.fault);
        Self {
            result: stats::typical(times.iter().copied()).ok_or(fault),
            times,
            yardstick: stats::typical(yardsticks.into_iter()),
        }
    }
}

/// Moves `ratio` toward 1 by as much of `drift` as points the same way.
fn discount(ratio: Ratio, drift: f64) -> Ratio {
    let explained = drift.clamp(ratio.value.min(1.0), ratio.value.max(1.0));
    Ratio {
        value: ratio.value / explained,
        interval: ratio.interval.map(|(low, high)| (low / explained, high / explained)),
    }
}

fn count_change(old: &Series, new: &Series) -> Option<CountChange> {
    let compare = |what, count: fn(&PuzzleResult) -> Option<u64>| {
        let puzzles_changed = old
            .results
            .iter()
            .zip(&new.results)
            .filter(|(old, new)| count(old) != count(new))
            .count();
        let (old_mean, new_mean) = (old.mean(count)?, new.mean(count)?);
        (puzzles_changed > 0).then_some(CountChange {
            entry: new.entry,
            what,
            puzzles_changed,
            old_mean,
            new_mean,
        })
    };
    compare("nodes", |result| result.nodes).or_else(|| compare("guesses", |result| result.guesses))
}

fn differences(old: &Meta, new: &Meta) -> Vec<String> {
    type Fact = (&'static str, fn(&Meta) -> String);
    let facts: [Fact; 12] = [
        ("CPU", |meta| meta.machine.cpu.clone()),
        ("number of cores", |meta| meta.machine.cores.to_string()),
        ("SIMD level", |meta| meta.machine.simd.clone()),
        ("compiler", |meta| meta.machine.compiler.clone()),
        ("build", |meta| if meta.machine.debug_build { "debug" } else { "release" }.into()),
        ("seed", |meta| meta.settings.seed.to_string()),
        ("form of the puzzles", |meta| {
            if meta.settings.isomorphs { "isomorphs" } else { "as stored" }.into()
        }),
        ("number of rounds", |meta| meta.settings.rounds.to_string()),
        ("list of modes", |meta| listed(&meta.settings.modes)),
        ("list of thread counts", |meta| listed(&meta.settings.threads)),
        ("list of corpora", |meta| listed(meta.corpora.iter().map(|corpus| &corpus.name))),
        ("list of contestants", |meta| {
            listed(meta.contestants.iter().map(|contestant| &contestant.name))
        }),
    ];
    let changed = facts.iter().filter(|(_, fact)| fact(old) != fact(new));
    let mut warnings: Vec<String> = changed
        .map(|(name, fact)| format!("the {name} differs: {} then, {} now", fact(old), fact(new)))
        .collect();
    for corpus in &new.corpora {
        match matching_corpus(old, corpus).map(|index| &old.corpora[index]) {
            Some(before) if before.sha256 != corpus.sha256 => {
                warnings.push(format!("the corpus {} holds other puzzles than before", corpus.name))
            }
            Some(before) if before.measured != corpus.measured => {
                warnings.push(format!(
                    "of the corpus {}, {} puzzles were measured then and {} now",
                    corpus.name, before.measured, corpus.measured
                ));
            }
            _ => {}
        }
    }
    warnings
}

fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.sort();
    items.join(",")
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{JITTER, run_of};
    use super::*;

    fn slowed(factor: f64) -> Run {
        run_of(&[&JITTER.map(|ns| ns * factor)])
    }

    fn fails(new: &Run, threshold: f64) -> bool {
        Diff::between(&slowed(1.0), new).changes[0].is_regression(threshold)
    }

    #[test]
    fn a_slowdown_must_pass_both_the_threshold_and_the_noise() {
        assert!(fails(&slowed(1.2), 0.05));
        assert!(!fails(&slowed(1.2), 0.25));
        assert!(!fails(&slowed(0.5), 0.05));
        assert!(!fails(&slowed(1.01), 0.0));
        assert!(!fails(&run_of(&[&[80.0, 170.0, 90.0, 160.0, 100.0, 150.0, 120.0]]), 0.05));
    }

    #[test]
    fn a_busier_machine_is_no_regression_but_a_slowdown_on_top_of_it_is() {
        for (factor, is_regression) in [(1.5, false), (1.8, true)] {
            let mut new = slowed(factor);
            new.samples.iter_mut().for_each(|sample| sample.yardstick_ns = 1500);
            assert_eq!(fails(&new, 0.05), is_regression);
            assert!(
                Diff::between(&slowed(1.0), &new).warnings[0].contains("busier in the new run")
            );
        }
    }

    #[test]
    fn disturbed_rounds_do_not_hide_a_slowdown() {
        let mut new = run_of(&[&[JITTER.map(|ns| ns * 1.2), JITTER.map(|ns| ns * 1.9)].concat()]);
        new.samples[8..].iter_mut().for_each(|sample| sample.yardstick_ns = 2000);
        let ratio = Diff::between(&slowed(1.0), &new).changes[0].ratio.unwrap();
        assert!((ratio.value - 1.2).abs() < 1e-6 && ratio.is_clear());
    }

    #[test]
    fn beginning_to_fail_is_a_regression() {
        for fault in Fault::ALL {
            let mut new = slowed(1.0);
            new.samples[3].failure = Some(fault.because("planted"));
            assert!(fails(&new, 0.05));
        }
    }

    #[test]
    fn node_counts_are_compared_on_the_same_puzzles_only() {
        let mut new = slowed(1.0);
        assert!(Diff::between(&slowed(1.0), &new).counts.is_empty());
        new.series[0].results[0].nodes = Some(101);
        let counts = Diff::between(&slowed(1.0), &new).counts;
        assert_eq!(
            (counts[0].puzzles_changed, counts[0].old_mean, counts[0].new_mean),
            (1, 50.5, 51.5)
        );
        new.puzzles[0].grids[0].0[0] = 1;
        assert!(Diff::between(&slowed(1.0), &new).counts.is_empty());
    }

    #[test]
    fn another_cpu_corpus_or_setting_is_warned_of() {
        let mut new = slowed(1.0);
        assert_eq!(Diff::between(&slowed(1.0), &new).warnings, [""; 0]);
        (new.meta.machine.cpu, new.meta.settings.seed, new.meta.corpora[0].sha256) =
            ("Other".into(), 2, "ff".into());
        let expected = [
            "the CPU differs: Test CPU then, Other now",
            "the seed differs: 1 then, 2 now",
            "the corpus set holds other puzzles than before",
        ];
        assert_eq!(Diff::between(&slowed(1.0), &new).warnings, expected);
    }
}
