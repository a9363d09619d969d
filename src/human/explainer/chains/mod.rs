//! The cycles and chains of the scale, from 6.5 up.
//!
//! ```text
//! plain -> sieve -------------------+-> findings -> marks
//! forcing -> consequences -> inner -+
//! ```
//!
//! A nested chain closes a circle, because its inner techniques are chains again.

mod consequences;
mod findings;
mod forcing;
mod inner;
mod marks;
mod plain;
mod sieve;

use self::findings::{Conclusion, Findings, Kind};
pub(super) use self::forcing::Forcer;
use self::marks::{Fact, Marks, mark_of};
use crate::human::board::Board;
use crate::human::step::Step;

/// The caller has asked for an end before the search was complete.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Stopped;

/// How the consequences of an assumption are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Forcing {
    /// Like `Dynamic`, with one digit and only for contradictions.
    Nishio,
    /// Along the links that the marks had before the assumption.
    Static,
    /// Each false candidate is removed, so that new links appear.
    Dynamic,
    /// Like `Dynamic`. When it is stuck, it tries some patterns, and then these chains.
    Nested(&'static [Family]),
}

/// One row of the scale. All of its findings compete.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Plain,
    Forcing(Forcing),
}

impl Forcing {
    pub const WITH_PATTERNS: Self = Self::Nested(&[]);
    pub const WITH_CHAINS: Self = Self::Nested(&[Family::Plain]);
    pub const WITH_STATIC: Self = Self::Nested(&[Family::Plain, Family::Forcing(Self::Static)]);
    pub const WITH_DYNAMIC: Self = Self::Nested(&[Family::Forcing(Self::Dynamic)]);
    pub const WITH_NESTED: Self =
        Self::Nested(&[Family::Forcing(Self::Dynamic), Family::Forcing(Self::WITH_CHAINS)]);

    /// The score before the length is added.
    fn tenths(self) -> u8 {
        match self {
            Self::Nishio => 75,
            Self::Static => 80,
            Self::Dynamic => 85,
            Self::Nested([]) => 90,
            Self::Nested([Family::Plain]) => 95,
            Self::Nested([Family::Plain, ..]) => 100,
            Self::Nested([_]) => 105,
            Self::Nested(_) => 110,
        }
    }
}

/// What a search works on.
#[derive(Clone, Copy)]
struct Position<'a> {
    marks: &'a Marks,
    /// `None` under an assumption, which may be wrong.
    solution: Option<&'a [u8]>,
    should_stop: &'a dyn Fn() -> bool,
}

impl Position<'_> {
    /// A fact that is right cannot be refuted, so no search need try that.
    fn may_be_wrong(&self, fact: Fact) -> bool {
        let mark = mark_of(fact.candidate());
        self.solution
            .is_none_or(|values| (usize::from(values[mark.cell]) == mark.digit + 1) != fact.holds())
    }
}

impl Family {
    fn search(
        self,
        position: Position<'_>,
        forcer: &mut Forcer,
        findings: &mut Findings,
    ) -> Result<(), Stopped> {
        match self {
            Self::Plain => plain::find(position, findings),
            Self::Forcing(forcing) => forcer.find(position, forcing, findings)?,
        }
        Ok(())
    }

    /// The winning step, with its score in tenths.
    pub fn find(
        self,
        board: &Board,
        solution: &[u8],
        forcer: &mut Forcer,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Option<(u8, Step)>, Stopped> {
        let (marks, mut findings) = (&Marks::of(board), Findings::only_the_winner());
        self.search(
            Position { marks, solution: Some(solution), should_stop },
            forcer,
            &mut findings,
        )?;
        let Some(winner) = findings.into_ranked().into_iter().next() else { return Ok(None) };
        let pattern = winner.proof.iter().rev().map(|step| mark_of(step.fact.candidate()));
        let is_cycle = matches!(winner.conclusion, Conclusion::Removals(_));
        let mut step =
            Step { technique: self.name(winner.rank.kind, is_cycle), ..board.citing(pattern, &[]) };
        match winner.conclusion {
            Conclusion::Fact(fact) if fact.holds() => {
                step.place = Some(board.cover.candidate(mark_of(fact.candidate())));
            }
            _ => step = board.removing(step, winner.removals(marks).into_iter().map(mark_of)),
        }
        Ok(Some((winner.rank.tenths, step)))
    }

    fn name(self, kind: Kind, is_cycle: bool) -> &'static str {
        match (self, kind) {
            (Self::Plain, Kind::X) if is_cycle => "x-cycle",
            (Self::Plain, Kind::X) => "x-chain",
            (Self::Plain, Kind::Y) => "y-cycle",
            (Self::Plain, _) if is_cycle => "cycle",
            (Self::Plain, _) => "chain",
            (Self::Forcing(Forcing::Nishio), _) => "nishio",
            (Self::Forcing(Forcing::Static), _) => "forcing-chain",
            (Self::Forcing(Forcing::Dynamic), _) => "dynamic-chain",
            (Self::Forcing(Forcing::Nested([])), _) => "dynamic-chain-plus",
            (Self::Forcing(Forcing::Nested(_)), _) => "nested-chain",
        }
    }
}
