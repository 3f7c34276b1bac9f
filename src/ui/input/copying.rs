//! Edits that make much at once: copying troops, mirroring an army, and generating a map.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::files::{Document, Scenario};
use crate::grid::{Facing, Rect, Tile};
use crate::history::Edit;
use crate::rules::Battle;
use crate::rules::content::Id;
use crate::rules::edit::{FormationSetup, UnitSetup};
use crate::rules::state::{Actor, Map, SideId};
use crate::script::built;

fn copy(battle: &Battle, actor: Actor, side: SideId, at: Tile, turn: impl Fn(Facing) -> Facing) -> Edit {
    match actor {
        Actor::Unit(unit) => {
            let unit = &battle[unit];
            Edit::PlaceUnit(
                side,
                UnitSetup { name: None, kind: unit.kind, at, facing: turn(unit.facing), stance: unit.stance },
            )
        }
        Actor::Formation(formation) => {
            let body = &battle[formation];
            let mut units = BTreeMap::new();
            body.members().for_each(|unit| *units.entry(battle[unit].kind).or_insert(0) += 1);
            let mut params = body.params.clone();
            params
                .retain(|name, _| battle.rules().formations[body.kind].params.iter().any(|param| param.name == *name));
            let kind = body.kind;
            let stance = body.stance;
            let facing = turn(body.facing);
            let units = units.into_iter().collect();
            Edit::PlaceFormation(
                side,
                FormationSetup { name: None, kind, at, facing, stance, units, loose: false, params },
            )
        }
    }
}

/// Copies for another side face the other way.
pub fn stamped(battle: &Battle, actors: &[Actor], side: SideId, at: Tile) -> Vec<Edit> {
    let state = battle.state();
    let middle = Tile::centre_of(actors.iter().map(|&actor| state.place_of(actor))).unwrap_or(at);
    let stamp = |&actor: &Actor| {
        let eighths = if battle.allies_of(side) == battle.allies_of(state.side_of(actor)) { 0 } else { 4 };
        let offset = (state.place_of(actor) - middle).turned_to(Facing::N.turned(eighths));
        copy(battle, actor, side, at + offset, |facing| facing.turned(eighths))
    };
    actors.iter().map(stamp).collect()
}

/// Replaces one side's army by the image of another's, at the far end of the map.
pub fn mirrored(battle: &Battle, from: SideId, to: SideId) -> Vec<Edit> {
    let of_side = |side: SideId| battle.units().filter(move |&unit| battle[unit].side == side);
    let last = battle.bounds().max;
    let middle = Tile::centre_of(of_side(from).map(|unit| battle[unit].at)).unwrap_or_default();
    let is_across = (2 * middle.x - last.x).abs() * last.y >= (2 * middle.y - last.y).abs() * last.x;
    let actors: std::collections::BTreeSet<Actor> = of_side(from).map(|unit| battle.state().mover(unit)).collect();
    let image = |actor: Actor| {
        let Tile { x, y } = battle.state().place_of(actor);
        let (at, axis) =
            if is_across { (Tile::new(last.x - x, y), Facing::N) } else { (Tile::new(x, last.y - y), Facing::S) };
        copy(battle, actor, to, at, |facing| axis.turned(-(facing as i32)))
    };
    [Edit::Remove(of_side(to).collect())].into_iter().chain(actors.into_iter().map(image)).collect()
}

/// The map of the first registered scenario that builds another for each seed.
fn generated_map(battle: &Battle, seed: u64) -> Option<Map> {
    let rules = battle.rules();
    let build = |id: Id, seed| {
        let named = Scenario { script: Some(id.to_string()), seed: Some(seed), ..Scenario::empty() };
        let battle = built(&named, rules).ok()?.battle(&Rc::clone(rules), &Document::default()).ok()?;
        Some(Map::clone(&battle.state().map))
    };
    rules.scenarios.iter().find_map(|script| {
        build(script.about.id, seed).filter(|map| Some(map) != build(script.about.id, seed + 1).as_ref())
    })
}

/// An empty field takes the new map's size, and one with troops on it has the map stretched to fit.
pub fn generated(battle: &Battle, seed: u64) -> Result<Vec<Edit>, &'static str> {
    let map = generated_map(battle, seed).ok_or("No mod has a scenario that generates maps")?;
    let bounds: Rect = if battle.units().next().is_some() { battle.bounds() } else { map.bounds() };
    let mut terrains = BTreeMap::<Id, Vec<Tile>>::new();
    let mut levels = BTreeMap::<u8, Vec<Tile>>::new();
    for tile in bounds.tiles() {
        let source = Tile::new(tile.x * map.width / bounds.width(), tile.y * map.height / bounds.height());
        map.terrain(source).into_iter().for_each(|terrain| terrains.entry(terrain).or_default().push(tile));
        levels.entry(map.level(source)).or_default().push(tile);
    }
    let painted = terrains.into_iter().map(|(terrain, tiles)| Edit::Paint(tiles, terrain));
    let raised = levels.into_iter().map(|(level, tiles)| Edit::Level(tiles, level));
    Ok([Edit::Resize(bounds.width(), bounds.height())].into_iter().chain(painted).chain(raised).collect())
}
