//! The numbers that the designer has tuned, which are in force but in no file until he writes them.

use crate::project::file_edit::FileEdit;
use crate::rules::Fault;
use crate::rules::content::Ruleset;
use crate::script::authoring::{Number, numbers_of};
use crate::script::{Library, Tweak};

#[derive(Clone)]
pub struct TunedNumber {
    /// The number as its file has it.
    pub original: Number,
    pub value: f64,
}

#[derive(Default)]
pub struct Tuning {
    pub numbers: Vec<TunedNumber>,
    /// The numbers that were tuned when a battle was last saved, since a save keeps them.
    saved: Vec<Tweak>,
    /// The files that each Write changed, with the latest Write last. Revert takes them back.
    writes: Vec<Vec<FileEdit>>,
}

impl Tuning {
    pub fn tweaks(&self) -> impl Iterator<Item = Tweak> {
        self.numbers.iter().map(|tuned| tuned.original.tweak(tuned.value))
    }

    pub fn find(&self, number: &Number) -> Option<&TunedNumber> {
        self.numbers.iter().find(|tuned| tuned.original.path() == number.path())
    }

    /// A number that is given its file's value again is no longer tuned.
    pub fn set(&mut self, number: &Number, value: f64) {
        self.numbers.retain(|tuned| tuned.original.path() != number.path());
        if value != number.value {
            self.numbers.push(TunedNumber { original: number.clone(), value });
        }
    }

    pub fn is_unsaved(&self) -> bool {
        self.tweaks().any(|tweak| !self.saved.contains(&tweak))
    }

    pub fn note_saved(&mut self) {
        self.saved = self.tweaks().collect();
    }

    /// Drops each number whose file has been given another value meanwhile, and gives what to tell the user.
    /// `untuned` are the rules as the files have them now.
    pub fn drop_outdated(&mut self, untuned: &Ruleset, library: &Library) -> Vec<String> {
        let mut notices = Vec::new();
        for tuned in std::mem::take(&mut self.numbers) {
            let original = &tuned.original;
            let numbers = numbers_of(untuned, library, original.kind, original.id);
            let in_file = numbers.iter().find(|number| number.path() == original.path()).map(|number| number.value);
            if in_file == Some(original.value) {
                self.numbers.push(tuned);
            } else if in_file != Some(tuned.value) {
                notices.push(format!(
                    "{} has changed in its file, so your {} is dropped",
                    original.path(),
                    tuned.value
                ));
            }
        }
        notices
    }

    pub fn note_write(&mut self, edits: Vec<FileEdit>) {
        if !edits.is_empty() {
            self.writes.push(edits);
        }
    }

    /// Every change that a Write has made to a file, and that has not been reverted.
    pub fn file_edits(&self) -> impl Iterator<Item = &FileEdit> {
        self.writes.iter().flatten()
    }

    pub fn can_revert(&self) -> bool {
        !self.numbers.is_empty() || !self.writes.is_empty()
    }

    pub fn undo_last_write(&mut self) -> Result<(), Fault> {
        for edit in self.writes.pop().unwrap_or_default().iter().rev() {
            edit.undo()?;
        }
        Ok(())
    }
}
