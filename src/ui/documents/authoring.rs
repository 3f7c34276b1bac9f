//! Tuning numbers, and writing them, painted shapes and edited units into the user's mods.

use crate::history::Action;
use crate::project::writing::{Written, write_number, write_shape, write_starter, write_unit};
use crate::rules::Fault;
use crate::rules::content::{Id, Kind, Slot, TunableValue, TweakPath};
use crate::script::Tweak;
use crate::script::authoring::{Number, NumberSource, UnitDraft, numbers_of};
use crate::ui::documents::workspace::Workspace;
use std::collections::BTreeSet;
use std::path::PathBuf;

impl Workspace {
    /// Refuses a value that the mods cannot have.
    pub fn tune(&mut self, number: &Number, value: f64) -> Result<(), String> {
        if !self.mods.status.errors.is_empty() {
            return Err("Mend the mods' mistake first".to_owned());
        }
        let before = self.tuning.numbers.clone();
        self.tuning.set(number, value);
        self.reload_quietly();
        if let Some(error) = self.mods.status.errors.first() {
            let headline = error.fault.message.clone();
            self.tuning.numbers = before;
            self.reload_quietly();
            return Err(headline);
        }

        // A value that this battle has chosen for a setting would hide the new default.
        if number.kind == Kind::Setting && self.games.battle().state().chosen.contains_key(&number.id) {
            self.act(Action::Choose(number.id, TunableValue::Number(value)), true)?;
        }
        Ok(())
    }

    /// The save that was just opened has these paths set. They become tuned numbers again, which can be written.
    pub fn restore_tuned_numbers(&mut self, paths: &[TweakPath]) {
        let mut options = self.mods.options.clone();
        let tweaks: Vec<Tweak> = options.tweaks.extract_if(.., |tweak| paths.contains(&tweak.path)).collect();
        if tweaks.is_empty() {
            return;
        }
        let Some(untuned) = self.mods.library.load(&options).rules else { return };
        for tweak in tweaks {
            let Some((kind, id)) = tweak.path.find_definition(&untuned.names) else { continue };
            let TunableValue::Number(value) = tweak.value else { continue };
            let numbers = numbers_of(&untuned, &self.mods.library, kind, id);
            if let Some(number) = numbers.iter().find(|number| number.path() == tweak.path) {
                self.mods.options.tweaks.retain(|other| other.path != tweak.path);
                self.tuning.set(number, value);
            }
        }
        self.reload_quietly();
    }

    /// Gives what to tell the user. A number that cannot be written stays tuned.
    pub fn write_numbers(&mut self) -> Result<String, String> {
        let mut written = Vec::new();
        let mut failure = None;
        for tuned in std::mem::take(&mut self.tuning.numbers) {
            let number = &tuned.original;
            match write_number(self.mods.project(), &self.mods.in_force.options, number, tuned.value) {
                Ok(file) => {
                    written.push(file);
                    if number.source == NumberSource::Set {
                        failure = Some(format!("It is written, but `--set` still overrules {}", number.path()));
                    }
                }
                Err(fault) => {
                    failure = Some(fault.to_string());
                    self.tuning.numbers.push(tuned);
                }
            }
        }
        let notice = self.load_written(written);
        failure.map_or(Ok(notice), Err)
    }

    /// Gives the new formation's id, and what to tell the user.
    pub fn write_shape(&mut self, original: Id, name: &str, slots: &[Slot]) -> Result<(Id, String), Fault> {
        let options = &self.mods.in_force.options;
        let written = write_shape(self.mods.project(), options, original, name, slots, self.tuning.file_edits())?;
        let id = Id::from(&format!("{}:{name}", written.mod_id));
        Ok((id, self.load_written(vec![written])))
    }

    /// Writes the Lua that a design challenge gives the player to begin from, unless it is there. Gives its path.
    pub fn write_starter(&mut self, name: &str, lua: &str) -> Result<PathBuf, Fault> {
        let (path, written) = write_starter(self.mods.project(), &self.mods.in_force.options, name, lua)?;
        if let Some(written) = written {
            let notice = self.load_written(vec![written]);
            self.notices.push(notice);
        }
        Ok(path)
    }

    /// Gives the new unit's id, and what to tell the user.
    pub fn write_unit(&mut self, draft: &UnitDraft) -> Result<(Id, String), Fault> {
        let written = write_unit(self.mods.project(), &self.mods.in_force.options, draft, self.tuning.file_edits())?;
        let id = Id::from(&format!("{}:{}", written.mod_id, draft.bare_id()));
        Ok((id, self.load_written(vec![written])))
    }

    /// Loads what was just written, and says where it went.
    fn load_written(&mut self, written: Vec<Written>) -> String {
        let paths: BTreeSet<String> = written.iter().map(|file| file.edit.path.display().to_string()).collect();
        self.mods.rescan();
        let mut edits = Vec::new();
        for Written { edit, mod_id } in written {
            edits.push(edit);
            if !self.mods.is_loaded(&mod_id) {
                self.switch_mod(&mod_id, true);
            }
        }
        self.tuning.note_write(edits);
        self.reload_quietly();
        format!("Wrote {}", Vec::from_iter(paths).join(", "))
    }

    /// Takes back the numbers that are not written, or else the last Write.
    pub fn revert(&mut self) -> Result<(), Fault> {
        let result = if self.tuning.numbers.is_empty() { self.tuning.undo_last_write() } else { Ok(()) };
        for tuned in std::mem::take(&mut self.tuning.numbers) {
            // This also takes back the battle's own choice for a setting. If the mods have a mistake, that shows anyway.
            let _ = self.tune(&tuned.original, tuned.original.value);
        }
        self.mods.rescan();
        self.reload();
        result
    }
}
