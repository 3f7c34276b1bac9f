//! Setting out a battle.

use crate::grid::{Facing, Rect, Tile};
use crate::rules::content::{Id, Ruleset, TunableValues};
use crate::rules::edit::effects;
use crate::rules::formation::{Design, Seating, by_precedence, ranks, seating};
use crate::rules::hooks::handlers;
use crate::rules::movement::{footing, placement};
use crate::rules::state::{Actor, Dice, Event, FormationId, Map, Phase, Progress, Settings, Side, SideId, State};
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
    /// In its side's list.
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

/// Places everyone, side by side and units before formations, and starts the first turn.
pub fn start(rules: Rc<Ruleset>, setup: &Setup) -> Result<Battle, SetupError> {
    let state = State {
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
        reasons: Default::default(),
        chosen: setup.chosen.clone().into_iter().chain(rules.forced.clone()).collect(),
    };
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
    battle.opening = battle.recorded.take().unwrap_or_default();
    battle.opening.retain(|event| matches!(event, Event::Logged(..) | Event::Said(_) | Event::Recorded(_)));
    battle.opening.shrink_to_fit();
    battle.forget_before(battle.checkpoint());
    Ok(battle)
}

fn place_all(battle: &mut Battle, setup: &Setup) -> Vec<Misplaced> {
    let mut misplaced = Vec::new();
    for (side, listed) in battle.sides().zip(&setup.sides) {
        let mut note = |is_formation, position, result: Result<(), Failure>| {
            let fault = result.err().map(Failure::into_fault);
            misplaced.extend(fault.map(|fault| Misplaced { side: side.index(), is_formation, position, fault }));
        };
        for (position, unit) in listed.units.iter().enumerate() {
            let vacant = placement::check_vacant(battle, unit.kind, unit.at).map_err(Failure::from);
            note(false, position, vacant.and_then(|()| effects::place_unit(battle, side, unit).map(drop)));
        }
        for (position, formation) in listed.formations.iter().enumerate() {
            note(true, position, spawn_formation(battle, side, formation, IfBlocked::Refuse).map(drop));
        }
    }
    misplaced
}

/// What becomes of a new formation whose slots are not all free.
#[derive(Clone, Copy, PartialEq)]
pub enum IfBlocked {
    Refuse,
    /// It moves aside as a whole if there is room nearby, and otherwise its men stand as near their slots as they can.
    StandBeside,
}

/// How far a formation that comes in beside a blocked place moves as a whole.
const FARTHEST_ASIDE: u32 = 12;

/// Places a formation with every member in its slot. All must find a slot.
pub fn spawn_formation(
    battle: &mut Battle,
    side: SideId,
    setup: &FormationSetup,
    if_blocked: IfBlocked,
) -> Result<Option<FormationId>, Failure> {
    let count: u64 = setup.units.iter().map(|&(_, count)| u64::from(count)).sum();
    require(count <= limits::SLOTS as u64, Refusal::NotAllowed("a formation has at most 4,096 slots"))?;
    require(battle.bounds().contains(setup.at), Refusal::OffMap(setup.at))?;
    battle.rules().formations[setup.kind]
        .check_params(&setup.params)
        .map_err(|fault| Refusal::Unsuitable(fault.explanation()))?;
    let mut kinds = setup.units.clone();
    kinds.sort_by(|a, b| by_precedence(&battle.rules().units[a.0], &battle.rules().units[b.0]));
    battle.transact(|battle| {
        // Slot rules ask about real units, so all wait on the anchor until they are seated.
        let mut units = Vec::new();
        let stance = setup.stance.filter(|_| setup.loose);
        for &(kind, count) in &kinds {
            let recruit = UnitSetup { name: None, kind, at: setup.at, facing: setup.facing, stance };
            for _ in 0..count {
                units.push(effects::place_unit(battle, side, &recruit)?);
            }
        }
        let design = Design { kind: setup.kind, params: &setup.params };
        let mut seating = seating::seat_following_next(battle, design, &units, setup.at, setup.facing)?;
        if let Some((_, refusal)) = seating.left_out.first() {
            return Err(refusal.clone().into());
        }
        let mut tiles = seated_tiles(&seating);
        if if_blocked == IfBlocked::StandBeside {
            let ground = footing::common_ground(battle, units.iter().copied());
            let is_free = |tile| ground.passable(tile) && battle.unit_at(tile).is_none_or(|other| other >= units[0]);
            let foothold =
                placement::nearest_tile(battle.bounds(), setup.at, setup.facing, |tile| ground.passable(tile));
            let is_usable = |tile| is_free(tile) && foothold.is_some_and(|from| ground.connected(from, tile));
            let has_room =
                |anchor: Tile| ground.passable(anchor) && tiles.iter().all(|&tile| is_usable(tile - setup.at + anchor));
            let nearby = Rect::around(setup.at, FARTHEST_ASIDE).within(battle.bounds());
            if !tiles.iter().all(|&tile| is_free(tile)) {
                let aside = placement::nearest_tile(nearby, setup.at, setup.facing.turned(4), has_room);
                let anchor = aside.or(foothold).unwrap_or(setup.at);
                seating = seating::seat_following_next(battle, design, &units, anchor, setup.facing)?;
                tiles = placement::usable_places(battle.bounds(), &seated_tiles(&seating), setup.facing, is_usable);
            }
        }
        let seats = seating.seats.iter().enumerate().filter_map(|(index, unit)| Some((index, (*unit)?)));
        let mut taken = FxHashSet::default();
        for ((index, unit), at) in seats.zip(tiles) {
            let facing = setup.facing.turned(seating.placed(index).slot.facing as i32);
            placement::check_ground(footing::ground_of(battle, unit), at)?;
            let is_free = battle.unit_at(at).is_none_or(|other| other >= units[0]) && taken.insert(at);
            require(is_free, Refusal::Occupied(at))?;
            battle.emit(Event::SetDown { unit, at, facing });
        }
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

fn seated_tiles(seating: &Seating) -> Vec<Tile> {
    let taken = (0..seating.seats.len()).filter(|&slot| seating.seats[slot].is_some());
    taken.map(|slot| seating.placed(slot).tile).collect()
}
