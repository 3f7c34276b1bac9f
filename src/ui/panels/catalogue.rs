//! The scenarios that can be chosen, in their groups.

use crate::files::{Document, Scenario};
use crate::rules::content::split_id;
use crate::script::{Library, is_shared_file};
use std::path::{Path, PathBuf};

pub const LESSONS: &str = "Learn";
pub const CHALLENGES: &str = "Challenges";
/// These come first, in this order. Any others follow by their names.
const FIRST_GROUPS: [&str; 4] = [LESSONS, CHALLENGES, "Battles", "History"];
/// The groups of the scenarios that name none.
const EXAMPLES: &str = "Example mods";
const OF_USERS_MODS: &str = "My mods";

pub struct Listed {
    pub id: String,
    pub name: String,
    pub description: String,
    pub group: String,
    pub is_scripted: bool,
    pub document: Document,
}

/// Every scenario, by group and then by its place in that.
pub fn scenarios(library: &Library) -> Vec<Listed> {
    let mut ranked = Vec::new();
    for (id, document) in library.scenarios() {
        let Scenario { name, description, group, order, script, sides, challenge, .. } =
            Scenario::parse(&document).unwrap_or_default();
        let (owner, _) = split_id(&id);
        let is_users = library.mods.get(owner).is_some_and(|source| !source.is_built_in);
        let usual_group = match challenge {
            Some(_) => CHALLENGES,
            None if is_users => OF_USERS_MODS,
            None => EXAMPLES,
        };
        let group = if group.is_empty() { usual_group.to_owned() } else { group };
        let name = if name.is_empty() { id.clone() } else { name };

        let group_rank = FIRST_GROUPS.iter().position(|&first| first == group).unwrap_or(FIRST_GROUPS.len());
        let rank = (group_rank, group.clone(), order.unwrap_or(u32::MAX));
        ranked.push((
            rank,
            Listed { id, name, description, group, is_scripted: script.is_some() && sides.is_empty(), document },
        ));
    }
    ranked.sort_by(|(one, _), (other, _)| one.cmp(other));
    ranked.into_iter().map(|(_, listed)| listed).collect()
}

/// Whether a file has the name of a scenario, a save or a shared battle.
pub fn is_a_battle(path: &Path) -> bool {
    is_shared_file(path) || path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ron"))
}

/// The files of My battles, with the newest first.
pub fn own_files(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = std::fs::read_dir(folder) else { return Vec::new() };
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|path| path.is_file() && is_a_battle(path));
    files.sort_by_cached_key(|path| std::cmp::Reverse(path.metadata().and_then(|file| file.modified()).ok()));
    files
}
