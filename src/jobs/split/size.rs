//! The size of a part, as it is asked for and as a number of records.

use std::fmt;
use std::str::FromStr;

use super::SplitError;

/// How many records a part of a [`Split`](super::Split) gets. It parses from `1000`, `5%` or `rest`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PartSize {
    /// So many records.
    Count(u64),
    /// So many of each hundred records.
    Percent(f64),
    /// The records that no other part takes.
    Rest,
}

impl FromStr for PartSize {
    type Err = SplitError;

    fn from_str(text: &str) -> Result<Self, SplitError> {
        let text = text.trim();
        let size = match text.strip_suffix('%') {
            Some(percent) => percent.trim_end().parse().ok().map(Self::Percent),
            None if text.eq_ignore_ascii_case("rest") => Some(Self::Rest),
            None => text.parse().ok().map(Self::Count),
        };
        size.filter(|size| size.is_sound()).ok_or_else(|| no_size(text))
    }
}

impl fmt::Display for PartSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => write!(f, "{count}"),
            Self::Percent(percent) => write!(f, "{percent}%"),
            Self::Rest => f.write_str("rest"),
        }
    }
}

fn no_size(text: &str) -> SplitError {
    SplitError::Request(format!(
        "{text:?} is no size of a part; give a count above 0 such as 1000, a share such as 5%, or rest"
    ))
}

impl PartSize {
    fn is_sound(self) -> bool {
        match self {
            Self::Count(count) => count > 0,
            Self::Percent(percent) => percent > 0.0 && percent <= 100.0,
            Self::Rest => true,
        }
    }
}

/// The number of a record's part is kept in one byte.
const MOST_PARTS: usize = 200;

/// Checks what can be checked before any record is read.
pub(super) fn check(sizes: &[PartSize]) -> Result<(), SplitError> {
    /// Shares such as 33.3% and 66.7% may add up to a little more than 100 in floats.
    const ROUNDING: f64 = 1e-9;

    if let Some(size) = sizes.iter().find(|size| !size.is_sound()) {
        return Err(no_size(&size.to_string()));
    }
    let percent_of = |size: &PartSize| if let PartSize::Percent(own) = *size { own } else { 0.0 };
    let why = if !(1..=MOST_PARTS).contains(&sizes.len()) {
        format!("a split has from 1 to {MOST_PARTS} parts, not {}", sizes.len())
    } else if sizes.iter().filter(|&&size| size == PartSize::Rest).count() > 1 {
        "only one part can take the rest".into()
    } else if sizes.iter().map(percent_of).sum::<f64>() > 100.0 + ROUNDING {
        "the shares of the parts add up to more than 100%".into()
    } else {
        return Ok(());
    };
    Err(SplitError::Request(why))
}

/// The records that each of the named `parts` should get, out of `total`. None is 0.
pub(super) fn counts(parts: &[(&str, PartSize)], total: u64) -> Result<Vec<u64>, SplitError> {
    // The running sum of the shares is rounded, so that shares of 100% in all leave nothing over.
    let (mut percent_so_far, mut records_so_far) = (0.0, 0);
    let mut count_of = |size: PartSize| match size {
        PartSize::Count(count) => count,
        PartSize::Rest => 0,
        PartSize::Percent(percent) => {
            percent_so_far += percent;
            let before = records_so_far;
            records_so_far = (total as f64 * percent_so_far / 100.0).round() as u64;
            records_so_far - before
        }
    };
    let mut counts: Vec<u64> = parts.iter().map(|&(_, size)| count_of(size)).collect();
    let asked = counts.iter().copied().fold(0, u64::saturating_add);
    let rest = total.checked_sub(asked).ok_or_else(|| {
        SplitError::Request(format!(
            "the parts ask for {asked} records, and there are only {total}"
        ))
    })?;
    for (count, &(name, size)) in counts.iter_mut().zip(parts) {
        if size == PartSize::Rest {
            *count = rest;
        }
        if *count == 0 {
            return Err(SplitError::Request(format!(
                "{name} would be empty, since its size is {size} of {total} records"
            )));
        }
    }
    Ok(counts)
}
