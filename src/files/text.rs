//! Text files as people really store them.

use super::locate::{self, Location, locate};
use super::respell::normalise_spelling;
use crate::rules::{Fault, Origin};
use ron::error::SpannedError;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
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
    replace_file(path, bytes).map_err(|error| Fault::new(format!("cannot write {}: {error}", path.display())))
}

fn replace_file(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    // A link is followed, so that its target is replaced and the link stays.
    let path = std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let existing = std::fs::metadata(&path).ok();
    if let Some(existing) = &existing {
        if !existing.is_file() {
            return std::fs::write(&path, bytes);
        }
        if existing.permissions().readonly() {
            return Err(std::io::Error::other("it is read-only"));
        }
    }

    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let create = |temporary: &Path| std::fs::File::create_new(temporary);
    let mut file = tempfile::Builder::new().prefix(".acies").make_in(folder, create)?;
    file.as_file_mut().write_all(bytes)?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(&path).map_err(|failure| failure.error)?;
    Ok(())
}

/// A text, and what to call it in a message.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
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
        self.at_line(locate(&self.text, path).line)
    }

    /// The first line that has the word in quotes. If none has, it is the place of the path `otherwise`.
    pub fn origin_of_word(&self, word: Option<&str>, otherwise: &[&str]) -> Origin {
        if let Some(word) = word {
            let quoted = format!("{word:?}");
            if let Some(index) = self.text.lines().position(|line| line.contains(&quoted)) {
                return self.at_line(Some(index as u32 + 1));
            }
        }
        self.origin_of(otherwise)
    }

    pub(super) fn opens_with_bracket(&self) -> bool {
        locate::opens_with_bracket(&self.text)
    }

    pub fn has(&self, field: &str) -> bool {
        locate(&self.text, &[field]).value.is_some()
    }

    /// Refuses a later version of a format before its unknown fields can confuse the message.
    pub fn check_version(&self, field: &str, newest: u32) -> Result<(), Fault> {
        let Location { line, value } = locate(&self.text, &[field]);
        let digits = value.and_then(|rest| rest.trim_start().split(|c: char| !c.is_ascii_digit()).next());
        let Some(version) = digits.and_then(|digits| digits.parse::<u64>().ok()) else { return Ok(()) };

        if version == 0 {
            return Err(Fault::new(format!("there is no {field} 0: the first is 1")).at(self.at_line(line)));
        }
        if version > u64::from(newest) {
            let problem = format!("this file is of {field} {version}, and this Acies reads up to {field} {newest}");
            let hint = "it was written for a newer Acies: upgrade to open it";
            return Err(Fault::new(problem).at(self.at_line(line)).hint(hint));
        }
        Ok(())
    }

    pub(super) fn parse<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        if self.text.trim().is_empty() {
            return Err(Fault::new("the file is empty").at(self.at_line(Some(1))));
        }
        let read = |text: &str| ron_options().from_str(text);
        read(&self.text).or_else(|_| read(&normalise_spelling(&self.text))).map_err(|error| self.explain(error))
    }

    /// Turns the parser's error into a fault, and names the likely cause where the parser would not.
    fn explain(&self, error: SpannedError) -> Fault {
        let error_line = error.span.end.line;
        if let Some((mark, line)) = locate::foreign_comment(&self.text)
            && line as usize <= error_line
        {
            let fault = Fault::new(format!("`{mark}` does not start a comment in this kind of file"));
            return fault.about(mark).at(self.at_line(Some(line))).hint("write `//`");
        }

        let last_line = self.text.lines().count();
        let is_closed = locate::is_closed(&self.text);
        let fault = if error_line >= last_line && !is_closed {
            Fault::new("the file is cut short: it ends before its brackets are closed")
        } else {
            describe_error(error.code, is_closed, self.text.trim_start().starts_with('{'))
        };
        fault.at(self.at_line(Some(error_line.min(last_line) as u32)))
    }
}

/// `is_closed` says whether the text closes all its brackets. If it does not, a field may only seem to be missing.
fn describe_error(error: ron::Error, is_closed: bool, looks_like_json: bool) -> Fault {
    match error {
        ron::Error::NoSuchStructField { expected, found, .. } => {
            Fault::unknown("field", &found, expected.iter().copied())
        }
        ron::Error::NoSuchEnumVariant { expected, found, .. } => {
            Fault::unknown("value", &found, expected.iter().copied())
        }
        ron::Error::MissingStructField { field, .. } if is_closed => {
            let fault = Fault::new(format!("the field `{field}` is missing"));
            if field == "version" { fault.hint("a scenario begins `(version: 1,`") } else { fault }
        }
        ron::Error::ExpectedString => {
            Fault::new("expected a string").hint("write it between straight double quotes, as in \"1\"")
        }
        ron::Error::ExpectedStructLike | ron::Error::ExpectedNamedStructLike(_) if looks_like_json => {
            Fault::new("expected `(`")
                .hint("this is RON, not JSON: fields go between round brackets, as in `(name: \"Rome\")`")
        }
        ron::Error::ExpectedStructLike
        | ron::Error::ExpectedNamedStructLike(_)
        | ron::Error::ExpectedDifferentStructName { .. } => Fault::new("expected `(`")
            .hint("the whole file goes between round brackets, and so does a pair of numbers, as in `(24, 16)`"),
        ron::Error::ExpectedMapColon => Fault::new("expected `:`").hint("write a field as in `seed: 7`"),
        ron::Error::ExpectedComma => Fault::new("expected a comma")
            .hint("each value needs a comma after it, and a whole number has no decimal point"),
        ron::Error::ExpectedInteger => {
            Fault::new("expected a whole number").hint("write only digits, with no quotes; a place is written `(3, 4)`")
        }
        ron::Error::ExpectedBoolean => Fault::new("expected `true` or `false`").hint("write it with no quotes"),
        ron::Error::ExpectedArray => {
            Fault::new("expected a list").hint("write it between square brackets, even if it has only one item")
        }
        ron::Error::ExpectedMap => {
            Fault::new("expected `{`").hint("write names and their values between braces, as in `{\"archer\": 9}`")
        }
        ron::Error::ExpectedIdentifier => {
            Fault::new("expected the name of a field or a value").hint("write it with no quotes, as in `version: 1`")
        }
        other => Fault::new(other.to_string()),
    }
}

pub(super) fn ron_options() -> ron::Options {
    ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
}
