PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE sudoku_boards (
    id INTEGER PRIMARY KEY,
    full_board TEXT NOT NULL UNIQUE CHECK (length(full_board) = 81),
    skeleton TEXT NOT NULL CHECK (length(skeleton) = 81),
    difficulty INTEGER NOT NULL CHECK (difficulty BETWEEN 1 AND 3),
    creation_time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
) STRICT;
INSERT INTO sudoku_boards VALUES(1,'793821654214756398568394127382419576156287943479563812847135269635942781921678435','.....1...2.47....8..8.9.1.7......5.61.62.79.34.9......8.7.3.2..6....27.1...6.....',2,'2026-12-31T21:57:36Z');
INSERT INTO sudoku_boards VALUES(2,'291837645836145297574692813312478569785926134469351728148769352623584971957213486','.9...7...8.61....7.746....3....78...7.......4...35....1....935.6....49.1...2...8.',3,'2026-12-31T21:57:36Z');
INSERT INTO sudoku_boards VALUES(3,'148975263963412785572863149637591824485237691291648357356724918724189536819356472','.4.9.5..396.4.2785.7.......6..59.82...5...6...91.48..7.......1.7241.9.368..3.6.7.',1,'2026-12-31T21:57:36Z');
INSERT INTO sudoku_boards VALUES(4,'623981574718645329594723618832169457471358296965472831147536982259814763386297145','6.39..574.....53.....723..88.2..94..4.13.82.6..54..8.11..536.....98.....386..71.5',1,'2026-12-31T21:57:36Z');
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
INSERT INTO users VALUES(1,'ada','$argon2id$v=19$m=19456,t=2,p=1$vPq7UPZVcZijXTqusUzlOA$w04iH0CFSiMhkkrEq1uNPt58Fo1aJk3NK640deszYhk','2026-12-31T21:57:36Z',3225,1,0,1,0);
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
INSERT INTO sudoku_solutions VALUES(1,'ada',1,'.....1...2.47....8..8.9.1.7......5.61.62.79.34.9......8.7.3.2..6....27.1...6.....',2,1,3225,'2026-12-31T21:57:36Z');
INSERT INTO sudoku_solutions VALUES(2,'Guest Lucky Lynx 88',3,'.4.9.5..396.4.2785.7.......6..59.82...5...6...91.48..7.......1.7241.9.368..3.6.7.',1,1,1612,'2026-12-31T21:57:36Z');
CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token_hash BLOB NOT NULL UNIQUE,
    user_id INTEGER REFERENCES users,
    guest_name TEXT NOT NULL,
    open_board_id INTEGER REFERENCES sudoku_boards,
    last_seen INTEGER NOT NULL
) STRICT;
INSERT INTO sessions VALUES(1,X'9df245e7f584a3272fbe3cea1473af9e27ea047f1faf006fbb185f60eb3258bf',1,'Guest Nimble Hare 55',1,1798754256653);
INSERT INTO sessions VALUES(2,X'30db1233b84adba4100ae0d36101e1898584149c0ff721292a9db5fadd834a0c',NULL,'Guest Lucky Lynx 88',4,1798754256694);
CREATE TABLE plays (
    player INTEGER NOT NULL,
    board_id INTEGER NOT NULL REFERENCES sudoku_boards,
    opened_at INTEGER NOT NULL,
    is_scored INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (player, board_id)
) STRICT, WITHOUT ROWID;
INSERT INTO plays VALUES(-2,3,1798754256694,1);
INSERT INTO plays VALUES(-2,4,1798754256715,0);
INSERT INTO plays VALUES(1,1,1798754256692,1);
INSERT INTO plays VALUES(1,2,1798754256690,0);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('sessions',2);
CREATE INDEX users_by_points ON users (points_total DESC);
CREATE INDEX solutions_by_score ON sudoku_solutions (score DESC);
CREATE INDEX sessions_by_age ON sessions (last_seen);
CREATE TRIGGER forget_guest AFTER DELETE ON sessions BEGIN
    DELETE FROM plays WHERE player = -old.id;
END;
CREATE INDEX solutions_by_player ON sudoku_solutions (display_name);
COMMIT;
