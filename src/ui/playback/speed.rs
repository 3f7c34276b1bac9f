//! How fast the battle is shown.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Speed {
    Half,
    #[default]
    Normal,
    Triple,
    Tenfold,
    Instant,
}

impl Speed {
    pub const ALL: [Self; 5] = [Self::Half, Self::Normal, Self::Triple, Self::Tenfold, Self::Instant];

    pub fn label(self) -> &'static str {
        match self {
            Self::Half => "½×",
            Self::Normal => "1×",
            Self::Triple => "3×",
            Self::Tenfold => "10×",
            Self::Instant => "Instant",
        }
    }

    pub fn factor(self) -> f64 {
        match self {
            Self::Half => 0.5,
            Self::Normal => 1.0,
            Self::Triple => 3.0,
            Self::Tenfold => 10.0,
            Self::Instant => f64::INFINITY,
        }
    }

    pub fn next(self) -> Self {
        match self {
            Self::Half => Self::Normal,
            Self::Normal => Self::Triple,
            Self::Triple => Self::Tenfold,
            Self::Tenfold => Self::Instant,
            Self::Instant => Self::Half,
        }
    }
}
