//! Writing a changed number, a drawn shape or an edited unit into the user's mods. Each is tried in memory first, on the files as they
//! are at that moment, so nothing that an editor has saved is lost.

use super::Project;
use super::file_edit::{FileEdit, edit_that_appends, spliced};
use crate::files::decode;
use crate::rules::content::{BASE_MOD, Id, Kind, Ruleset, Slot, is_usable_name, mod_of, split_id};
use crate::rules::{Fault, StringEnum};
use crate::script::authoring::{Number, NumberSource, ShapeFile, UnitDraft, numbers_of};
use crate::script::{Library, LoadOptions};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

const OVERRIDES: &str = "overrides.lua";
/// The mod for the player's answers to design challenges. It is kept apart from any mod of his that changes the rules.
pub(super) const DESIGNS: &str = "my_designs";

/// What was written, and the mod that must be on for it to count.
pub struct Written {
    pub edit: FileEdit,
    pub mod_id: String,
}

/// Where changes to one mod's content go.
struct UserMod {
    id: String,
    folder: PathBuf,
    /// The manifest to create it with, if it does not exist yet.
    new_manifest: Option<String>,
}

impl UserMod {
    /// Changes go into the owner itself if it is a folder of the user's. Those to base go into the user's own mod, if
    /// there is just one. Otherwise a mod is made for them.
    fn for_content_of(owner: &str, project: &Project, library: &Library) -> Self {
        let folder_of = |id: &str| library.mods.get(id)?.folder.clone().filter(|folder| folder.is_dir());
        let is_users = |id: &&String| {
            folder_of(id).is_some()
                && *id != DESIGNS
                && !library.mods[*id].manifest.optional
                && crate::embedded::mods().get_dir(id).is_none()
        };
        let id = if owner == BASE_MOD {
            match library.mods.keys().filter(is_users).collect::<Vec<_>>()[..] {
                [only] => only.clone(),
                _ => "my_rules".to_owned(),
            }
        } else if folder_of(owner).is_some() {
            owner.to_owned()
        } else {
            format!("my_{owner}")
        };
        Self::named(id, owner, project, library)
    }

    /// If there is no such folder yet, the mod will be made, and will depend on `owner`.
    fn named(mut id: String, owner: &str, project: &Project, library: &Library) -> Self {
        // A mod from a shared file would hide one of the user's that had its name.
        while library.is_shared(&id) {
            id = format!("my_{id}");
        }
        if let Some(folder) =
            library.mods.get(&id).and_then(|source| source.folder.clone()).filter(|folder| folder.is_dir())
        {
            return Self { id, folder, new_manifest: None };
        }

        let optional =
            library.is_shared(owner) || library.mods.get(owner).is_some_and(|source| source.manifest.optional);
        let depends = ron::to_string(owner).unwrap_or_default();
        let manifest = format!("(\n    api: 1,\n    depends: [{depends}],\n    optional: {optional},\n)\n");
        Self { folder: project.first_folder().join(&id), id, new_manifest: Some(manifest) }
    }

    /// The mods as they would be with this file in this mod. Nothing is written.
    fn with_file(&self, library: &Library, options: &LoadOptions, file: &str, text: &str) -> (Library, LoadOptions) {
        let mut library = library.clone();
        if let Some(manifest) = &self.new_manifest {
            library.put_file(&self.id, "mod.ron", manifest);
        }
        library.put_file(&self.id, file, text);

        let mut options = options.clone();
        options.enabled.push(self.id.clone());
        (library, options)
    }

    fn try_file(&self, library: &Library, options: &LoadOptions, file: &str, text: &str) -> Result<Definitions, Fault> {
        let (library, options) = self.with_file(library, options, file, text);
        definitions(&library, &options)
    }

    /// Writes a whole file, if the mods load with it. It replaces a file only if one of `earlier` wrote it.
    fn write_new_file<'a>(
        self,
        library: &Library,
        options: &LoadOptions,
        file: &str,
        text: String,
        mut earlier: impl Iterator<Item = &'a FileEdit>,
    ) -> Result<Written, Fault> {
        let path = self.folder.join(file);
        if path.exists() && !earlier.any(|edit| edit.path == path && edit.is_untouched()) {
            let fault = Fault::new(format!("{} already exists, and was left as it is", path.display()));
            return Err(fault.hint("choose another name"));
        }
        self.try_file(library, options, file, &text).map_err(|fault| Fault::new(fault.explanation()))?;
        self.write(FileEdit { before: std::fs::read(&path).ok(), path, after: text.into_bytes() })
    }

    fn write(self, edit: FileEdit) -> Result<Written, Fault> {
        if let Some(manifest) = self.new_manifest {
            super::write_mod(&self.folder, vec![("mod.ron".into(), manifest.into_bytes())])?;
        }
        Ok(Written { edit: edit.apply()?, mod_id: self.id })
    }
}

/// The fields of every definition as text, by which two loads are compared.
type Definitions = BTreeMap<(Kind, Id), BTreeMap<String, String>>;

/// Fails with the first fault, if there are any.
fn load_rules(library: &Library, options: &LoadOptions) -> Result<Rc<Ruleset>, Fault> {
    library.load(options).into_rules().map_err(|mut faults| faults.swap_remove(0))
}

fn definitions(library: &Library, options: &LoadOptions) -> Result<Definitions, Fault> {
    let rules = load_rules(library, options)?;
    let mut definitions = Definitions::new();
    for &kind in Kind::ALL {
        for &id in rules.names.ids(kind) {
            if let Some(about) = rules.about(kind, id) {
                definitions.insert((kind, id), about.written());
            }
        }
    }
    Ok(definitions)
}

/// Changes its literal if that changes this number alone, and otherwise adds an override.
pub fn write_number(project: &Project, options: &LoadOptions, number: &Number, value: f64) -> Result<Written, Fault> {
    let mut library = project.scan();
    let options = LoadOptions { tweaks: Vec::new(), ..options.clone() };
    let rules = load_rules(&library, &options)?;
    let number_path = number.path();
    let now = numbers_of(&rules, &library, number.kind, number.id).into_iter().find(|now| now.path() == number_path);
    if number.source != NumberSource::Set && now.as_ref().is_none_or(|now| now.value != number.value) {
        let problem = format!("`{number_path}` has been edited in its file meanwhile, and was left as it is");
        return Err(Fault::new(problem));
    }
    let wanted = definitions(&library, &LoadOptions { tweaks: vec![number.tweak(value)], ..options.clone() })?;

    if let Some(now) = now
        && let Some(edit) = edit_of_literal(&library, &now, value)
    {
        library.put_file(&now.origin.mod_id, &now.origin.file, &decode(&edit.after));
        if definitions(&library, &options).is_ok_and(|result| result == wanted) {
            return Ok(Written { edit: edit.apply()?, mod_id: now.origin.mod_id });
        }
        library = project.scan();
    }

    let (owner, _) = split_id(&number.id);
    let own = UserMod::for_content_of(owner, project, &library);
    let edit = edit_that_appends(own.folder.join(OVERRIDES), &number.as_override(value));
    if own.try_file(&library, &options, OVERRIDES, &decode(&edit.after))? != wanted {
        let file = edit.path.display();
        return Err(Fault::new(format!("an override of `{number_path}` in {file} would be overruled by another")));
    }
    own.write(edit)
}

/// Returns `None` unless the number is a plain literal in one of the user's files.
fn edit_of_literal(library: &Library, number: &Number, value: f64) -> Option<FileEdit> {
    let NumberSource::Literal(range) = &number.source else { return None };
    let path = library.mods.get(&number.origin.mod_id)?.folder.as_ref()?.join(&number.origin.file);
    let before = std::fs::read(&path).ok()?;
    let after = spliced(&before, range.clone(), &value.to_string())?;
    Some(FileEdit { path, before: Some(before), after })
}

/// Registers a shape with the numbers of `original`. It replaces a file only if one of `earlier` wrote it.
pub fn write_shape<'a>(
    project: &Project,
    options: &LoadOptions,
    original: Id,
    name: &str,
    slots: &[Slot],
    earlier: impl Iterator<Item = &'a FileEdit>,
) -> Result<Written, Fault> {
    if !is_usable_name(name) {
        return Err(Fault::new("a formation's id is 1 to 64 letters, digits, `_` or `-`"));
    }

    let library = project.scan();
    let rules = load_rules(&library, options)?;
    let (owner, _) = split_id(&original);
    let own = match options.fair_play {
        Some(_) => UserMod::named(DESIGNS.to_owned(), BASE_MOD, project, &library),
        None => UserMod::for_content_of(owner, project, &library),
    };
    let description = format!("Painted from {}.", rules.formations.name(original));
    let text = ShapeFile::like(&rules, original, &own.id).lua(name, &description, slots);
    own.write_new_file(&library, options, &format!("formations/{name}.lua"), text, earlier)
}

/// Gives the path of the player's file for a design challenge, and what was written if it was not there already.
pub fn write_starter(
    project: &Project,
    options: &LoadOptions,
    name: &str,
    lua: &str,
) -> Result<(PathBuf, Option<Written>), Fault> {
    let library = project.scan();
    let own = UserMod::named(DESIGNS.to_owned(), BASE_MOD, project, &library);
    let safe_name = name.replace(|letter: char| !letter.is_alphanumeric(), "_");
    let file = format!("{safe_name}.lua");
    let path = own.folder.join(&file);
    if path.exists() {
        return Ok((path, None));
    }
    let written = own.write_new_file(&library, options, &file, lua.to_owned(), std::iter::empty())?;
    Ok((path, Some(written)))
}

/// The mods as they would be if a unit were written.
pub struct UnitTrial {
    pub library: Library,
    pub options: LoadOptions,
    pub unit: Id,
    /// The file that it would be written to.
    pub path: PathBuf,
}

fn file_of(draft: &UnitDraft) -> String {
    format!("units/{}.lua", draft.bare_id())
}

pub fn try_unit(project: &Project, library: &Library, options: &LoadOptions, draft: &UnitDraft) -> UnitTrial {
    let own = UserMod::for_content_of(mod_of(&draft.based_on), project, library);
    let (library, options) = own.with_file(library, options, &file_of(draft), &draft.lua());
    let unit = Id::from(&format!("{}:{}", own.id, draft.bare_id()));
    UnitTrial { library, options, unit, path: own.folder.join(file_of(draft)) }
}

/// It replaces a file only if one of `earlier` wrote it.
pub fn write_unit<'a>(
    project: &Project,
    options: &LoadOptions,
    draft: &UnitDraft,
    earlier: impl Iterator<Item = &'a FileEdit>,
) -> Result<Written, Fault> {
    let library = project.scan();
    let own = UserMod::for_content_of(mod_of(&draft.based_on), project, &library);
    own.write_new_file(&library, options, &file_of(draft), draft.lua(), earlier)
}
