//! Forming, joining, leaving, changing type and disbanding: what players and mods ask for.

use crate::grid::{Facing, Tile};
use crate::rules::content::{Id, TunableValues};
use crate::rules::edit::effects;
use crate::rules::formation::{Design, Seating, ranks, seating, slot_matching};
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
    for &unit in &units {
        check_unmoved(battle, Actor::Unit(unit))?;
    }
    let is_one_side = units.iter().all(|&unit| battle[unit].side == battle[units[0]].side);
    require(is_one_side, Refusal::NotAllowed("a formation's units must be of one side"))?;
    if let Some(at) = at {
        require(battle.bounds().contains(at), Refusal::OffMap(at))?;
    }

    let sum_of_facings = units.iter().fold(Tile::default(), |sum, &unit| sum.step(battle[unit].facing));
    let facing = facing.or(Tile::default().direction_to(sum_of_facings)).unwrap_or_default();
    let middle = Tile::centre_of(units.iter().map(|&unit| battle[unit].at)).unwrap_or_default();
    let mut seating =
        seating::choose_following_next(battle, Design::plain(kind), &units, at.unwrap_or(middle), facing)?;
    seating.check_enough(battle.rules())?;
    if at.is_some() {
        return Ok(seating);
    }

    let anchor = best_fitting_anchor(battle, &seating, battle[units[0]].at).unwrap_or(middle);
    if battle.rules().formations[seating.kind].slot_rules.is_empty() {
        seating.anchor = anchor;
    } else {
        // Slot rules may depend on the tiles, so they are asked again.
        seating = seating::choose_following_next(battle, Design::plain(kind), &units, anchor, facing)?;
        seating.check_enough(battle.rules())?;
    }
    Ok(seating)
}

/// The anchor that puts the slots nearest to their units, of those that a path leads to from `reachable_from`.
fn best_fitting_anchor(battle: &Battle, seating: &Seating, reachable_from: Tile) -> Option<Tile> {
    let offset = |slot: usize| seating.slots[slot].tile(Tile::default(), seating.facing);
    let ideal = Tile::centre_of(seating.occupied().map(|(slot, unit)| battle[unit].at - offset(slot)))?;
    let ground = footing::common_ground(battle, seating.units());
    placement::nearest_tile(battle.bounds(), ideal, seating.facing, |tile| ground.connected(reachable_from, tile))
}

/// Makes a new formation. Units that may not join it, or find no slot, stay as they are.
pub fn form(battle: &mut Battle, kind: Id, units: &[UnitId], options: FormOptions) -> Result<FormationId, Failure> {
    let mut seating = check_form(battle, kind, units, options.at, options.facing)?;
    slot_matching::shorten_walks(battle, &mut seating)?;
    effects::check_name_free(battle.state(), options.name.as_deref())?;
    battle.transact(|battle| {
        let recruits: Vec<UnitId> = seating.units().collect();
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
    // A formation keeps to ground that all its members can stand on, so this newcomer would leave it unable to move.
    let would_strand_formation =
        footing::ground_of(battle, formation).passable(anchor) && !placement::can_stand(battle, unit, anchor);
    require(!would_strand_formation, Refusal::Impassable(anchor))?;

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
        slot_matching::keep_members_in_place(battle, &mut seating)?;
        if seating.anchor != battle[formation].anchor {
            battle.emit(Event::Anchored { formation, anchor: seating.anchor, facing: seating.facing });
        }
        ranks::take_form(battle, formation, seating.kind, seating);
        ranks::record_join(battle, unit, formation);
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
    let hooks_allow = hooks::apply(battle, HookKind::Becomes, battle.commander(formation), context, true)?;
    require(hooks_allow, Refusal::ChangeRuledOut(kind))?;

    let members = battle.state().members(formation);
    let seating =
        seating::choose_following_next(battle, Design::of(battle, formation, kind), &members, anchor, facing)?;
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

    let mut params = battle[formation].params.clone();
    params.extend(changes.clone());
    let members = battle.state().members(formation);
    let seating = seating::choose_following_next(battle, Design { kind, params: &params }, &members, anchor, facing)?;
    seating.check_enough(battle.rules())?;
    Ok((params, seating))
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
    Ok(battle.transact(|battle| ranks::reassign_seats(battle, formation, battle[formation].form))?)
}

/// Two members change slots and tiles, whatever their engagement.
pub fn swap_members(battle: &mut Battle, formation: FormationId, one: UnitId, other: UnitId) -> Result<(), Failure> {
    let slot_of_one = slot_of(battle, formation, one)?;
    let slot_of_other = slot_of(battle, formation, other)?;
    check_takes_slot(battle, formation, one, slot_of_other)?;
    check_takes_slot(battle, formation, other, slot_of_one)?;

    battle.transact(|battle| {
        let facing_of_one = battle[one].facing;
        let facing_of_other = battle[other].facing;
        battle.emit(Event::SeatsSwapped { formation, slots: [slot_of_one, slot_of_other] });
        effects::swap_tiles(battle, one, other)?;
        walk::turn_to(battle, one, facing_of_other);
        walk::turn_to(battle, other, facing_of_one);
        battle.to_requeue.push(Actor::Formation(formation));
        Ok(())
    })
}

fn slot_of(battle: &Battle, formation: FormationId, unit: UnitId) -> Result<usize, Refusal> {
    match battle[unit].seat {
        Some(seat) if seat.formation == formation => Ok(seat.slot),
        _ => Err(Refusal::NotAllowed("that unit is not a member")),
    }
}

fn check_takes_slot(battle: &Battle, formation: FormationId, unit: UnitId, slot: usize) -> Result<(), Failure> {
    let form = battle[formation].form;
    let placed = battle.state().placed_slot(formation, slot);
    let kind = battle.kind_of(unit);
    require(placed.slot.takes(kind), Refusal::NoSlot { formation: form, category: kind.category })?;
    match seating::refusing_rule(battle, form, unit, placed)? {
        Some(rule) => Err(Refusal::SlotRuleRefuses(rule).into()),
        None => Ok(()),
    }
}
