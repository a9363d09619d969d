CREATE INDEX solutions_by_player ON sudoku_solutions (display_name);
