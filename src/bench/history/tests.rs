use super::super::fixture::{JITTER, run_of};
use super::super::report::story;
use super::*;
use crate::grid::Random;

/// A run for each factor, named `r1` and so on. Each round is up to `noise` slower than its due.
fn runs_with(factors: &[f64], noise: f64, seed: u64) -> Vec<(String, Run)> {
    let mut random = Random::new(seed, 0);
    let run = |(number, factor): (usize, &f64)| {
        let rounds =
            [(); 15].map(|()| 100.0 * factor * (1.0 + noise * random.below(1000) as f64 / 1000.0));
        (format!("r{number}"), run_of(&[&rounds]))
    };
    (1..).zip(factors).map(run).collect()
}

fn story_of(runs: &[(String, Run)]) -> Vec<String> {
    story::lines(&History::of(runs)).into_iter().map(|line| line.text).collect()
}

#[test]
fn a_step_is_told_once_with_its_run() {
    for seed in 0..20 {
        let story = story_of(&runs_with(&[1.0, 1.0, 1.0, 1.3, 1.3, 1.3], 0.04, seed));
        assert!(
            story[0].starts_with("c0 became ") && story[0].contains("% slower in r4"),
            "{story:?}"
        );
        assert_eq!(story.len(), 1, "{story:?}");
    }
}

#[test]
fn a_creep_shows_against_the_first_run_whether_its_steps_are_clear_or_not() {
    let factors: Vec<f64> = (0..10).map(|run| 1.03f64.powi(run)).collect();
    for (noise, seed) in
        [0.01, 0.08, 0.15].into_iter().flat_map(|it| (0..10).map(move |seed| (it, seed)))
    {
        let story = story_of(&runs_with(&factors, noise, seed));
        assert!(
            story[0].starts_with("c0 crept ") && story[0].contains("% slower from r1 to r10"),
            "{story:?}"
        );
    }
}

#[test]
fn a_failure_leads_and_is_never_called_no_change() {
    for fault in Fault::ALL {
        let mut runs = runs_with(&[1.0, 1.5, 1.5, 1.5], 0.02, 1);
        runs[3].1.samples[3].failure = Some(fault.because("planted"));
        assert_eq!(story_of(&runs)[0], format!("c0 {} in r4, on set.", fault.verb()));
        runs.swap(2, 3);
        assert!(story_of(&runs)[0].ends_with("It works again in r3."));
        assert!(story_of(&runs[1..3]).iter().all(|line| !line.contains("No change")));
    }
}

#[test]
fn pure_noise_is_hardly_ever_marked_and_keeps_its_warnings() {
    let is_quiet = |runs: &[(String, Run)]| story_of(runs)[0].starts_with("No contestant failed");
    let on_calm_machine = (0..100).filter(|&seed| is_quiet(&runs_with(&[1.0; 10], 0.05, seed)));
    assert!(on_calm_machine.count() >= 92);

    // Whole runs differ too, and the yardstick does not show it.
    let factors = [1.0, 1.15, 0.95, 1.2, 1.0, 1.1, 0.9, 1.15];
    for seed in 0..20 {
        let runs = runs_with(&factors, 0.6, seed);
        assert!(is_quiet(&runs), "{:?}", story_of(&runs));
        assert!(History::of(&runs).warnings[0].contains("the machine was noisy"));
    }
}

#[test]
fn a_change_is_the_ratio_of_the_values_beside_it_and_of_those_of_diff() {
    let mut runs = [1.0, 2.1, 1.1].map(|factor| {
        (format!("x{factor}"), run_of(&[&[JITTER.map(|ns| ns * factor); 2].concat()]))
    });
    for (number, (_, run)) in runs.iter_mut().enumerate() {
        // Start-up is most of only the first run's time, and the machine is busy for half of the second.
        run.samples.push(Sample {
            phase: Phase::Startup,
            time_ns: 70_000,
            ..run.samples[0].clone()
        });
        for sample in run.samples[8..15].iter_mut().filter(|_| number == 1) {
            (sample.yardstick_ns, sample.time_ns) = (3000, sample.time_ns * 3);
        }
    }
    let points = &History::of(&runs).tracks[0].points;
    let values: Vec<f64> = points.iter().map(|point| point.value.unwrap().value).collect();
    for (point, shift) in points.iter().flat_map(|it| {
        [it.step, it.since_first].into_iter().flatten().map(move |shift| (it, shift))
    }) {
        assert!(
            (shift.change.ratio.unwrap().value - values[point.run] / values[shift.from]).abs()
                < 1e-9
        );
    }
    let diff = Diff::between(&runs[0].1, &runs[1].1);
    assert_eq!(diff.changes[0].new, Side::Time(points[1].value.unwrap()));
    assert_eq!(diff.changes[0].time.ratio, points[1].step.unwrap().change.ratio);
}

#[test]
fn counts_are_told_and_runs_that_share_a_commit_get_their_names() {
    let mut runs = runs_with(&[1.0; 3], 0.0, 1);
    runs[2].1.series[0].results[0].counts.nodes = Some(506);
    runs[0].1.meta.origin.label = Some("start".into());
    runs[1..].iter_mut().for_each(|(_, run)| run.meta.origin.commit = Some("abc".into()));
    assert_eq!(History::of(&runs).labels, ["start", "abc (r2)", "abc (r3)"]);
    assert!(
        story_of(&runs)[0].starts_with("c0 needs 10.0% more nodes in abc (r3)"),
        "{:?}",
        story_of(&runs)
    );
}
