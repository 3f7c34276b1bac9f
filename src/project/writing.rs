//! Writing a changed number or a drawn shape into the user's mods. Each is tried in memory first, on the files as they
//! are at that moment, so nothing that an editor has saved is lost.

use super::Project;
use crate::files::{decode, write_atomically};
use crate::rules::Fault;
use crate::rules::content::{BASE_MOD, Id, Kind, Slot, is_usable_name, split_id};
use crate::script::authoring::{Home, Number, ShapeFile, numbers_of};
use crate::script::{Library, LoadOptions};
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

const OVERRIDES: &str = "overrides.lua";

pub struct FileEdit {
    pub path: PathBuf,
    before: Option<Vec<u8>>,
    after: Vec<u8>,
}

impl FileEdit {
    fn make(self) -> Result<Self, Fault> {
        self.path
            .parent()
            .map(std::fs::create_dir_all)
            .transpose()
            .map_err(|error| Fault::new(format!("cannot write {}: {error}", self.path.display())))?;
        write_atomically(&self.path, &self.after).map(|()| self)
    }

    fn still_stands(&self) -> bool {
        std::fs::read(&self.path).is_ok_and(|now| now == self.after)
    }

    pub fn undo(&self) -> Result<(), Fault> {
        match &self.before {
            _ if !self.still_stands() => {
                Err(Fault::new(format!("{} has been edited since, and was left as it is", self.path.display())))
            }
            Some(before) => write_atomically(&self.path, before),
            None => std::fs::remove_file(&self.path)
                .map_err(|error| Fault::new(format!("cannot remove {}: {error}", self.path.display()))),
        }
    }
}

/// What was written, and the mod that must be on for it to count.
pub struct Written {
    pub edit: FileEdit,
    pub mod_id: String,
}

/// Where changes to one mod's content go.
struct OwnMod {
    id: String,
    folder: PathBuf,
    new_manifest: Option<String>,
}

impl OwnMod {
    /// That mod itself if it is the user's, and for base his only one. Otherwise one is made.
    fn for_content_of(owner: &str, project: &Project, library: &Library) -> Self {
        let folder_of = |id: &str| library.mods.get(id)?.folder.clone().filter(|folder| folder.is_dir());
        let is_his = |id: &&String| {
            folder_of(id).is_some()
                && !library.mods[*id].manifest.optional
                && crate::embedded::mods().get_dir(id).is_none()
        };
        let id = match library.mods.keys().filter(is_his).collect::<Vec<_>>()[..] {
            [only] if owner == BASE_MOD => only.clone(),
            _ if owner == BASE_MOD => "my_rules".to_owned(),
            _ if folder_of(owner).is_some() => owner.to_owned(),
            _ => format!("my_{owner}"),
        };
        let optional = library.mods.get(owner).is_some_and(|source| source.manifest.optional);
        let manifest = format!(
            "(\n    api: 1,\n    depends: [{}],\n    optional: {optional},\n)\n",
            ron::to_string(owner).unwrap_or_default()
        );
        let new_manifest = folder_of(&id).is_none().then_some(manifest);
        Self { folder: folder_of(&id).unwrap_or_else(|| project.first_folder().join(&id)), id, new_manifest }
    }

    fn try_file(&self, library: &Library, options: &LoadOptions, file: &str, text: &str) -> Result<Definitions, Fault> {
        let mut library = library.clone();
        self.new_manifest.iter().for_each(|manifest| library.put_file(&self.id, "mod.ron", manifest));
        library.put_file(&self.id, file, text);
        definitions(
            &library,
            &LoadOptions {
                enabled: [&options.enabled[..], std::slice::from_ref(&self.id)].concat(),
                ..options.clone()
            },
        )
    }

    fn write(self, edit: FileEdit) -> Result<Written, Fault> {
        if let Some(manifest) = self.new_manifest {
            super::write_mod(&self.folder, vec![("mod.ron".into(), manifest.into_bytes())])?;
        }
        Ok(Written { edit: edit.make()?, mod_id: self.id })
    }
}

type Definitions = BTreeMap<(Kind, Id), BTreeMap<String, String>>;

fn definitions(library: &Library, options: &LoadOptions) -> Result<Definitions, Fault> {
    use crate::rules::StringEnum;
    let rules = library.load(options).into_rules().map_err(|mut faults| faults.swap_remove(0))?;
    let ids = Kind::ALL.iter().flat_map(|&kind| rules.names.ids(kind).iter().map(move |&id| (kind, id)));
    Ok(ids.filter_map(|(kind, id)| Some(((kind, id), rules.about(kind, id)?.written()))).collect())
}

/// A file's bytes with one stretch of its text replaced, in whatever encoding and line ends it has.
fn spliced(bytes: &[u8], stretch: Range<usize>, new: &str) -> Option<Vec<u8>> {
    let text = decode(bytes);
    let old = text.get(stretch.clone())?;
    let wanted = format!("{}{new}{}", &text[..stretch.start], &text[stretch.end..]);
    let new = if bytes.contains(&b'\r') { new.replace('\n', "\r\n") } else { new.to_owned() };
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let earlier = (0..stretch.start).filter(|&at| text.as_bytes()[at..].starts_with(old.as_bytes())).count();
    encodings.into_iter().find_map(|encode| {
        let old = encode(old);
        let at = if old.is_empty() {
            bytes.len()
        } else {
            (0..bytes.len()).filter(|&at| bytes[at..].starts_with(&old)).nth(earlier)?
        };
        Some([&bytes[..at], &encode(&new), &bytes[at + old.len()..]].concat()).filter(|result| decode(result) == wanted)
    })
}

/// Changes its literal if that changes this number alone, and otherwise adds an override.
pub fn write_number(project: &Project, options: &LoadOptions, number: &Number, value: f64) -> Result<Written, Fault> {
    let mut library = project.scan();
    let options = LoadOptions { tweaks: Vec::new(), ..options.clone() };
    let rules = library.load(&options).into_rules().map_err(|mut faults| faults.swap_remove(0))?;
    let now = numbers_of(&rules, &library, number.kind, number.id).into_iter().find(|now| now.path() == number.path());
    if number.home != Home::Set && now.as_ref().is_none_or(|now| now.value != number.value) {
        return Err(Fault::new(format!(
            "`{}` has been edited in its file meanwhile, and was left as it is",
            number.path()
        )));
    }
    let wanted = definitions(&library, &LoadOptions { tweaks: vec![number.tweak(value)], ..options.clone() })?;
    if let Some(Number { home: Home::Literal(stretch), origin, .. }) = now
        && let path = PathBuf::from(library.path_of(&origin))
        && let Ok(before) = std::fs::read(&path)
        && let Some(after) = spliced(&before, stretch, &value.to_string())
    {
        library.put_file(&origin.mod_id, &origin.file, &decode(&after));
        if definitions(&library, &options).is_ok_and(|result| result == wanted) {
            return Ok(Written { edit: FileEdit { path, before: Some(before), after }.make()?, mod_id: origin.mod_id });
        }
        library = project.scan();
    }
    let own = OwnMod::for_content_of(split_id(&number.id).0, project, &library);
    let path = own.folder.join(OVERRIDES);
    let before = std::fs::read(&path).ok();
    let text = decode(before.as_deref().unwrap_or_default());
    let line =
        format!("{}{}", if text.is_empty() || text.ends_with('\n') { "" } else { "\n" }, number.as_override(value));
    let after = spliced(before.as_deref().unwrap_or_default(), text.len()..text.len(), &line).unwrap_or_default();
    if own.try_file(&library, &options, OVERRIDES, &decode(&after))? != wanted {
        return Err(Fault::new(format!(
            "an override of `{}` in {} would be overruled by another",
            number.path(),
            path.display()
        )));
    }
    own.write(FileEdit { path, before, after })
}

/// Registers a shape with the numbers of `original`. It replaces only what one of `earlier` wrote.
pub fn write_shape(
    project: &Project,
    options: &LoadOptions,
    original: Id,
    (name, slots): (&str, &[Slot]),
    earlier: &[FileEdit],
) -> Result<Written, Fault> {
    if !is_usable_name(name) {
        return Err(Fault::new("a formation's id is 1 to 64 letters, digits, `_` or `-`"));
    }
    let library = project.scan();
    let rules = library.load(options).into_rules().map_err(|mut faults| faults.swap_remove(0))?;
    let own = OwnMod::for_content_of(split_id(&original).0, project, &library);
    let file = format!("formations/{name}.lua");
    let path = own.folder.join(&file);
    let description = format!("Painted from {}.", rules.formations.name(original));
    let text = ShapeFile::like(&rules, original, &own.id).lua(name, &description, slots);
    if path.exists() && !earlier.iter().any(|edit| edit.path == path && edit.still_stands()) {
        return Err(
            Fault::new(format!("{} already exists, and was left as it is", path.display())).hint("choose another name")
        );
    }
    own.try_file(&library, options, &file, &text).map_err(|fault| Fault::new(fault.explanation()))?;
    own.write(FileEdit { before: std::fs::read(&path).ok(), path, after: text.into_bytes() })
}
