//! The player's settings, which are remembered from one run to the next.

use crate::files::{decode, write_atomically};
use crate::rules::Fault;
use crate::ui::playback::speed::Speed;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use std::path::Path;

pub const INTERFACE_SIZES: RangeInclusive<f32> = 0.7..=2.0;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// From 0 to 1.
    pub volume: f32,
    pub is_muted: bool,
    /// At 1 the panels have the size that suits the window.
    pub interface_size: f32,
    pub is_full_screen: bool,
    pub speed: Speed,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { volume: 0.7, is_muted: false, interface_size: 1.0, is_full_screen: false, speed: Speed::default() }
    }
}

impl Preferences {
    /// With no such file, they are the defaults.
    pub fn read(path: &Path) -> Result<Self, String> {
        let Ok(bytes) = std::fs::read(path) else { return Ok(Self::default()) };
        Self::parse(&bytes)
            .map_err(|error| format!("The usual settings are in use, because {} is damaged: {error}", path.display()))
    }

    pub fn parse(json: &[u8]) -> serde_json::Result<Self> {
        Ok(serde_json::from_str::<Self>(&decode(json))?.within_limits())
    }

    pub fn write(&self, path: &Path) -> Result<(), Fault> {
        write_atomically(path, &serde_json::to_vec_pretty(self).unwrap_or_default())
    }

    pub fn within_limits(self) -> Self {
        let interface_size = self.interface_size.clamp(*INTERFACE_SIZES.start(), *INTERFACE_SIZES.end());
        Self { volume: self.volume.clamp(0.0, 1.0), interface_size, ..self }
    }

    /// What each sample is multiplied by. The ear hears its square as even steps.
    pub fn gain(&self) -> f32 {
        if self.is_muted { 0.0 } else { self.volume * self.volume }
    }
}
