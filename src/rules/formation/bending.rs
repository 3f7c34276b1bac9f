//! Pushing a file of men, which takes their slots along and so bends their formation.

use crate::grid::{Facing, Tile};
use crate::rules::content::Slot;
use crate::rules::edit::effects;
use crate::rules::movement::{footing, placement};
use crate::rules::state::{Event, FormationId, UnitId};
use crate::rules::{Battle, Failure, Refusal, require};

/// Moves a unit one tile, and with it the unbroken row of friends before and behind it on that line.
pub fn push_file(battle: &mut Battle, unit: UnitId, way: Facing) -> Result<(), Failure> {
    effects::check_alive(battle.state(), unit)?;
    let friend_beside = |man: UnitId, way: Facing| {
        battle.unit_at(battle[man].at.step(way)).filter(|&other| battle.is_friend(battle[unit].side, other))
    };
    let foremost = std::iter::successors(Some(unit), |&man| friend_beside(man, way)).last().unwrap_or(unit);
    let men: Vec<UnitId> = std::iter::successors(Some(foremost), |&man| friend_beside(man, way.turned(4))).collect();
    placement::check_vacant(battle, battle[foremost].kind, battle[foremost].at.step(way))?;
    for &man in &men {
        let to = battle[man].at.step(way);
        require(placement::can_stand(battle, man, to), Refusal::Impassable(to))?;
    }
    battle.change(|battle| {
        // Each is a formation, and a line across the map on which its slots move.
        let mut files: Vec<(FormationId, i64)> = Vec::new();
        for man in men {
            let from = battle[man].at;
            battle.emit(Event::Stepped { unit: man, from, to: from.step(way), pushed: true });
            if let Some(seat) = battle[man].seat {
                let line = way.offset().cross(battle[seat.formation].slot_tile(seat.slot));
                if line == way.offset().cross(from) && !files.contains(&(seat.formation, line)) {
                    files.push((seat.formation, line));
                }
            }
        }
        for (formation, line) in files {
            shift_line(battle, formation, line, way);
        }
    })
}

fn shift_line(battle: &mut Battle, formation: FormationId, line: i64, way: Facing) {
    let body = &battle[formation];
    let step = way.offset();
    let mut slots: Vec<Slot> = body.slots.to_vec();
    for slot in &mut slots {
        if step.cross(slot.tile(body.anchor, body.facing)) == line {
            slot.shift = slot.shift + step;
        }
    }
    // The anchor goes with the greater part of the men, so that they dress on where most of them stand.
    let gone = body.seated().filter(|&(slot, _)| slots[slot].shift.dot(step) > 0).count();
    let anchor = body.anchor + step;
    if 2 * gone > body.members().count() && footing::ground_of(battle, formation).passable(anchor) {
        for slot in &mut slots {
            slot.shift = slot.shift - step;
        }
        battle.emit(Event::Anchored { formation, anchor, facing: battle[formation].facing });
    }
    battle.emit(Event::Bent { formation, slots: slots.into() });
}

/// A bent formation takes its own shape again once no member stands next to an enemy.
pub(in crate::rules) fn straighten_if_free(battle: &mut Battle, formation: FormationId) {
    let body = &battle[formation];
    let touches_enemy = |unit: UnitId| battle.occupancy().enemies_around(body.side, battle[unit].at).next().is_some();
    if body.slots.iter().any(|slot| slot.shift != Tile::default()) && !body.members().any(touches_enemy) {
        let slots = body.slots.iter().map(|slot| Slot { shift: Tile::default(), ..slot.clone() }).collect();
        battle.emit(Event::Bent { formation, slots });
    }
}
