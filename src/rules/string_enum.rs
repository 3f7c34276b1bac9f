//! Enums whose values have a fixed spelling in Lua, files and messages.

pub trait StringEnum: Copy + 'static {
    const ALL: &'static [Self];

    fn as_str(self) -> &'static str;

    fn from_name(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|value| value.as_str() == word)
    }

    fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|value| value.as_str())
    }
}

/// Defines a `StringEnum`. If the enum is written to saves, each value also gives its spelling there, after `saved`.
macro_rules! string_enum {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal saved $saved:literal),+ $(,)? }) => {
        $crate::rules::string_enum! {
            $(#[$doc])*
            #[derive(serde::Serialize, serde::Deserialize)]
            $name { $(#[serde(rename = $saved)] $variant = $word),+ }
        }
    };
    ($(#[$doc:meta])* $name:ident { $($(#[$attribute:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($(#[$attribute])* $variant),+ }

        impl $crate::rules::StringEnum for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad($crate::rules::StringEnum::as_str(*self))
            }
        }
    };
}

impl StringEnum for crate::grid::Facing {
    const ALL: &'static [Self] = &Self::ALL;

    fn as_str(self) -> &'static str {
        self.name()
    }
}

pub(crate) use string_enum;
