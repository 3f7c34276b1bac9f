//! Finding the scenarios that mods register, which takes loading them.

use crate::files::{Document, Scenario};
use crate::rules::Fault;
use crate::rules::content::{Id, Kind, ScenarioScript, split_id};
use crate::script::load::options::LoadOptions;
use crate::script::mods::library::Library;
use crate::script::mods::source::{ModSource, is_test};
use crate::script::vm::printing::unprinted;
use std::path::Path;

/// A scenario file that does no more than name a script.
pub fn stand_in(id: Id, script: Option<&ScenarioScript>) -> Document {
    let (name, description) =
        script.map(|script| (script.about.name.clone(), script.about.description.clone())).unwrap_or_default();
    let scenario = Scenario { name, description, script: Some(id.to_string()), ..Scenario::empty() };
    Document::new(split_id(&id).0, "", scenario.to_ron())
}

fn may_register_scenarios(source: &ModSource) -> bool {
    source.lua.iter().any(|(file, lua)| !is_test(file) && lua.document.text.contains("register_scenario"))
}

impl Library {
    /// Each mod is loaded by itself, since an optional one may replace another. Also gives those loads' faults.
    fn scripted_scenarios(&self, wanted: impl Fn(&str) -> bool) -> (Vec<(String, Document)>, Vec<Fault>) {
        let mut found = Vec::new();
        let mut faults = Vec::new();
        for source in self.mods.values().filter(|source| wanted(&source.id) && may_register_scenarios(source)) {
            let loaded =
                unprinted(|| self.load(&LoadOptions { enabled: vec![source.id.clone()], ..LoadOptions::default() }));
            for &id in loaded.names.ids(Kind::Scenario).iter().filter(|id| split_id(id).0 == source.id) {
                let script = loaded.rules.as_ref().map(|rules| &rules.scenarios[id]);
                found.extend(
                    script.is_none_or(|script| script.build.is_some()).then(|| (id.to_string(), stand_in(id, script))),
                );
            }
            faults.extend(
                loaded
                    .errors
                    .into_iter()
                    .filter(|fault| fault.origin.as_ref().is_some_and(|origin| origin.mod_id == source.id)),
            );
        }
        (found, faults)
    }

    /// The files, and then those that mods build.
    pub fn scenarios(&self) -> Vec<(String, Document)> {
        let files = self.scenario_files();
        let mut scripted = self.scripted_scenarios(|_| true).0;
        scripted.retain(|(id, _)| files.iter().all(|file| file.0 != *id));
        [files, scripted].concat()
    }

    /// The scenario that has the name of the zip's mod, or else the mod's only one.
    pub fn scenario_of_zip(&self, zip: &Path) -> Result<Document, Fault> {
        let source = self.mods.values().find(|source| source.folder.as_deref() == Some(zip));
        let source = source.ok_or_else(|| Fault::new(format!("{} is not among the mods", zip.display())))?;
        if let Some(fault) = source.faults.first() {
            return Err(fault.clone());
        }
        let mut own = self.scenarios();
        own.retain(|(id, _)| split_id(id).0 == source.id);
        let namesake = own.iter().find(|(id, _)| split_id(id).1 == source.id);
        match (namesake, &own[..]) {
            (Some((_, document)), _) | (None, [(_, document)]) => Ok(document.clone()),
            (None, []) => Err(Fault::new(format!("the mod in {} has no scenario", zip.display()))
                .hint("to use it in another scenario, name the zip with `--mods`")),
            (None, _) => {
                let names: Vec<&str> = own.iter().map(|(id, _)| id.as_str()).collect();
                Err(Fault::new(format!("the mod in {} has several scenarios: {}", zip.display(), names.join(", ")))
                    .hint("open one by its name, and name the zip with `--mods`"))
            }
        }
    }

    /// A built-in scenario, else the only one of that name in any mod. Files come before scripts.
    pub fn scenario(&self, name: &str) -> Result<Document, Fault> {
        let files = self.scenario_files();
        let owner = split_id(name).0;
        if let Some(found) = pick(&files, name)? {
            return Ok(found);
        }
        let (scripted, faults) = self.scripted_scenarios(|id| owner.is_empty() || id == owner);
        // The mistake may be what kept it from being registered.
        pick(&scripted, name)?.ok_or_else(|| {
            faults.into_iter().next().unwrap_or_else(|| {
                let mut fault =
                    Fault::unknown("scenario", name, files.iter().chain(&scripted).map(|entry| split_id(&entry.0).1));
                fault.message = format!("`{name}` is neither a file nor a built-in scenario");
                fault.hint.get_or_insert_with(|| "`acies list` names the scenarios".to_owned());
                fault
            })
        })
    }
}

fn pick(scenarios: &[(String, Document)], name: &str) -> Result<Option<Document>, Fault> {
    let exact = scenarios.iter().find(|entry| entry.0 == name);
    let namesakes: Vec<_> = scenarios.iter().filter(|entry| split_id(&entry.0).1 == name).collect();
    match (exact, &namesakes[..]) {
        (Some((_, document)), _) | (None, &[(_, document)]) => Ok(Some(document.clone())),
        (None, []) => Ok(None),
        (None, many) => {
            let names: Vec<&str> = many.iter().map(|entry| entry.0.as_str()).collect();
            Err(Fault::new(format!("the scenario `{name}` is ambiguous")).hint(format!("write {}", names.join(" or "))))
        }
    }
}
