//! `ninefold._native`: it converts, and calls the library without the GIL. The Python package checks
//! the arguments and makes the arrays. `_native.pyi` has the types of this module.

mod audit;
mod convert;
mod errors;
mod generate;
mod grade;
mod hints;
mod human;
mod hunt;
mod isomorphs;
mod read;
mod rows;
mod sets;
mod solve;
mod workers;

// A fork happens under the GIL, so a lock that is only held under it is never copied while taken.
#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::audit::{check, objections};
    #[pymodule_export]
    use crate::convert::convert;
    #[pymodule_export]
    use crate::generate::generate;
    #[pymodule_export]
    use crate::grade::{grade, interval};
    #[pymodule_export]
    use crate::hints::Hints;
    #[pymodule_export]
    use crate::human::{rate, trace};
    #[pymodule_export]
    use crate::hunt::{all_minimal, climb, hunt_each, measure, near};
    #[pymodule_export]
    use crate::isomorphs::{canon, require_own_rules, shuffle, shuffle_pair};
    #[pymodule_export]
    use crate::read::{parse, parse_plain, read};
    #[pymodule_export]
    use crate::rows::{faulty_cells, require_classic, to_text};
    #[pymodule_export]
    use crate::solve::{Search, statuses};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
