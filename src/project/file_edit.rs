//! A change to one of the user's files, which keeps its encoding and can be taken back.

use crate::files::{decode, write_atomically};
use crate::rules::Fault;
use std::ops::Range;
use std::path::PathBuf;

pub struct FileEdit {
    pub path: PathBuf,
    pub(super) before: Option<Vec<u8>>,
    pub(super) after: Vec<u8>,
}

impl FileEdit {
    pub(super) fn apply(self) -> Result<Self, Fault> {
        if let Some(folder) = self.path.parent()
            && let Err(error) = std::fs::create_dir_all(folder)
        {
            return Err(Fault::new(format!("cannot write {}: {error}", self.path.display())));
        }
        write_atomically(&self.path, &self.after)?;
        Ok(self)
    }

    /// Whether the file still holds just what this edit wrote.
    pub(super) fn is_untouched(&self) -> bool {
        std::fs::read(&self.path).is_ok_and(|now| now == self.after)
    }

    pub fn undo(&self) -> Result<(), Fault> {
        let shown = self.path.display();
        if !self.is_untouched() {
            return Err(Fault::new(format!("{shown} has been edited since, and was left as it is")));
        }
        match &self.before {
            Some(before) => write_atomically(&self.path, before),
            None => {
                std::fs::remove_file(&self.path).map_err(|error| Fault::new(format!("cannot remove {shown}: {error}")))
            }
        }
    }
}

/// A file's bytes with one range of its text replaced, in whatever encoding and line ends it has.
pub(super) fn spliced(bytes: &[u8], range: Range<usize>, new: &str) -> Option<Vec<u8>> {
    let text = decode(bytes);
    let old = text.get(range.clone())?;
    let wanted = format!("{}{new}{}", &text[..range.start], &text[range.end..]);
    let new = if bytes.contains(&b'\r') { new.replace('\n', "\r\n") } else { new.to_owned() };
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];

    // Offsets in the text are not those in the bytes, so the old text is found by how often it has come before.
    let earlier = (0..range.start).filter(|&at| text.as_bytes()[at..].starts_with(old.as_bytes())).count();
    for encode in encodings {
        let old = encode(old);
        let found = if old.is_empty() {
            Some(bytes.len())
        } else {
            (0..bytes.len()).filter(|&at| bytes[at..].starts_with(&old)).nth(earlier)
        };
        let Some(at) = found else { continue };
        let result = [&bytes[..at], &encode(&new), &bytes[at + old.len()..]].concat();
        if decode(&result) == wanted {
            return Some(result);
        }
    }
    None
}

/// The file need not exist yet.
pub(super) fn edit_that_appends(path: PathBuf, line: &str) -> FileEdit {
    let before = std::fs::read(&path).ok();
    let bytes = before.as_deref().unwrap_or_default();
    let text = decode(bytes);
    let line_break = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    let after = spliced(bytes, text.len()..text.len(), &format!("{line_break}{line}")).unwrap_or_default();
    FileEdit { path, before, after }
}
