//! Reads the gauges that mods register, which are shown as bars.

use crate::rules::content::{Gauge, Reading};
use crate::rules::state::Actor;
use crate::rules::{Battle, Fault};
use crate::ui::render::canvas::Ink;

/// Each gauge that applies to an actor, with its reading. A mod is called only when the iterator reaches its gauge.
pub fn readings(battle: &Battle, actor: Actor) -> impl Iterator<Item = (&Gauge, Result<Reading, Fault>)> {
    battle.rules().gauges.iter().filter_map(move |gauge| {
        let reading = gauge.read(battle, actor).transpose()?;
        Some((gauge, reading))
    })
}

pub(super) fn bar_ink(gauge: &Gauge, reading: &Reading) -> Ink {
    Ink::of(reading.colour.unwrap_or(gauge.colour))
}
