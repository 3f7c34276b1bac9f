//! A shared file: a zip of a scenario or save, the mods that it needs, and a note of how to open it.

use crate::files::{Document, ShareNote, decode};
use crate::rules::Fault;
use crate::script::mods::archive::{Files, read_zip, write_zip};
use crate::script::mods::listing::MOST_ENTRIES;
use crate::script::mods::source::MOST_MEGABYTES;
use std::collections::BTreeMap;
use std::path::Path;

pub const BATTLE: &str = "battle.ron";
const WHAT: &str = "a shared battle";

pub struct Bundle {
    pub note: ShareNote,
    /// The text of the scenario or save.
    pub battle: String,
    /// The files of each mod, by its id.
    pub mods: BTreeMap<String, Files>,
}

impl Bundle {
    pub fn read(path: &Path) -> Result<Self, Fault> {
        let shown = path.display();
        let refuse = |problem: &str| Fault::new(format!("{shown} {problem}"));
        let files = read_zip(path, WHAT).map_err(|fault| refuse(&fault.message))?;

        // A file that has been unpacked and zipped again may have gained a folder round everything.
        let roots = files.keys().filter_map(|name| name.strip_suffix(ShareNote::FILE));
        let root = roots.filter(|root| root.is_empty() || root.ends_with('/')).min_by_key(|root| root.len());
        let Some(root) = root.map(str::to_owned) else {
            let fault = refuse(&format!("is not a shared battle, since it holds no {}", ShareNote::FILE));
            return Err(fault.hint("`acies share` writes one; a mod's zip must end in `.zip`"));
        };

        let note = Document::new(
            "",
            &format!("{shown}/{}", ShareNote::FILE),
            decode(&files[&(root.clone() + ShareNote::FILE)]),
        );
        let note = ShareNote::parse(&note)?;
        let battle =
            files.get(&(root.clone() + BATTLE)).ok_or_else(|| refuse(&format!("is damaged: it holds no {BATTLE}")))?;
        let battle = decode(battle);

        let mods_folder = root + "mods/";
        let mut mods: BTreeMap<String, Files> = BTreeMap::new();
        for (name, bytes) in files {
            if let Some((id, file)) = name.strip_prefix(&mods_folder).and_then(|name| name.split_once('/')) {
                mods.entry(id.to_owned()).or_default().insert(file.to_owned(), bytes);
            }
        }
        Ok(Self { note, battle, mods })
    }

    /// Fails if it would be too large to open.
    pub fn to_zip(&self) -> Result<Vec<u8>, Fault> {
        let note = self.note.to_ron();
        let mut files =
            vec![(ShareNote::FILE.to_owned(), note.as_bytes()), (BATTLE.to_owned(), self.battle.as_bytes())];
        for (id, own) in &self.mods {
            files.extend(own.iter().map(|(file, bytes)| (format!("mods/{id}/{file}"), bytes.as_slice())));
        }

        let too_large = || Fault::new(format!("{WHAT} can hold no more than {MOST_MEGABYTES} MB and 20,000 files"));
        let most_bytes = (MOST_MEGABYTES << 20) as usize;
        if files.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() > most_bytes || files.len() > MOST_ENTRIES {
            return Err(too_large());
        }
        let zip = write_zip("A battle for Acies.", files)
            .map_err(|error| Fault::new(format!("cannot make the zip: {error}")))?;
        if zip.len() > most_bytes { Err(too_large()) } else { Ok(zip) }
    }
}
