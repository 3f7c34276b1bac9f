//! A temporary folder to run the program in.

use serde_json::Value;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use std::{fs, thread};
use tempfile::TempDir;

/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Two a side, with a side's or unit's entry on each line from the fifth.
pub const SCENARIO: &str = r#"(
    version: 1,
    name: "Scuffle",
    size: (12, 8),
    sides: [
        (name: "West", units: [
            (type: "swordsman", at: (1, 2), facing: E),
            (type: "archer", at: (1, 4), facing: E),
        ]),
        (name: "East", units: [
            (type: "swordsman", at: (10, 2), facing: W),
            (type: "archer", at: (10, 4), facing: W),
        ]),
    ],
)
"#;

pub struct TestFolder(TempDir);

impl TestFolder {
    /// With `SCENARIO` as `fight.ron`.
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("fight.ron", SCENARIO);
        fs::create_dir(folder.path("tmp")).unwrap();
        folder
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self::new();
        for (file, text) in files {
            folder.write(file, text);
        }
        folder
    }

    /// With one mod, `m`, of one file.
    pub fn with_lua(code: &str) -> Self {
        Self::with(&[("mods/m/init.lua", code)])
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), bytes).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// The arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_acies"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("TMPDIR", self.path("tmp"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        finish(&mut self.command(arguments))
    }

    /// The one line of JSON that a successful command prints.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).succeeds().json()
    }

    /// The digest at the end of `run`.
    #[track_caller]
    pub fn digest(&self, arguments: &str) -> String {
        self.json(&format!("run {arguments}"))["digest"].as_str().unwrap().to_owned()
    }
}

pub fn finish(command: &mut Command) -> Outcome {
    Running::start(command).finish()
}

/// A process that is ended when its test is.
pub struct Running {
    pub child: Child,
    pub stdout: Receiver<String>,
    pub stderr: Receiver<String>,
    label: String,
}

fn lines_of(pipe: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (sender, receiver) = channel();
    if let Some(pipe) = pipe {
        thread::spawn(move || {
            for line in BufReader::new(pipe).lines().map_while(Result::ok) {
                if sender.send(line).is_err() {
                    break;
                }
            }
        });
    }
    receiver
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        let stdout = lines_of(child.stdout.take());
        let stderr = lines_of(child.stderr.take());
        Self { child, stdout, stderr, label: format!("{:?}", command.get_args().collect::<Vec<_>>()) }
    }

    pub fn finish(mut self) -> Outcome {
        let deadline = Instant::now() + 3 * PATIENCE;
        while self.child.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "{} hangs", self.label);
            thread::sleep(Duration::from_millis(2));
        }
        let stdout = self.stdout.iter().map(|line| line + "\n").collect();
        let stderr = self.stderr.iter().map(|line| line + "\n").collect();
        Outcome { status: self.child.wait().unwrap().code(), stdout, stderr, label: self.label.clone() }
    }

    /// Skips lines of stdout until one is wanted.
    #[track_caller]
    pub fn wait_for(&self, what: &str, is_wanted: impl Fn(&str) -> bool) {
        while !is_wanted(&self.stdout.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("never saw {what}"))) {}
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    label: String,
}

impl Outcome {
    #[track_caller]
    fn require(self, holds: bool, what: &str) -> Self {
        let Self { status, stdout, stderr, label } = &self;
        assert!(holds, "{label} should {what}\nstatus: {status:?}\nstdout: {stdout:.2000}\nstderr: {stderr:.4000}");
        self
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        let holds = self.status == Some(status) && !self.stderr.contains("panicked");
        self.require(holds, &format!("exit with {status}"))
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0)
    }

    /// Exits with 1, and says each of these on stderr.
    #[track_caller]
    pub fn fails(self, words: &[&str]) -> Self {
        self.exits(1).says(words)
    }

    #[track_caller]
    pub fn says(self, words: &[&str]) -> Self {
        let said = self.stderr.replace('\\', "/");
        self.require(words.iter().all(|word| said.contains(word)), &format!("say {words:?}"))
    }

    #[track_caller]
    pub fn prints(self, words: &[&str]) -> Self {
        let holds = words.iter().all(|word| self.stdout.contains(word));
        self.require(holds, &format!("print {words:?}"))
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let [line] = self.json_lines().try_into().unwrap();
        line
    }
}

/// Runs every row of a table, even after one has failed.
#[track_caller]
pub fn each<Row>(rows: impl IntoIterator<Item = Row>, check: impl Fn(Row)) {
    let passes = |row| std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(row))).is_ok();
    let mut failed = Vec::new();
    for (index, row) in rows.into_iter().enumerate() {
        if !passes(row) {
            failed.push(index + 1);
        }
    }
    assert!(failed.is_empty(), "rows {failed:?} failed");
}

/// Replaces the first match, which must exist.
#[track_caller]
pub fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no {old:?} in {text}");
    text.replacen(old, new, 1)
}

/// The ways in which editors store the same text.
pub fn encodings(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{text}");
    let windows = text.replace('\n', "\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{windows}").encode_utf16().flat_map(bytes).collect();
    [marked.into_bytes(), windows.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
}
