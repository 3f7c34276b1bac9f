//! Drives the real window under Xvfb with xdotool, and follows it by its trace.
//! Run these with `cargo test --release --test window -- --ignored`.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread::sleep;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Only against a hang: nothing here is a test of speed.
const PATIENCE: Duration = Duration::from_secs(120);

const FIELD: &str = r#"(version: 1, name: "Field", dice: false, size: (30, 18), sides: [
    (name: "Red", player: Human, formations: [(type: "trial:block", at: (4, 9), facing: E, loose: true, units: {"swordsman": 9})]),
    (name: "Blue", units: [(type: "worker", at: (24, 9), stance: "passive"), (type: "worker", at: (29, 0), stance: "passive")])])"#;
const BLOCK: &str = "acies.register_formation('block', {\n  width = 3, bonus = { speed = 0.1 },\n})";

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// Whether a command succeeds. It fails the test if it does not end.
fn succeeds(command: &mut Command) -> bool {
    let mut process = Process(command.spawn().unwrap());
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(status) = process.0.try_wait().unwrap() {
            return status.success();
        }
        assert!(Instant::now() < deadline, "{command:?} hangs");
        sleep(Duration::from_millis(10));
    }
}

/// The lines of a pipe, which can be waited for with a time limit.
fn lines_of(pipe: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        for line in BufReader::new(pipe).lines().map_while(Result::ok) {
            if sender.send(line).is_err() {
                break;
            }
        }
    });
    receiver
}

struct Screen {
    game: Option<(Process, Receiver<String>)>,
    seen: Vec<String>,
    /// How many of those lines `expect` has passed.
    expected_up_to: usize,
    display: String,
    folder: TempDir,
    _server: Process,
}

impl Screen {
    fn new() -> Self {
        let arguments = ["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"];
        let server = Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Process(server.expect("these tests need Xvfb and xdotool: see the README"));
        let number = lines_of(server.0.stdout.take().unwrap()).recv_timeout(PATIENCE).expect("Xvfb did not start");
        let screen = Self {
            game: None,
            seen: Vec::new(),
            expected_up_to: 0,
            display: format!(":{number}"),
            folder: TempDir::new().unwrap(),
            _server: server,
        };
        screen.write("field.ron", FIELD);
        screen.write("mods/trial/init.lua", BLOCK);
        screen
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.folder.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    fn acies(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_acies"));
        command.args(arguments.split(' ')).current_dir(self.folder.path()).env("DISPLAY", &self.display);
        command.env("XDG_DATA_HOME", self.folder.path().join(".data"));
        command
    }

    fn play(&mut self, arguments: &str) {
        self.game = None;
        let mut game = Process(self.acies(arguments).env("ACIES_TRACE", "1").stderr(Stdio::piped()).spawn().unwrap());
        let trace = lines_of(game.0.stderr.take().unwrap());
        self.game = Some((game, trace));
        self.seen.clear();
        self.expected_up_to = 0;
        self.expect("trace board");
        self.xdotool("search --sync --name ^Acies$ windowmove --sync 0 0 windowfocus --sync");
    }

    /// The position of the first line of the trace, from `start` on, that holds `text`.
    fn wait_for(&mut self, start: usize, text: &str) -> usize {
        let deadline = Instant::now() + PATIENCE;
        for position in start.. {
            if position == self.seen.len() {
                let left = deadline.saturating_duration_since(Instant::now());
                let line = self.game.as_ref().unwrap().1.recv_timeout(left).ok().filter(|_| !left.is_zero());
                let latest = &self.seen[self.seen.len().saturating_sub(15)..];
                let line = line.unwrap_or_else(|| panic!("no {text:?} after:\n{}", latest.join("\n")));
                self.seen.push(line);
            }
            if self.seen[position].contains(text) {
                return position;
            }
        }
        unreachable!()
    }

    /// The next line of the trace that holds `text`.
    fn expect(&mut self, text: &str) -> String {
        let position = self.wait_for(self.expected_up_to, text);
        self.expected_up_to = position + 1;
        self.seen[position].clone()
    }

    fn xdotool(&self, script: &str) {
        assert!(succeeds(Command::new("xdotool").args(script.split_whitespace()).env("DISPLAY", &self.display)));
    }

    /// Waits until the window has taken all input so far. It takes a key only some frames after the one before.
    fn settle(&mut self) {
        let start = self.seen.len();
        self.xdotool("key F12");
        self.wait_for(start, "trace pressed F12");
    }

    fn input(&mut self, script: &str) {
        self.xdotool(script);
        self.settle();
    }

    fn key(&mut self, key: &str) {
        self.input(&format!("key {key}"));
    }

    /// The numbers in the latest line of the trace that `is_wanted`, waiting for one if need be.
    fn numbers(&mut self, is_wanted: impl Fn(&str) -> bool) -> Vec<f32> {
        let deadline = Instant::now() + PATIENCE;
        self.settle();
        while !self.seen.iter().any(|line| is_wanted(line)) {
            assert!(Instant::now() < deadline, "the trace never gave the place");
            self.settle();
        }
        let line = self.seen.iter().rev().find(|line| is_wanted(line)).unwrap();
        line.split([' ', '[', ']']).filter_map(|word| word.parse().ok()).collect()
    }

    fn tile(&mut self, x: i32, y: i32) -> String {
        let board = self.numbers(|line| line.starts_with("trace board"));
        format!("mousemove {:.0} {:.0}", board[0] + x as f32 * board[2], board[1] + y as f32 * board[2])
    }

    fn drag(&mut self, button: u8, from: (i32, i32), to: (i32, i32)) {
        let from = self.tile(from.0, from.1);
        let to = self.tile(to.0, to.1);
        self.input(&from);
        self.input(&format!("mousedown {button} {to} mouseup {button}"));
    }

    fn press(&mut self, widget: &str) {
        let is_wanted = |line: &str| line.starts_with("trace widget") && line.ends_with(&format!("] {widget}"));
        // A dialog moves once, when it has found its size.
        self.numbers(is_wanted);
        let place = self.numbers(is_wanted);
        self.input(&format!("mousemove {:.0} {:.0}", place[0], place[1]));
        self.input("click 1");
    }

    /// What a line of Lua comes to. The window is left in Play.
    fn console(&mut self, code: &str) -> String {
        self.key("c");
        self.input(&format!("type --delay 40 {code}"));
        self.key("Return");
        let answer = self.expect("trace console");
        self.key("Escape");
        self.press("Play");
        answer
    }

    fn signal(&self, signal: &str) {
        let process = self.game.as_ref().unwrap().0.0.id();
        assert!(succeeds(Command::new("sh").args(["-c", &format!("kill {signal} {process}")])));
    }

    fn is_running(&mut self) -> bool {
        self.game.as_mut().unwrap().0.0.try_wait().unwrap().is_none()
    }
}

fn last_word(line: &str) -> &str {
    line.rsplit(' ').next().unwrap()
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_player_forms_marches_attacks_undoes_edits_saves_and_reloads() {
    let mut screen = Screen::new();
    screen.play("play field.ron");
    screen.drag(1, (0, 6), (6, 12));
    screen.press("base:box");
    screen.expect("action done Form(");
    let formed = screen.expect("waiting turn 1 orders");

    screen.drag(3, (18, 9), (18, 9));
    screen.expect("action done Order(Formation(FormationId(0)), Move(Move { to: Some(Tile { x: 18, y: 9 })");
    screen.key("ctrl+z");
    assert_eq!(last_word(&screen.expect("undone")), last_word(&formed));
    screen.key("ctrl+y");
    screen.key("KP_Enter");
    screen.expect("waiting turn 2 orders");
    screen.key("r");
    assert!(!screen.expect(" orders ").contains("turn 3 "), "running on stopped in the middle of a march");
    screen.key("a");
    screen.drag(1, (24, 9), (26, 9));
    screen.expect("AttackArea(Assault { area: Area { centre: Tile { x: 24, y: 9 }, radius: 2 }");
    screen.key("r");
    screen.expect(" orders ");
    while !screen.console("battle:unit(10).alive").contains("false") {
        screen.key("r");
        assert!(!screen.expect(" orders ").contains("turn 30 "), "the Attack did not kill its worker");
    }

    screen.write("mods/trial/init.lua", &BLOCK.replace("0.1", "0.2"));
    screen.expect("reloaded trial:block: speed bonus 0.1 → 0.2");
    screen.write("mods/trial/init.lua", &BLOCK.replace("width", "widht"));
    while !screen.expect("reload failed").contains("init.lua:2") {}
    screen.write("mods/trial/init.lua", &BLOCK.replace("0.1", "0.3"));
    screen.expect("reloaded trial:block: speed bonus 0.2 → 0.3");

    screen.key("d");
    screen.press("Edit");
    screen.press("base:elephant");
    screen.drag(1, (2, 2), (2, 2));
    screen.expect("action done Edit(PlaceUnit(");
    screen.key("ctrl+q");
    screen.expect("asking about unsaved work");
    screen.press("Cancel");
    screen.key("ctrl+shift+s");
    screen.input("type --delay 60 ./edited");
    screen.key("Return");
    screen.expect("wrote ./edited.ron");
    let scenario = std::fs::read_to_string(screen.folder.path().join("edited.ron")).unwrap();
    assert!(
        scenario.contains(r#"(type: "elephant", at: (2, 2), facing: E)"#) && scenario.contains(r#"type: "box""#),
        "{scenario}"
    );

    assert!(succeeds(&mut screen.acies("run edited.ron --turns 1")));

    // Killed, as by a crash, once the autosave is there.
    screen.wait_for(0, "autosaved");
    screen.play("play demo");
    screen.press("Restore");
    screen.expect("opened Field");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_thousand_seeded_random_clicks_cause_no_panic() {
    let mut screen = Screen::new();
    screen.play("play demo");
    let mut state = 0x2545_F491_4F6C_DD1D_u64;
    let mut random = |below: u64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) % below
    };
    for _ in 0..20 {
        // Not on the File menu, which could quit.
        let mut click = |_| {
            format!(
                "mousemove {} {} sleep 0.02 click --delay 20 {} ",
                45 + random(1235),
                random(720),
                [1, 1, 3][random(3) as usize]
            )
        };
        screen.xdotool(&(0..50).map(&mut click).collect::<String>());
        screen.key("Escape");
    }
    screen.write("mods/trial/init.lua", "error('still alive')");
    screen.expect("still alive");
    assert!(screen.is_running() && !screen.seen.iter().any(|line| line.contains("panicked")));
    assert!(screen.seen.iter().any(|line| line.contains("action done")), "no click did anything");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_screenshot_shows_the_field() {
    let screen = Screen::new();
    assert!(succeeds(&mut screen.acies("play field.ron --screenshot shot.png --size 800x600")));
    let bytes = std::fs::read(screen.folder.path().join("shot.png")).unwrap();
    let mut picture = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; picture.output_buffer_size().unwrap()];
    picture.next_frame(&mut pixels).unwrap();
    let grass = pixels.chunks(3).filter(|pixel| pixel[1] > 130 && pixel[1] > pixel[0] && pixel[2] < 140).count();
    assert!(picture.info().size() == (800, 600) && grass > 50_000, "{grass} pixels of grass");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn dead_keys_compose_and_typing_fires_no_shortcut() {
    let mut screen = Screen::new();
    assert!(succeeds(Command::new("setxkbmap").arg("de").env("DISPLAY", &screen.display)));
    screen.play("play field.ron");
    // The window is stopped while the keys are typed, so it gets them all in one frame, as on a very busy machine.
    screen.signal("-STOP");
    screen.xdotool("key c Left quotedbl dead_circumflex e dead_acute shift+e dead_circumflex space quotedbl Return");
    screen.signal("-CONT");
    assert_eq!(screen.expect("trace console"), "trace console \"êÉ^\"");
    assert!(!screen.seen.iter().any(|line| line.contains("mode SetUp")));
}
