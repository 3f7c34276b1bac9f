//! Forming, joining, leaving, changing type and disbanding: what players and mods ask for.

use crate::grid::{Facing, Tile};
use crate::rules::content::{Id, TunableValues};
use crate::rules::edit::effects;
use crate::rules::formation::{Design, Seating, ranks, seating};
use crate::rules::hooks::{self, HookContext, HookKind};
use crate::rules::movement::{footing, placement, walk};
use crate::rules::state::{Actor, Event, Formation, FormationId, Phase, UnitId};
use crate::rules::{Battle, Failure, Refusal, require};

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct FormOptions {
    pub at: Option<Tile>,
    pub facing: Option<Facing>,
    pub name: Option<String>,
}

/// Membership can change only in the movement phase and before the move, unless a skill or handler changes it.
fn check_unmoved(battle: &Battle, actor: Actor) -> Result<(), Refusal> {
    if battle.running_scripts == 0 {
        require(battle.outcome().is_none(), Refusal::BattleOver)?;
        require(battle.phase() == Phase::Move, Refusal::WrongPhase(Phase::Move))?;
        let moved = match actor {
            Actor::Unit(unit) => battle[unit].turn.moved,
            Actor::Formation(formation) => battle[formation].moved,
        };
        require(!moved, Refusal::AlreadyMoved)?;
    }
    require(battle.state().is_alive(actor), Refusal::NotAllowed("it is no longer on the board"))
}

/// How units would be seated as a new formation: by default around where they stand, facing as most do.
pub fn check_form(
    battle: &Battle,
    kind: Id,
    units: &[UnitId],
    at: Option<Tile>,
    facing: Option<Facing>,
) -> Result<Seating, Failure> {
    let mut units = units.to_vec();
    units.sort_unstable();
    units.dedup();
    units.iter().try_for_each(|&unit| check_unmoved(battle, Actor::Unit(unit)))?;
    let one_side = units.iter().all(|&unit| battle[unit].side == battle[units[0]].side);
    require(one_side, Refusal::NotAllowed("a formation's units must be of one side"))?;
    if let Some(at) = at {
        require(battle.bounds().contains(at), Refusal::OffMap(at))?;
    }
    let ahead = units.iter().fold(Tile::default(), |sum, &unit| sum.step(battle[unit].facing));
    let facing = facing.or(Tile::default().direction_to(ahead)).unwrap_or_default();
    let middle = Tile::centre_of(units.iter().map(|&unit| battle[unit].at)).unwrap_or_default();

    let mut seating =
        seating::choose_following_next(battle, Design::plain(kind), &units, at.unwrap_or(middle), facing)?;
    seating.check_enough(battle.rules())?;
    if at.is_none() {
        let seated = seating.seats.iter().zip(seating.slots.iter()).filter_map(|(unit, slot)| Some(((*unit)?, slot)));
        let anchors = seated.map(|(unit, slot)| battle[unit].at - slot.tile(Tile::default(), facing));
        let anchor = Tile::centre_of(anchors).unwrap_or(middle);
        let ground = footing::common_ground(battle, seating.seats.iter().flatten().copied());
        let on_foot = |tile| ground.connected(battle[units[0]].at, tile);
        let anchor = placement::nearest_tile(battle.bounds(), anchor, facing, on_foot).unwrap_or(middle);
        if battle.rules().formations[seating.kind].slot_rules.is_empty() {
            seating.anchor = anchor;
        } else {
            seating = seating::choose_following_next(battle, Design::plain(kind), &units, anchor, facing)?;
            seating.check_enough(battle.rules())?;
        }
    }
    Ok(seating)
}

/// Those who may not join, or find no slot, stay as they are.
pub fn form(battle: &mut Battle, kind: Id, units: &[UnitId], options: FormOptions) -> Result<FormationId, Failure> {
    let mut seating = check_form(battle, kind, units, options.at, options.facing)?;
    seating::shorten_walks(battle, &mut seating)?;
    effects::check_name_free(battle.state(), options.name.as_deref())?;
    battle.transact(|battle| {
        let recruits: Vec<UnitId> = seating.seats.iter().flatten().copied().collect();
        ranks::release(battle, &recruits)?;
        Ok(ranks::create_formation(battle, battle[recruits[0]].side, options.name.as_deref(), seating))
    })
}

pub fn check_join(battle: &Battle, formation: FormationId, unit: UnitId) -> Result<Seating, Failure> {
    check_unmoved(battle, Actor::Formation(formation))?;
    check_unmoved(battle, Actor::Unit(unit))?;
    let Formation { kind, side, anchor, facing, .. } = battle[formation];
    require(battle[unit].side == side, Refusal::NotAllowed("a formation's units must be of one side"))?;
    require(battle[unit].formation() != Some(formation), Refusal::NotAllowed("it is a member already"))?;
    seating::check_admitted(battle.state(), battle.rules(), unit, kind)?;
    let strands_it =
        footing::ground_of(battle, formation).passable(anchor) && !placement::can_stand(battle, unit, anchor);
    require(!strands_it, Refusal::Impassable(anchor))?;

    let everyone: Vec<UnitId> = battle[formation].members().chain([unit]).collect();
    let seating =
        seating::choose_following_next(battle, Design::of(battle, formation, kind), &everyone, anchor, facing)?;
    let rank = |unit| (battle.kind_of(unit).category, battle.kind_of(unit).cost);
    // A newcomer never displaces its equal.
    if let Some((_, refusal)) = seating.left_out.iter().find(|&&(other, _)| rank(other) == rank(unit)) {
        return Err(refusal.clone().into());
    }
    seating.check_enough(battle.rules())?;
    Ok(seating)
}

pub fn join(battle: &mut Battle, formation: FormationId, unit: UnitId) -> Result<(), Failure> {
    let mut seating = check_join(battle, formation, unit)?;
    battle.transact(|battle| {
        ranks::release(battle, &[unit])?;
        seating::keep_the_settled(battle, &mut seating)?;
        if seating.anchor != battle[formation].anchor {
            battle.emit(Event::Anchored { formation, anchor: seating.anchor, facing: seating.facing });
        }
        ranks::take_form(battle, formation, seating.kind, seating);
        ranks::enlist(battle, unit, formation);
        Ok(())
    })
}

pub fn leave(battle: &mut Battle, formation: FormationId, unit: UnitId) -> Result<(), Failure> {
    check_unmoved(battle, Actor::Unit(unit))?;
    require(battle[unit].formation() == Some(formation), Refusal::NotAllowed("that unit is not a member"))?;
    Ok(battle.transact(|battle| ranks::lose_member(battle, unit))?)
}

pub fn check_become(battle: &Battle, formation: FormationId, kind: Id) -> Result<Seating, Failure> {
    check_unmoved(battle, Actor::Formation(formation))?;
    let Formation { kind: from, anchor, facing, .. } = battle[formation];
    require(!battle.rules().formations[from].cannot_become.contains(&kind), Refusal::CannotBecome { from, to: kind })?;
    let context = HookContext::Change { formation, into: kind };
    require(
        hooks::apply(battle, HookKind::Becomes, battle.commander(formation), context, true)?,
        Refusal::ChangeRuledOut(kind),
    )?;
    let seating = seating::choose_following_next(
        battle,
        Design::of(battle, formation, kind),
        &battle.state().members(formation),
        anchor,
        facing,
    )?;
    seating.check_enough(battle.rules())?;
    Ok(seating)
}

pub fn change_type(battle: &mut Battle, formation: FormationId, kind: Id) -> Result<(), Failure> {
    let seating = check_become(battle, formation, kind)?;
    Ok(battle.transact(|battle| ranks::take_seats(battle, formation, seating))?)
}

/// The parameters that it would have, and how it would be seated with them.
pub fn check_params(
    battle: &Battle,
    formation: FormationId,
    changes: &TunableValues,
) -> Result<(TunableValues, Seating), Failure> {
    check_unmoved(battle, Actor::Formation(formation))?;
    let Formation { kind, anchor, facing, .. } = battle[formation];
    battle.rules().formations[kind].check_params(changes).map_err(|fault| Refusal::Unsuitable(fault.explanation()))?;
    let params = &battle[formation].params.clone().into_iter().chain(changes.clone()).collect();
    let seating = seating::choose_following_next(
        battle,
        Design { kind, params },
        &battle.state().members(formation),
        anchor,
        facing,
    )?;
    seating.check_enough(battle.rules())?;
    Ok((params.clone(), seating))
}

pub fn set_params(battle: &mut Battle, formation: FormationId, changes: &TunableValues) -> Result<(), Failure> {
    let (params, seating) = check_params(battle, formation, changes)?;
    Ok(battle.transact(|battle| ranks::reshape(battle, formation, params, seating))?)
}

pub fn disband(battle: &mut Battle, formation: FormationId) -> Result<(), Failure> {
    check_unmoved(battle, Actor::Formation(formation))?;
    battle.change(|battle| ranks::dissolve(battle, formation))
}

/// Seats everyone anew in the form in use. Those who find no slot go loose.
pub fn reseat(battle: &mut Battle, formation: FormationId) -> Result<(), Failure> {
    require(battle[formation].alive(), Refusal::NotAllowed("it has been disbanded"))?;
    Ok(battle.transact(|battle| ranks::seat_anew(battle, formation, battle[formation].form))?)
}

/// Two members change slots and tiles, whatever their engagement.
pub fn swap_members(battle: &mut Battle, formation: FormationId, one: UnitId, other: UnitId) -> Result<(), Failure> {
    let slot_of = |unit: UnitId| {
        let seat = battle[unit].seat.filter(|seat| seat.formation == formation);
        seat.map(|seat| seat.slot).ok_or(Refusal::NotAllowed("that unit is not a member"))
    };
    let slots = [slot_of(one)?, slot_of(other)?];
    let form = battle[formation].form;
    for (unit, slot) in [(one, slots[1]), (other, slots[0])] {
        let placed = battle.state().placed_slot(formation, slot);
        let category = battle.kind_of(unit).category;
        require(placed.slot.takes(battle.kind_of(unit)), Refusal::NoSlot { formation: form, category })?;
        seating::refusing_rule(battle, form, unit, placed)?
            .map_or(Ok(()), |rule| Err(Refusal::SlotRuleRefuses(rule)))?;
    }
    battle.transact(|battle| {
        let facings = [battle[other].facing, battle[one].facing];
        battle.emit(Event::SeatsSwapped { formation, slots });
        effects::swap_tiles(battle, one, other)?;
        walk::turn_to(battle, one, facings[0]);
        walk::turn_to(battle, other, facings[1]);
        battle.to_requeue.push(Actor::Formation(formation));
        Ok(())
    })
}
