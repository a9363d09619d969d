//! Somebody else's library as the aim of `hunt search`.

#[cfg(unix)]
pub(super) use self::unix::Outsider;
#[cfg(not(unix))]
pub(super) use self::unsupported::Outsider;

#[cfg(unix)]
mod unix {
    use std::sync::Arc;

    use anyhow::Result;
    use ninefold::hunt::Climb;
    use ninefold::lab::measure::LibraryScorer;
    use ninefold::lab::report::table::terminal_text;
    use ninefold::lab::report::units;

    use crate::cli::bench::outsiders::library_at;

    pub struct Outsider(Arc<LibraryScorer>);

    impl Outsider {
        /// `source` may have a name in front, as it has in `bench`.
        pub fn load(source: &str) -> Result<Self> {
            let named = source.split_once('=').filter(|(name, _)| !name.contains('/'));
            Ok(Self(
                LibraryScorer::new(library_at(named.map_or(source, |(_, rest)| rest))?)?.into(),
            ))
        }

        pub fn climb(&self) -> Climb {
            let scorer = self.0.clone();
            Climb::highest(move |puzzles| scorer.scores(puzzles))
        }

        pub fn in_words(&self, score: u64) -> String {
            if self.0.counts_guesses() {
                format!("{score} guesses")
            } else {
                units::time(score as f64)
            }
        }

        pub fn failure(&self) -> Option<String> {
            self.0.failure().map(terminal_text)
        }
    }
}

#[cfg(not(unix))]
mod unsupported {
    use anyhow::{Result, bail};
    use ninefold::hunt::Climb;

    /// There is none.
    pub enum Outsider {}

    impl Outsider {
        pub fn load(_: &str) -> Result<Self> {
            bail!("--library needs a Unix-like system")
        }

        pub fn climb(&self) -> Climb {
            match *self {}
        }

        pub fn in_words(&self, _: u64) -> String {
            match *self {}
        }

        pub fn failure(&self) -> Option<String> {
            match *self {}
        }
    }
}
