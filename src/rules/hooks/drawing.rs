//! Asking mods' gauges and overlays what they show.

use crate::rules::content::{Drawn, Gauge, Overlay, Reading};
use crate::rules::state::Actor;
use crate::rules::{Battle, Fault};

impl Gauge {
    /// None where it has nothing to show.
    pub fn read(&self, battle: &Battle, actor: Actor) -> Result<Option<Reading>, Fault> {
        self.value.map_or(Ok(None), |value| battle.rules().scripts.gauge(value, battle, actor))
    }
}

impl Overlay {
    pub fn shapes(&self, battle: &Battle) -> Result<Vec<Drawn>, Fault> {
        self.draw.map_or(Ok(Vec::new()), |draw| battle.rules().scripts.overlay(draw, battle))
    }
}
