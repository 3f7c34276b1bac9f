//! A mod in a zip. It is read into memory and never unpacked, so it can reach nothing on disk.

use crate::files::{read_limited, read_up_to};
use crate::rules::Fault;
use crate::script::mods::listing::{MOST_ENTRIES, is_ignored, too_many_files};
use crate::script::mods::source::{MOST_MEGABYTES, SizeLimit};
use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;
use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

pub struct Archive {
    zip: ZipArchive<Cursor<Vec<u8>>>,
}

/// The name without its `.zip`, or `None` if it does not end so.
pub fn zip_stem(name: &str) -> Option<&str> {
    let (stem, ending) = name.rsplit_once('.')?;
    if ending.eq_ignore_ascii_case("zip") { Some(stem) } else { None }
}

pub fn is_zip(path: &Path) -> bool {
    path.is_file() && zip_stem(&path.to_string_lossy()).is_some()
}

/// The comment of a zip that `pack` wrote, whose mod has exactly the name of its folder.
pub const PACKED: &str = "A mod for Acies.";

fn unreadable(error: zip::result::ZipError) -> Fault {
    Fault::new(format!("cannot be read as a zip: {error}"))
}

impl Archive {
    /// Also returns the position of each file in the zip, by its path.
    pub fn open(path: &Path) -> Result<(Self, BTreeMap<String, usize>), Fault> {
        let bytes = read_limited(path, MOST_MEGABYTES, "a mod")?;
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
        if zip.len() > MOST_ENTRIES {
            return Err(too_many_files());
        }

        let mut files = BTreeMap::new();
        for position in 0..zip.len() {
            let entry = zip.by_index_raw(position).map_err(unreadable)?;
            // Many tools write UTF-8 without saying so. Some on Windows write `\`, and macOS splits accents from their
            // letters.
            let name = match str::from_utf8(entry.name_raw()) {
                Ok(name) => name.into(),
                Err(_) => entry.name().map_err(unreadable)?,
            };
            let name: String = name.replace('\\', "/").nfc().collect();
            let parts: Vec<&str> = name.split('/').filter(|&part| part != ".").collect();

            let is_absolute = name.starts_with('/') || name.get(1..2) == Some(":");
            if is_absolute || parts.contains(&"..") || entry.is_symlink() {
                return Err(Fault::new(format!("holds {name:?}, which is a link or a path outside the zip")));
            }
            let is_folder = name.ends_with('/');
            if !is_folder && !parts.iter().any(|part| is_ignored(part)) {
                files.insert(parts.join("/"), position);
            }
        }
        Ok((Self { zip }, files))
    }

    pub fn is_packed(&self) -> bool {
        self.zip.comment() == PACKED.as_bytes()
    }

    /// `git archive`, which makes a repository's downloads, writes the commit's hash as the zip's comment.
    pub fn is_git_archive(&self) -> bool {
        let comment = self.zip.comment();
        comment.len() == 40 && comment.iter().all(u8::is_ascii_hexdigit)
    }

    pub fn read(&mut self, position: usize, limit: SizeLimit) -> Result<Vec<u8>, Fault> {
        read_up_to(self.zip.by_index(position).map_err(unreadable)?, limit.megabytes, limit.what)
    }
}
