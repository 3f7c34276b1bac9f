//! Pushing a file of men, which takes their slots along and so bends their formation.

use crate::grid::{Facing, Tile};
use crate::rules::content::Slot;
use crate::rules::edit::effects;
use crate::rules::movement::{footing, placement};
use crate::rules::state::{Event, FormationId, UnitId};
use crate::rules::{Battle, Failure, Refusal, require};

/// The slots of a formation that lie on one line across the map.
#[derive(PartialEq)]
struct SlotLine {
    formation: FormationId,
    /// The cross product of the push's direction with any tile of the line.
    line: i64,
}

/// Moves a unit one tile, and with it the unbroken row of friends before and behind it on that line.
pub fn push_file(battle: &mut Battle, unit: UnitId, direction: Facing) -> Result<(), Failure> {
    effects::check_alive(battle.state(), unit)?;
    let men = file_through(battle, unit, direction);
    let foremost = &battle[men[0]];
    placement::check_vacant(battle, foremost.kind, foremost.at.step(direction))?;
    for &man in &men {
        let to = battle[man].at.step(direction);
        require(placement::can_stand(battle, man, to), Refusal::Impassable(to))?;
    }

    battle.change(|battle| {
        let mut slot_lines = Vec::new();
        for man in men {
            let from = battle[man].at;
            battle.emit(Event::Stepped { unit: man, from, to: from.step(direction), pushed: true });

            // His slot goes with him only if it lies on the line along which he is pushed.
            let Some(seat) = battle[man].seat else { continue };
            let line = direction.offset().cross(battle[seat.formation].slot_tile(seat.slot));
            let slot_line = SlotLine { formation: seat.formation, line };
            if line == direction.offset().cross(from) && !slot_lines.contains(&slot_line) {
                slot_lines.push(slot_line);
            }
        }
        for slot_line in slot_lines {
            shift_line(battle, slot_line, direction);
        }
    })
}

/// The unbroken row of friends that holds a unit, starting with the one who is farthest in `direction`.
fn file_through(battle: &Battle, unit: UnitId, direction: Facing) -> Vec<UnitId> {
    let friend_beside = |man: UnitId, direction: Facing| {
        battle.unit_at(battle[man].at.step(direction)).filter(|&other| battle.is_friend(battle[unit].side, other))
    };
    let mut foremost = unit;
    while let Some(next) = friend_beside(foremost, direction) {
        foremost = next;
    }
    std::iter::successors(Some(foremost), |&man| friend_beside(man, direction.turned(4))).collect()
}

fn shift_line(battle: &mut Battle, slot_line: SlotLine, direction: Facing) {
    let SlotLine { formation, line } = slot_line;
    let body = &battle[formation];
    let step = direction.offset();
    let mut slots: Vec<Slot> = body.slots.to_vec();
    for slot in &mut slots {
        if step.cross(slot.tile(body.anchor, body.facing)) == line {
            slot.shift = slot.shift + step;
        }
    }

    // The anchor follows once most of the men have been pushed, so that they line up again where most of them stand.
    let pushed = body.seated().filter(|&(slot, _)| slots[slot].shift.dot(step) > 0).count();
    let anchor = body.anchor + step;
    if 2 * pushed > body.members().count() && footing::ground_of(battle, formation).passable(anchor) {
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
    let is_bent = body.slots.iter().any(|slot| slot.shift != Tile::default());
    if is_bent && !body.members().any(touches_enemy) {
        let slots = body.slots.iter().map(|slot| Slot { shift: Tile::default(), ..slot.clone() }).collect();
        battle.emit(Event::Bent { formation, slots });
    }
}
