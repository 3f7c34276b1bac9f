//! Making values for Lua.

use crate::ai::{CandidateForm, Choice, SkillChoice};
use crate::grid::{Facing, Tile};
use crate::rules::combat::contact::Contact;
use crate::rules::combat::{AttackArc, Engagement, Preview};
use crate::rules::command::Target;
use crate::rules::content::{Drawn, Id, PlacedSlot, Roster, Terrain, TunableValue, TunableValues, Weapon};
use crate::rules::hooks::{HookContext, HookValue};
use crate::rules::state::{
    Actor, Assault, Entry, Event, FormationId, Journey, Message, Order, Outcome, Phase, Status, UnitId,
};
use crate::rules::stats::{Muster, WeaponStats};
use crate::rules::{Fault, StringEnum};
use crate::script::api::bridge::Bridge;
use crate::script::vm::handle::Handle;
use crate::script::vm::stack::{Returned, Value};
use std::collections::BTreeMap;

/// What can be passed to Lua. Each becomes one Lua value, except that a tuple becomes several.
pub trait Outgoing<'a> {
    fn push(self, bridge: Bridge<'a>) -> Returned<'a>;
}

pub struct EmptyTable;

/// The command to attack a unit.
pub struct AttackCommand {
    pub target: UnitId,
}

/// One of a unit's weapons, with the ammunition that is left for it.
pub struct WeaponInfo<'a> {
    pub weapon: &'a WeaponStats,
    pub ammo: Option<u32>,
}

/// A tile's terrain, with what it costs one unit to enter.
pub struct TerrainInfo<'a> {
    pub terrain: &'a Terrain,
    pub cost: Option<u8>,
    pub level: u8,
}

/// A slot with its member.
pub struct SeatedSlot<'a> {
    pub placed: PlacedSlot<'a>,
    pub unit: Option<UnitId>,
}

/// Pushes a table of named fields. A field after `;` is optional and seldom there, so no room is reserved for it.
macro_rules! record {
    ($bridge:expr, { $($name:literal: $value:expr),* $(,)? $(; $extra:literal: $maybe:expr)? }) => {{
        let table = $bridge.stack.new_table(0, [$($name),*].len());
        $(table.set_field($name, $bridge.push($value)?);)*
        $(if let Some(value) = $maybe {
            table.set_field($extra, $bridge.push(value)?);
        })?
        table.finish()
    }};
}

/// Implements `Outgoing` for each type, with an expression that pushes a value of it.
macro_rules! outgoing {
    ($($kind:ty: |$value:pat_param, $bridge:pat_param| $push:expr;)+) => {$(
        impl<'a> Outgoing<'a> for $kind {
            #[inline]
            fn push(self, bridge: Bridge<'a>) -> Returned<'a> {
                let $value = self;
                let $bridge = bridge;
                Ok($push)
            }
        }
    )+};
}

outgoing! {
    Value<'a>: |value, bridge| bridge.stack.push(value);
    Handle: |handle, bridge| bridge.push(Value::Handle(handle))?;
    EmptyTable: |EmptyTable, bridge| bridge.stack.new_table(0, 0).finish();
    // An effect that was not refused returns true.
    (): |(), bridge| bridge.push(true)?;
    bool: |flag, bridge| bridge.push(Value::Flag(flag))?;
    f64: |number, bridge| bridge.push(Value::Number(number))?;
    i32: |number, bridge| bridge.push(f64::from(number))?;
    u32: |number, bridge| bridge.push(f64::from(number))?;
    usize: |number, bridge| bridge.push(number as f64)?;
    &str: |text, bridge| bridge.stack.push_text(text.as_bytes());
    String: |text, bridge| bridge.push(text.as_str())?;
    Id: |id, bridge| bridge.push(id.as_str())?;
    Facing: |facing, bridge| bridge.push(facing.as_str())?;
    AttackArc: |arc, bridge| bridge.push(arc.as_str())?;
    Engagement: |engagement, bridge| bridge.push(engagement.as_str())?;
    Weapon: |kind, bridge| bridge.push(kind.as_str())?;
    Phase: |phase, bridge| bridge.push(phase.as_str())?;
    Actor: |actor, bridge| bridge.push(Handle { actor: Some(actor), ..bridge.battle() })?;
    UnitId: |unit, bridge| bridge.push(Actor::Unit(unit))?;
    FormationId: |formation, bridge| bridge.push(Actor::Formation(formation))?;
    Tile: |tile, bridge| record!(bridge, { c"x": tile.x, c"y": tile.y });
    Entry: |entry, bridge| record!(bridge, { c"actor": entry.actor, c"phase": entry.phase });
    Preview: |blow, bridge| record!(bridge, { c"chance": blow.chance, c"damage": blow.damage, c"arc": blow.arc });
    Contact: |Contact { unit, enemy, arc, depth, shoulders }, bridge| {
        record!(bridge, { c"unit": unit, c"enemy": enemy, c"arc": arc, c"depth": depth, c"shoulders": shoulders })
    };
    Muster: |sums, bridge| record!(bridge, {
        c"fielded": sums.fielded, c"alive": sums.alive, c"removed": sums.removed, c"strength": sums.strength,
        c"men": sums.men, c"dead": sums.dead,
    });
    Choice: |choice, bridge| record!(bridge, { c"move": choice.tile, c"facing": choice.facing });
    AttackCommand: |command, bridge| record!(bridge, { c"attack": command.target });
    SkillChoice: |SkillChoice { unit, skill, target, .. }, bridge| {
        record!(bridge, { c"unit": unit, c"skill": skill, c"target": target })
    };
    Target: |target, bridge| match target {
        Target::None => bridge.push(Value::Nil)?,
        Target::Unit(unit) => bridge.push(unit)?,
        Target::Tile(tile) => bridge.push(tile)?,
    };
    TerrainInfo<'_>: |TerrainInfo { terrain, cost, level }, bridge| record!(bridge, {
        c"id": terrain.about.id, c"cost": cost.map(u32::from), c"passable": cost.is_some(),
        c"hides": terrain.hides, c"cover": terrain.cover, c"elevation": u32::from(level),
    });
    &Roster: |roster, bridge| {
        let [lead, melee, ranged, protected] = roster.categories;
        record!(bridge, {
            c"lead": lead, c"melee": melee, c"ranged": ranged, c"protected": protected, c"count": roster.count(),
            c"classes": roster.classes.clone(),
        })
    };
    &TunableValues: |values, bridge| {
        let by_name: BTreeMap<Id, &TunableValue> = values.iter().map(|(&name, value)| (name, value)).collect();
        bridge.push(by_name)?
    };
    &TunableValue: |value, bridge| match value {
        TunableValue::Flag(flag) => bridge.push(*flag)?,
        TunableValue::Number(number) => bridge.push(*number)?,
        TunableValue::Text(text) => bridge.push(text.as_str())?,
    };
    Drawn: |shape, bridge| {
        record!(bridge, { c"figure": shape.figure.as_str(), c"places": shape.places, c"text": shape.text })
    };
    CandidateForm: |prospect, bridge| {
        let rules = bridge.stack.host.loaded_rules()?;
        let form = &rules.formations[prospect.kind];
        record!(bridge, {
            c"type": prospect.kind, c"seated": prospect.seated, c"files": prospect.files,
            c"width": prospect.extent.width(), c"depth": prospect.extent.height(), c"support": form.support[0],
            c"can_attack": form.can_attack, c"traits": form.traits.clone(), c"stats": prospect.stats,
        })
    };
    Message: |message, bridge| record!(bridge, { c"turn": message.turn, c"text": &*message.text });
    WeaponInfo<'_>: |WeaponInfo { weapon, ammo }, bridge| record!(bridge, {
        c"name": weapon.name, c"kind": weapon.kind, c"range": weapon.range, c"min_range": weapon.min_range, c"ammo": ammo,
    });
    PlacedSlot<'_>: |placed, bridge| bridge.push(SeatedSlot { placed, unit: None })?;
    SeatedSlot<'_>: |SeatedSlot { placed, unit }, bridge| {
        let PlacedSlot { index, slot, tile } = placed;
        record!(bridge, {
            c"index": index + 1, c"right": slot.right, c"back": slot.back, c"x": tile.x, c"y": tile.y,
            c"facing": slot.facing, c"accepts": slot.accepts.categories().map(StringEnum::as_str).collect::<Vec<_>>(),
            c"tags": slot.tags.clone();
            c"unit": unit
        })
    };
    &Order: |order, bridge| match order {
        Order::Move(Journey { goal, withdraws: true, .. }) => record!(bridge, { c"withdraw": *goal }),
        Order::Move(Journey { via, goal, facing, .. }) => {
            let via = if via.is_empty() { None } else { Some(via.clone()) };
            record!(bridge, { c"move": *goal, c"via": via, c"facing": *facing })
        }
        &Order::Skill(skill, target) => record!(bridge, { c"skill": skill, c"target": target }),
        &Order::Attack { assault: Assault { area, facing, advance, step_out, .. }, .. } => {
            let step_out = if step_out > 0 { Some(step_out) } else { None };
            record!(bridge, {
                c"attack_area": area.centre, c"radius": area.radius, c"facing": facing,
                c"advance": advance, c"step_out": step_out,
            })
        }
    };
    HookContext: |context, bridge| match context {
        HookContext::Blow { attacker, target, arc, from, steps, weapon: (weapon, weapon_kind) } => record!(bridge, {
            c"attacker": attacker, c"target": target, c"arc": arc, c"from": from, c"steps": steps,
            c"weapon": weapon, c"weapon_kind": weapon_kind,
            c"rise": bridge.read_battle(|battle| Ok(battle.state().map.rise(from, battle[target].at)))?,
        }),
        HookContext::Contact { unit, enemy } => record!(bridge, { c"unit": unit, c"enemy": enemy }),
        HookContext::Zone { unit, tile } => record!(bridge, { c"unit": unit, c"tile": tile }),
        HookContext::Step { unit, from, to } => record!(bridge, { c"unit": unit, c"from": from, c"to": to }),
        HookContext::View { unit, from, tile } => record!(bridge, { c"unit": unit, c"from": from, c"tile": tile }),
        HookContext::Aim { attacker, target, from, weapon: (weapon, weapon_kind) } => record!(bridge, {
            c"attacker": attacker, c"target": target, c"from": from, c"weapon": weapon, c"weapon_kind": weapon_kind,
        }),
        HookContext::Change { formation, into } => record!(bridge, { c"formation": formation, c"type": into }),
        HookContext::Unit(unit) => record!(bridge, { c"unit": unit }),
        HookContext::Battle => bridge.push(EmptyTable)?,
    };
    &HookValue: |value, bridge| match *value {
        HookValue::Number(number) | HookValue::Cost(Some(number)) => bridge.push(number)?,
        HookValue::Flag(flag) => bridge.push(flag)?,
        HookValue::Engagement(engagement) => bridge.push(engagement)?,
        HookValue::Turn(ref entries) => bridge.push(entries.clone())?,
        HookValue::Verdict(None) | HookValue::Cost(None) => bridge.push(false)?,
        HookValue::Verdict(Some(Outcome::Draw)) => bridge.push("draw")?,
        HookValue::Verdict(Some(Outcome::Won(side))) => {
            bridge.read_battle(|battle| bridge.push(battle[side].name.as_str()))?
        }
    };
    // These are the tables that event handlers receive.
    &Event: |event, bridge| match *event {
        Event::BattleEnded(_) => bridge.read_battle(|battle| {
            Ok(record!(bridge, { c"winner": battle.state().winner(), c"reason": battle.state().verdict() }))
        })?,
        Event::TurnStarted { turn } | Event::TurnEnded { turn } => record!(bridge, { c"turn": turn }),
        Event::PhaseStarted(phase) => record!(bridge, { c"phase": phase }),
        Event::Spawned { unit, .. } => record!(bridge, { c"unit": unit }),
        Event::Stepped { unit, from, to, pushed } => {
            record!(bridge, { c"unit": unit, c"from": from, c"to": to, c"pushed": pushed })
        }
        Event::GaveGround { unit, enemy } => record!(bridge, { c"unit": unit, c"enemy": enemy }),
        Event::MoveEnded(actor) => record!(bridge, { c"actor": actor }),
        Event::Attacked { attacker, target, arc, chance, hit, damage, weapon: (name, kind), .. } => record!(bridge, {
            c"attacker": attacker, c"target": target, c"arc": arc, c"chance": chance, c"hit": hit, c"damage": damage,
            c"weapon": name, c"weapon_kind": kind,
        }),
        Event::Damaged { unit, amount, source, arc, weapon, .. } => {
            let (name, kind) = weapon.unzip();
            record!(bridge, {
                c"unit": unit, c"amount": amount, c"source": source, c"arc": arc, c"weapon": name, c"weapon_kind": kind,
            })
        }
        Event::Healed { unit, amount, .. } => record!(bridge, { c"unit": unit, c"amount": amount }),
        Event::Died { unit, killer, formation } => {
            record!(bridge, { c"unit": unit, c"killer": killer, c"formation": formation })
        }
        Event::SkillUsed { unit, formation, skill, target, .. } => {
            record!(bridge, { c"unit": unit, c"skill": skill, c"target": target; c"formation": formation })
        }
        Event::StatusAdded { unit, status: Status { id: status, .. } } | Event::StatusRemoved { unit, status } => {
            record!(bridge, { c"unit": unit, c"status": status })
        }
        Event::Formed { formation, .. } | Event::Disbanded { formation } => {
            record!(bridge, { c"formation": formation })
        }
        Event::FormationChanged { formation, old_kind, old_form } => {
            record!(bridge, { c"formation": formation, c"old_type": old_kind, c"old_form": old_form })
        }
        Event::Joined { unit, formation } | Event::Left { unit, formation } => {
            record!(bridge, { c"unit": unit, c"formation": formation })
        }
        Event::TerrainSet { tile, terrain, old } => {
            record!(bridge, { c"tile": tile, c"terrain": terrain, c"old_terrain": old })
        }
        _ => bridge.push(EmptyTable)?,
    };
}

impl<'a, T: Outgoing<'a>> Outgoing<'a> for Option<T> {
    #[inline]
    fn push(self, bridge: Bridge<'a>) -> Returned<'a> {
        match self {
            Some(value) => value.push(bridge),
            None => bridge.push(Value::Nil),
        }
    }
}

impl<'a, T: Outgoing<'a>> Outgoing<'a> for Vec<T> {
    fn push(self, bridge: Bridge<'a>) -> Returned<'a> {
        bridge.spend(2 * self.len())?;
        let list = bridge.stack.new_table(self.len(), 0);
        for (index, item) in self.into_iter().enumerate() {
            list.set_item(index + 1, item.push(bridge)?);
        }
        Ok(list.finish())
    }
}

impl<'a, T: Outgoing<'a>> Outgoing<'a> for BTreeMap<Id, T> {
    fn push(self, bridge: Bridge<'a>) -> Returned<'a> {
        let table = bridge.stack.new_table(0, self.len());
        for (name, value) in self {
            table.set_named(&name, value.push(bridge)?);
        }
        Ok(table.finish())
    }
}

impl<'a, A: Outgoing<'a>, B: Outgoing<'a>> Outgoing<'a> for (A, B) {
    #[inline]
    fn push(self, bridge: Bridge<'a>) -> Returned<'a> {
        let (first, second) = self;
        Ok(first.push(bridge)?.and(second.push(bridge)?))
    }
}

impl<'a, A: Outgoing<'a>, B: Outgoing<'a>, C: Outgoing<'a>> Outgoing<'a> for (A, B, C) {
    #[inline]
    fn push(self, bridge: Bridge<'a>) -> Returned<'a> {
        let (first, second, third) = self;
        Ok(first.push(bridge)?.and(second.push(bridge)?).and(third.push(bridge)?))
    }
}

impl<'a> Bridge<'a> {
    #[inline(always)]
    pub fn push(self, value: impl Outgoing<'a>) -> Returned<'a> {
        value.push(self)
    }

    /// Calls a Lua function, and returns its first result.
    #[inline]
    pub fn call(self, function: &mlua::Function, arguments: impl Outgoing<'a>) -> Result<Value<'a>, Fault> {
        let function = self.stack.push_owned(function)?;
        let arguments = self.push(arguments)?;
        Ok(self.stack.call(function.and(arguments)))
    }
}
