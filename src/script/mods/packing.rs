//! Writing a mod as a zip, to share.

use crate::files::read_limited;
use crate::rules::Fault;
use crate::script::mods::archive::{Archive, Files, PACKED, read_zip, write_zip};
use crate::script::mods::library::Library;
use crate::script::mods::listing::Listing;
use crate::script::mods::source::{MOST_MEGABYTES, size_limit};
use std::path::Path;

/// The files of a mod that may go to other people.
#[derive(Default)]
pub struct Packed {
    pub files: Files,
    /// The mod's other files.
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

fn too_large(id: &str) -> Fault {
    Fault::new(format!("`{id}` is past the limit of 256 MB in a mod"))
}

/// Gathers the files of a mod from its folder, its zip or the shared file that it came in.
pub fn pack(library: &Library, id: &str) -> Result<Packed, Fault> {
    let source = &library.mods[id];
    let (all_files, root) = match (&source.folder, &library.shared) {
        (Some(folder), _) if folder.is_dir() => return pack_folder(id, folder),
        (Some(zip), _) => {
            let files =
                read_zip(zip, "a mod").map_err(|fault| Fault::new(format!("{} {}", zip.display(), fault.message)))?;
            (files, source.folder_in_zip.as_str())
        }
        (None, Some(shared)) if library.is_shared(id) => (shared.bundle.mods[id].clone(), ""),
        (None, _) => return Err(Fault::new(format!("`{id}` is built in, so everybody has it already"))),
    };

    let mut packed = Packed::default();
    for (name, bytes) in all_files {
        match name.strip_prefix(root) {
            Some(file) if belongs_in_pack(file) => _ = packed.files.insert(file.to_owned(), bytes),
            _ => packed.left_out.push(name),
        }
    }
    Ok(packed)
}

fn pack_folder(id: &str, folder: &Path) -> Result<Packed, Fault> {
    let Listing { files, faults, .. } = Listing::of(folder);
    let in_file = |file: &str, fault: Fault| Fault::new(format!("{id}/{file} {}", fault.message));
    if let Some((file, fault)) = faults.into_iter().next() {
        return Err(in_file(&file, fault));
    }

    let root = folder.canonicalize().map_err(|error| Fault::new(format!("cannot pack `{id}`: {error}")))?;

    let mut packed = Packed::default();
    let mut total = 0;
    for (file, path) in files {
        let is_inside = path.canonicalize().is_ok_and(|real| real.starts_with(&root));
        if !is_inside && size_limit(&file).is_some() {
            let problem = format!("cannot pack `{id}`: {file} is reached by a link that leads out of the mod");
            return Err(Fault::new(problem).hint("copy what the mod needs into its folder, and remove the link"));
        }
        if !is_inside || !belongs_in_pack(&file) {
            packed.left_out.push(file);
            continue;
        }

        let bytes = read_limited(&path, MOST_MEGABYTES, "a mod").map_err(|fault| in_file(&file, fault))?;
        total += bytes.len() as u64;
        if total > MOST_MEGABYTES << 20 {
            return Err(too_large(id));
        }
        packed.files.insert(file, bytes);
    }
    Ok(packed)
}

impl Packed {
    /// A zip that holds the folder `id`.
    pub fn to_zip(&self, id: &str) -> Result<Vec<u8>, Fault> {
        let files = self.files.iter().map(|(file, bytes)| (format!("{id}/{file}"), bytes.as_slice()));
        let zip = write_zip(PACKED, files).map_err(|error| Fault::new(format!("cannot pack `{id}`: {error}")))?;
        if zip.len() as u64 > MOST_MEGABYTES << 20 { Err(too_large(id)) } else { Ok(zip) }
    }
}

/// Whether a file is a zip of this mod that holds nothing which `pack` would leave out, so that it may be replaced.
pub fn is_pack_of(id: &str, path: &Path) -> bool {
    let Ok((_, files)) = Archive::open(path, "a mod") else { return false };
    let belongs = |file: &String| file.strip_prefix(&format!("{id}/")).is_some_and(belongs_in_pack);
    !files.is_empty() && files.keys().all(belongs)
}
