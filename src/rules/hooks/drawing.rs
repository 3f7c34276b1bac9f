//! Asking mods' gauges and overlays what they show.

use crate::rules::content::{Drawn, Gauge, Overlay, Reading};
use crate::rules::state::Actor;
use crate::rules::{Battle, Fault};

impl Gauge {
    /// Returns None if the gauge has nothing to show for this actor.
    pub fn read(&self, battle: &Battle, actor: Actor) -> Result<Option<Reading>, Fault> {
        let Some(callback) = self.value else { return Ok(None) };
        battle.rules().scripts.gauge(callback, battle, actor)
    }
}

impl Overlay {
    pub fn shapes(&self, battle: &Battle) -> Result<Vec<Drawn>, Fault> {
        let Some(callback) = self.draw else { return Ok(Vec::new()) };
        battle.rules().scripts.overlay(callback, battle)
    }
}
