//! Writing a file that the user named, without destroying one of another kind.

use super::{Document, Scenario, ShareNote, decode, write_atomically};
use crate::rules::Fault;
use std::io::Read;
use std::path::Path;

/// So much is read to tell a file's kind. It is large because a scenario's `sides` may follow a whole map.
const HEAD_BYTES: u64 = 4 << 20;

#[derive(Clone, Copy)]
pub enum Output {
    Save,
    Scenario,
    LabTable,
    Picture,
    Clip,
    Shared,
    Pack {
        /// Whether the file that is already there, if there is one, is a zip of the same mod.
        is_there: bool,
    },
}

/// A spreadsheet may have changed the separator, or put a title above the header.
fn is_lab_table(text: &str) -> bool {
    let is_blank = |row: &Vec<&str>| row.iter().all(|cell| cell.is_empty());
    let is_header = |row: &Vec<&str>| ["seed", "variant", "winner", "digest"].iter().all(|name| row.contains(name));
    let is_battle = |row: &Vec<&str>| row.iter().filter(|cell| cell.parse::<u64>().is_ok()).count() >= 5;

    let rows: Vec<Vec<&str>> = text.lines().map(cells).filter(|row| !is_blank(row)).take(20).collect();
    let Some(header) = rows.iter().position(is_header) else { return false };
    let below = &rows[header + 1..];
    !below.is_empty() && below.iter().all(|row| is_header(row) || is_battle(row))
}

fn cells(line: &str) -> Vec<&str> {
    line.split([',', ';', '\t']).map(|cell| cell.trim_matches(['"', ' '])).collect()
}

impl Output {
    fn description(self) -> &'static str {
        match self {
            Self::Save => "a save",
            Self::Scenario => "a scenario",
            Self::LabTable => "a table of battles",
            Self::Picture => "a PNG file",
            Self::Clip => "a GIF file",
            Self::Shared => "a shared battle",
            Self::Pack { .. } => "a zip of this mod alone",
        }
    }

    fn is_kind_of(self, head: &[u8]) -> bool {
        let document = Document::new("", "", decode(head));
        // Any other text could mention a field, so the file must also open as these do.
        let has = |field| document.opens_with_bracket() && document.has("version") && document.has(field);
        match self {
            Self::Save => has("saved_by"),
            Self::Scenario => has("sides") && !has("saved_by"),
            Self::LabTable => is_lab_table(&document.text),
            Self::Picture => head.starts_with(b"\x89PNG"),
            Self::Clip => head.starts_with(b"GIF8"),
            // The note is the zip's first file, whose name begins at this byte.
            Self::Shared => head.get(30..).is_some_and(|rest| rest.starts_with(ShareNote::FILE.as_bytes())),
            Self::Pack { is_there } => is_there,
        }
    }

    /// Fails if writing would replace a file of another kind.
    pub fn check_target(self, path: &Path) -> Result<(), Fault> {
        // Devices, pipes and empty files have nothing to lose, and `write_atomically` refuses a read-only file.
        let is_at_risk = |file: std::fs::Metadata| file.is_file() && file.len() > 0 && !file.permissions().readonly();
        if !path.metadata().is_ok_and(is_at_risk) {
            return Ok(());
        }

        let mut head = Vec::new();
        let read = std::fs::File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
        if read.is_ok() && self.is_kind_of(&head) {
            return Ok(());
        }

        let path = path.display();
        let kind = self.description();
        Err(Fault::new(format!("cannot write {path}: that would write over a file that is not {kind}"))
            .hint("choose another name, or delete that file first"))
    }

    pub fn write(self, path: &Path, bytes: &[u8]) -> Result<(), Fault> {
        if matches!(self, Self::Scenario) && bytes.len() as u64 > Scenario::MEGABYTES << 20 {
            let path = path.display();
            return Err(Fault::new(format!("cannot write {path}: it is past the limit of 32 MB in a scenario")));
        }
        self.check_target(path)?;
        write_atomically(path, bytes)
    }
}
