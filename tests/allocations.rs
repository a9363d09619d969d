//! The batch calls allocate nothing for each puzzle. This is a program of its own, for its allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ninefold::jobs::Solve;
use ninefold::{Generator, Grid, Hints, Job, Outcome, Reader, Shape, Sink, Solver};

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: it passes each call on to the system's allocator.
#[expect(unsafe_code, reason = "an allocator's trait is unsafe")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const PUZZLES: usize = 50_000;

#[track_caller]
fn assert_few_allocations(work: impl FnOnce()) {
    let before = ALLOCATIONS.load(Relaxed);
    work();
    let count = ALLOCATIONS.load(Relaxed) - before;
    assert!(count < PUZZLES / 20, "{count} allocations");
}

#[test]
fn digits_candidates_and_streams_allocate_far_less_than_once_a_puzzle() {
    let puzzles = Generator::new(1).generate(0..100).unwrap();
    let rows: Vec<[u8; 81]> = puzzles.iter().cycle().take(PUZZLES).map(|it| *it.digits()).collect();
    let text: String = puzzles.iter().cycle().take(PUZZLES).map(|it| format!("{it}\n")).collect();
    let (mut solutions, mut outcomes) = (rows.clone(), vec![Outcome::default(); PUZZLES]);
    let mut solver = Solver::default();

    assert_few_allocations(|| solver.solve_digits(&rows, &mut solutions, &mut outcomes).unwrap());
    let masks =
        rows.iter().map(|row| row.map(|digit| if digit == 0 { 0x1ff } else { 1 << (digit - 1) }));
    assert_few_allocations(|| solver.solve_candidates(masks, |_, _| {}).unwrap());
    assert_few_allocations(|| {
        let summary = Reader::new("in", text.as_bytes()).threads(1).solve(&solver, |_, _| Ok(()));
        assert_eq!(summary.unwrap().records, PUZZLES as u64);
    });

    let shape = Shape::boxes(2, 3).unwrap();
    let small = Generator::new(1).generate_grids(&shape, 0..100).unwrap();
    let values: Vec<u8> = small.iter().cycle().take(PUZZLES).flat_map(Grid::to_values).collect();
    let text: String = small.iter().cycle().take(PUZZLES).map(|it| format!("{it}\n")).collect();
    let (mut solutions, mut hints) = (values.clone(), Hints::default());
    assert_few_allocations(|| {
        solver.solve_values(&shape, &values, &mut solutions, &mut outcomes).unwrap()
    });
    hints.shape = Some(shape);
    assert_few_allocations(|| {
        let (reader, sink) =
            (Reader::new("in", text.as_bytes()).hints(hints).threads(1), Sink::new(|_| Ok(())));
        assert_eq!(Solve::default().run(reader, sink).unwrap().records, PUZZLES as u64);
    });
}
