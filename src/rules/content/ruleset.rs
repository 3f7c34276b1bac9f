//! Everything that the loaded mods registered.

use crate::rules::StringEnum;
use crate::rules::content::{
    About, Catalog, CustomStat, Defined, FormationType, Gauge, Id, Kind, Names, Skill, SlotRule, Stance, StatusType,
    Terrain, UnitType,
};
use crate::rules::hooks::{Callback, Hooks, Scripts};
use crate::rules::state::{EventKind, Unit};

pub struct Ruleset {
    pub names: Names,
    pub units: Catalog<UnitType>,
    pub formations: Catalog<FormationType>,
    pub terrains: Catalog<Terrain>,
    pub stats: Catalog<CustomStat>,
    pub statuses: Catalog<StatusType>,
    pub skills: Catalog<Skill>,
    pub stances: Catalog<Stance>,
    pub slot_rules: Catalog<SlotRule>,
    pub gauges: Catalog<Gauge>,
    /// Those that apply to everyone.
    pub hooks: Hooks,
    pub handlers: [Vec<Callback>; EventKind::ALL.len()],
    pub default_stance: Option<Id>,
    pub scripts: Box<dyn Scripts>,
}

impl Ruleset {
    pub fn new(names: Names, scripts: Box<dyn Scripts>) -> Self {
        Self {
            names,
            units: Catalog::default(),
            formations: Catalog::default(),
            terrains: Catalog::default(),
            stats: Catalog::default(),
            statuses: Catalog::default(),
            skills: Catalog::default(),
            stances: Catalog::default(),
            slot_rules: Catalog::default(),
            gauges: Catalog::default(),
            hooks: Hooks::default(),
            handlers: Default::default(),
            default_stance: None,
            scripts,
        }
    }

    #[inline]
    pub fn type_of(&self, unit: &Unit) -> &UnitType {
        &self.units[unit.kind]
    }

    /// The terrain that a symbol stands for.
    pub fn terrain_for(&self, symbol: char) -> Option<Id> {
        self.terrains.iter().find(|terrain| terrain.symbol == symbol).map(|terrain| terrain.about.id)
    }

    pub fn about(&self, kind: Kind, id: Id) -> Option<&About> {
        match kind {
            Kind::Unit => self.units.find(id).map(Defined::about),
            Kind::Formation => self.formations.find(id).map(Defined::about),
            Kind::Terrain => self.terrains.find(id).map(Defined::about),
            Kind::Stat => self.stats.find(id).map(Defined::about),
            Kind::Status => self.statuses.find(id).map(Defined::about),
            Kind::Skill => self.skills.find(id).map(Defined::about),
            Kind::Stance => self.stances.find(id).map(Defined::about),
            Kind::Gauge => self.gauges.find(id).map(Defined::about),
            Kind::SlotRule => self.slot_rules.find(id).map(Defined::about),
        }
    }
}
