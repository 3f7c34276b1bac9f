//! Text files as people really store them.

use crate::rules::{Fault, Origin};
use serde::de::DeserializeOwned;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;

/// A BOM says which of UTF-8 and UTF-16 it is. Other text is UTF-8 or Windows-1252, which has all of Latin-1's letters.
/// Line ends become `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let encoding = if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    let (text, ..) = encoding.decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() }
}

fn too_large(megabytes: u64, what: &str) -> Fault {
    Fault::new(format!("is past the limit of {megabytes} MB in {what}"))
}

fn unreadable(error: std::io::Error) -> Fault {
    Fault::new(format!("cannot be read: {error}"))
}

pub fn read_limited(path: &Path, megabytes: u64, what: &str) -> Result<Vec<u8>, Fault> {
    let file = std::fs::File::open(path).map_err(unreadable)?;
    match file.metadata() {
        Ok(metadata) if metadata.len() > megabytes << 20 => Err(too_large(megabytes, what)),
        _ => read_up_to(file, megabytes, what),
    }
}

/// Reads no more than `megabytes`, whatever the source claims of its size.
pub fn read_up_to(source: impl Read, megabytes: u64, what: &str) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    source.take((megabytes << 20) + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > megabytes << 20 { Err(too_large(megabytes, what)) } else { Ok(bytes) }
}

/// The file is either what it was or all of `bytes`, never something between.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Fault> {
    let write = || -> std::io::Result<()> {
        // Through a link rather than over it.
        let path = std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let existing = std::fs::metadata(&path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return std::fs::write(&path, bytes);
        } else if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
            return Err(std::io::Error::other("it is read-only"));
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let create = |temporary: &Path| std::fs::File::create_new(temporary);
        let mut file = tempfile::Builder::new().prefix(".acies").make_in(folder, create)?;
        file.as_file_mut().write_all(bytes)?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.as_file().sync_all()?;
        file.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| Fault::new(format!("cannot write {}: {error}", path.display())))
}

/// A text, and what to call it in a message.
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub origin: Origin,
    pub text: Arc<str>,
}

impl Document {
    pub fn new(mod_id: &str, file: &str, text: impl Into<Arc<str>>) -> Self {
        Self { origin: Origin { mod_id: mod_id.to_owned(), file: file.to_owned(), line: None }, text: text.into() }
    }

    pub fn at_line(&self, line: Option<u32>) -> Origin {
        Origin { line, ..self.origin.clone() }
    }

    /// The place of a value, by its field names and list positions from the top.
    pub fn origin_of(&self, path: &[&str]) -> Origin {
        self.at_line(super::locate::locate(&self.text, path).0)
    }

    /// The first line that quotes a word, else the place of `otherwise`.
    pub fn origin_of_word(&self, word: Option<&str>, otherwise: &[&str]) -> Origin {
        let quoted = word.map(|word| format!("{word:?}"));
        let line = quoted.and_then(|quoted| self.text.lines().position(|line| line.contains(&quoted)));
        line.map_or_else(|| self.origin_of(otherwise), |line| self.at_line(Some(line as u32 + 1)))
    }

    pub(super) fn opens_with_bracket(&self) -> bool {
        super::locate::opens_with_bracket(&self.text)
    }

    pub fn has(&self, field: &str) -> bool {
        super::locate::locate(&self.text, &[field]).1.is_some()
    }

    /// Refuses a later version of a format before its unknown fields can confuse the message.
    pub fn check_version(&self, field: &str, newest: u32) -> Result<(), Fault> {
        let (line, value) = super::locate::locate(&self.text, &[field]);
        let digits = value.and_then(|rest| rest.trim_start().split(|c: char| !c.is_ascii_digit()).next());
        match digits.and_then(|digits| digits.parse::<u64>().ok()) {
            Some(0) => Err(Fault::new(format!("there is no {field} 0: the first is 1")).at(self.at_line(line))),
            Some(version) if version > u64::from(newest) => Err(Fault::new(format!(
                "this file is of {field} {version}, and this Acies reads up to {field} {newest}"
            ))
            .at(self.at_line(line))
            .hint("it was written for a newer Acies: upgrade to open it")),
            _ => Ok(()),
        }
    }

    pub(super) fn parse<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        if self.text.trim().is_empty() {
            return Err(Fault::new("the file is empty").at(self.at_line(Some(1))));
        }
        let read = |text: &str| ron_options().from_str(text);
        read(&self.text).or_else(|_| read(&super::respell::respelt(&self.text))).map_err(|error| {
            if let Some((mark, line)) =
                super::locate::foreign_comment(&self.text).filter(|found| found.1 as usize <= error.span.end.line)
            {
                let fault = Fault::new(format!("`{mark}` does not start a comment in this kind of file"));
                return fault.about(mark).at(self.at_line(Some(line))).hint("write `//`");
            }
            let at_end = self.text.lines().skip(error.span.end.line.saturating_sub(1)).count() <= 1;
            let fault = match error.code {
                _ if at_end && !super::locate::is_closed(&self.text) => {
                    Fault::new("the file is cut short: it ends before its brackets are closed")
                }
                ron::Error::NoSuchStructField { expected, found, .. } => {
                    Fault::unknown("field", &found, expected.iter().copied())
                }
                ron::Error::NoSuchEnumVariant { expected, found, .. } => {
                    Fault::unknown("value", &found, expected.iter().copied())
                }
                ron::Error::MissingStructField { field, .. } if super::locate::is_closed(&self.text) => {
                    let fault = Fault::new(format!("the field `{field}` is missing"));
                    if field == "version" { fault.hint("a scenario begins `(version: 1,`") } else { fault }
                }
                ron::Error::ExpectedString => {
                    Fault::new("expected a string").hint("write it between straight double quotes, as in \"1\"")
                }
                ron::Error::ExpectedStructLike | ron::Error::ExpectedNamedStructLike(_) => Fault::new("expected `(`")
                    .hint("this is RON, not JSON: fields go between round brackets, as in `(name: \"Rome\")`"),
                ron::Error::ExpectedIdentifier => Fault::new("expected the name of a field or a value")
                    .hint("write it with no quotes, as in `version: 1`"),
                other => Fault::new(other.to_string()),
            };
            fault.at(self.at_line(Some(error.span.end.line.min(self.text.lines().count()) as u32)))
        })
    }
}

pub(super) fn ron_options() -> ron::Options {
    ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
}
