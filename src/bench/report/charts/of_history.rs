//! The chart of one figure over several runs.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::canvas::*;
use super::names::shortened;
use crate::bench::history::{Figure, History, Track};
use crate::bench::report::units;
use crate::bench::stats::Ratio;

const MORE: RGBColor = COLOURS[1];
const LESS: RGBColor = COLOURS[2];

/// The axis spans at least this share of the values, so that a tiny change looks tiny.
const NARROWEST: f64 = 0.1;

/// A row for each run, so that there is room for its label.
pub(crate) fn track(history: &History, track: &Track) -> String {
    let labels = shortened(history.labels.iter().map(String::as_str));
    let row_of = |run: usize| (labels.len() - 1 - run) as f64;
    let ends = |value: Ratio| value.interval.unwrap_or((value.value, value.value));
    let values = || track.points.iter().filter_map(|point| Some((point, point.value.ok()?)));
    let high = values().map(|(_, value)| ends(value).1).fold(0.0, f64::max);
    let low = values().map(|(_, value)| ends(value).0).fold(high, f64::min);
    let margin = ((high - low).max(high * NARROWEST) / 2.0 * 1.2).max(0.01);
    let (low, high) = ((low.midpoint(high) - margin).max(0.0), low.midpoint(high) + margin);
    // Labels of times are wide, so there are few, but at least two.
    let has_two_labels = |step: &f64| (high / step).floor() > (low / step).ceil();
    let step = Some(round_step((high - low) * 1.3))
        .filter(has_two_labels)
        .unwrap_or(round_step(high - low));

    let (title, units) = match track.figure {
        Figure::Time { .. } => ("time per puzzle", units::TIME_UNITS),
        Figure::Count(what) => (what.name(), units::COUNT_UNITS),
    };
    picture(Vec::new(), (SMALL.0, 64 + 26 * labels.len() as u32), |root, area| {
        let x = Axis {
            range: low / step..high / step,
            title,
            label: &|it| units::exact_tick(it * step, step, units),
        };
        let label = |row: f64| labels.iter().nth_back(row as usize).cloned().unwrap_or_default();
        let y = Axis { range: -0.5..labels.len() as f64 - 0.5, title: "", label: &label };
        let mut chart = frame(area, x, y, room_for(&labels))?;
        let line = values().map(|(point, value)| (value.value / step, row_of(point.run)));
        chart.draw_series(LineSeries::new(line, COLOURS[0].mix(0.4)))?;
        for point in &track.points {
            let at = |value: f64| chart.backend_coord(&(value / step, row_of(point.run)));
            let value = match point.value {
                Ok(value) => value,
                Err(fault) => {
                    let style =
                        FONT.into_font().color(&MORE).pos(Pos::new(HPos::Center, VPos::Center));
                    root.draw_text(fault.name(), &style, at(low.midpoint(high)))?;
                    continue;
                }
            };
            root.draw(&PathElement::new(
                [at(ends(value).0), at(ends(value).1)],
                COLOURS[0].stroke_width(3),
            ))?;
            let (x, y) = at(value.value);
            let triangle = |tip: i32, colour: RGBColor| {
                Polygon::new([(x - 8, y - tip), (x + 8, y - tip), (x, y + tip)], colour.filled())
            };
            let marked = point.step.filter(|&step| history.is_marked(track.figure, step));
            match marked.and_then(|step| step.change.ratio) {
                Some(change) if change.value > 1.0 => root.draw(&triangle(-7, MORE))?,
                Some(_) => root.draw(&triangle(7, LESS))?,
                None => root.draw(&Circle::new((x, y), 4, COLOURS[0].filled()))?,
            }
        }
        Ok(())
    })
}
