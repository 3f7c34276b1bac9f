//! Setting out a battle.

use crate::grid::{Facing, Rect, Tile};
use crate::rules::content::{Id, Ruleset, TunableValues};
use crate::rules::edit::effects;
use crate::rules::formation::{Design, Seating, by_precedence, ranks, seating};
use crate::rules::hooks::handlers;
use crate::rules::movement::{footing, placement};
use crate::rules::state::{
    Actor, Dice, Event, FormationId, Map, Phase, Progress, Settings, Side, SideId, State, UnitId,
};
use crate::rules::turn::cycle;
use crate::rules::{Battle, Failure, Fault, Refusal, limits, require};
use rustc_hash::FxHashSet;
use std::rc::Rc;
use std::sync::Arc;

/// A scenario whose names have been resolved.
#[derive(Clone, Debug)]
pub struct Setup {
    pub settings: Settings,
    pub map: Arc<Map>,
    pub sides: Vec<SideSetup>,
    pub chosen: TunableValues,
    pub script: Option<Id>,
}

#[derive(Clone, Debug)]
pub struct SideSetup {
    pub side: Side,
    pub units: Vec<UnitSetup>,
    pub formations: Vec<FormationSetup>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct UnitSetup {
    pub name: Option<String>,
    pub kind: Id,
    pub at: Tile,
    pub facing: Facing,
    pub stance: Option<Id>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct FormationSetup {
    pub name: Option<String>,
    pub kind: Id,
    pub at: Tile,
    pub facing: Facing,
    pub stance: Option<Id>,
    pub units: Vec<(Id, u32)>,
    /// Stands the units in the slots, but leaves them loose.
    pub loose: bool,
    #[serde(default, skip_serializing_if = "TunableValues::is_empty")]
    pub params: TunableValues,
}

/// A unit or formation that could not be placed.
#[derive(Debug)]
pub struct Misplaced {
    pub side: usize,
    pub is_formation: bool,
    /// Its position in its side's list of units or of formations.
    pub position: usize,
    pub fault: Fault,
}

pub enum SetupError {
    Misplaced(Vec<Misplaced>),
    Fault(Fault),
}

impl From<Fault> for SetupError {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

fn empty_state(rules: &Ruleset, setup: &Setup) -> State {
    // Settings from the command line outrank the scenario's.
    let mut chosen = setup.chosen.clone();
    chosen.extend(rules.forced.clone());

    State {
        settings: setup.settings,
        map: Arc::clone(&setup.map),
        sides: setup.sides.iter().map(|side| side.side.clone()).collect(),
        units: Vec::new(),
        formations: Vec::new(),
        progress: Progress {
            turn: 0,
            phase: Phase::Move,
            outcome: None,
            contested: false,
            living_at_turn_start: 0,
            unit_turns: 0,
            attacks: 0,
        },
        queue: Vec::new(),
        dice: Dice::streams(setup.settings.seed),
        storage: Default::default(),
        marks: Default::default(),
        script: setup.script,
        messages: Vec::new(),
        plans_due: false,
        reserved_skills: Default::default(),
        reasons: Default::default(),
        chosen,
    }
}

/// Places everyone, one side after another and units before formations, and starts the first turn.
pub fn start(rules: Rc<Ruleset>, setup: &Setup) -> Result<Battle, SetupError> {
    let state = empty_state(&rules, setup);
    let mut battle = Battle::resume(rules, state);
    battle.transact(|battle| {
        let misplaced = place_all(battle, setup);
        if !misplaced.is_empty() {
            return Err(SetupError::Misplaced(misplaced));
        }

        battle.recorded = Some(Vec::new());
        battle.emit(Event::BattleStarted);
        handlers::run(battle)?;
        Ok(cycle::start_turn(battle)?)
    })?;

    battle.setup_events = battle.recorded.take().unwrap_or_default();
    battle.setup_events.retain(|event| matches!(event, Event::Logged(..) | Event::Said(_) | Event::Recorded(_)));
    battle.setup_events.shrink_to_fit();
    battle.forget_before(battle.checkpoint());
    Ok(battle)
}

fn place_all(battle: &mut Battle, setup: &Setup) -> Vec<Misplaced> {
    let mut misplaced = Vec::new();
    for (side, listed) in battle.sides().zip(&setup.sides) {
        for (position, unit) in listed.units.iter().enumerate() {
            if let Err(failure) = place_on_vacant_tile(battle, side, unit) {
                let fault = failure.into_fault();
                misplaced.push(Misplaced { side: side.index(), is_formation: false, position, fault });
            }
        }
        for (position, formation) in listed.formations.iter().enumerate() {
            if let Err(failure) = spawn_formation(battle, side, formation, IfBlocked::Refuse) {
                let fault = failure.into_fault();
                misplaced.push(Misplaced { side: side.index(), is_formation: true, position, fault });
            }
        }
    }
    misplaced
}

fn place_on_vacant_tile(battle: &mut Battle, side: SideId, unit: &UnitSetup) -> Result<UnitId, Failure> {
    placement::check_vacant(battle, unit.kind, unit.at)?;
    effects::place_unit(battle, side, unit)
}

/// What becomes of a new formation whose slots are not all free.
#[derive(Clone, Copy, PartialEq)]
pub enum IfBlocked {
    Refuse,
    /// It moves aside as a whole if there is room nearby, and otherwise its men stand as near their slots as they can.
    StandBeside,
}

/// How far a new formation may move aside as a whole when its place is blocked.
const FARTHEST_ASIDE: u32 = 12;

/// Places a formation with every member in its slot, and fails if any finds none. A `loose` one gives no id.
pub fn spawn_formation(
    battle: &mut Battle,
    side: SideId,
    setup: &FormationSetup,
    if_blocked: IfBlocked,
) -> Result<Option<FormationId>, Failure> {
    let count: u64 = setup.units.iter().map(|&(_, count)| u64::from(count)).sum();
    require(count <= limits::SLOTS as u64, Refusal::NotAllowed("a formation has at most 4,096 slots"))?;
    require(battle.bounds().contains(setup.at), Refusal::OffMap(setup.at))?;
    let definition = &battle.rules().formations[setup.kind];
    definition.check_params(&setup.params).map_err(|fault| Refusal::Unsuitable(fault.explanation()))?;

    battle.transact(|battle| {
        let units = spawn_on_anchor(battle, side, setup)?;
        let mut seating = seat_at(battle, setup, &units, setup.at)?;
        if let Some((_, refusal)) = seating.left_out.first() {
            return Err(refusal.clone().into());
        }

        let mut tiles = seated_tiles(&seating);
        if if_blocked == IfBlocked::StandBeside {
            move_aside_if_blocked(battle, setup, &units, &mut seating, &mut tiles)?;
        }
        set_members_down(battle, setup, &units, &seating, &tiles)?;
        if setup.loose {
            return Ok(None);
        }

        seating.check_enough(battle.rules())?;
        let formation = ranks::create_formation(battle, side, setup.name.as_deref(), seating);
        battle.emit(Event::StanceSet { actor: Actor::Formation(formation), stance: setup.stance });
        if !setup.params.is_empty() {
            battle.emit(Event::ParamsSet { formation, params: setup.params.clone() });
        }
        Ok(Some(formation))
    })
}

/// Slot rules ask about real units, so the members are all spawned on the anchor before they are seated.
fn spawn_on_anchor(battle: &mut Battle, side: SideId, setup: &FormationSetup) -> Result<Vec<UnitId>, Failure> {
    let unit_types = &battle.rules().units;
    let mut counts = setup.units.clone();
    counts.sort_by(|&(one, _), &(other, _)| by_precedence(&unit_types[one], &unit_types[other]));

    // The stance belongs to the formation, unless there is to be none.
    let stance = if setup.loose { setup.stance } else { None };
    let mut units = Vec::new();
    for (kind, count) in counts {
        let unit = UnitSetup { name: None, kind, at: setup.at, facing: setup.facing, stance };
        for _ in 0..count {
            units.push(effects::place_unit(battle, side, &unit)?);
        }
    }
    Ok(units)
}

fn seat_at(battle: &Battle, setup: &FormationSetup, units: &[UnitId], anchor: Tile) -> Result<Seating, Failure> {
    let design = Design { kind: setup.kind, params: &setup.params };
    Ok(seating::seat_following_next(battle, design, units, anchor, setup.facing)?)
}

/// Whether a tile is empty, or holds one of the units that are being placed. Those have the highest ids.
fn is_vacant_for(battle: &Battle, new_units: &[UnitId], tile: Tile) -> bool {
    battle.unit_at(tile).is_none_or(|other| other >= new_units[0])
}

/// If any of the members' `tiles` is blocked, seats the formation again nearby and finds a usable tile for each member.
fn move_aside_if_blocked(
    battle: &Battle,
    setup: &FormationSetup,
    units: &[UnitId],
    seating: &mut Seating,
    tiles: &mut Vec<Tile>,
) -> Result<(), Failure> {
    let ground = footing::common_ground(battle, units.iter().copied());
    let is_free = |tile| ground.passable(tile) && is_vacant_for(battle, units, tile);
    if tiles.iter().all(|&tile| is_free(tile)) {
        return Ok(());
    }

    // Every member must be able to walk to this tile, so that no wall divides them.
    let nearest_ground = placement::nearest_tile(battle.bounds(), setup.at, setup.facing, |tile| ground.passable(tile));
    let is_usable = |tile| is_free(tile) && nearest_ground.is_some_and(|from| ground.connected(from, tile));
    let has_room =
        |anchor: Tile| ground.passable(anchor) && tiles.iter().all(|&tile| is_usable(tile - setup.at + anchor));
    let nearby = Rect::around(setup.at, FARTHEST_ASIDE).within(battle.bounds());
    let aside = placement::nearest_tile(nearby, setup.at, setup.facing.turned(4), has_room);
    let anchor = aside.or(nearest_ground).unwrap_or(setup.at);

    *seating = seat_at(battle, setup, units, anchor)?;
    *tiles = placement::usable_places(battle.bounds(), &seated_tiles(seating), setup.facing, is_usable);
    Ok(())
}

/// `tiles` has a tile for each filled slot, in fill order.
fn set_members_down(
    battle: &mut Battle,
    setup: &FormationSetup,
    units: &[UnitId],
    seating: &Seating,
    tiles: &[Tile],
) -> Result<(), Failure> {
    let seated = seating.seats.iter().enumerate().filter_map(|(slot, seat)| seat.map(|unit| (slot, unit)));
    let mut taken = FxHashSet::default();
    for ((slot, unit), &at) in seated.zip(tiles) {
        placement::check_ground(footing::ground_of(battle, unit), at)?;
        require(is_vacant_for(battle, units, at) && !taken.contains(&at), Refusal::Occupied(at))?;
        taken.insert(at);

        let facing = setup.facing.turned(seating.placed(slot).slot.facing as i32);
        battle.emit(Event::SetDown { unit, at, facing });
    }
    Ok(())
}

fn seated_tiles(seating: &Seating) -> Vec<Tile> {
    let taken = (0..seating.seats.len()).filter(|&slot| seating.seats[slot].is_some());
    taken.map(|slot| seating.placed(slot).tile).collect()
}
