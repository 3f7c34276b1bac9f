//! Making values for Lua.

use super::Bridge;
use crate::grid::{Facing, Tile};
use crate::rules::formation::PlacedSlot;
use crate::rules::*;
use mlua::Value;

pub trait Outgoing {
    fn cross(self, bridge: Bridge) -> Result<Value, Fault>;
}

/// A table of named fields.
macro_rules! record {
    ($bridge:expr, { $($name:literal: $value:expr),* $(,)? }) => {{
        let table = $bridge.lua.create_table_with_capacity(0, [$($name),*].len())?;
        $(table.raw_set($name, $bridge.out($value)?)?;)*
        table
    }};
}
pub(super) use record;

macro_rules! outgoing {
    ($($kind:ty: |$value:pat_param, $bridge:pat_param| $make:expr;)+) => {$(
        impl Outgoing for $kind {
            #[inline]
            fn cross(self, bridge: Bridge) -> Result<Value, Fault> {
                let ($value, $bridge) = (self, bridge);
                Ok($make)
            }
        }
    )+};
}

outgoing! {
    Value: |value, _| value;
    mlua::Table: |table, _| Value::Table(table);
    // An effect that was not refused.
    (): |(), _| Value::Boolean(true);
    bool: |flag, _| Value::Boolean(flag);
    f64: |number, _| Value::Number(number);
    i32: |number, _| Value::Number(number.into());
    u32: |number, _| Value::Number(number.into());
    usize: |number, _| Value::Number(number as f64);
    &str: |text, bridge| Value::String(bridge.lua.create_string(text)?);
    String: |text, bridge| bridge.out(text.as_str())?;
    Id: |id, bridge| bridge.out(id.as_str())?;
    Facing: |facing, bridge| bridge.out(facing.word())?;
    Arc: |arc, bridge| bridge.out(arc.word())?;
    Engagement: |engagement, bridge| bridge.out(engagement.word())?;
    Phase: |phase, bridge| bridge.out(phase.word())?;
    Actor: |actor, bridge| bridge.handle(Some(actor));
    UnitId: |unit, bridge| bridge.handle(Some(Actor::Unit(unit)));
    FormationId: |formation, bridge| bridge.handle(Some(Actor::Formation(formation)));
    Tile: |tile, bridge| Value::Table(record!(bridge, { "x": tile.x, "y": tile.y }));
    Entry: |entry, bridge| Value::Table(record!(bridge, { "actor": entry.actor, "phase": entry.phase }));
    Preview: |blow, bridge| Value::Table(record!(bridge, { "chance": blow.chance, "damage": blow.damage, "arc": blow.arc }));
    Target: |target, bridge| match target {
        Target::None => Value::Nil,
        Target::Unit(unit) => bridge.out(unit)?,
        Target::Tile(tile) => bridge.out(tile)?,
    };
    PlacedSlot<'_>: |PlacedSlot { index, slot, tile }, bridge| Value::Table(record!(bridge, {
        "index": index + 1, "right": slot.right, "back": slot.back, "x": tile.x, "y": tile.y, "facing": slot.facing,
        "accepts": slot.accepts.categories().map(Word::word).collect::<Vec<_>>(), "tags": slot.tags.clone(),
    }));
    &Order: |order, bridge| Value::Table(match order {
        Order::Move(Journey { via, goal, facing }) => {
            record!(bridge, { "move": *goal, "via": (!via.is_empty()).then(|| via.clone()), "facing": *facing })
        }
        &Order::Attack { assault: Assault { area, facing, advance, step_out }, .. } => record!(bridge, {
            "attack_area": area.centre, "radius": area.radius, "facing": facing,
            "advance": advance, "step_out": (step_out > 0).then_some(step_out),
        }),
    });
    HookContext: |context, bridge| Value::Table(match context {
        HookContext::Blow { attacker, target, arc } => record!(bridge, { "attacker": attacker, "target": target, "arc": arc }),
        HookContext::Contact { unit, enemy } => record!(bridge, { "unit": unit, "enemy": enemy }),
        HookContext::Zone { unit, tile } => record!(bridge, { "unit": unit, "tile": tile }),
        HookContext::Unit(unit) => record!(bridge, { "unit": unit }),
        HookContext::Battle => bridge.lua.create_table()?,
    });
}

impl<T: Outgoing> Outgoing for Option<T> {
    #[inline]
    fn cross(self, bridge: Bridge) -> Result<Value, Fault> {
        self.map_or(Ok(Value::Nil), |value| value.cross(bridge))
    }
}

impl<T: Outgoing> Outgoing for Vec<T> {
    fn cross(self, bridge: Bridge) -> Result<Value, Fault> {
        bridge.host.budget.spend(2 * self.len())?;
        let list = bridge.lua.create_table_with_capacity(self.len(), 0)?;
        for (index, item) in self.into_iter().enumerate() {
            list.raw_seti(index + 1, item.cross(bridge)?)?;
        }
        Ok(Value::Table(list))
    }
}

impl Bridge<'_> {
    #[inline]
    pub fn out(self, value: impl Outgoing) -> Result<Value, Fault> {
        value.cross(self)
    }

    pub fn hook_value(self, battle: &Battle, value: &HookValue) -> Result<Value, Fault> {
        match *value {
            HookValue::Number(number) => self.out(number),
            HookValue::Flag(flag) => self.out(flag),
            HookValue::Engagement(engagement) => self.out(engagement),
            HookValue::Turn(ref entries) => self.out(entries.clone()),
            HookValue::Verdict(None) => self.out(false),
            HookValue::Verdict(Some(Outcome::Draw)) => self.out("draw"),
            HookValue::Verdict(Some(Outcome::Won(side))) => self.out(battle[side].name.as_str()),
        }
    }

    /// What a handler receives.
    pub fn event(self, battle: &Battle, event: &Event) -> Result<mlua::Table, Fault> {
        Ok(match *event {
            Event::BattleEnded(_) => record!(self, { "winner": battle.winner() }),
            Event::TurnStarted { turn } | Event::TurnEnded { turn } => record!(self, { "turn": turn }),
            Event::PhaseStarted(phase) => record!(self, { "phase": phase }),
            Event::Spawned { unit, .. } => record!(self, { "unit": unit }),
            Event::Stepped { unit, from, to, pushed } => {
                record!(self, { "unit": unit, "from": from, "to": to, "pushed": pushed })
            }
            Event::MoveEnded(actor) => record!(self, { "actor": actor }),
            Event::Attacked { attacker, target, arc, chance, hit, damage, .. } => record!(self, {
                "attacker": attacker, "target": target, "arc": arc, "chance": chance, "hit": hit, "damage": damage,
            }),
            Event::Damaged { unit, amount, source, arc, .. } => {
                record!(self, { "unit": unit, "amount": amount, "source": source, "arc": arc })
            }
            Event::Healed { unit, amount, .. } => record!(self, { "unit": unit, "amount": amount }),
            Event::Died { unit, killer, formation } => {
                record!(self, { "unit": unit, "killer": killer, "formation": formation })
            }
            Event::SkillUsed { unit, skill, target, .. } => {
                record!(self, { "unit": unit, "skill": skill, "target": target })
            }
            Event::StatusAdded { unit, status: Status { id: status, .. } } | Event::StatusRemoved { unit, status } => {
                record!(self, { "unit": unit, "status": status })
            }
            Event::Formed { formation, .. } | Event::Disbanded { formation } => {
                record!(self, { "formation": formation })
            }
            Event::FormationChanged { formation, old_kind, old_form } => {
                record!(self, { "formation": formation, "old_type": old_kind, "old_form": old_form })
            }
            Event::Joined { unit, formation } | Event::Left { unit, formation } => {
                record!(self, { "unit": unit, "formation": formation })
            }
            _ => self.lua.create_table()?,
        })
    }
}
