//! Edits that make much at once: copying troops, mirroring an army, and generating a map.

use std::collections::{BTreeMap, BTreeSet};

use crate::files::{Document, Scenario};
use crate::grid::{Facing, Tile};
use crate::history::Edit;
use crate::rules::Battle;
use crate::rules::content::Id;
use crate::rules::edit::{FormationSetup, UnitSetup};
use crate::rules::state::{Actor, FormationId, Map, SideId, UnitId};
use crate::script::build_scenario;
use crate::ui::input::actors::facing_of;

/// The edit that places a copy of a unit or a formation. The copy is unhurt, and has no name.
fn copy_of(battle: &Battle, actor: Actor, side: SideId, at: Tile, facing: Facing) -> Edit {
    match actor {
        Actor::Unit(unit) => {
            let unit = &battle[unit];
            Edit::PlaceUnit(side, UnitSetup { name: None, kind: unit.kind, at, facing, stance: unit.stance })
        }
        Actor::Formation(formation) => Edit::PlaceFormation(side, setup_like(battle, formation, at, facing)),
    }
}

pub fn setup_like(battle: &Battle, formation: FormationId, at: Tile, facing: Facing) -> FormationSetup {
    let original = &battle[formation];
    let mut counts = BTreeMap::new();
    for unit in original.members() {
        *counts.entry(battle[unit].kind).or_insert(0) += 1;
    }

    // The original may hold values for parameters that its present type does not declare.
    let declared = &battle.rules().formations[original.kind].params;
    let mut params = original.params.clone();
    params.retain(|name, _| declared.iter().any(|param| param.name == *name));

    FormationSetup {
        name: None,
        kind: original.kind,
        at,
        facing,
        stance: original.stance,
        units: counts.into_iter().collect(),
        loose: false,
        params,
    }
}

/// Copies some actors for a side, in their present layout around `at`. Copies of the side's enemies are turned round.
pub(super) fn copies_at(battle: &Battle, actors: &[Actor], side: SideId, at: Tile) -> Vec<Edit> {
    let state = battle.state();
    let centre = Tile::centre_of(actors.iter().map(|&actor| state.place_of(actor))).unwrap_or(at);

    let mut edits = Vec::new();
    for &actor in actors {
        let is_allied = battle.allies_of(side) == battle.allies_of(state.side_of(actor));
        let eighths = if is_allied { 0 } else { 4 };
        let offset = (state.place_of(actor) - centre).turned_to(Facing::N.turned(eighths));
        edits.push(copy_of(battle, actor, side, at + offset, facing_of(battle, actor).turned(eighths)));
    }
    edits
}

fn units_of_side(battle: &Battle, side: SideId) -> impl Iterator<Item = UnitId> {
    battle.units().filter(move |&unit| battle[unit].side == side)
}

/// Replaces the army of `to` by a mirror image of the army of `from`, at the far end of the map.
pub fn mirrored(battle: &Battle, from: SideId, to: SideId) -> Vec<Edit> {
    // The army is flipped along the axis on which it is further from the middle, relative to the map's size.
    let last = battle.bounds().max;
    let centre = Tile::centre_of(units_of_side(battle, from).map(|unit| battle[unit].at)).unwrap_or_default();
    let off_centre_x = (2 * centre.x - last.x).abs() * last.y;
    let off_centre_y = (2 * centre.y - last.y).abs() * last.x;
    let flips_left_and_right = off_centre_x >= off_centre_y;

    let actors: BTreeSet<Actor> = units_of_side(battle, from).map(|unit| battle.state().mover(unit)).collect();
    let mut edits = vec![Edit::Remove(units_of_side(battle, to).collect())];
    for actor in actors {
        let Tile { x, y } = battle.state().place_of(actor);
        let eighths_from_north = facing_of(battle, actor) as i32;
        let copy = if flips_left_and_right {
            copy_of(battle, actor, to, Tile::new(last.x - x, y), Facing::N.turned(-eighths_from_north))
        } else {
            copy_of(battle, actor, to, Tile::new(x, last.y - y), Facing::S.turned(-eighths_from_north))
        };
        edits.push(copy);
    }
    edits
}

/// The map that a scenario script builds from a seed, or `None` if the script fails.
fn map_of_script(battle: &Battle, script: Id, seed: u64) -> Option<Map> {
    let rules = battle.rules();
    let request = Scenario { script: Some(script.to_string()), seed: Some(seed), ..Scenario::empty() };
    let scenario = build_scenario(&request, rules).ok()?;
    let new_battle = scenario.battle(rules, &Document::default()).ok()?;
    Some(Map::clone(&new_battle.state().map))
}

/// A map from the first registered scenario whose map depends on the seed.
fn random_map(battle: &Battle, seed: u64) -> Option<Map> {
    for script in battle.rules().scenarios.iter() {
        let Some(map) = map_of_script(battle, script.about.id, seed) else { continue };
        let with_next_seed = map_of_script(battle, script.about.id, seed + 1);
        if with_next_seed.as_ref() != Some(&map) {
            return Some(map);
        }
    }
    None
}

/// Replaces the map by a random one. An empty field takes the new map's size, but if there are troops on the field,
/// the new map is stretched to fit it.
pub fn generated(battle: &Battle, seed: u64) -> Result<Vec<Edit>, &'static str> {
    let map = random_map(battle, seed).ok_or("No mod has a scenario that generates maps")?;
    let has_troops = battle.units().next().is_some();
    let bounds = if has_troops { battle.bounds() } else { map.bounds() };

    let mut tiles_by_terrain = BTreeMap::<Id, Vec<Tile>>::new();
    let mut tiles_by_level = BTreeMap::<u8, Vec<Tile>>::new();
    for tile in bounds.tiles() {
        let source = Tile::new(tile.x * map.width / bounds.width(), tile.y * map.height / bounds.height());
        if let Some(terrain) = map.terrain(source) {
            tiles_by_terrain.entry(terrain).or_default().push(tile);
        }
        tiles_by_level.entry(map.level(source)).or_default().push(tile);
    }

    let mut edits = vec![Edit::Resize(bounds.width(), bounds.height())];
    for (terrain, tiles) in tiles_by_terrain {
        edits.push(Edit::Paint(tiles, terrain));
    }
    for (level, tiles) in tiles_by_level {
        edits.push(Edit::Level(tiles, level));
    }
    Ok(edits)
}
