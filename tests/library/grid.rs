//! The public grid API.

use ninefold::{Grid, GridError, Options, Pos, Shape, Solver, Status};

#[test]
fn peers_are_the_cells_that_share_a_row_a_column_or_a_box() {
    for order in 2..=5 {
        let grid = Grid::of_order(order).unwrap();
        assert_eq!(
            (grid.order(), grid.size(), grid.symbols().iter().len()),
            (Some(order), order * order, order * order)
        );
        for pos in grid.positions() {
            let those = |shares: &dyn Fn(Pos) -> bool| {
                grid.positions().filter(|&other| other != pos && shares(other)).collect::<Vec<_>>()
            };
            let in_box = |other: Pos| {
                (other.row / order, other.column / order) == (pos.row / order, pos.column / order)
            };
            assert_eq!(grid.row_peers(pos).unwrap(), those(&|other| other.row == pos.row));
            assert_eq!(grid.column_peers(pos).unwrap(), those(&|other| other.column == pos.column));
            assert_eq!(grid.box_peers(pos).unwrap(), those(&in_box));
            let peers = grid.peers(pos).unwrap();
            assert_eq!(
                peers,
                those(&|other| other.row == pos.row || other.column == pos.column || in_box(other))
            );
            assert_eq!(peers.len(), 3 * (order * order - 1) - 2 * (order - 1));
        }
    }
}

#[test]
fn other_shapes_have_their_own_peers() {
    let wide_boxes = Grid::new(Shape::boxes(2, 3).unwrap());
    assert_eq!(
        wide_boxes.box_peers((2, 3)).unwrap(),
        [(2, 4), (2, 5), (3, 3), (3, 4), (3, 5)].map(Pos::from)
    );
    let diagonal = Grid::new(Shape::of_order(3).unwrap().with_diagonals());
    assert_eq!(
        [(4, 4), (0, 0), (0, 1)].map(|pos| diagonal.peers(pos).unwrap().len()),
        [32, 26, 20]
    );
    let jigsaw = Grid::new(Shape::regions("AAAB CABB CCDB CDDD").unwrap());
    assert_eq!(jigsaw.box_peers((1, 1)).unwrap(), [(0, 0), (0, 1), (0, 2)].map(Pos::from));
}

#[test]
fn what_is_out_of_range_is_an_error_and_changes_nothing() {
    let mut grid = Grid::of_order(2).unwrap();
    for pos in [(4, 0), (0, 4), (usize::MAX, usize::MAX)] {
        assert!(grid.get(pos).unwrap_err().to_string().ends_with("is outside a 4x4 grid"));
        assert!(
            grid.set(pos, None).is_err()
                && grid.peers(pos).is_err()
                && grid.candidates(pos).is_err()
        );
    }
    for value in [0, 5, 255] {
        assert!(matches!(grid.set((0, 0), Some(value)), Err(GridError::Value { .. })));
        assert!(grid.set_candidates((0, 0), [1, value]).is_err());
    }
    assert_eq!(grid, Grid::of_order(2).unwrap());
    assert!(
        [0, 1, 9, usize::MAX]
            .into_iter()
            .all(|order| matches!(Grid::of_order(order), Err(GridError::Size(_))))
    );
    assert!(
        Grid::from_values(grid.shape().clone(), &[0; 15]).is_err()
            && Grid::from_values(grid.shape().clone(), &[5; 16]).is_err()
    );
    assert!(grid.with_symbols("1-9".parse().unwrap()).is_err());
    assert_eq!(
        Shape::regions("AAAA AABB CCCC DDDD").unwrap_err().to_string(),
        "the region 'A' has 6 cells, not 4"
    );
}

#[test]
fn cells_keep_their_values_up_to_the_largest_size() {
    let mut grid = Grid::of_order(8).unwrap();
    grid.set((63, 62), Some(64)).unwrap();
    assert!(
        grid.cells()
            .filter(|(_, value)| value.is_some())
            .eq([(Pos { row: 63, column: 62 }, Some(64))])
    );
    assert!(grid.to_string().ends_with(". 64 ."));
    grid.set((0, 62), Some(64)).unwrap();
    assert_eq!(grid.conflict().unwrap().to_string(), "r1c63 and r64c63 both hold 64 in column 63");
    grid.set((63, 62), None).unwrap();
    assert_eq!((grid.clues(), grid.candidates((63, 62)).unwrap().len()), (1, 64));
}

#[test]
fn a_cell_without_candidates_means_no_solution() {
    let mut grid = Grid::of_order(3).unwrap();
    grid.set_candidates((4, 4), []).unwrap();
    for strategy in ["auto", "lanes", "wide", "dlx", "backtrack", "sat"] {
        let outcome =
            Solver::new(&Options::new().strategy(strategy)).unwrap().solve_grid(&grid).unwrap();
        assert_eq!(outcome.status(), Status::NoSolution, "{strategy}");
    }
}

#[test]
fn a_strategy_says_which_shapes_it_cannot_take() {
    let error = Solver::new(&Options::new().strategy("lanes"))
        .unwrap()
        .solve_grid(&Grid::of_order(5).unwrap())
        .unwrap_err();
    assert!(error.to_string().starts_with(
        "the strategy lanes cannot solve 25x25 puzzles; choose from auto, learn, dlx, backtrack, sat"
    ));
}

#[test]
fn the_largest_grid_is_solved_by_a_search_thousands_of_moves_deep() {
    let full: Vec<u8> =
        (0..4096).map(|cell| ((cell / 64 * 8 + cell / 512 + cell) % 64 + 1) as u8).collect();
    let values: Vec<u8> = full
        .iter()
        .enumerate()
        .map(|(cell, &value)| if cell * 37 % 101 < 25 { 0 } else { value })
        .collect();
    let puzzle = Grid::from_values(Shape::of_order(8).unwrap(), &values).unwrap();
    for strategy in ["auto", "dlx", "sat"] {
        let options = Options::new().strategy(strategy).mode(ninefold::Mode::First);
        assert!(
            Solver::new(&options)
                .unwrap()
                .solve_grid(&puzzle)
                .unwrap()
                .solution()
                .unwrap()
                .solves(&puzzle),
            "{strategy}"
        );
    }
}
