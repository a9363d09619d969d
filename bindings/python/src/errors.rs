//! The library's errors as exceptions, with advice in terms of keywords.

use std::fmt::Display;
use std::io;

use ninefold::{Foreign, OtherRules, Refusal, StreamError};
use pyo3::PyErr;
use pyo3::exceptions::{PyIsADirectoryError, PyOSError, PyValueError};

pub fn value_error(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// What the system refuses is an `OSError` of the usual subclass. The rest is the input's fault.
pub fn stream_error(error: StreamError) -> PyErr {
    let of_system = error.io_error().filter(|cause| cause.raw_os_error().is_some());
    match (of_system, error.refusal()) {
        (Some(cause), _) => {
            let message = cause.to_string();
            let message = message.split(" (os error").next().unwrap_or_default().to_owned();
            PyOSError::new_err((cause.raw_os_error(), message, error.file().map(str::to_owned)))
        }
        _ if error.io_error().is_some_and(|cause| cause.kind() == io::ErrorKind::IsADirectory) => {
            PyIsADirectoryError::new_err(error.to_string())
        }
        (None, Some(why)) => with_advice(&error, why),
        (None, None) => value_error(error),
    }
}

/// `error`, and the keyword that gets past its cause `why`, if there is one.
pub fn with_advice(error: impl Display, why: &Refusal) -> PyErr {
    let either = |keyword: &str, first: &dyn Display, second: &dyn Display| {
        format!("say which with {keyword}={first} or {keyword}={second}")
    };
    let quoted = |text: &dyn Display| format!("\"{text}\"");
    let pair = |first: usize, second: usize| format!("({first}, {second})");
    let advice = match why {
        Refusal::Foreign(Foreign::Xz) => "give lzma.open(path)".into(),
        Refusal::Foreign(Foreign::Bzip2) => "give bz2.open(path)".into(),
        Refusal::Foreign(Foreign::Binary) => "for UTF-16, give encoding=\"utf-16le\"".into(),
        Refusal::NotText => "name its encoding, as in encoding=\"latin1\"".into(),
        Refusal::OtherRules(OtherRules::Diagonals) => "give diagonal=True".into(),
        Refusal::OtherRules(OtherRules::Further(rules)) => format!("give rules={}", quoted(rules)),
        Refusal::OtherRules(OtherRules::Boxes { rows, columns }) => {
            format!("give box={}", pair(*rows, *columns))
        }
        Refusal::OtherRules(OtherRules::Regions) => {
            "give its map with regions=, or rules=\"latin\"".into()
        }
        Refusal::TwoLayouts([(a, _), (b, _)]) => either("input_format", &quoted(a), &quoted(b)),
        Refusal::Boxes { rows, columns } => {
            either("box", &pair(*rows, *columns), &pair(*columns, *rows))
        }
        Refusal::TwoSizes(size) => {
            either("box", &pair(*size, *size), &pair(size.isqrt(), size.isqrt()))
        }
        Refusal::TwoAlphabets([a, b]) => either("symbols", &quoted(a), &quoted(b)),
        Refusal::TwoSpacings([a, b]) => {
            either("gaps", &pair(a.above, a.between), &pair(b.above, b.between))
        }
        Refusal::UnevenSheet => "if it is sound, give its spacing with gaps=".into(),
        Refusal::TwoColumns(_) | Refusal::Margin { .. } => "say which with column=".into(),
        Refusal::FullGrids { full: column, .. } | Refusal::OnlySolutions(column) => {
            format!("to take the full grids, give column={column}")
        }
        _ => return value_error(error),
    };
    value_error(format!("{error}; {advice}"))
}
