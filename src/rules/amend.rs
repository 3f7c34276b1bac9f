//! Changes from outside the game: the editor's, and those that bring a battle into line with reloaded rules.

use super::dice::Dice;
use super::refusal::require;
use super::*;
use crate::grid::{Facing, Rect, Tile};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

impl Map {
    /// None if it would hold more than 256 kinds of terrain.
    pub fn drawn(width: i32, height: i32, terrain_at: impl Fn(Tile) -> Id) -> Option<Self> {
        let mut legend: Vec<Id> = Vec::new();
        let area = Rect { min: Tile::new(0, 0), max: Tile::new(width - 1, height - 1) };
        let tiles = area.tiles().map(|tile| {
            let id = terrain_at(tile);
            let position = legend.iter().position(|&other| other == id).unwrap_or(legend.len());
            legend.extend((position == legend.len()).then_some(id));
            u8::try_from(position).ok()
        });
        let tiles = tiles.collect::<Option<Vec<u8>>>()?;
        Some(Self { width, height, legend, tiles })
    }
}

impl Ruleset {
    /// The terrain that a symbol stands for.
    pub fn terrain_for(&self, symbol: char) -> Option<Id> {
        self.terrains.iter().find(|terrain| terrain.symbol == symbol).map(|terrain| terrain.about.id)
    }
}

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

    fn redraw(&mut self, width: i32, height: i32, terrain_at: impl Fn(Tile) -> Id) -> Result<(), Failure> {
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

    /// Brings the state into line with rules that have just been swapped in. Gives what that cost, in words.
    pub fn conform(&mut self, old_rules: &Ruleset) -> Result<Vec<String>, Failure> {
        let mut losses = Losses::default();
        self.transact(|battle| {
            battle.privileged(|battle, _| {
                battle.drop_unknown(&mut losses)?;
                for formation in battle.formations().collect::<Vec<_>>() {
                    battle.refit(formation, old_rules, &mut losses)?;
                }
                battle.leave_impassable_ground(&mut losses)
            })
        })?;
        Ok(losses.into_lines())
    }

    fn drop_unknown(&mut self, losses: &mut Losses) -> Result<(), Failure> {
        let rules = Rc::clone(self.rules());
        for formation in self.formations().collect::<Vec<_>>() {
            let kind = self[formation].kind;
            if rules.formations.find(kind).is_none() {
                losses.note(
                    format!("the formation `{kind}` is gone, so these would disband"),
                    self,
                    Actor::Formation(formation),
                );
                self.dissolve(formation);
            }
        }
        for unit in self.units().collect::<Vec<_>>() {
            let unknown =
                self[unit].statuses.iter().map(|status| status.id).filter(|&id| rules.statuses.find(id).is_none());
            for status in unknown.collect::<Vec<_>>() {
                losses.note(format!("the status `{status}` is gone, so these would lose it"), self, Actor::Unit(unit));
                self.emit(Event::StatusRemoved { unit, status });
            }
            if rules.units.find(self[unit].kind).is_none() {
                losses.note(
                    format!("the unit `{}` is gone, so these would be removed", self[unit].kind),
                    self,
                    Actor::Unit(unit),
                );
                self.take_off_board(unit)?;
            }
        }
        let units = self.units().map(|unit| (Actor::Unit(unit), self[unit].stance));
        let formations = self.formations().map(|formation| (Actor::Formation(formation), self[formation].stance));
        for (actor, stance) in units.chain(formations).collect::<Vec<_>>() {
            if let Some(stance) = stance.filter(|&stance| rules.stances.find(stance).is_none()) {
                losses.note(format!("the stance `{stance}` is gone, so these would go back to their own"), self, actor);
                self.emit(Event::StanceSet { actor, stance: None });
            }
        }
        let map = Rc::clone(&self.state().map);
        let gone: Vec<Id> = map.legend.iter().copied().filter(|&id| rules.terrains.find(id).is_none()).collect();
        if let Some(open) = rules.terrain_for(Terrain::OPEN).filter(|_| !gone.is_empty()) {
            gone.iter()
                .for_each(|id| losses.note_alone(format!("the terrain `{id}` is gone, so it would become `{open}`")));
            self.redraw(map.width, map.height, |tile| {
                map.terrain(tile).filter(|id| !gone.contains(id)).unwrap_or(open)
            })?;
        }
        Ok(())
    }

    fn leave_impassable_ground(&mut self, losses: &mut Losses) -> Result<(), Failure> {
        for unit in self.units().filter(|&unit| !self.ground().passable(self[unit].at)).collect::<Vec<_>>() {
            losses.note(
                "their ground is now impassable, so these would be moved off it".into(),
                self,
                Actor::Unit(unit),
            );
            let Unit { at, facing, .. } = self[unit];
            match self.nearest_tile(at, facing, |tile| self.check_vacant(tile).is_ok()) {
                Some(at) => self.emit(Event::SetDown { unit, at, facing }),
                None => self.take_off_board(unit)?,
            }
        }
        Ok(())
    }
}

/// Who is affected by each cause.
#[derive(Default)]
pub(super) struct Losses(BTreeMap<String, Vec<String>>);

impl Losses {
    pub fn note(&mut self, cause: String, battle: &Battle, actor: Actor) {
        self.0.entry(cause).or_default().push(battle.label(actor));
    }

    fn note_alone(&mut self, cause: String) {
        self.0.entry(cause).or_default();
    }

    fn into_lines(self) -> Vec<String> {
        const NAMED: usize = 8;
        let line = |(cause, names): (String, Vec<String>)| match names.len() {
            0 => cause,
            1..=NAMED => format!("{cause}: {}", names.join(", ")),
            count => format!("{cause}: {} and {} more", names[..NAMED].join(", "), count - NAMED),
        };
        self.0.into_iter().map(line).collect()
    }
}
