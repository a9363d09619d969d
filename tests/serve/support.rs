//! The real server on a real file, and a client with one cookie.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use ninefold::Solver;
use serde_json::Value;

pub const PASSWORD: &str = "correct horse";

pub fn command(database: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ninefold"));
    command.args(["serve", "--listen", "127.0.0.1:0", "--db"]).arg(database);
    command
}

/// The [`command`], after `prefix` in a shell.
#[cfg(unix)]
pub fn command_through(prefix: &str, database: &Path) -> Command {
    let (own, mut shell) = (command(database), Command::new("sh"));
    shell
        .args(["-c", &format!(r#"{prefix} exec "$0" "$@""#)])
        .arg(own.get_program())
        .args(own.get_args());
    shell
}

pub struct Server {
    pub child: Child,
    pub url: String,
    pub file: PathBuf,
    _folder: tempfile::TempDir,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[], |_| {})
    }

    /// `prepare` gets the database's path before the server does.
    pub fn with(flags: &[&str], prepare: impl FnOnce(&Path)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("game.db");
        prepare(&file);
        let (child, url) = launch(command(&file).args(flags));
        Self { child, url, file, _folder: folder }
    }

    /// Starts it again once it has been killed.
    pub fn restart(&mut self) {
        self.restart_with(command(&self.file));
    }

    pub fn restart_with(&mut self, mut command: Command) {
        self.child.wait().unwrap();
        (self.child, self.url) = launch(&mut command);
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(&self.file).unwrap()
    }

    pub fn number(&self, query: &str) -> i64 {
        self.database().query_row(query, [], |row| row.get(0)).unwrap()
    }

    pub fn guest(&self) -> Client {
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        Client { agent: config.build().into(), url: self.url.clone(), cookie: String::new() }
    }

    pub fn user(&self, name: &str) -> Client {
        let mut client = self.guest();
        assert_eq!(client.auth("new", name, PASSWORD).0, 201);
        client
    }
}

fn launch(command: &mut Command) -> (Child, String) {
    let (mut child, mut line) = (command.stdout(Stdio::piped()).spawn().unwrap(), String::new());
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
    (child, line[line.find("http://127.0.0.1:").expect("it names its address")..].trim().into())
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// A status and its JSON.
pub type Reply = (u16, Value);

#[derive(Clone)]
pub struct Client {
    pub agent: ureq::Agent,
    pub url: String,
    /// As the server set it, with its attributes.
    pub cookie: String,
}

impl Client {
    /// A POST if there is a form. It fails if the server is gone.
    pub fn call(
        &mut self,
        route: &str,
        form: Option<&[(&str, &str)]>,
    ) -> Result<Reply, ureq::Error> {
        let (url, cookie) =
            (format!("{}api/v1/{route}", self.url), self.cookie.split(';').next().unwrap());
        let mut response = match form {
            None => self.agent.get(url).header("cookie", cookie).call(),
            Some(form) => {
                self.agent.post(url).header("cookie", cookie).send_form(form.iter().copied())
            }
        }?;
        if let Some(cookie) = response.headers().get("set-cookie") {
            self.cookie = cookie.to_str().unwrap().into();
        }
        let (status, text) = (response.status().as_u16(), response.body_mut().read_to_string()?);
        let body =
            if status == 204 { Value::Null } else { serde_json::from_str(&text).expect(&text) };
        if status >= 400 {
            assert!(
                body["reason"].is_string()
                    && ["warning", "danger"].contains(&body["severity"].as_str().unwrap())
            );
        }
        Ok((status, body))
    }

    pub fn get(&mut self, route: &str) -> Reply {
        self.call(route, None).unwrap()
    }

    pub fn auth(&mut self, route: &str, name: &str, password: &str) -> Reply {
        self.call(&format!("auth/{route}"), Some(&[("username", name), ("password", password)]))
            .unwrap()
    }

    /// The board of `new?…` or `replay?…`.
    #[track_caller]
    pub fn open(&mut self, route: &str) -> Value {
        let (status, board) = self.get(&format!("play/{route}"));
        assert_eq!(status, 201, "{board}");
        board
    }

    pub fn submit(&mut self, board: &Value, solved: &str) -> Result<Reply, ureq::Error> {
        let (id, skeleton) =
            (board["board_id"].to_string(), board["board_skeleton"].as_str().unwrap());
        self.call(
            "play/submit",
            Some(&[("board_id", &id), ("board_skeleton", skeleton), ("solved_board", solved)]),
        )
    }

    pub fn solve(&mut self, board: &Value) -> Reply {
        self.submit(board, &solution(board)).unwrap()
    }
}

/// It insists that there is exactly one.
pub fn solution(board: &Value) -> String {
    let puzzle = board["board_skeleton"].as_str().unwrap().parse().unwrap();
    Solver::default().solve(&puzzle).solution().unwrap().to_string()
}
