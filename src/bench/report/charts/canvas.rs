//! What every chart is drawn on: colours, marks, a legend and axes.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

pub(super) type Point = (f64, f64);
pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Chart<'a, 'b> =
    ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(super) const FONT: (&str, u32) = ("sans-serif", 16);
pub(super) const INK: RGBColor = RGBColor(40, 44, 52);
const RULE: RGBColor = RGBColor(225, 228, 232);
pub(super) const SMALL: (u32, u32) = (400, 270);

/// Okabe and Ito's colours, which stay apart for colour-blind readers.
pub(super) const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    INK,
];

pub(super) fn colour(contestant: usize) -> RGBColor {
    COLOURS[contestant % COLOURS.len()]
}

/// A contestant's mark, so that colour is not the only thing that tells it from the others.
pub(super) fn mark(area: &Area<'_>, (x, y): (i32, i32), contestant: usize) -> Drawn {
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

/// A picture of `size`, under a `legend` of contestants and their names.
pub(super) fn picture(
    legend: Vec<(usize, String)>,
    (width, height): (u32, u32),
    draw: impl FnOnce(&Area<'_>, &Area<'_>) -> Drawn,
) -> String {
    let (mut x, mut y, mut entries) = (14, 14, Vec::new());
    for (contestant, name) in legend {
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

pub(super) struct Axis<'a> {
    pub(crate) range: Range<f64>,
    pub(crate) title: &'a str,
    /// The label at a whole number.
    pub(crate) label: &'a dyn Fn(f64) -> String,
}

pub(super) fn frame<'a, 'b>(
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

/// The room at the left of a chart whose rows have these names.
pub(super) fn room_for(names: &[String]) -> u32 {
    16 + 8 * names.iter().map(|name| name.chars().count()).max().unwrap_or(0) as u32
}

/// 1, 2 or 5 times a power of ten, of which two to five fill `span`.
pub(super) fn round_step(span: f64) -> f64 {
    let power = 10f64.powf((span / 5.0).log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|it| it * power)
        .find(|step| span / step <= 5.0)
        .unwrap_or(10.0 * power)
}
