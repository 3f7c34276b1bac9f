//! Writing a mod as a zip, to share.

use crate::files::read_limited;
use crate::rules::Fault;
use crate::script::mods::archive::{Archive, PACKED};
use crate::script::mods::listing::Listing;
use crate::script::mods::source::{MOST_MEGABYTES, size_limit};
use std::io::{Cursor, Write};
use std::path::Path;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub struct Packed {
    pub zip: Vec<u8>,
    /// The files of the folder that are not in it.
    pub left_out: Vec<String>,
}

/// A pack holds what Acies reads, and the notes and licences that go with it. Anything else may be private.
fn belongs_in_pack(file: &str) -> bool {
    const NOTES: [&str; 8] = ["readme", "licence", "license", "copying", "copyright", "notice", "changelog", "credits"];
    let name = file.rsplit('/').next().unwrap_or(file).to_lowercase();
    let stem = name.strip_suffix(".md").or(name.strip_suffix(".txt")).unwrap_or(&name);
    let is_one_of_several_licences =
        !stem.contains('.') && (stem.starts_with("license-") || stem.starts_with("licence-"));
    size_limit(file).is_some() || NOTES.contains(&stem) || is_one_of_several_licences
}

/// Makes a zip that holds the folder `id`. The same files always give the same bytes.
pub fn pack(id: &str, folder: &Path) -> Result<Packed, Fault> {
    let Listing { files, faults, .. } = Listing::of(folder);
    let in_file = |file: &str, fault: Fault| Fault::new(format!("{id}/{file} {}", fault.message));
    if let Some((file, fault)) = faults.into_iter().next() {
        return Err(in_file(&file, fault));
    }

    let failed = |error: zip::result::ZipError| Fault::new(format!("cannot pack `{id}`: {error}"));
    let too_large = || Fault::new(format!("`{id}` is past the limit of 256 MB in a mod"));
    let root = folder.canonicalize().map_err(|error| failed(error.into()))?;

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.set_comment(PACKED).map_err(failed)?;
    let mut left_out = Vec::new();
    let mut total = 0;
    for (file, path) in files {
        let is_inside = path.canonicalize().is_ok_and(|real| real.starts_with(&root));
        if !is_inside && size_limit(&file).is_some() {
            let problem = format!("cannot pack `{id}`: {file} is reached by a link that leads out of the mod");
            return Err(Fault::new(problem).hint("copy what the mod needs into its folder, and remove the link"));
        }
        if !is_inside || !belongs_in_pack(&file) {
            left_out.push(file);
            continue;
        }

        let bytes = read_limited(&path, MOST_MEGABYTES, "a mod").map_err(|fault| in_file(&file, fault))?;
        total += bytes.len() as u64;
        if total > MOST_MEGABYTES << 20 {
            return Err(too_large());
        }
        zip.start_file(format!("{id}/{file}"), SimpleFileOptions::default()).map_err(failed)?;
        zip.write_all(&bytes).map_err(|error| failed(error.into()))?;
    }

    let zip = zip.finish().map_err(failed)?.into_inner();
    if zip.len() as u64 > MOST_MEGABYTES << 20 {
        return Err(too_large());
    }
    Ok(Packed { zip, left_out })
}

/// Whether a file is a zip of this mod that holds nothing which `pack` would leave out, so that it may be replaced.
pub fn is_pack_of(id: &str, path: &Path) -> bool {
    let Ok((_, files)) = Archive::open(path) else { return false };
    let belongs = |file: &String| file.strip_prefix(&format!("{id}/")).is_some_and(belongs_in_pack);
    !files.is_empty() && files.keys().all(belongs)
}
