//! Reading and writing zips. One is read into memory and never unpacked, so it can reach nothing on disk.

use crate::files::{read_limited, read_up_to};
use crate::rules::Fault;
use crate::script::mods::listing::{MOST_ENTRIES, is_ignored, too_many_files};
use crate::script::mods::source::{MOST_MEGABYTES, SizeLimit};
use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::path::Path;
use unicode_normalization::UnicodeNormalization;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

pub struct Archive {
    zip: ZipArchive<Cursor<Vec<u8>>>,
}

/// The name without its `.zip`, or `None` if it does not end so.
pub fn zip_stem(name: &str) -> Option<&str> {
    let (stem, ending) = name.rsplit_once('.')?;
    if ending.eq_ignore_ascii_case("zip") { Some(stem) } else { None }
}

/// Whether it is the zip of a mod.
pub fn is_zip(path: &Path) -> bool {
    path.is_file() && zip_stem(&path.to_string_lossy()).is_some() && !is_shared_file(path)
}

/// Whether it has the name of a shared battle. Mail programs and browsers may add `.zip` to that.
pub fn is_shared_file(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    zip_stem(&name).unwrap_or(&name).ends_with(".acies") && !path.is_dir()
}

/// The contents of some files, by their paths. The paths have `/` between folders.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The files keep their order, and the same files always give the same bytes.
pub fn write_zip<'a>(comment: &str, files: impl IntoIterator<Item = (String, &'a [u8])>) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.set_comment(comment)?;
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Reads every file of a zip, unless together they are past the limit of a mod.
pub fn read_zip(path: &Path, what: &str) -> Result<Files, Fault> {
    let too_large = || Fault::new(format!("is past the limit of {MOST_MEGABYTES} MB in {what}, once it is unpacked"));
    let (mut archive, positions) = Archive::open(path, what)?;
    let mut room = MOST_MEGABYTES << 20;
    // The sizes that a zip states refuse it at once. They may be false, so the bytes are counted too.
    if archive.zip.decompressed_size().is_some_and(|size| size > room.into()) {
        return Err(too_large());
    }

    let mut files = Files::new();
    for (name, position) in positions {
        let mut bytes = Vec::new();
        let read = archive.zip.by_index(position).map_err(unreadable)?.take(room + 1).read_to_end(&mut bytes);
        read.map_err(|error| Fault::new(format!("is damaged, since {name:?} in it cannot be read: {error}")))?;
        room = room.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
        files.insert(name, bytes);
    }
    Ok(files)
}

/// The comment of a zip that `pack` wrote, whose mod has exactly the name of its folder.
pub const PACKED: &str = "A mod for Acies.";

fn unreadable(error: zip::result::ZipError) -> Fault {
    match error {
        zip::result::ZipError::InvalidArchive(_) => {
            Fault::new("cannot be read as a zip: it is damaged, incomplete, or some other kind of file")
        }
        other => Fault::new(format!("cannot be read as a zip: {other}")),
    }
}

impl Archive {
    /// Also returns the position of each file in the zip, by its path. `what` is what messages call it, as in "a mod".
    pub fn open(path: &Path, what: &str) -> Result<(Self, BTreeMap<String, usize>), Fault> {
        let bytes = read_limited(path, MOST_MEGABYTES, what)?;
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
