//! A strategy from outside the crate.

use std::ops::ControlFlow::{self, Continue};

use ninefold::{
    CsvWriter, Mode, Options, OptionsError, Reader, Search, Solver, Status, Stop, Strategy, Sudoku,
};

use crate::PUZZLE;

/// Tries each digit in the first blank. With `IS_CARELESS`, it reports the puzzle as its own solution.
#[derive(Clone)]
struct InOrder<const IS_CARELESS: bool>;

impl<const IS_CARELESS: bool> Strategy for InOrder<IS_CARELESS> {
    const NAME: &'static str = if IS_CARELESS { "careless" } else { "in-order" };

    fn search(&mut self, puzzle: &Sudoku, search: &mut Search) -> ControlFlow<Stop> {
        let mut digits = *puzzle.digits();
        let Some(cell) = digits.iter().position(|&digit| digit == 0).filter(|_| !IS_CARELESS)
        else {
            return search.report(puzzle);
        };
        for digit in 1..=9 {
            digits[cell] = digit;
            let child = Sudoku::from_digits(digits).unwrap();
            if child.conflict().is_none() {
                search.enter(digit < 9)?;
                self.search(&child, search)?;
            }
        }
        Continue(())
    }
}

fn solver(options: Options) -> Solver {
    Solver::with_strategy(InOrder::<false>, &options).unwrap()
}

#[test]
fn it_gets_modes_budgets_counts_and_threads() {
    let puzzle: Sudoku = PUZZLE.parse().unwrap();
    let outcome = solver(Options::new()).solve_parallel(&[puzzle; 3])[2];
    assert_eq!((outcome.status(), outcome.strategy()), (Status::Unique, "in-order"));
    assert!(outcome.solution().unwrap().solves(&puzzle) && outcome.nodes() > outcome.guesses());
    let counted = solver(Options::new().mode(Mode::CountUpTo(5))).solve(&Sudoku::EMPTY);
    assert_eq!((counted.solution_count(), counted.is_exhaustive()), (5, false));
    let cut = solver(Options::new().max_nodes(10)).solve(&puzzle);
    assert_eq!((cut.status(), cut.nodes()), (Status::LimitReached, 10));
    assert!(solver(Options::new()).solve_grid(&"..4..32.3..41...".parse().unwrap()).is_err());
}

#[test]
fn it_writes_the_same_csv() {
    let mut csv = CsvWriter::new(Vec::new()).unwrap();
    Reader::new("in", PUZZLE.as_bytes())
        .solve(&solver(Options::new()), |record, result| csv.write(&record, &result))
        .unwrap();
    let csv = String::from_utf8(csv.into_inner()).unwrap();
    assert!(csv.contains(&format!("\nin,1,{PUZZLE},in-order,unique,1,534678912")), "{csv}");
}

#[test]
fn its_name_must_be_a_plain_word() {
    #[derive(Clone)]
    struct Formula;
    impl Strategy for Formula {
        const NAME: &'static str = "=1,2";

        fn search(&mut self, _: &Sudoku, _: &mut Search) -> ControlFlow<Stop> {
            Continue(())
        }
    }
    assert_eq!(
        Solver::with_strategy(Formula, &Options::new()).unwrap_err(),
        OptionsError::StrategyName("=1,2")
    );
}

#[cfg(feature = "bench")]
#[test]
fn a_benchmark_measures_it_and_catches_a_wrong_one() {
    let bench =
        || ninefold::Bench::new().corpus("one", &[PUZZLE.parse().unwrap()]).rounds(2).threads([1]);
    let careless = Solver::with_strategy(InOrder::<true>, &Options::new()).unwrap();
    let report = bench().solver(solver(Options::new())).solver(careless).run().unwrap();
    assert!(report.has_failure() && report.to_string().contains("breaks the rules"), "{report}");
    assert!(report.puzzles_per_second("in-order", "one", 1).is_some_and(|rate| rate > 0.0));
    assert_eq!(report.puzzles_per_second("careless", "one", 1), None);

    let folder = tempfile::tempdir().unwrap();
    report.save(folder.path()).unwrap();
    assert!(
        std::fs::read_to_string(folder.path().join("report.html")).unwrap().contains("in-order")
    );
    assert!(report.save(folder.path()).is_err());
    assert!(bench().run().unwrap_err().to_string().contains("needs a solver"));
    let twice = bench().solver(Solver::default()).solver(Solver::default()).run();
    assert_eq!(twice.unwrap_err().to_string(), "two solvers are named \"auto\"");
}
