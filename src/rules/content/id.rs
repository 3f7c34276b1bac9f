//! Interned ids and words.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::fmt;
use std::sync::{LazyLock, Mutex, PoisonError};

struct Interned {
    text: &'static str,
    number: usize,
}

/// A `mod:name`, or a plain word such as a class. The state holds these rather than positions in a ruleset, so it
/// means the same under any ruleset. Each word is stored once and never freed.
#[derive(Clone, Copy)]
pub struct Id(&'static Interned);

impl Id {
    pub fn as_str(&self) -> &'static str {
        self.0.text
    }

    /// A small, unique number for indexing tables. It differs between processes, so no rule may depend on it.
    #[inline]
    pub(in crate::rules) fn number(self) -> usize {
        self.0.number
    }
}

impl From<&str> for Id {
    fn from(text: &str) -> Self {
        static WORDS: LazyLock<Mutex<FxHashMap<&'static str, Id>>> = LazyLock::new(Mutex::default);
        let mut words = WORDS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&id) = words.get(text) {
            return id;
        }

        let interned = Interned { text: text.to_owned().leak(), number: words.len() };
        let id = Self(Box::leak(Box::new(interned)));
        words.insert(id.as_str(), id);
        id
    }
}

impl From<&String> for Id {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl Default for Id {
    fn default() -> Self {
        "".into()
    }
}

impl std::ops::Deref for Id {
    type Target = str;
    fn deref(&self) -> &str {
        self.0.text
    }
}

impl PartialEq for Id {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Id {}

impl PartialEq<&str> for Id {
    fn eq(&self, other: &&str) -> bool {
        self.0.text == *other
    }
}

impl std::hash::Hash for Id {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.number.hash(state);
    }
}

impl Ord for Id {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.text.cmp(other.0.text)
    }
}

impl PartialOrd for Id {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.0.text)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self.0.text, f)
    }
}

impl Serialize for Id {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.text)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::from(&String::deserialize(deserializer)?))
    }
}

/// The mod that every other one depends on.
pub const BASE_MOD: &str = "base";

/// The mod and the bare name of an id.
pub fn split_id(id: &str) -> (&str, &str) {
    id.split_once(':').unwrap_or(("", id))
}

/// The part of an id before the colon. It is empty for a bare name.
pub fn mod_of(id: &str) -> &str {
    let (mod_id, _) = split_id(id);
    mod_id
}

/// The part of an id after the colon.
pub fn bare_name(id: &str) -> &str {
    let (_, name) = split_id(id);
    name
}

/// Whether a word is valid as the name of a mod, or of something that a mod registers.
pub fn is_usable_name(name: &str) -> bool {
    (1..=64).contains(&name.len()) && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}
