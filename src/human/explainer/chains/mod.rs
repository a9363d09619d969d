//! The cycles and chains of the scale, from 6.5 up.
//!
//! ```text
//! plain -> paths -> graph ----------+-> findings -> marks
//! forcing -> consequences -> inner -+
//! ```
//!
//! A nested chain closes a circle, because its inner techniques are chains again.

mod consequences;
mod findings;
mod forcing;
mod graph;
mod inner;
mod links;
mod marks;
mod paths;
mod patterns;
mod plain;

use self::findings::{Conclusion, Finding, Findings, Kind};
pub(super) use self::forcing::Forcer;
use self::marks::{Fact, Marks, mark_of};
use super::cores::Cores;
use crate::human::board::Board;
use crate::human::focus::Focus;
use crate::human::step::{Link, Step};

/// The caller has asked for an end before the search was complete.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Stopped;

/// Whether a long search should end. Any thread may ask.
pub(crate) type ShouldStop<'a> = &'a (dyn Fn() -> bool + Sync);

/// What a search may spend, and what it must give.
#[derive(Clone, Copy)]
pub(super) struct Limits<'a> {
    pub should_stop: ShouldStop<'a>,
    /// Where to look for idle threads.
    pub cores: Option<&'a Cores>,
    /// Whether a step needs its [`Link`]s.
    pub wants_links: bool,
}

impl Limits<'_> {
    fn check(&self) -> Result<(), Stopped> {
        if (self.should_stop)() { Err(Stopped) } else { Ok(()) }
    }
}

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

    fn name(self) -> &'static str {
        match self {
            Self::Nishio => "nishio",
            Self::Static => "forcing-chain",
            Self::Dynamic => "dynamic-chain",
            Self::Nested([]) => "dynamic-chain-plus",
            Self::Nested(_) => "nested-chain",
        }
    }
}

/// What a search works on.
#[derive(Clone, Copy)]
struct Position<'a> {
    marks: &'a Marks,
    /// `None` under an assumption, which may be wrong.
    solution: Option<&'a [u8]>,
    /// A technique that stays with one digit finds nothing for the others.
    digits: u64,
    limits: Limits<'a>,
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

    /// The winning step.
    pub fn find(
        self,
        (board, focus): (&Board, Focus),
        solution: &[u8],
        forcer: &mut Forcer,
        limits: Limits<'_>,
    ) -> Result<Option<Step>, Stopped> {
        let (marks, mut findings) = (&Marks::of(board), Findings::only_the_winner());
        self.search(
            Position { marks, solution: Some(solution), digits: focus.digits, limits },
            forcer,
            &mut findings,
        )?;
        let Some(winner) = findings.into_ranked().into_iter().next() else { return Ok(None) };
        let mut step = Step::default();
        if limits.wants_links {
            let links = self.links_of(&winner, board, forcer);
            let pattern = links.iter().map(|link| board.cover.mark(link.candidate));
            let cited = board.citing(pattern, &[]);
            step = Step { links, ..cited };
        }
        match winner.conclusion {
            Conclusion::Fact(fact) if fact.holds() => {
                step.place = Some(board.cover.candidate(mark_of(fact.candidate())));
            }
            _ => step = board.removing(step, winner.removals(marks).into_iter().map(mark_of)),
        }
        Ok(Some(step.scored(self.name_of(&winner), winner.rank.tenths)))
    }

    fn links_of(self, winner: &Finding, board: &Board, forcer: &Forcer) -> Vec<Link> {
        if self == Self::Plain {
            return links::of_path(&board.cover, &winner.proof);
        }
        let mut links = Vec::new();
        // Both sides of a contradiction come from one assumption.
        for ends in winner.ends.chunk_by(|first, second| first.0 == second.0) {
            let nodes = ends.iter().map(|&(_, node)| node);
            links::add_branch(&board.cover, forcer.consequences(ends[0].0), nodes, &mut links);
        }
        links
    }

    fn name_of(self, finding: &Finding) -> &'static str {
        let is_cycle = matches!(finding.conclusion, Conclusion::Removals(_));
        match (self, finding.rank.kind) {
            (Self::Plain, Kind::X) if is_cycle => "x-cycle",
            (Self::Plain, Kind::X) => "x-chain",
            (Self::Plain, Kind::Y) => "y-cycle",
            (Self::Plain, _) if is_cycle => "cycle",
            (Self::Plain, _) => "chain",
            (Self::Forcing(forcing), _) => forcing.name(),
        }
    }

    /// The names of its findings, each with its score in tenths before the length is added.
    pub fn techniques(self) -> Vec<(&'static str, u8)> {
        match self {
            Self::Plain => plain::TECHNIQUES.into(),
            Self::Forcing(forcing) => vec![(forcing.name(), forcing.tenths())],
        }
    }

    /// No finding of this family, or of a later one, scores less.
    pub fn least_tenths(self) -> u8 {
        match self {
            Self::Plain => plain::CYCLE_OF_ONE_KIND,
            Self::Forcing(forcing) => forcing.tenths(),
        }
    }
}
