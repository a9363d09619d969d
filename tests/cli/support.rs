//! Puzzles with known answers, and ways to run the binary.

use std::collections::HashMap;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub const PUZZLE: &str =
    ".....9..6..2.74.......1.8...43.....8....8..17.....5...57..2...3..83....12......75";
pub const SOLUTION: &str =
    "814539726362874159759216834143762598925483617687195342576921483498357261231648975";
/// `SOLUTION` with a rectangle of 8s and 7s open, and its other solution.
pub const TWO_WAYS: &str =
    ".14539.26362874159.59216.34143762598925483617687195342576921483498357261231648975";
pub const OTHER_WAY: &str =
    "714539826362874159859216734143762598925483617687195342576921483498357261231648975";
pub const IMPOSSIBLE: &str =
    "12345678.........9...............................................................";
pub const CLASH: &str =
    "77...............................................................................";
pub const EMPTY: &str =
    ".................................................................................";

/// How long a test waits for what should happen at once.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub fn ninefold(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ninefold"));
    command.args(args.split_whitespace()).current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn finish(command: Command, input: impl Into<Vec<u8>>) -> Run {
    let output = assert_cmd::Command::from_std(command)
        .write_stdin(input)
        .timeout(PATIENCE)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().expect("it was killed"),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

pub fn run(args: &str, input: impl Into<Vec<u8>>) -> Run {
    finish(ninefold(args), input)
}

/// The output of a run that must succeed in silence.
#[track_caller]
pub fn answers(args: &str, input: impl Into<Vec<u8>>) -> String {
    let run = run(&format!("{args} -q"), input);
    assert_eq!((run.status, run.err.as_str()), (0, ""), "{args}");
    run.out
}

pub fn lines(lines: &[&str]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

pub fn rows(puzzle: &str) -> String {
    (0..9).map(|row| format!("{}\n", &puzzle[row * 9..][..9])).collect()
}

/// The cells of `text` with `separator` between them, and `blank` for each dot.
pub fn apart(text: &str, separator: &str, blank: &str) -> String {
    let cells = text.chars().map(|cell| if cell == '.' { blank.into() } else { cell.to_string() });
    cells.collect::<Vec<String>>().join(separator)
}

/// The values of a JSON Lines text.
pub fn objects(text: &str) -> Vec<serde_json::Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub type Row = HashMap<String, String>;

pub fn table(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// A scratch folder in which commands run.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| std::fs::write(folder.path(name), text).unwrap());
        folder
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = ninefold(args);
        command.current_dir(self.0.path());
        command
    }

    /// A line of shell, in which `$0` is the binary.
    pub fn shell(&self, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", line, env!("CARGO_BIN_EXE_ninefold")]).current_dir(self.0.path());
        command
    }

    /// As `command`, but on Linux it hears Ctrl-C even if the tests, started with `&`, ignore it.
    #[cfg(unix)]
    pub fn interruptible(&self, args: &str) -> Command {
        let reset = if cfg!(target_os = "linux") { "env --default-signal" } else { "" };
        let mut command = self.shell(&format!(r#"exec {reset} "$0" "$@""#));
        command.args(args.split_whitespace());
        command
    }

    pub fn run(&self, args: &str) -> Run {
        finish(self.command(args), "")
    }

    /// Runs a command that must stop with status 2, name `cause`, and leave no new file.
    #[track_caller]
    pub fn assert_refused(&self, args: &str, cause: &str) {
        let (before, run) = (self.names(), self.run(args));
        assert!(run.status == 2 && run.err.contains(cause), "{args}: {} {}", run.status, run.err);
        assert_eq!(self.names(), before, "{args}");
    }

    /// Runs a command that must end with status 0, and returns its standard output.
    #[track_caller]
    pub fn succeed(&self, args: &str) -> String {
        let run = self.run(args);
        assert_eq!(run.status, 0, "{args}: {}", run.err);
        run.out
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

/// A running command, which is killed if the test fails.
pub struct Running(pub Child);

impl Running {
    pub fn start(mut command: Command) -> Self {
        Self(
            command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap(),
        )
    }

    pub fn send(&mut self, text: &str) {
        self.0.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    /// `name` is such as `INT`.
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Reads a little of its standard output, and closes that.
    pub fn close_output(&mut self) {
        self.0.stdout.take().unwrap().read_exact(&mut [0; 82]).unwrap();
        // A child that another test is starting may hold the pipe open for a moment.
        let own_end = format!("/proc/{}/fd/1", self.0.id());
        if let Ok(mut pipe) = std::fs::File::options().write(true).open(own_end) {
            wait_until(|| pipe.write(b"\n").is_err());
        }
    }

    /// Its exit status and standard error, with standard input still open.
    pub fn end(&mut self) -> (Option<i32>, String) {
        wait_until(|| self.0.try_wait().unwrap().is_some());
        let mut err = String::new();
        self.0.stderr.take().unwrap().read_to_string(&mut err).unwrap();
        (self.0.wait().unwrap().code(), err)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub fn wait_until(mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}
