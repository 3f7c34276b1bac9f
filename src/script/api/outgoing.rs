//! Making values for Lua.

use crate::ai::{Action, CandidateForm, Choice, SkillChoice};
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
use crate::script::vm::host::StoredCallback;
use crate::script::vm::stack::records::RecordShape;
use crate::script::vm::stack::values::{Returned, Value};
use std::collections::BTreeMap;

/// What can be passed to Lua. Each becomes one Lua value, except that a tuple becomes several.
pub trait Outgoing<'a> {
    fn push(self, bridge: Bridge<'a>) -> Returned<'a>;
}

pub struct EmptyTable;

/// A table from ids to values.
pub struct ByName<T>(pub Vec<(Id, T)>);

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

/// Pushes a table of named fields.
macro_rules! record {
    ($bridge:expr, { $($name:literal: $value:expr),* $(,)? }) => {{
        static SHAPE: RecordShape = RecordShape::new(&[$($name),*]);
        let pushed = $bridge.stack.begin_record(&SHAPE)?;
        $(let pushed = pushed.and($bridge.push($value)?);)*
        $bridge.stack.finish_record(pushed)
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
    &mlua::Function: |function, bridge| bridge.stack.push_owned(function)?;
    &StoredCallback: |callback, bridge| bridge.stack.push_callback(callback)?;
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
    Id: |id, bridge| bridge.stack.push_word(id.as_str());
    Facing: |facing, bridge| bridge.stack.push_word(facing.as_str());
    AttackArc: |arc, bridge| bridge.stack.push_word(arc.as_str());
    Engagement: |engagement, bridge| bridge.stack.push_word(engagement.as_str());
    Weapon: |kind, bridge| bridge.stack.push_word(kind.as_str());
    Phase: |phase, bridge| bridge.stack.push_word(phase.as_str());
    Actor: |actor, bridge| bridge.push(Handle { actor: Some(actor), ..bridge.battle() })?;
    UnitId: |unit, bridge| bridge.push(Actor::Unit(unit))?;
    FormationId: |formation, bridge| bridge.push(Actor::Formation(formation))?;
    Tile: |tile, bridge| record!(bridge, { "x": tile.x, "y": tile.y });
    Entry: |entry, bridge| record!(bridge, { "actor": entry.actor, "phase": entry.phase });
    Preview: |blow, bridge| record!(bridge, { "chance": blow.chance, "damage": blow.damage, "arc": blow.arc });
    Contact: |Contact { unit, enemy, arc, depth, shoulders }, bridge| {
        record!(bridge, { "unit": unit, "enemy": enemy, "arc": arc, "depth": depth, "shoulders": shoulders })
    };
    Muster: |sums, bridge| record!(bridge, {
        "fielded": sums.fielded, "alive": sums.alive, "removed": sums.removed, "strength": sums.strength,
        "men": sums.men, "dead": sums.dead,
    });
    Choice: |choice, bridge| record!(bridge, { "move": choice.tile, "facing": choice.facing });
    Action: |action, bridge| match action {
        Action::Skill(choice) => bridge.push(choice)?,
        Action::Attack(target) => record!(bridge, { "attack": target }),
    };
    SkillChoice: |SkillChoice { unit, skill, target, .. }, bridge| {
        record!(bridge, { "unit": unit, "skill": skill, "target": target })
    };
    Target: |target, bridge| match target {
        Target::None => bridge.push(Value::Nil)?,
        Target::Unit(unit) => bridge.push(unit)?,
        Target::Tile(tile) => bridge.push(tile)?,
    };
    TerrainInfo<'_>: |TerrainInfo { terrain, cost, level }, bridge| record!(bridge, {
        "id": terrain.about.id, "cost": cost.map(u32::from), "passable": cost.is_some(),
        "hides": terrain.hides, "cover": terrain.cover, "elevation": u32::from(level),
    });
    &Roster: |roster, bridge| {
        let [lead, melee, ranged, protected] = roster.categories;
        record!(bridge, {
            "lead": lead, "melee": melee, "ranged": ranged, "protected": protected, "count": roster.count(),
            "classes": roster.classes.clone(),
        })
    };
    &TunableValues: |values, bridge| bridge.push(ByName(values.iter().map(|(&name, value)| (name, value)).collect()))?;
    &TunableValue: |value, bridge| match value {
        TunableValue::Flag(flag) => bridge.push(*flag)?,
        TunableValue::Number(number) => bridge.push(*number)?,
        TunableValue::Text(text) => bridge.push(text.as_str())?,
    };
    Drawn: |shape, bridge| {
        record!(bridge, { "figure": shape.figure.as_str(), "places": shape.places, "text": shape.text })
    };
    CandidateForm: |prospect, bridge| {
        let rules = bridge.stack.host.loaded_rules()?;
        let form = &rules.formations[prospect.kind];
        record!(bridge, {
            "type": prospect.kind, "seated": prospect.seated, "files": prospect.files,
            "width": prospect.extent.width(), "depth": prospect.extent.height(), "support": form.support[0],
            "can_attack": form.can_attack, "traits": form.traits.clone(), "stats": prospect.stats,
        })
    };
    Message: |message, bridge| record!(bridge, { "turn": message.turn, "text": &*message.text });
    WeaponInfo<'_>: |WeaponInfo { weapon, ammo }, bridge| record!(bridge, {
        "name": weapon.name, "kind": weapon.kind, "range": weapon.range, "min_range": weapon.min_range, "ammo": ammo,
    });
    PlacedSlot<'_>: |placed, bridge| bridge.push(SeatedSlot { placed, unit: None })?;
    SeatedSlot<'_>: |SeatedSlot { placed, unit }, bridge| {
        let PlacedSlot { index, slot, tile } = placed;
        record!(bridge, {
            "index": index + 1, "right": slot.right, "back": slot.back, "x": tile.x, "y": tile.y,
            "facing": slot.facing, "accepts": slot.accepts.categories().map(StringEnum::as_str).collect::<Vec<_>>(),
            "tags": slot.tags.clone(), "unit": unit,
        })
    };
    &Order: |order, bridge| match order {
        Order::Move(Journey { goal, withdraws: true, .. }) => record!(bridge, { "withdraw": *goal }),
        Order::Move(Journey { via, goal, facing, .. }) => {
            let via = if via.is_empty() { None } else { Some(via.clone()) };
            record!(bridge, { "move": *goal, "via": via, "facing": *facing })
        }
        &Order::Skill(skill, target) => record!(bridge, { "skill": skill, "target": target }),
        &Order::Attack { assault: Assault { area, facing, advance, step_out, .. }, .. } => {
            let step_out = if step_out > 0 { Some(step_out) } else { None };
            record!(bridge, {
                "attack_area": area.centre, "radius": area.radius, "facing": facing,
                "advance": advance, "step_out": step_out,
            })
        }
    };
    HookContext: |context, bridge| match context {
        HookContext::Blow { attacker, target, arc, from, steps, weapon: (weapon, weapon_kind) } => record!(bridge, {
            "attacker": attacker, "target": target, "arc": arc, "from": from, "steps": steps,
            "weapon": weapon, "weapon_kind": weapon_kind,
            "rise": bridge.read_battle(|battle| Ok(battle.state().map.rise(from, battle[target].at)))?,
        }),
        HookContext::Contact { unit, enemy } => record!(bridge, { "unit": unit, "enemy": enemy }),
        HookContext::Zone { unit, tile } => record!(bridge, { "unit": unit, "tile": tile }),
        HookContext::Step { unit, from, to } => record!(bridge, { "unit": unit, "from": from, "to": to }),
        HookContext::View { unit, from, tile } => record!(bridge, { "unit": unit, "from": from, "tile": tile }),
        HookContext::Aim { attacker, target, from, weapon: (weapon, weapon_kind) } => record!(bridge, {
            "attacker": attacker, "target": target, "from": from, "weapon": weapon, "weapon_kind": weapon_kind,
        }),
        HookContext::Change { formation, into } => record!(bridge, { "formation": formation, "type": into }),
        HookContext::Unit(unit) => record!(bridge, { "unit": unit }),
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
            Ok(record!(bridge, { "winner": battle.state().winner(), "reason": battle.state().verdict() }))
        })?,
        Event::TurnStarted { turn } | Event::TurnEnded { turn } => record!(bridge, { "turn": turn }),
        Event::PhaseStarted(phase) => record!(bridge, { "phase": phase }),
        Event::Spawned { unit, .. } => record!(bridge, { "unit": unit }),
        Event::Stepped { unit, from, to, pushed } => {
            record!(bridge, { "unit": unit, "from": from, "to": to, "pushed": pushed })
        }
        Event::GaveGround { unit, enemy } => record!(bridge, { "unit": unit, "enemy": enemy }),
        Event::MoveEnded(actor) => record!(bridge, { "actor": actor }),
        Event::Attacked { attacker, target, arc, chance, hit, damage, weapon: (name, kind), .. } => record!(bridge, {
            "attacker": attacker, "target": target, "arc": arc, "chance": chance, "hit": hit, "damage": damage,
            "weapon": name, "weapon_kind": kind,
        }),
        Event::Damaged { unit, amount, source, arc, weapon, .. } => {
            let (name, kind) = weapon.unzip();
            record!(bridge, {
                "unit": unit, "amount": amount, "source": source, "arc": arc, "weapon": name, "weapon_kind": kind,
            })
        }
        Event::Healed { unit, amount, .. } => record!(bridge, { "unit": unit, "amount": amount }),
        Event::Died { unit, killer, formation } => {
            record!(bridge, { "unit": unit, "killer": killer, "formation": formation })
        }
        Event::SkillUsed { unit, formation, skill, target, .. } => {
            record!(bridge, { "unit": unit, "skill": skill, "target": target, "formation": formation })
        }
        Event::StatusAdded { unit, status: Status { id: status, .. } } | Event::StatusRemoved { unit, status } => {
            record!(bridge, { "unit": unit, "status": status })
        }
        Event::Formed { formation, .. } | Event::Disbanded { formation } => {
            record!(bridge, { "formation": formation })
        }
        Event::FormationChanged { formation, old_kind, old_form } => {
            record!(bridge, { "formation": formation, "old_type": old_kind, "old_form": old_form })
        }
        Event::Joined { unit, formation } | Event::Left { unit, formation } => {
            record!(bridge, { "unit": unit, "formation": formation })
        }
        Event::TerrainSet { tile, terrain, old } => {
            record!(bridge, { "tile": tile, "terrain": terrain, "old_terrain": old })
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

impl<'a, T: Outgoing<'a>> Outgoing<'a> for ByName<T> {
    fn push(self, bridge: Bridge<'a>) -> Returned<'a> {
        let table = bridge.stack.new_table(0, self.0.len());
        for name_and_value in self.0 {
            table.set(bridge.push(name_and_value)?);
        }
        Ok(table.finish())
    }
}

impl<'a, T: Outgoing<'a>> Outgoing<'a> for BTreeMap<Id, T> {
    fn push(self, bridge: Bridge<'a>) -> Returned<'a> {
        bridge.push(ByName(self.into_iter().collect()))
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
    pub fn call(self, function: impl Outgoing<'a>, arguments: impl Outgoing<'a>) -> Result<Value<'a>, Fault> {
        let function = self.push(function)?;
        let arguments = self.push(arguments)?;
        Ok(self.stack.call(function.and(arguments)))
    }
}
