//! Numbers that the designer has turned, which are in force but in no file until he writes them.

use super::session::Session;
use crate::history::Action;
use crate::project::writing::{FileEdit, Written, write_number, write_shape};
use crate::rules::Fault;
use crate::rules::content::{Id, Kind, Slot, TunableValue};
use crate::script::authoring::{Home, Number, numbers_of};
use crate::script::{LoadOptions, Tweak, target_of};

#[derive(Default)]
pub struct Desk {
    /// Each as its file has it, and the value that it has been given.
    pub turned: Vec<(Number, f64)>,
    /// Those that were turned when a battle was last saved, which keeps them.
    saved: Vec<Tweak>,
    /// What Revert takes back, the latest last. Each Write is a number of them.
    edits: Vec<FileEdit>,
    writes: Vec<usize>,
}

impl Desk {
    pub fn tweaks(&self) -> impl Iterator<Item = Tweak> {
        self.turned.iter().map(|(number, value)| number.tweak(*value))
    }

    pub fn is_unsaved(&self) -> bool {
        self.tweaks().any(|tweak| !self.saved.contains(&tweak))
    }

    pub(super) fn note_saved(&mut self) {
        self.saved = self.tweaks().collect();
    }

    pub fn can_revert(&self) -> bool {
        !self.turned.is_empty() || !self.writes.is_empty()
    }
}

impl Session {
    fn reload_quietly(&mut self) {
        let told = self.news.len();
        self.reload();
        self.news.truncate(told);
    }

    /// A value that the mods cannot have is refused.
    pub fn turn_number(&mut self, number: &Number, value: f64) -> Result<(), String> {
        if !self.status.errors.is_empty() {
            return Err("Mend the mods' mistake first".to_owned());
        }
        let before = self.desk.turned.clone();
        self.desk.turned.retain(|(other, _)| other.path() != number.path());
        self.desk.turned.extend((value != number.value).then(|| (number.clone(), value)));
        self.reload_quietly();
        if let Some(error) = self.status.errors.first().cloned() {
            self.desk.turned = before;
            self.reload_quietly();
            return Err(error.lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned());
        }
        // What this battle has chosen would hide a setting's default.
        if number.kind == Kind::Setting && self.battle().state().chosen.contains_key(&number.id) {
            self.act(Action::Choose(number.id, TunableValue::Number(value)), true)?;
        }
        Ok(())
    }

    /// The save that was just opened has these numbers set. They become turned numbers again, which can be written.
    pub(super) fn restore_numbers(&mut self, paths: &[String]) {
        let mut plain = self.options.clone();
        let tweaks: Vec<Tweak> = plain.tweaks.extract_if(.., |tweak| paths.contains(&tweak.path)).collect();
        let Some(rules) = self.library.load(&plain).rules.filter(|_| !tweaks.is_empty()) else { return };
        for tweak in tweaks {
            let Ok((kind, id)) = target_of(&rules.names, &tweak) else { continue };
            let number =
                numbers_of(&rules, &self.library, kind, id).into_iter().find(|number| number.path() == tweak.path);
            if let (Some(number), TunableValue::Number(value)) = (number, tweak.value) {
                self.options.tweaks.retain(|other| other.path != tweak.path);
                self.desk.turned.push((number, value));
            }
        }
        self.reload_quietly();
    }

    /// Where a file now has another value than the one that was turned, the file's stands.
    pub(super) fn drop_outdated_numbers(&mut self, options: &LoadOptions) {
        let Some(rules) = (!self.desk.turned.is_empty()).then(|| self.library.load(options).rules).flatten() else {
            return;
        };
        self.desk.turned.retain(|(number, value)| {
            let now = numbers_of(&rules, &self.library, number.kind, number.id)
                .into_iter()
                .find(|now| now.path() == number.path());
            let now = now.map(|now| now.value);
            if now != Some(number.value) && now != Some(*value) {
                self.news.push(format!("{} has changed in its file, so your {value} is dropped", number.path()));
            }
            now == Some(number.value)
        });
    }

    /// Takes in what was just written, and says where it went.
    fn after_writing(&mut self, written: Vec<Written>) -> String {
        let paths: std::collections::BTreeSet<String> =
            written.iter().map(|one| one.edit.path.display().to_string()).collect();
        self.desk.writes.extend(Some(written.len()).filter(|&count| count > 0));
        self.library = self.watcher.rescan().unwrap_or_else(|| self.library.clone());
        for Written { edit, mod_id } in written {
            self.desk.edits.push(edit);
            if !self.mods.iter().any(|on| on.id == mod_id) {
                self.switch_mod(&mod_id, true);
            }
        }
        self.news.clear();
        self.reload_quietly();
        format!("Wrote {}", paths.into_iter().collect::<Vec<_>>().join(", "))
    }

    pub fn write_numbers(&mut self) -> Result<String, String> {
        let mut written = Vec::new();
        let mut failure = None;
        for (number, value) in std::mem::take(&mut self.desk.turned) {
            match write_number(self.watcher.project(), &self.options_in_force, &number, value) {
                Ok(one) if number.home == Home::Set => {
                    failure = Some(format!("It is written, but `--set` still overrules {}", number.path()));
                    written.push(one);
                }
                Ok(one) => written.push(one),
                Err(fault) => {
                    failure = Some(fault.to_string());
                    self.desk.turned.push((number, value));
                }
            }
        }
        let done = self.after_writing(written);
        failure.map_or(Ok(done), Err)
    }

    /// Gives the new formation's id, and what to tell the user.
    pub fn write_shape(&mut self, original: Id, name: &str, slots: &[Slot]) -> Result<(Id, String), Fault> {
        let written =
            write_shape(self.watcher.project(), &self.options_in_force, original, (name, slots), &self.desk.edits)?;
        Ok((Id::from(&format!("{}:{name}", written.mod_id)), self.after_writing(vec![written])))
    }

    /// Takes back the numbers that are not written, or else the last Write.
    pub fn revert(&mut self) -> Result<(), Fault> {
        let count = if self.desk.turned.is_empty() { self.desk.writes.pop().unwrap_or(0) } else { 0 };
        let undone = self.desk.edits.split_off(self.desk.edits.len() - count).iter().rev().try_for_each(FileEdit::undo);
        for (number, _) in std::mem::take(&mut self.desk.turned) {
            self.turn_number(&number, number.value).ok();
        }
        self.library = self.watcher.rescan().unwrap_or_else(|| self.library.clone());
        self.reload();
        undone
    }
}
