CREATE TABLE sudoku_boards (
    id INTEGER PRIMARY KEY,
    full_board TEXT NOT NULL UNIQUE CHECK (length(full_board) = 81),
    skeleton TEXT NOT NULL CHECK (length(skeleton) = 81),
    difficulty INTEGER NOT NULL CHECK (difficulty BETWEEN 1 AND 3),
    creation_time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
) STRICT;

CREATE TABLE users (
    id INTEGER PRIMARY KEY,
    username TEXT NOT NULL UNIQUE COLLATE NOCASE,
    password_hash TEXT NOT NULL,
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    points_total INTEGER NOT NULL DEFAULT 0 CHECK (points_total >= 0),
    games_total INTEGER NOT NULL DEFAULT 0 CHECK (games_total = games_total_easy + games_total_medium + games_total_hard),
    games_total_easy INTEGER NOT NULL DEFAULT 0,
    games_total_medium INTEGER NOT NULL DEFAULT 0,
    games_total_hard INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX users_by_points ON users (points_total DESC);

CREATE TABLE sudoku_solutions (
    id INTEGER PRIMARY KEY,
    display_name TEXT NOT NULL,
    board_id INTEGER NOT NULL REFERENCES sudoku_boards,
    skeleton TEXT NOT NULL CHECK (length(skeleton) = 81),
    difficulty INTEGER NOT NULL CHECK (difficulty BETWEEN 1 AND 3),
    solution_duration_secs INTEGER NOT NULL CHECK (solution_duration_secs > 0),
    score INTEGER NOT NULL CHECK (score > 0),
    solution_time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
) STRICT;
CREATE INDEX solutions_by_score ON sudoku_solutions (score DESC);

-- Times here are milliseconds since 1970. Ids are never used again, since they name guests.
CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token_hash BLOB NOT NULL UNIQUE,
    user_id INTEGER REFERENCES users,
    guest_name TEXT NOT NULL,
    open_board_id INTEGER REFERENCES sudoku_boards,
    last_seen INTEGER NOT NULL
) STRICT;
CREATE INDEX sessions_by_age ON sessions (last_seen);

-- The boards that each player has seen. A player is a user's id, or minus a guest's session id.
CREATE TABLE plays (
    player INTEGER NOT NULL,
    board_id INTEGER NOT NULL REFERENCES sudoku_boards,
    opened_at INTEGER NOT NULL,
    is_scored INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (player, board_id)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER forget_guest AFTER DELETE ON sessions BEGIN
    DELETE FROM plays WHERE player = -old.id;
END;
