//! Writing a file that the user named, without destroying one of another kind.

use super::{Document, decode, write_atomically};
use crate::rules::Fault;
use std::io::Read;
use std::path::Path;

/// Enough to tell a file's kind. A scenario's `sides` may follow a whole map.
const HEAD_BYTES: u64 = 4 << 20;

#[derive(Clone, Copy)]
pub enum Output {
    Save,
    Scenario,
    LabTable,
    Picture,
}

impl Output {
    fn described(self) -> &'static str {
        match self {
            Self::Save => "a save",
            Self::Scenario => "a scenario",
            Self::LabTable => "a table of battles",
            Self::Picture => "a PNG file",
        }
    }

    fn is_kind_of(self, head: &[u8]) -> bool {
        let document = Document::new("", "", decode(head));
        // Any other text could mention a field, so the file must also open as RON does.
        let has = |field| document.is_struct() && document.has(field);
        match self {
            Self::Save => has("saved_by"),
            Self::Scenario => has("sides") && !has("saved_by"),
            // A spreadsheet may have changed the separator, or put a title above the header.
            Self::LabTable => document.text.lines().take(10).any(|line| {
                let cells: Vec<&str> = line.split([',', ';', '\t']).map(|cell| cell.trim_matches(['"', ' '])).collect();
                ["seed", "variant", "winner", "digest"].iter().all(|column| cells.contains(column))
            }),
            Self::Picture => head.starts_with(b"\x89PNG"),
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
        let (path, kind) = (path.display(), self.described());
        Err(Fault::new(format!("cannot write {path}: that would write over a file that is not {kind}"))
            .hint("choose another name, or delete that file first"))
    }

    pub fn write(self, path: &Path, bytes: &[u8]) -> Result<(), Fault> {
        self.check_target(path)?;
        write_atomically(path, bytes)
    }
}
