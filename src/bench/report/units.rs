//! Numbers as people read them. Data files keep them whole.

use crate::bench::stats::Ratio;

/// Three significant digits, or all the whole ones.
pub(crate) fn number(value: f64) -> String {
    let decimals = match value.abs() {
        ..9.995 => 2,
        ..99.95 => 1,
        _ => 0,
    };
    format!("{value:.decimals$}")
}

fn scaled(mut value: f64, units: [&'static str; 4]) -> (f64, &'static str) {
    let mut unit = 0;
    while value >= 999.5 && unit < 3 {
        (value, unit) = (value / 1000.0, unit + 1);
    }
    (value, units[unit])
}

pub(crate) const TIME_UNITS: [&str; 4] = [" ns", " µs", " ms", " s"];
pub(crate) const COUNT_UNITS: [&str; 4] = ["", "k", "M", "G"];

/// Nanoseconds, in the unit that suits them.
pub fn time(ns: f64) -> String {
    let (value, unit) = scaled(ns, TIME_UNITS);
    number(value) + unit
}

/// The time of one puzzle. It has none if it timed out.
pub(crate) fn time_or_timeout(ns: Option<u64>) -> String {
    ns.map_or("timed out".into(), |ns| time(ns as f64))
}

/// Such as `a, b and c`.
pub(crate) fn listed(items: &[impl ToString]) -> String {
    let items: Vec<String> = items.iter().map(ToString::to_string).collect();
    match &items[..] {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// Puzzles per second.
pub(crate) fn rate(ns_per_puzzle: f64) -> String {
    let (value, unit) = scaled(1e9 / ns_per_puzzle, COUNT_UNITS);
    number(value) + unit
}

/// A round time on an axis.
pub(crate) fn time_tick(ns: f64) -> String {
    let (value, unit) = scaled(ns, TIME_UNITS);
    format!("{value:.0}{unit}")
}

/// A round count on an axis.
pub(crate) fn count_tick(count: f64) -> String {
    let (value, unit) = scaled(count, COUNT_UNITS);
    if value < 0.99 {
        format!("{value:.3}").trim_end_matches('0').into()
    } else {
        format!("{value:.0}{unit}")
    }
}

/// A multiple of `step` on an axis, with the digits that tell it from the next.
pub(crate) fn exact_tick(value: f64, step: f64, units: [&'static str; 4]) -> String {
    let (shown, unit) = scaled(value, units);
    let step = if value == 0.0 { 1.0 } else { step * shown / value };
    let decimals = (-(step.log10() + 1e-9).floor()).max(0.0) as usize;
    format!("{shown:.decimals$}{unit}")
}

/// A ratio and its interval, with each number worded by `word`.
pub(crate) fn ratio(ratio: Ratio, word: fn(f64) -> String) -> String {
    let interval = ratio.interval.map(|(low, high)| format!(" ({} to {})", word(low), word(high)));
    word(ratio.value) + &interval.unwrap_or_default()
}

pub(crate) fn threads(count: usize) -> String {
    format!("{count} thread{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn percent_change(ratio: f64) -> String {
    format!("{:+.1}%", (ratio - 1.0) * 100.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_up_moves_to_the_next_unit() {
        assert_eq!(
            [0.5, 99.96, 999.4, 999.6, 12_345.0, 4e12].map(time),
            ["0.50 ns", "100 ns", "999 ns", "1.00 µs", "12.3 µs", "4000 s"]
        );
        assert_eq!(rate(250.0), "4.00M");
        assert_eq!([0.1, 1.0, 1e4].map(count_tick), ["0.1", "1", "10k"]);
        let ticks = [(0.0, 500.0), (1500.0, 500.0), (4120.0, 20.0), (3.5, 0.5)];
        assert_eq!(
            ticks.map(|(it, step)| exact_tick(it, step, COUNT_UNITS)),
            ["0", "1.5k", "4.12k", "3.5"]
        );
    }
}
