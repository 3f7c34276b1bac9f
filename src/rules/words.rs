//! Enums whose values have a fixed spelling in Lua, files and messages.

pub trait Word: Copy + 'static {
    const ALL: &'static [Self];

    fn word(self) -> &'static str;

    fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|value| value.word() == word)
    }

    fn words() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|value| value.word())
    }
}

/// An enum that saves hold also gives each value's spelling there, after `saved`.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal saved $saved:literal),+ $(,)? }) => {
        $crate::rules::words! {
            $(#[$doc])*
            #[derive(serde::Serialize, serde::Deserialize)]
            $name { $(#[serde(rename = $saved)] $variant = $word),+ }
        }
    };
    ($(#[$doc:meta])* $name:ident { $($(#[$attribute:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($(#[$attribute])* $variant),+ }

        impl $crate::rules::Word for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad($crate::rules::Word::word(*self))
            }
        }
    };
}
pub(crate) use words;

impl Word for crate::grid::Facing {
    const ALL: &'static [Self] = &Self::ALL;

    fn word(self) -> &'static str {
        self.name()
    }
}

/// A number for people: two decimals at most, and no trailing zeros.
pub fn figure(number: f64) -> String {
    ((number * 100.0).round() / 100.0 + 0.0).to_string()
}

pub fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// Whether it can name a mod, or what a mod registers.
pub fn is_usable_name(name: &str) -> bool {
    (1..=64).contains(&name.len()) && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}
