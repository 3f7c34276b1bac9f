//! Finding the scenarios that mods register, which takes loading them.

use crate::files::{Document, Scenario};
use crate::rules::Fault;
use crate::rules::content::{Id, Kind, ScenarioScript, split_id};
use crate::script::load::options::LoadOptions;
use crate::script::mods::library::Library;
use crate::script::mods::source::{ModSource, is_test};
use crate::script::vm::printing::without_printing;
use std::path::Path;

/// A scenario file that does no more than name a script.
pub fn file_for_script(id: Id, script: Option<&ScenarioScript>) -> Document {
    let mut scenario = Scenario { script: Some(id.to_string()), ..Scenario::empty() };
    if let Some(script) = script {
        scenario.name = script.about.name.clone();
        scenario.description = script.about.description.clone();
        scenario.group = script.group.clone();
        scenario.order = script.order;
        scenario.next = script.next.clone();
    }
    Document::new(owner_of(&id), "", scenario.to_ron())
}

fn owner_of(id: &str) -> &str {
    let (owner, _) = split_id(id);
    owner
}

fn bare_name(id: &str) -> &str {
    let (_, bare) = split_id(id);
    bare
}

fn may_register_scenarios(source: &ModSource) -> bool {
    source.lua.iter().any(|(file, lua)| !is_test(file) && lua.document.text.contains("register_scenario"))
}

impl Library {
    /// Each mod is loaded by itself, since an optional one may replace another. Also gives those loads' faults.
    fn scripted_scenarios(&self, wanted: impl Fn(&ModSource) -> bool) -> (Vec<(String, Document)>, Vec<Fault>) {
        let mut found = Vec::new();
        let mut faults = Vec::new();
        for source in self.mods.values().filter(|source| wanted(source)) {
            let options = LoadOptions { enabled: vec![source.id.clone()], ..LoadOptions::default() };
            let loaded = without_printing(|| self.load(&options));
            for &id in loaded.names.ids(Kind::Scenario).iter().filter(|id| owner_of(id) == source.id) {
                let script = loaded.rules.as_ref().map(|rules| &rules.scenarios[id]);
                if script.is_none_or(|script| script.build.is_some()) {
                    found.push((id.to_string(), file_for_script(id, script)));
                }
            }

            let is_in_this_mod = |fault: &Fault| fault.origin.as_ref().is_some_and(|origin| origin.mod_id == source.id);
            faults.extend(loaded.errors.into_iter().filter(is_in_this_mod));
        }
        (found, faults)
    }

    /// Every scenario with its id: first the files, and then those that mods build.
    pub fn scenarios(&self) -> Vec<(String, Document)> {
        let files = self.scenario_files();
        let (mut scripted, _) = self.scripted_scenarios(may_register_scenarios);
        scripted.retain(|(id, _)| files.iter().all(|(file_id, _)| file_id != id));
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
        own.retain(|(id, _)| owner_of(id) == source.id);
        if let Some((_, namesake)) = own.iter().find(|(id, _)| bare_name(id) == source.id) {
            return Ok(namesake.clone());
        }

        match &own[..] {
            [(_, only)] => Ok(only.clone()),
            [] => Err(Fault::new(format!("the mod in {} has no scenario", zip.display()))
                .hint("to use it in another scenario, name the zip with `--mods`")),
            several => {
                let names: Vec<&str> = several.iter().map(|(id, _)| id.as_str()).collect();
                Err(Fault::new(format!("the mod in {} has several scenarios: {}", zip.display(), names.join(", ")))
                    .hint("open one by its name, and name the zip with `--mods`"))
            }
        }
    }

    /// The built-in scenario of that name, or else the only one in any mod. Files come before scripts.
    pub fn scenario(&self, name: &str) -> Result<Document, Fault> {
        let files = self.scenario_files();
        if let Some(found) = pick(&files, name)? {
            return Ok(found);
        }

        let owner = owner_of(name);
        let may_have_it =
            |source: &ModSource| source.id == owner || (owner.is_empty() && may_register_scenarios(source));
        let (scripted, faults) = self.scripted_scenarios(may_have_it);
        if let Some(found) = pick(&scripted, name)? {
            return Ok(found);
        }

        // A fault in a mod may be what kept the scenario from being registered.
        if let Some(fault) = faults.into_iter().next() {
            return Err(fault);
        }
        let mut fault = Fault::unknown("scenario", name, files.iter().chain(&scripted).map(|(id, _)| bare_name(id)));
        fault.message = format!("`{name}` is neither a file nor a built-in scenario");
        fault.hint.get_or_insert_with(|| "`acies list` names the scenarios".to_owned());
        Err(fault)
    }
}

/// Finds a scenario by its full id, or by a bare name that only one has.
fn pick(scenarios: &[(String, Document)], name: &str) -> Result<Option<Document>, Fault> {
    if let Some((_, exact)) = scenarios.iter().find(|(id, _)| id == name) {
        return Ok(Some(exact.clone()));
    }

    let namesakes: Vec<_> = scenarios.iter().filter(|(id, _)| bare_name(id) == name).collect();
    match namesakes[..] {
        [] => Ok(None),
        [(_, only)] => Ok(Some(only.clone())),
        _ => {
            let ids: Vec<&str> = namesakes.iter().map(|(id, _)| id.as_str()).collect();
            Err(Fault::new(format!("the scenario `{name}` is ambiguous")).hint(format!("write {}", ids.join(" or "))))
        }
    }
}
