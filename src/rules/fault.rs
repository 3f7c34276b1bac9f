//! Mistakes in content, and where they are.

use crate::rules::breakpoint::Caller;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::{Deref, DerefMut};

/// A place in a mod or scenario.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Origin {
    /// It is empty for a place that is not in a mod.
    pub mod_id: String,
    /// The path within the mod, with `/` between folders.
    pub file: String,
    pub line: Option<u32>,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let separator = if self.mod_id.is_empty() || self.file.is_empty() { "" } else { "/" };
        write!(f, "{}{separator}{}", self.mod_id, self.file)?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum FaultKind {
    #[default]
    Other,
    /// The culprit names content that nobody registered.
    UnknownId,
    /// The culprit names content that a mod has taken away.
    Removed,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub kind: FaultKind,
    pub message: String,
    pub origin: Option<Origin>,
    /// The word on that line to point at.
    pub culprit: Option<String>,
    pub hint: Option<String>,
    /// A second place that helps to explain the problem, with its label.
    pub related: Option<(String, Origin)>,
    /// How the code came to run, innermost first: its callers, and then the callbacks that it was in.
    pub trail: Vec<(String, Origin)>,
    /// The turn and the seed of the battle in which it happened.
    pub moment: Option<(u32, u64)>,
    /// The functions that were running, with their locals. Only the window asks for these.
    pub callers: Vec<Caller>,
}

/// A boxed problem, so that results stay small.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault(Box<Problem>);

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Problem { message: message.into(), ..Problem::default() }))
    }

    /// A fault about an unknown word. Its hint gives the nearest known word, or else all of them if they are few.
    pub fn unknown<'a>(what: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const MOST_LISTED: usize = 32;

        let known: Vec<&str> = known.into_iter().collect();
        let fault = Self::new(format!("unknown {what} `{word}`")).about(word);
        if let Some(nearest) = super::nearest_word(word, known.iter().copied()) {
            fault.hint(format!("did you mean `{nearest}`?"))
        } else if (1..=MOST_LISTED).contains(&known.len()) {
            fault.hint(format!("known: {}", known.join(", ")))
        } else {
            fault
        }
    }

    /// Sets the place, unless a more exact one is already known.
    pub fn at(mut self, origin: Origin) -> Self {
        self.origin.get_or_insert(origin);
        self
    }

    pub fn of_kind(mut self, kind: FaultKind) -> Self {
        self.kind = kind;
        self
    }

    /// Sets the word to point at, unless one is already set.
    pub fn about(mut self, culprit: &str) -> Self {
        self.culprit.get_or_insert_with(|| culprit.to_owned());
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    pub fn related(mut self, label: impl Into<String>, origin: Origin) -> Self {
        self.0.related = Some((label.into(), origin));
        self
    }

    /// Puts `context` in front of the message.
    pub fn within(mut self, context: impl fmt::Display) -> Self {
        self.message = format!("{context}: {}", self.message);
        self
    }

    /// A line for each step of the trail, and one for the turn and seed. `format_origin` turns a place into text.
    pub fn notes(&self, format_origin: impl Fn(&Origin) -> String) -> Vec<String> {
        let mut notes = Vec::new();
        for (step, origin) in &self.trail {
            notes.push(format!("{step} {}", format_origin(origin)));
        }
        if let Some((turn, seed)) = self.moment {
            notes.push(format!("on turn {turn} of seed {seed}"));
        }
        notes
    }

    /// The message, the related place and the hint, on one line.
    pub fn explanation(&self) -> String {
        let mut text = self.message.clone();
        if let Some((label, origin)) = &self.0.related {
            text += &format!(" ({label}: {origin})");
        }
        if let Some(hint) = &self.0.hint {
            text += &format!("; {hint}");
        }
        text
    }
}

impl Deref for Fault {
    type Target = Problem;
    fn deref(&self) -> &Problem {
        &self.0
    }
}

impl DerefMut for Fault {
    fn deref_mut(&mut self) -> &mut Problem {
        &mut self.0
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(origin) = &self.origin {
            write!(f, "{origin}: ")?;
        }
        f.write_str(&self.explanation())
    }
}

impl std::error::Error for Fault {}

impl From<Fault> for Vec<Fault> {
    fn from(fault: Fault) -> Self {
        vec![fault]
    }
}
