//! `ninefold._native`: it converts, and calls the library without the GIL. The Python package checks
//! the arguments and makes the arrays. `_native.pyi` has the types of this module.

mod arrow;
mod audit;
mod columns;
mod command;
mod convert;
mod errors;
mod files;
mod generate;
mod grade;
mod hints;
mod hunt;
mod isomorphs;
mod jobs;
mod read;
mod rows;
mod sets;
mod solve;
mod split;
mod trace;
mod workers;

// A fork happens under the GIL, so a lock that is only held under it is never copied while taken.
#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::arrow::Table;
    #[pymodule_export]
    use crate::audit::{check, objections};
    #[pymodule_export]
    use crate::columns::Columns;
    #[pymodule_export]
    use crate::command::run_command;
    #[pymodule_export]
    use crate::convert::convert;
    #[pymodule_export]
    use crate::generate::generate;
    #[pymodule_export]
    use crate::grade::{grade, pass_rates};
    #[pymodule_export]
    use crate::hints::Hints;
    #[pymodule_export]
    use crate::hunt::{Catalogue, catalogue, climb, near};
    #[pymodule_export]
    use crate::isomorphs::{require_own_rules, shuffle, shuffle_pair};
    #[pymodule_export]
    use crate::jobs::{canon, hunt, rate};
    #[pymodule_export]
    use crate::read::{parse, parse_plain, read};
    #[pymodule_export]
    use crate::rows::{faulty_cells, require_classic, to_text};
    #[pymodule_export]
    use crate::solve::{Search, statuses};
    #[pymodule_export]
    use crate::split::split;
    #[pymodule_export]
    use crate::trace::{trace, write_traces};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The hook belongs to this module alone. A panic that is not caught becomes an exception with its message, and
    /// one that the library catches, in a decoder of a damaged file, becomes an error.
    #[pymodule_init]
    fn keep_panics_quiet(_module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        std::panic::set_hook(Box::new(|_| {}));
        Ok(())
    }
}
