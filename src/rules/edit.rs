//! The editor's changes, which no rule of play binds.

use super::dice::Dice;
use super::refusal::require;
use super::*;
use crate::grid::{Facing, Tile};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::rc::Rc;

impl Battle {
    /// An edit may be made at any time, and takes up a finished battle again. Taking a side's last unit away
    /// makes a drill ground, not a victory.
    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut Self) -> Result<T, Failure>) -> Result<T, Failure> {
        self.transact(|battle| {
            let result = battle.privileged(|battle, _| edit(battle))?;
            let contested = battle.occupancy().sides_standing() > 1;
            if battle.outcome().is_some() || battle.state().progress.contested != contested {
                battle.emit(Event::BattleReopened { contested });
            }
            Ok(result)
        })
    }

    /// Sets a unit, or a whole formation in its slots, down somewhere else.
    pub fn relocate(&mut self, actor: Actor, at: Tile, facing: Facing) -> Result<(), Failure> {
        require(self.is_alive(actor), Refusal::NotAllowed("it is no longer on the board"))?;
        require(self.ground().bounds().contains(at), Refusal::OffMap(at))?;
        self.transact(|battle| {
            let places = match actor {
                Actor::Unit(unit) => vec![(unit, at, facing)],
                Actor::Formation(formation) => {
                    battle.emit(Event::Anchored { formation, anchor: at, facing });
                    let body = &battle[formation];
                    body.seated().map(|(slot, unit)| (unit, body.slot_tile(slot), body.slot_facing(slot))).collect()
                }
            };
            for (unit, at, facing) in places {
                battle.check_ground(at)?;
                let moves_too = |other: UnitId| other == unit || battle.mover(other) == actor;
                require(battle.unit_at(at).is_none_or(moves_too), Refusal::Occupied(at))?;
                battle.emit(Event::SetDown { unit, at, facing });
            }
            Ok(())
        })
    }

    /// Leaves passable the tiles that units stand on.
    pub fn paint(&mut self, tiles: &[Tile], terrain: Id) -> Result<(), Failure> {
        let walkable = self.rules().terrains[terrain].cost.is_some();
        let painted: FxHashSet<Tile> =
            tiles.iter().copied().filter(|&tile| walkable || self.unit_at(tile).is_none()).collect();
        let old = Rc::clone(&self.state().map);
        self.redraw(old.width, old.height, |tile| {
            old.terrain(tile).filter(|_| !painted.contains(&tile)).unwrap_or(terrain)
        })
    }

    /// Keeps the top left corner. New tiles are open ground.
    pub fn resize(&mut self, width: i32, height: i32) -> Result<(), Failure> {
        let sides = 1..=limits::MAP_SIDE;
        require(
            sides.contains(&width) && sides.contains(&height),
            Refusal::NotAllowed("a map is 1 to 1024 tiles a side"),
        )?;
        let actors = self.units().map(Actor::Unit).chain(self.formations().map(Actor::Formation));
        let cut_off = actors.map(|actor| self.place_of(actor)).any(|tile| tile.x >= width || tile.y >= height);
        require(!cut_off, Refusal::NotAllowed("units stand on the part that would be cut off"))?;
        let old = Rc::clone(&self.state().map);
        let open = self.rules().terrain_for(Terrain::OPEN).unwrap_or(old.legend[0]);
        self.redraw(width, height, |tile| old.terrain(tile).unwrap_or(open))
    }

    pub(super) fn redraw(&mut self, width: i32, height: i32, terrain_at: impl Fn(Tile) -> Id) -> Result<(), Failure> {
        let map = Map::drawn(width, height, terrain_at).ok_or(Refusal::NotAllowed("a map has at most 256 terrains"))?;
        self.change(|battle| {
            if map != *battle.state().map {
                battle.emit(Event::MapChanged(Rc::new(map)));
            }
        })
    }

    pub fn set_sides(&mut self, sides: Vec<Side>) -> Result<(), Failure> {
        require((1..=limits::SIDES).contains(&sides.len()), Refusal::NotAllowed("a battle has 1 to 64 sides"))?;
        let in_use = self.state().units.iter().all(|unit| unit.side.index() < sides.len());
        require(in_use, Refusal::NotAllowed("a side that has had units cannot be taken away"))?;
        let names: BTreeSet<&str> =
            sides.iter().map(|side| side.name.as_str()).filter(|name| !name.is_empty()).collect();
        require(names.len() == sides.len(), Refusal::NotAllowed("each side needs a name of its own"))?;
        self.change(|battle| battle.emit(Event::SidesChanged(sides)))
    }

    /// A new seed starts the dice afresh.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Failure> {
        require(settings.turn_limit > 0, Refusal::NotAllowed("the turn limit is at least 1"))?;
        self.change(|battle| {
            if settings.seed != battle.state().settings.seed {
                for (stream, dice) in [Stream::Rules, Stream::Stances].into_iter().zip(Dice::streams(settings.seed)) {
                    battle.emit(Event::DiceDrawn { stream, dice });
                }
            }
            battle.emit(Event::SettingsChanged(settings));
        })
    }
}
