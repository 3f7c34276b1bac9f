//! Bringing a battle into line with reloaded rules, and what that costs it.

use super::*;
use std::collections::BTreeMap;
use std::rc::Rc;

/// What is gone from the rules, or has changed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    Formation(Id),
    Stance(Id),
    Status(Id),
    Terrain {
        gone: Id,
        open: Id,
    },
    Unit(Id),
    Ground,
    /// Of the formation with this label.
    Slots(String),
}

#[derive(Clone, Debug)]
pub struct Loss {
    cause: Cause,
    /// Of those who bear it.
    names: Vec<String>,
}

impl Loss {
    pub fn foretold(&self) -> String {
        self.told(|would, _| would)
    }

    pub fn reported(&self) -> String {
        self.told(|_, did| did)
    }

    /// For a state that should have been in line with the rules all along.
    pub fn as_fault(&self, names: &Names) -> Fault {
        let unknown = |kind: Kind, id: &Id| Fault::unknown(kind.word(), id, names.ids(kind).iter().map(Id::as_str));
        match &self.cause {
            Cause::Formation(id) => unknown(Kind::Formation, id),
            Cause::Stance(id) => unknown(Kind::Stance, id),
            Cause::Status(id) => unknown(Kind::Status, id),
            Cause::Terrain { gone, .. } => unknown(Kind::Terrain, gone),
            Cause::Unit(id) => unknown(Kind::Unit, id),
            Cause::Ground => Fault::new(self.naming("these stand on impassable ground".to_owned())),
            Cause::Slots(label) => Fault::new(self.naming(format!("these cannot have their slots in {label}"))),
        }
    }

    fn told(&self, tense: fn(&'static str, &'static str) -> &'static str) -> String {
        let gone = |what, id, would, did| format!("the {what} `{id}` is gone, so {}", tense(would, did));
        self.naming(match &self.cause {
            Cause::Formation(id) => gone("formation", id, "these would disband", "these disbanded"),
            Cause::Stance(id) => gone("stance", id, "these would go back to their own", "these went back to their own"),
            Cause::Status(id) => gone("status", id, "these would lose it", "these lost it"),
            Cause::Terrain { gone: id, open } => {
                gone("terrain", id, "it would become", "it became") + &format!(" `{open}`")
            }
            Cause::Unit(id) => gone("unit", id, "these would be removed", "these were removed"),
            Cause::Ground => {
                format!("their ground is now impassable, so these {} moved off it", tense("would be", "were"))
            }
            Cause::Slots(label) => format!("these {} their slots in {label}", tense("would lose", "lost")),
        })
    }

    fn naming(&self, cause: String) -> String {
        const NAMED: usize = 8;
        match self.names.len() {
            0 => cause,
            1..=NAMED => format!("{cause}: {}", self.names.join(", ")),
            count => format!("{cause}: {} and {} more", self.names[..NAMED].join(", "), count - NAMED),
        }
    }
}

#[derive(Default)]
pub(super) struct Losses(BTreeMap<Cause, Vec<String>>);

impl Losses {
    pub fn note(&mut self, cause: Cause, battle: &Battle, actor: Actor) {
        self.0.entry(cause).or_default().push(battle.label(actor));
    }
}

impl Battle {
    /// Brings the state into line with rules that have just been swapped in. Gives what that cost.
    pub fn conform(&mut self, old_rules: &Ruleset) -> Result<Vec<Loss>, Failure> {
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
        Ok(losses.0.into_iter().map(|(cause, names)| Loss { cause, names }).collect())
    }

    fn drop_unknown(&mut self, losses: &mut Losses) -> Result<(), Failure> {
        let rules = Rc::clone(self.rules());
        for formation in self.formations().collect::<Vec<_>>() {
            let kind = self[formation].kind;
            if rules.formations.find(kind).is_none() {
                losses.note(Cause::Formation(kind), self, Actor::Formation(formation));
                self.dissolve(formation);
            }
        }
        for unit in self.units().collect::<Vec<_>>() {
            let unknown =
                self[unit].statuses.iter().map(|status| status.id).filter(|&id| rules.statuses.find(id).is_none());
            for status in unknown.collect::<Vec<_>>() {
                losses.note(Cause::Status(status), self, Actor::Unit(unit));
                self.emit(Event::StatusRemoved { unit, status });
            }
            if rules.units.find(self[unit].kind).is_none() {
                losses.note(Cause::Unit(self[unit].kind), self, Actor::Unit(unit));
                self.take_off_board(unit)?;
            }
        }
        let units = self.units().map(|unit| (Actor::Unit(unit), self[unit].stance));
        let formations = self.formations().map(|formation| (Actor::Formation(formation), self[formation].stance));
        for (actor, stance) in units.chain(formations).collect::<Vec<_>>() {
            if let Some(stance) = stance.filter(|&stance| rules.stances.find(stance).is_none()) {
                losses.note(Cause::Stance(stance), self, actor);
                self.emit(Event::StanceSet { actor, stance: None });
            }
        }
        let map = Rc::clone(&self.state().map);
        let gone: Vec<Id> = map.legend.iter().copied().filter(|&id| rules.terrains.find(id).is_none()).collect();
        if let Some(open) = rules.terrain_for(Terrain::OPEN).filter(|_| !gone.is_empty()) {
            losses.0.extend(gone.iter().map(|&id| (Cause::Terrain { gone: id, open }, Vec::new())));
            self.redraw(map.width, map.height, |tile| {
                map.terrain(tile).filter(|id| !gone.contains(id)).unwrap_or(open)
            })?;
        }
        Ok(())
    }

    fn leave_impassable_ground(&mut self, losses: &mut Losses) -> Result<(), Failure> {
        for unit in self.units().filter(|&unit| !self.ground().passable(self[unit].at)).collect::<Vec<_>>() {
            losses.note(Cause::Ground, self, Actor::Unit(unit));
            let Unit { at, facing, .. } = self[unit];
            match self.nearest_tile(at, facing, |tile| self.check_vacant(tile).is_ok()) {
                Some(at) => self.emit(Event::SetDown { unit, at, facing }),
                None => self.take_off_board(unit)?,
            }
        }
        Ok(())
    }
}
