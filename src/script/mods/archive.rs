//! A mod in a zip. It is read into memory and never unpacked, so it can reach nothing on disk.

use crate::files::{read_limited, read_up_to};
use crate::rules::Fault;
use crate::script::mods::listing::{Listing, MOST_ENTRIES, is_ignored, too_many_files};
use crate::script::mods::source::MOST_MEGABYTES;
use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

pub struct Archive(ZipArchive<Cursor<Vec<u8>>>);

/// The name of a zip, without its ending.
pub fn zip_stem(name: &str) -> Option<&str> {
    name.rsplit_once('.').filter(|(_, ending)| ending.eq_ignore_ascii_case("zip")).map(|(stem, _)| stem)
}

fn unreadable(error: zip::result::ZipError) -> Fault {
    Fault::new(format!("cannot be read as a zip: {error}"))
}

impl Archive {
    /// With the position of each file, by its path.
    pub fn open(path: &Path) -> Result<(Self, BTreeMap<String, usize>), Fault> {
        let bytes = read_limited(path, MOST_MEGABYTES, "a mod")?;
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
        if zip.len() > MOST_ENTRIES {
            return Err(too_many_files());
        }
        let mut files = BTreeMap::new();
        for position in 0..zip.len() {
            let entry = zip.by_index_raw(position).map_err(unreadable)?;
            // Some of Windows' tools write `\`.
            let name = entry.name().replace('\\', "/");
            let parts: Vec<&str> = name.split('/').filter(|&part| part != ".").collect();
            if name.starts_with('/') || name.get(1..2) == Some(":") || parts.contains(&"..") || entry.is_symlink() {
                return Err(Fault::new(format!("holds {name:?}, which is a link or a path outside the zip")));
            } else if !name.ends_with('/') && !parts.iter().any(|part| is_ignored(part)) {
                files.insert(parts.join("/"), position);
            }
        }
        Ok((Self(zip), files))
    }

    pub fn read(&mut self, position: usize, megabytes: u64, what: &str) -> Result<Vec<u8>, Fault> {
        read_up_to(self.0.by_index(position).map_err(unreadable)?, megabytes, what)
    }
}

/// A zip that holds the folder `id`. The same files give the same bytes.
pub fn pack(id: &str, folder: &Path) -> Result<Vec<u8>, Fault> {
    let Listing { files, faults, .. } = Listing::of(folder);
    let about = |file: &str, fault: Fault| Fault::new(format!("{id}/{file} {}", fault.message));
    faults.into_iter().try_for_each(|(file, fault)| Err(about(&file, fault)))?;
    let (mut zip, mut total) = (ZipWriter::new(Cursor::new(Vec::new())), 0);
    let failed = |error: zip::result::ZipError| Fault::new(format!("cannot pack `{id}`: {error}"));
    for (file, path) in files.iter().filter(|(file, _)| zip_stem(file).is_none()) {
        let bytes = read_limited(path, MOST_MEGABYTES, "a mod").map_err(|fault| about(file, fault))?;
        total += bytes.len() as u64;
        if total > MOST_MEGABYTES << 20 {
            return Err(Fault::new(format!("`{id}` is past the limit of 256 MB in a mod")));
        }
        zip.start_file(format!("{id}/{file}"), SimpleFileOptions::default()).map_err(failed)?;
        zip.write_all(&bytes).map_err(|error| failed(error.into()))?;
    }
    Ok(zip.finish().map_err(failed)?.into_inner())
}
