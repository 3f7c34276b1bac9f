//! Making values for Lua.

use crate::ai::{Choice, Prospect, SkillChoice};
use crate::grid::{Facing, Tile};
use crate::rules::combat::contact::Contact;
use crate::rules::combat::{AttackArc, Engagement, Preview};
use crate::rules::command::Target;
use crate::rules::content::{Drawn, Id, PlacedSlot, Roster, Terrain, TunableValue, TunableValues, Weapon};
use crate::rules::hooks::{HookContext, HookValue};
use crate::rules::state::{
    Actor, Assault, Entry, Event, FormationId, Journey, Message, Order, Outcome, Phase, Status, UnitId,
};
use crate::rules::stats::{Arm, Muster};
use crate::rules::{Fault, StringEnum};
use crate::script::api::bridge::Bridge;
use crate::script::vm::handle::Handle;
use crate::script::vm::stack::{Returned, Value};
use std::collections::BTreeMap;

/// One Lua value, or for a tuple several.
pub trait Outgoing<'a> {
    fn push(self, bridge: Bridge<'a>) -> Returned<'a>;
}

pub struct EmptyTable;

/// The command to attack a unit.
pub struct AttackOn(pub UnitId);

/// A weapon, and its ammunition.
pub struct Carried<'a>(pub &'a Arm, pub Option<u32>);

/// A tile's ground, as one walker finds it.
pub struct Underfoot<'a> {
    pub terrain: &'a Terrain,
    pub cost: Option<u8>,
    pub level: u8,
}

/// A slot with its member.
pub struct SeatedSlot<'a>(pub PlacedSlot<'a>, pub Option<UnitId>);

/// Pushes a table of named fields. One after `;` is seldom there, so no room is made for it.
macro_rules! record {
    ($bridge:expr, { $($name:literal: $value:expr),* $(,)? $(; $extra:literal: $maybe:expr)? }) => {{
        let table = $bridge.stack.new_table(0, [$($name),*].len());
        $(table.set_field($name, $bridge.out($value)?);)*
        $(if let Some(value) = $maybe {
            table.set_field($extra, $bridge.out(value)?);
        })?
        table.finish()
    }};
}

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
    Handle: |handle, bridge| bridge.out(Value::Handle(handle))?;
    EmptyTable: |EmptyTable, bridge| bridge.stack.new_table(0, 0).finish();
    // An effect that was not refused.
    (): |(), bridge| bridge.out(true)?;
    bool: |flag, bridge| bridge.out(Value::Flag(flag))?;
    f64: |number, bridge| bridge.out(Value::Number(number))?;
    i32: |number, bridge| bridge.out(f64::from(number))?;
    u32: |number, bridge| bridge.out(f64::from(number))?;
    usize: |number, bridge| bridge.out(number as f64)?;
    &str: |text, bridge| bridge.stack.push_text(text.as_bytes());
    String: |text, bridge| bridge.out(text.as_str())?;
    Id: |id, bridge| bridge.out(id.as_str())?;
    Facing: |facing, bridge| bridge.out(facing.as_str())?;
    AttackArc: |arc, bridge| bridge.out(arc.as_str())?;
    Engagement: |engagement, bridge| bridge.out(engagement.as_str())?;
    Weapon: |kind, bridge| bridge.out(kind.as_str())?;
    Phase: |phase, bridge| bridge.out(phase.as_str())?;
    Actor: |actor, bridge| bridge.out(Handle { actor: Some(actor), ..bridge.battle() })?;
    UnitId: |unit, bridge| bridge.out(Actor::Unit(unit))?;
    FormationId: |formation, bridge| bridge.out(Actor::Formation(formation))?;
    Tile: |tile, bridge| record!(bridge, { c"x": tile.x, c"y": tile.y });
    Entry: |entry, bridge| record!(bridge, { c"actor": entry.actor, c"phase": entry.phase });
    Preview: |blow, bridge| record!(bridge, { c"chance": blow.chance, c"damage": blow.damage, c"arc": blow.arc });
    Contact: |Contact { unit, enemy, arc, depth, shoulders }, bridge| {
        record!(bridge, { c"unit": unit, c"enemy": enemy, c"arc": arc, c"depth": depth, c"shoulders": shoulders })
    };
    Muster: |sums, bridge| record!(bridge, {
        c"fielded": sums.fielded, c"alive": sums.alive, c"removed": sums.removed, c"strength": sums.strength,
    });
    Choice: |choice, bridge| record!(bridge, { c"move": choice.tile, c"facing": choice.facing });
    AttackOn: |AttackOn(target), bridge| record!(bridge, { c"attack": target });
    SkillChoice: |SkillChoice { unit, skill, target, .. }, bridge| {
        record!(bridge, { c"unit": unit, c"skill": skill, c"target": target })
    };
    Target: |target, bridge| match target {
        Target::None => bridge.out(Value::Nil)?,
        Target::Unit(unit) => bridge.out(unit)?,
        Target::Tile(tile) => bridge.out(tile)?,
    };
    Underfoot<'_>: |Underfoot { terrain, cost, level }, bridge| record!(bridge, {
        c"id": terrain.about.id, c"cost": cost.map(u32::from), c"passable": cost.is_some(),
        c"hides": terrain.hides, c"cover": terrain.cover, c"elevation": u32::from(level),
    });
    &Roster: |roster @ &Roster { categories: [lead, melee, ranged, protected], ref classes }, bridge| record!(bridge, {
        c"lead": lead, c"melee": melee, c"ranged": ranged, c"protected": protected, c"count": roster.count(),
        c"classes": classes.clone(),
    });
    &TunableValues: |values, bridge| bridge.out(values.iter().map(|(&name, value)| (name, value)).collect::<BTreeMap<_, _>>())?;
    &TunableValue: |value, bridge| match value {
        TunableValue::Flag(flag) => bridge.out(*flag)?,
        TunableValue::Number(number) => bridge.out(*number)?,
        TunableValue::Text(text) => bridge.out(text.as_str())?,
    };
    Drawn: |shape, bridge| record!(bridge, { c"figure": shape.figure.as_str(), c"places": shape.places, c"text": shape.text });
    Prospect: |prospect, bridge| {
        let rules = bridge.stack.host.loaded_rules()?;
        let form = &rules.formations[prospect.kind];
        record!(bridge, {
            c"type": prospect.kind, c"seated": prospect.seated, c"files": prospect.files,
            c"width": prospect.extent.width(), c"depth": prospect.extent.height(), c"support": form.support[0],
            c"can_attack": form.can_attack, c"traits": form.traits.clone(), c"stats": prospect.stats,
        })
    };
    Message: |message, bridge| record!(bridge, { c"turn": message.turn, c"text": &*message.text });
    Carried<'_>: |Carried(arm, ammo), bridge| record!(bridge, {
        c"name": arm.name, c"kind": arm.kind, c"range": arm.range, c"min_range": arm.min_range, c"ammo": ammo,
    });
    PlacedSlot<'_>: |slot, bridge| bridge.out(SeatedSlot(slot, None))?;
    SeatedSlot<'_>: |SeatedSlot(PlacedSlot { index, slot, tile }, unit), bridge| {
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
            record!(bridge, { c"move": *goal, c"via": (!via.is_empty()).then(|| via.clone()), c"facing": *facing })
        }
        &Order::Attack { assault: Assault { area, facing, advance, step_out }, .. } => record!(bridge, {
            c"attack_area": area.centre, c"radius": area.radius, c"facing": facing,
            c"advance": advance, c"step_out": (step_out > 0).then_some(step_out),
        }),
    };
    HookContext: |context, bridge| match context {
        HookContext::Blow { attacker, target, arc, from, steps, weapon } => record!(bridge, {
            c"attacker": attacker, c"target": target, c"arc": arc, c"from": from, c"steps": steps,
            c"weapon": weapon.0, c"weapon_kind": weapon.1,
            c"rise": bridge.look(|battle| Ok(battle.state().map.rise(from, battle[target].at)))?,
        }),
        HookContext::Contact { unit, enemy } => record!(bridge, { c"unit": unit, c"enemy": enemy }),
        HookContext::Zone { unit, tile } => record!(bridge, { c"unit": unit, c"tile": tile }),
        HookContext::Step { unit, from, to } => record!(bridge, { c"unit": unit, c"from": from, c"to": to }),
        HookContext::View { unit, from, tile } => record!(bridge, { c"unit": unit, c"from": from, c"tile": tile }),
        HookContext::Aim { attacker, target, from, weapon } => record!(bridge, {
            c"attacker": attacker, c"target": target, c"from": from, c"weapon": weapon.0, c"weapon_kind": weapon.1,
        }),
        HookContext::Change { formation, into } => record!(bridge, { c"formation": formation, c"type": into }),
        HookContext::Unit(unit) => record!(bridge, { c"unit": unit }),
        HookContext::Battle => bridge.out(EmptyTable)?,
    };
    &HookValue: |value, bridge| match *value {
        HookValue::Number(number) | HookValue::Cost(Some(number)) => bridge.out(number)?,
        HookValue::Flag(flag) => bridge.out(flag)?,
        HookValue::Engagement(engagement) => bridge.out(engagement)?,
        HookValue::Turn(ref entries) => bridge.out(entries.clone())?,
        HookValue::Verdict(None) | HookValue::Cost(None) => bridge.out(false)?,
        HookValue::Verdict(Some(Outcome::Draw)) => bridge.out("draw")?,
        HookValue::Verdict(Some(Outcome::Won(side))) => bridge.look(|battle| bridge.out(battle[side].name.as_str()))?,
    };
    // What a handler receives.
    &Event: |event, bridge| match *event {
        Event::BattleEnded(_) => bridge.look(|battle| Ok(record!(bridge, { c"winner": battle.state().winner(), c"reason": battle.state().verdict() })))?,
        Event::TurnStarted { turn } | Event::TurnEnded { turn } => record!(bridge, { c"turn": turn }),
        Event::PhaseStarted(phase) => record!(bridge, { c"phase": phase }),
        Event::Spawned { unit, .. } => record!(bridge, { c"unit": unit }),
        Event::Stepped { unit, from, to, pushed } => {
            record!(bridge, { c"unit": unit, c"from": from, c"to": to, c"pushed": pushed })
        }
        Event::GaveGround { unit, enemy } => record!(bridge, { c"unit": unit, c"enemy": enemy }),
        Event::MoveEnded(actor) => record!(bridge, { c"actor": actor }),
        Event::Attacked { attacker, target, arc, chance, hit, damage, weapon, .. } => record!(bridge, {
            c"attacker": attacker, c"target": target, c"arc": arc, c"chance": chance, c"hit": hit, c"damage": damage,
            c"weapon": weapon.0, c"weapon_kind": weapon.1,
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
        _ => bridge.out(EmptyTable)?,
    };
}

impl<'a, T: Outgoing<'a>> Outgoing<'a> for Option<T> {
    #[inline]
    fn push(self, bridge: Bridge<'a>) -> Returned<'a> {
        self.map_or_else(|| bridge.out(Value::Nil), |value| value.push(bridge))
    }
}

impl<'a, T: Outgoing<'a>> Outgoing<'a> for Vec<T> {
    fn push(self, bridge: Bridge<'a>) -> Returned<'a> {
        bridge.spend(2 * self.len())?;
        let list = bridge.stack.new_table(self.len(), 0);
        for (item, number) in self.into_iter().zip(1..) {
            list.set_item(number, item.push(bridge)?);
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
        Ok(self.0.push(bridge)?.and(self.1.push(bridge)?))
    }
}

impl<'a, A: Outgoing<'a>, B: Outgoing<'a>, C: Outgoing<'a>> Outgoing<'a> for (A, B, C) {
    #[inline]
    fn push(self, bridge: Bridge<'a>) -> Returned<'a> {
        (self.0, (self.1, self.2)).push(bridge)
    }
}

impl<'a> Bridge<'a> {
    #[inline(always)]
    pub fn out(self, value: impl Outgoing<'a>) -> Returned<'a> {
        value.push(self)
    }

    /// Returns the function's first result.
    #[inline]
    pub fn call(self, function: &mlua::Function, arguments: impl Outgoing<'a>) -> Result<Value<'a>, Fault> {
        Ok(self.stack.call(self.stack.push_owned(function)?.and(self.out(arguments)?)))
    }
}
