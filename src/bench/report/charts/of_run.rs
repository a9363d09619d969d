//! The charts of one run.
//!
//! Times and counts are given as base-10 logarithms, on axes that are labelled at whole powers of ten.

use std::collections::HashSet;
use std::ops::Range;

use plotters::prelude::*;

use super::canvas::*;
use super::names::shortened;
use crate::bench::report::units;
use crate::bench::run::{Run, Series};
use crate::bench::summary::{Contest, Count};

fn contestant_names(run: &Run) -> Vec<String> {
    shortened(run.meta.contestants.iter().map(|it| it.name.as_str()))
}

fn legend(run: &Run, contestants: &[usize]) -> Vec<(usize, String)> {
    let names = contestant_names(run);
    contestants.iter().map(|&it| (it, names[it].clone())).collect()
}

fn time_label(log: f64) -> String {
    units::time_tick(10f64.powf(log))
}

fn count_label(log: f64) -> String {
    units::count_tick(10f64.powf(log))
}

fn decades(logs: impl Iterator<Item = f64>) -> Range<f64> {
    let (low, high) =
        logs.fold((f64::MAX, f64::MIN), |(low, high), log| (low.min(log), high.max(log)));
    if low > high { 0.0..1.0 } else { low.floor()..high.ceil().max(low.floor() + 1.0) }
}

/// Like [`decades`], but without the empty part of the outer two, if two labels remain.
fn padded(logs: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let (low, high) = (
        logs.clone().fold(f64::MAX, f64::min) - 0.15,
        logs.clone().fold(f64::MIN, f64::max) + 0.15,
    );
    if high.floor() > low.ceil() { low..high } else { decades(logs) }
}

fn log(count: u64) -> f64 {
    (count.max(1) as f64).log10()
}

/// Puzzles per second: a row for each corpus, and a mark for each contestant.
pub fn throughput(run: &Run, contest: &Contest, width: u32) -> String {
    let rows = contest.by_corpus.len();
    let mut timed: Vec<usize> =
        contest.overall.iter().map(|standing| standing.contestant).collect();
    let all = || contest.by_corpus.iter().flatten();
    timed.retain(|&own| all().any(|it| it.contestant == own && it.ns_per_puzzle.is_some()));
    let mut marks = Vec::new();
    for (corpus, standings) in contest.by_corpus.iter().enumerate() {
        for standing in standings {
            // Each contestant has its own height in a row, so that equal speeds do not hide each other.
            let offset = timed
                .iter()
                .position(|&other| other == standing.contestant)
                .map_or(0.0, |place| 0.5 - (place as f64 + 0.5) / timed.len() as f64);
            marks.extend(standing.ns_per_puzzle.map(|ns| {
                (
                    standing.contestant,
                    (9.0 - ns.log10(), (rows - 1 - corpus) as f64 + offset * 0.55),
                )
            }));
        }
    }
    let names = shortened(run.meta.corpora.iter().map(|corpus| corpus.name.as_str()));
    let name = |row: f64| names.iter().nth_back(row as usize).cloned().unwrap_or_default();
    let left = room_for(&names);
    picture(legend(run, &timed), (width, 60 + 46 * rows as u32), |root, area| {
        let x = Axis {
            range: padded(marks.iter().map(|(_, point)| point.0)),
            title: "puzzles per second",
            label: &count_label,
        };
        let chart =
            frame(area, x, Axis { range: -0.5..rows as f64 - 0.5, title: "", label: &name }, left)?;
        marks
            .iter()
            .try_for_each(|(contestant, point)| mark(root, chart.backend_coord(point), *contestant))
    })
}

fn contestants_of(series: &[&Series]) -> Vec<usize> {
    series.iter().map(|series| series.entry.contestant).collect()
}

/// The number of puzzles that are solved within each time.
pub(crate) fn cactus(run: &Run, series: &[&Series]) -> String {
    let all = series.first().map_or(0, |series| series.results.len()) as f64;
    let step = round_step(all).max(1.0);
    let curve = |series: &&Series| -> Vec<Point> {
        let times = series.sorted_times();
        let points =
            (1..).zip(&times).map(|(solved, ns)| (ns.max(1.0).log10(), f64::from(solved) / step));
        let mut points: Vec<Point> = points.collect();
        let last = points.last().copied();
        // Points that are a pixel or two apart are drawn once.
        points.dedup_by(|next, kept| next.0 - kept.0 < 0.01 && next.1 - kept.1 < 0.04);
        points.extend(last);
        points
    };
    let curves: Vec<Vec<Point>> = series.iter().map(curve).collect();
    picture(legend(run, &contestants_of(series)), SMALL, |root, area| {
        let x = Axis {
            range: decades(curves.iter().flatten().map(|point| point.0)),
            title: "time of one puzzle alone",
            label: &time_label,
        };
        let label = |steps: f64| units::exact_tick(steps * step, step, units::COUNT_UNITS);
        let y = Axis { range: 0.0..all / step, title: "puzzles solved within it", label: &label };
        let mut chart = frame(area, x, y, 66)?;
        for (curve, contestant) in curves.iter().zip(contestants_of(series)) {
            chart.draw_series(LineSeries::new(
                curve.iter().copied(),
                colour(contestant).stroke_width(2),
            ))?;
            let half = curve.last().map_or(0.0, |last| last.1 / 2.0);
            if let Some(middle) = curve.iter().find(|point| point.1 >= half) {
                mark(root, chart.backend_coord(middle), contestant)?;
            }
        }
        Ok(())
    })
}

/// `title` is the name of `count`.
pub(crate) fn time_against(
    run: &Run,
    series: &[&Series],
    (title, count): (&str, Count),
    most_points: usize,
) -> String {
    let cloud = |series: &&Series| {
        thin(
            series
                .results
                .iter()
                .filter_map(|result| Some((log(count(&result.counts)?), log(result.time_ns?)))),
            most_points,
        )
    };
    let clouds: Vec<Vec<Point>> = series.iter().map(cloud).collect();
    picture(legend(run, &contestants_of(series)), SMALL, |root, area| {
        let x = Axis {
            range: decades(clouds.iter().flatten().map(|point| point.0)),
            title,
            label: &count_label,
        };
        let y = Axis {
            range: decades(clouds.iter().flatten().map(|point| point.1)),
            title: "time",
            label: &time_label,
        };
        let mut chart = frame(area, x, y, 76)?;
        for (cloud, contestant) in clouds.iter().zip(contestants_of(series)) {
            chart.draw_series(
                cloud
                    .iter()
                    .map(|&point| Circle::new(point, 2, colour(contestant).mix(0.4).filled())),
            )?;
        }
        // The legend's mark goes on each cloud's largest search.
        let largest = clouds.iter().map(|cloud| cloud.iter().max_by(|a, b| a.0.total_cmp(&b.0)));
        largest.zip(contestants_of(series)).try_for_each(|(point, contestant)| {
            point.map_or(Ok(()), |point| mark(root, chart.backend_coord(point), contestant))
        })
    })
}

/// Each puzzle's time under one contestant against its time under another.
pub(crate) fn head_to_head(run: &Run, [across, up]: [&Series; 2], most_points: usize) -> String {
    let points = thin(
        across
            .results
            .iter()
            .zip(&up.results)
            .filter_map(|(a, b)| Some((log(a.time_ns?), log(b.time_ns?)))),
        most_points,
    );
    let range = decades(points.iter().flat_map(|&(x, y)| [x, y]));
    let [x_title, y_title] =
        [across, up].map(|series| contestant_names(run).swap_remove(series.entry.contestant));
    picture(Vec::new(), (SMALL.0, SMALL.1 + 24), |_, area| {
        let axis = |title| Axis { range: range.clone(), title, label: &time_label };
        let mut chart = frame(area, axis(&x_title), axis(&y_title), 76)?;
        chart.draw_series(
            points.iter().map(|&point| Circle::new(point, 2, COLOURS[0].mix(0.4).filled())),
        )?;
        chart
            .draw_series(LineSeries::new([(range.start, range.start), (range.end, range.end)], INK))
            .map(drop)
    })
}

/// Keeps one point in each cell of a grid, as fine as `most` allows. Unlike a random sample, it
/// keeps the outliers.
fn thin(points: impl Iterator<Item = Point>, most: usize) -> Vec<Point> {
    let (mut points, mut cell) = (points.collect::<Vec<Point>>(), 0.01);
    while points.len() > most.max(4) {
        let mut taken = HashSet::new();
        points.retain(|(x, y)| taken.insert(((x / cell) as i64, (y / cell) as i64)));
        cell *= 1.3;
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_bounds_the_points_and_keeps_an_outlier() {
        let crowd = (0..100_000).map(|i| (f64::from(i % 317) / 300.0, f64::from(i % 313) / 300.0));
        let points = thin(crowd.chain([(6.0, 6.0)]), 500);
        assert!((200..=500).contains(&points.len()) && points.contains(&(6.0, 6.0)));
    }
}
