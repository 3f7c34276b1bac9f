//! Asking a mod's gauge about an actor.

use crate::rules::content::{Gauge, Reading};
use crate::rules::state::Actor;
use crate::rules::{Battle, Fault};

impl Gauge {
    /// None where it has nothing to show.
    pub fn read(&self, battle: &Battle, actor: Actor) -> Result<Option<Reading>, Fault> {
        self.value.map_or(Ok(None), |value| battle.rules().scripts.gauge(value, battle, actor))
    }
}
