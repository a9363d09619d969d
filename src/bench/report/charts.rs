//! The charts, as SVG. Each is small enough to read on a phone, and carries its own legend.
//!
//! Points are given as base-10 logarithms, on axes that are labelled at whole powers of ten.

use std::collections::HashSet;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::table::terminal_text;
use super::units;
use crate::bench::run::{Run, Series};
use crate::bench::stats::quantile;
use crate::bench::summary::Contest;

type Point = (f64, f64);
type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

const FONT: (&str, u32) = ("sans-serif", 16);
const INK: RGBColor = RGBColor(40, 44, 52);
const RULE: RGBColor = RGBColor(225, 228, 232);
const SMALL: (u32, u32) = (400, 270);

/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    INK,
];

fn colour(contestant: usize) -> RGBColor {
    COLOURS[contestant % COLOURS.len()]
}

/// A contestant's mark, so that colour is not the only thing that tells it from the others.
fn mark(area: &Area<'_>, (x, y): (i32, i32), contestant: usize) -> Drawn {
    let (solid, line) = (colour(contestant).filled(), colour(contestant).stroke_width(2));
    match contestant % 8 {
        0 => area.draw(&Circle::new((x, y), 5, solid)),
        1 => area.draw(&Rectangle::new([(x - 4, y - 4), (x + 5, y + 5)], solid)),
        2 => area.draw(&TriangleMarker::new((x, y + 1), 7, solid)),
        3 => area.draw(&Cross::new((x, y), 4, line)),
        4 => area.draw(&Circle::new((x, y), 5, line)),
        5 => area.draw(&Polygon::new([(x - 7, y), (x, y - 7), (x + 7, y), (x, y + 7)], solid)),
        6 => area.draw(&Rectangle::new([(x - 4, y - 4), (x + 4, y + 4)], line)),
        _ => area.draw(&Polygon::new([(x - 6, y - 5), (x + 6, y - 5), (x, y + 6)], solid)),
    }
}

fn short(name: &str) -> String {
    const LONGEST: usize = 16;
    let name = terminal_text(name);
    if name.chars().count() > LONGEST {
        name.chars().take(LONGEST - 1).chain(['…']).collect()
    } else {
        name
    }
}

/// A picture of `size`, under a legend of `contestants`.
fn picture(
    run: &Run,
    contestants: &[usize],
    (width, height): (u32, u32),
    draw: impl FnOnce(&Area<'_>, &Area<'_>) -> Drawn,
) -> String {
    let (mut x, mut y, mut entries) = (14, 14, Vec::new());
    for &contestant in contestants {
        let name = short(run.contestant_name(contestant));
        let room = 30 + 8 * name.chars().count() as i32;
        if x + room > width as i32 + 14 {
            (x, y) = (14, y + 20);
        }
        entries.push((contestant, name, (x, y)));
        x += room;
    }
    let (legend_height, mut svg) =
        (if entries.is_empty() { 0 } else { y as u32 + 10 }, String::new());
    let root =
        SVGBackend::with_string(&mut svg, (width, height + legend_height)).into_drawing_area();
    let style = FONT.into_font().color(&INK).pos(Pos::new(HPos::Left, VPos::Center));
    let entry = |(contestant, name, (x, y)): &(usize, String, (i32, i32))| {
        mark(&root, (*x, *y), *contestant).and(root.draw_text(name, &style, (x + 10, *y)))
    };
    let drawn = root
        .fill(&WHITE)
        .and(entries.iter().try_for_each(entry))
        .and(draw(&root, &root.margin(legend_height, 0, 0, 0)))
        .and(root.present());
    drop(root);
    drawn.map_or_else(|_| String::new(), |()| svg)
}

struct Axis<'a> {
    range: Range<f64>,
    title: &'a str,
    /// The label at a whole number.
    label: &'a dyn Fn(f64) -> String,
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

fn frame<'a, 'b>(
    area: &'a Area<'b>,
    x: Axis<'_>,
    y: Axis<'_>,
    left: u32,
) -> Result<Chart<'a, 'b>, DrawingAreaErrorKind<std::io::Error>> {
    // Asking for one label more than there are whole numbers makes plotters choose exactly those.
    let [x_labels, y_labels] =
        [&x, &y].map(|axis| (axis.range.end.floor() - axis.range.start.ceil()) as usize + 1);
    let mut chart = ChartBuilder::on(area)
        .margin(8)
        .margin_right(24)
        .x_label_area_size(42)
        .y_label_area_size(left)
        .build_cartesian_2d(x.range, y.range)?;
    let whole = |value: &f64, label: &dyn Fn(f64) -> String| {
        if (value - value.round()).abs() < 1e-6 { label(value.round()) } else { String::new() }
    };
    chart
        .configure_mesh()
        .x_labels(x_labels)
        .y_labels(y_labels)
        .x_label_formatter(&|value| whole(value, x.label))
        .y_label_formatter(&|value| whole(value, y.label))
        .x_desc(x.title)
        .y_desc(y.title)
        .max_light_lines(0)
        .bold_line_style(RULE)
        .axis_style(RULE)
        .label_style(FONT.into_font().color(&INK))
        .draw()?;
    Ok(chart)
}

/// Puzzles per second: a row for each corpus, and a mark for each contestant.
pub fn throughput(run: &Run, contest: &Contest, width: u32) -> String {
    let rows = contest.by_corpus.len();
    let timed: Vec<usize> = contest
        .overall
        .iter()
        .filter(|standing| !standing.is_wrong())
        .map(|standing| standing.contestant)
        .collect();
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
    let name = |row: f64| {
        rows.checked_sub(1 + row as usize)
            .map_or(String::new(), |corpus| short(run.corpus_name(corpus)))
    };
    let left =
        16 + 8 * (0..rows).map(|row| name(row as f64).chars().count()).max().unwrap_or(0) as u32;
    picture(run, &timed, (width, 60 + 46 * rows as u32), |root, area| {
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

/// The share of puzzles that are solved within a time.
pub fn latency(run: &Run, series: &[&Series]) -> String {
    let curve = |series: &&Series| -> Vec<Point> {
        let times = series.sorted_times();
        let shares = (0..=100).map(|percent| f64::from(percent) / 100.0);
        shares
            .filter_map(|share| Some((quantile(&times, share)?.max(1.0).log10(), share * 4.0)))
            .collect()
    };
    let curves: Vec<Vec<Point>> = series.iter().map(curve).collect();
    picture(run, &contestants_of(series), SMALL, |root, area| {
        let x = Axis {
            range: decades(curves.iter().flatten().map(|point| point.0)),
            title: "time of one puzzle alone",
            label: &time_label,
        };
        let y = Axis {
            range: 0.0..4.0,
            title: "solved within it",
            label: &|quarters| format!("{}%", quarters * 25.0),
        };
        let mut chart = frame(area, x, y, 66)?;
        for (curve, contestant) in curves.iter().zip(contestants_of(series)) {
            chart.draw_series(LineSeries::new(
                curve.iter().copied(),
                colour(contestant).stroke_width(2),
            ))?;
            curve
                .get(50)
                .map_or(Ok(()), |median| mark(root, chart.backend_coord(median), contestant))?;
        }
        Ok(())
    })
}

pub fn time_against_nodes(run: &Run, series: &[&Series], most_points: usize) -> String {
    let cloud = |series: &&Series| {
        thin(
            series
                .results
                .iter()
                .filter_map(|result| Some((log(result.nodes?), log(result.time_ns?)))),
            most_points,
        )
    };
    let clouds: Vec<Vec<Point>> = series.iter().map(cloud).collect();
    picture(run, &contestants_of(series), SMALL, |root, area| {
        let x = Axis {
            range: decades(clouds.iter().flatten().map(|point| point.0)),
            title: "nodes",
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
pub fn head_to_head(run: &Run, [across, up]: [&Series; 2], most_points: usize) -> String {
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
        [across, up].map(|series| short(run.contestant_name(series.entry.contestant)));
    picture(run, &[], (SMALL.0, SMALL.1 + 24), |_, area| {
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
