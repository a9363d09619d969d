use super::super::fixture::{JITTER, run_of};
use super::*;

fn slowed(factor: f64) -> Run {
    run_of(&[&JITTER.map(|ns| ns * factor)])
}

fn decision(new: &Run, threshold: f64) -> Decision {
    Diff::between(&slowed(1.0), new).changes[0]
        .decide(Gate { time: Some(threshold), ..Gate::default() })
}

fn fails(new: &Run, threshold: f64) -> bool {
    decision(new, threshold) == Decision::Regression
}

/// Without a gate.
fn regressions(old: &Run, new: &Run) -> usize {
    Diff::between(old, new).tally(Gate::default()).regressions
}

#[test]
fn a_slowdown_must_pass_both_the_threshold_and_the_noise() {
    assert!(fails(&slowed(1.2), 0.05));
    assert!(!fails(&slowed(1.2), 0.25));
    assert!(!fails(&slowed(0.5), 0.05));
    assert!(!fails(&slowed(1.01), 0.0));
    let erratic = run_of(&[&[80.0, 170.0, 90.0, 160.0, 100.0, 150.0, 120.0]]);
    assert_eq!(decision(&erratic, 0.05), Decision::Undecided);
    assert!(
        Diff::between(&slowed(1.0), &erratic).warnings[0]
            .starts_with("in the new run, the machine was noisy")
    );
}

#[test]
fn a_busier_machine_is_no_regression_but_a_slowdown_on_top_of_it_is() {
    for (factor, expected) in [(1.5, Decision::Undecided), (1.8, Decision::Regression)] {
        let mut new = slowed(factor);
        new.samples.iter_mut().for_each(|sample| sample.yardstick_ns = 1500);
        assert_eq!(decision(&new, 0.05), expected);
        let ratio = Diff::between(&slowed(1.0), &new).changes[0].time.ratio.unwrap();
        assert!((ratio.value - factor).abs() < 1e-6);
        assert!(Diff::between(&slowed(1.0), &new).warnings[0].contains("busier in the new run"));
    }
}

#[test]
fn disturbed_rounds_do_not_hide_a_slowdown() {
    let mut new = run_of(&[&[JITTER.map(|ns| ns * 1.2), JITTER.map(|ns| ns * 1.9)].concat()]);
    new.samples[8..].iter_mut().for_each(|sample| sample.yardstick_ns = 2000);
    let ratio = Diff::between(&slowed(1.0), &new).changes[0].time.ratio.unwrap();
    assert!((ratio.value - 1.2).abs() < 1e-6 && ratio.is_clear());
}

#[test]
fn a_failure_is_a_regression_without_a_gate_and_whatever_came_before() {
    for fault in Fault::ALL {
        let mut failed = slowed(1.0);
        failed.samples[3].failure = Some(fault.because("planted"));
        assert_eq!([regressions(&slowed(1.0), &failed), regressions(&failed, &failed)], [1, 1]);
        assert_eq!(regressions(&failed, &slowed(1.0)), 0);
    }
}

#[test]
fn another_task_is_not_compared() {
    let edits: [fn(&mut CorpusInfo); 2] = [
        |corpus| corpus.kind = "9x9 diagonal".into(),
        |corpus| corpus.flags = vec!["--regions".into(), "another map".into()],
    ];
    for edit in edits {
        let [mut old, mut new] = [1.0, 0.05].map(slowed);
        for run in [&mut old, &mut new] {
            run.meta.corpora[0].flags = vec!["--regions".into(), "a map".into()];
        }
        edit(&mut new.meta.corpora[0]);
        let diff = Diff::between(&old, &new);
        assert_eq!(
            (diff.changes[0].mismatch, diff.changes[0].time.ratio),
            (Some("other rules"), None)
        );
        assert_eq!(diff.tally(Gate { time: Some(0.05), ..Gate::default() }).regressions, 1);
    }
}

#[test]
fn a_program_is_the_same_if_its_bytes_and_its_arguments_are() {
    let with_engine = |factor: f64, command: &str, hash: &str| {
        let mut run = slowed(factor);
        let files = vec![format!("/home/{}", command.split(' ').next().unwrap())];
        run.meta.contestants[0] = ContestantInfo {
            files,
            sha256: Some(hash.into()),
            ..ContestantInfo::new("mine", Kind::Engine, command)
        };
        run
    };
    let old = with_engine(1.0, "./a -x", "00");
    let verdict = |new: &Run| Diff::between(&old, new).changes[0].time.verdict().words();
    assert_eq!(verdict(&with_engine(2.0, "./b -x", "00")), "the same program");
    assert_eq!(verdict(&with_engine(2.0, "./a -y", "00")), "slower");
    assert_eq!(verdict(&with_engine(0.5, "./a -x", "ff")), "faster");
    let mut wrapper = with_engine(2.0, "./a -x", "00");
    wrapper.series[0].results[0].counts.nodes = Some(1000);
    assert_eq!(verdict(&wrapper), "slower");
}

#[test]
fn instructions_are_compared_only_from_one_counter() {
    let counted = |instructions: u64, counter: Counter| {
        let mut run = slowed(1.0);
        run.meta.settings.instruction_counter = Some(counter);
        let (phase, instructions) = (Phase::Instructions, Some(instructions));
        run.samples.push(Sample { phase, instructions, ..run.samples[0].clone() });
        run
    };
    let gate = Gate { instructions: Some(0.02), ..Gate::default() };
    let regressions =
        |new: Run| Diff::between(&counted(100_000, Counter::Perf), &new).tally(gate).regressions;
    let runs = [
        counted(101_000, Counter::Perf),
        counted(103_000, Counter::Perf),
        counted(100_000, Counter::Callgrind),
        slowed(1.0),
    ];
    assert_eq!(runs.map(regressions), [0, 1, 1, 1]);
}

#[test]
fn counts_pass_only_if_they_are_of_the_same_puzzles_and_have_not_grown() {
    let regressions = |new: &Run, share| {
        Diff::between(&slowed(1.0), new)
            .tally(Gate { nodes: Some(share), ..Gate::default() })
            .regressions
    };
    let mut new = slowed(3.0);
    assert_eq!(regressions(&new, 0.0), 0);
    new.series[0].results[0].counts.nodes = Some(101);
    let counts = Diff::between(&slowed(1.0), &new).counts;
    assert_eq!(
        (counts[0].puzzles_changed, counts[0].old_mean, counts[0].new_mean),
        (Some(1), 50.5, Some(51.5))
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
    let mut of_newcomer = run_of(&[&JITTER, &JITTER]);
    of_newcomer.samples.last_mut().unwrap().failure = Some(Fault::Crashed.because("planted"));
    for new in [in_latency, in_new_mode, of_newcomer] {
        assert!(regressions(&slowed(1.0), &new) > 0);
    }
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
    assert!((diff.changes[0].time.ratio.unwrap().value - 1.5).abs() < 1e-6);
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
        assert_eq!(regressions(&slowed(1.0), &new), 0);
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
