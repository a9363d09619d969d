use super::super::fixture::{JITTER, run_of};
use super::*;

fn slowed(factor: f64) -> Run {
    run_of(&[&JITTER.map(|ns| ns * factor)])
}

fn fails(new: &Run, threshold: f64) -> bool {
    Diff::between(&slowed(1.0), new).changes[0]
        .is_regression(Gate { time: Some(threshold), counts: None })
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
        assert!(Diff::between(&slowed(1.0), &new).warnings[0].contains("busier in the new run"));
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
fn counts_pass_only_if_they_are_of_the_same_puzzles_and_have_not_grown() {
    let regressions = |new: &Run, share| {
        Diff::between(&slowed(1.0), new).regressions(Gate { time: None, counts: Some(share) })
    };
    let mut new = slowed(3.0);
    assert_eq!(regressions(&new, 0.0), 0);
    new.series[0].results[0].counts.nodes = Some(101);
    let counts = Diff::between(&slowed(1.0), &new).counts;
    assert_eq!(
        (counts[0].puzzles_changed, counts[0].old_mean, counts[0].new_mean),
        (1, 50.5, Some(51.5))
    );
    assert_eq!([regressions(&new, 0.01), regressions(&new, 0.02)], [1, 0]);
    new.puzzles[0][0].text.replace_range(..1, "1");
    assert_eq!(regressions(&new, 0.02), 1);
}

#[test]
fn a_new_failure_counts_wherever_it_is() {
    let mut in_latency = slowed(1.0);
    let failure = Some(Fault::Timeout.because("planted"));
    in_latency.samples.push(Sample {
        phase: Phase::Latency,
        failure,
        ..in_latency.samples[0].clone()
    });
    let mut in_new_mode = slowed(1.0);
    let mut wrong =
        Sample { failure: Some(Fault::Wrong.because("planted")), ..in_new_mode.samples[0].clone() };
    wrong.entry.mode = Task::First;
    in_new_mode.samples.push(wrong);
    assert!(fails(&in_latency, 0.05) && fails(&in_new_mode, 0.05));
}

#[test]
fn start_up_is_taken_off_both_runs_or_neither() {
    let with_startup = |mut run: Run| {
        run.samples.push(Sample {
            phase: Phase::Startup,
            time_ns: 80_000,
            ..run.samples[0].clone()
        });
        run
    };
    let diff = Diff::between(&with_startup(slowed(1.0)), &with_startup(slowed(1.5)));
    assert!((diff.changes[0].ratio.unwrap().value - 1.5).abs() < 1e-6);
}

#[test]
fn whatever_is_missing_is_a_regression() {
    let edits: [fn(&mut Run); 5] = [
        |run| run.meta.contestants[0].name = "other".into(),
        |run| run.meta.corpora[0].sha256 = "ff".into(),
        |run| {
            run.meta.corpora[0] =
                CorpusInfo { name: "b".into(), sha256: "ff".into(), ..run.meta.corpora[0].clone() }
        },
        |run| run.samples.iter_mut().for_each(|sample| sample.entry.mode = Task::First),
        |run| run.samples.iter_mut().for_each(|sample| sample.threads = 2),
    ];
    for edit in edits {
        let mut new = slowed(1.0);
        edit(&mut new);
        assert!(fails(&new, 0.05));
        assert_eq!(Diff::between(&slowed(1.0), &new).regressions(Gate::default()), 0);
    }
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
