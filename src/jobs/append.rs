//! The columns of results that `--append` puts after the input's own.

use crate::format::Added;

/// A column of results. Its name starts with `ninefold_`, which keeps it apart from the input's own.
pub(crate) struct Column {
    name: &'static str,
    is_number: bool,
}

impl Column {
    pub const fn text(name: &'static str) -> Self {
        Self { name, is_number: false }
    }

    pub const fn number(name: &'static str) -> Self {
        Self { name, is_number: true }
    }
}

/// `columns` with their `results`, which may end early or have empty ones.
pub(crate) fn filled(columns: &[Column], results: Vec<String>) -> Vec<Added> {
    let values = results.into_iter().chain(std::iter::repeat(String::new()));
    let fill = |(&Column { name, is_number }, value)| Added { name, value, is_number };
    columns.iter().zip(values).map(fill).collect()
}
