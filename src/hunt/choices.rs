//! The ways to choose some items of a list.

/// Each choice of so many indices below a bound, in lexical order.
#[derive(Default)]
pub(super) struct Choices {
    indices: Vec<usize>,
    bound: usize,
    /// Whether `indices` is a choice that has not been given.
    is_fresh: bool,
}

impl Choices {
    pub fn new(size: usize, bound: usize) -> Self {
        let is_fresh = size <= bound;
        Self { indices: if is_fresh { (0..size).collect() } else { Vec::new() }, bound, is_fresh }
    }

    /// About how many there are.
    pub fn count(size: usize, bound: usize) -> f64 {
        if size > bound {
            return 0.0;
        }
        (0..size).map(|taken| (bound - taken) as f64 / (taken + 1) as f64).product()
    }

    /// The indices are in ascending order.
    pub fn next(&mut self) -> Option<&[usize]> {
        if !std::mem::take(&mut self.is_fresh) {
            let size = self.indices.len();
            let moving = (0..size).rfind(|&nth| self.indices[nth] + size - nth < self.bound)?;
            let start = self.indices[moving] + 1;
            self.indices[moving..].iter_mut().zip(start..).for_each(|(index, next)| *index = next);
        }
        Some(&self.indices)
    }
}
