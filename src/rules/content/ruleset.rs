//! Everything that the loaded mods registered.

use super::{Commander, Meter, Rule, TunableValue};
use crate::rules::content::{
    About, BASE_MOD, Catalog, CustomStat, DamageType, Defined, FormationType, Gaits, Gauge, Id, Kind, Names, Overlay,
    ScenarioScript, Setting, Skill, Slope, SlotRule, Stance, Stat, StatusType, Terrain, TunableValues, UnitType,
    split_id,
};
use crate::rules::hooks::{Callback, Hooks, Scripts};
use crate::rules::state::{EventKind, Unit};
use crate::rules::{Fault, StringEnum};

/// A catalog for each kind of content.
macro_rules! ruleset {
    ($($kind:ident => $field:ident: $definition:ty),+ $(,)?) => {
        pub struct Ruleset {
            pub names: Names,
            $(pub $field: Catalog<$definition>,)+
            /// For each gait, the classes of a type that has it.
            pub gaits: Vec<Vec<Id>>,
            /// For each type of damage, the built-in ones first: the stat that deals it, and the armour against it.
            pub damage_stats: Vec<(Stat, Stat)>,
            /// Those that apply to everyone.
            pub hooks: Hooks,
            /// For each event, its handlers with their places in load order.
            pub handlers: [Vec<(u32, Callback)>; EventKind::ALL.len()],
            pub default_stance: Option<Id>,
            /// Settings from the command line, which outrank a scenario's.
            pub forced: TunableValues,
            /// The default of each setting that a mod has removed, which those who read it still get.
            pub removed_settings: TunableValues,
            /// Changes to the scenario from the command line, by path.
            pub restaged: Vec<(String, TunableValue)>,
            pub scripts: Box<dyn Scripts>,
        }

        impl Ruleset {
            pub fn new(names: Names, scripts: Box<dyn Scripts>) -> Self {
                let (hooks, handlers, default_stance, forced, restaged) = Default::default();
                let removed_settings = TunableValues::new();
                let damage_stats = Stat::damage_types(&names);
                let gaits = vec![Vec::new()];
                Self { names, $($field: Catalog::default(),)+ gaits, damage_stats, hooks, handlers, default_stance, forced, removed_settings, restaged, scripts }
            }

            pub fn about(&self, kind: Kind, id: Id) -> Option<&About> {
                match kind {
                    $(Kind::$kind => self.$field.find(id).map(Defined::about),)+
                }
            }
        }

        $(impl Defined for $definition {
            fn about(&self) -> &About {
                &self.about
            }
        })+
    };
}

ruleset! {
    Unit => units: UnitType,
    Formation => formations: FormationType,
    Terrain => terrains: Terrain,
    Slope => slopes: Slope,
    Stat => stats: CustomStat,
    Status => statuses: StatusType,
    Skill => skills: Skill,
    Stance => stances: Stance,
    SlotRule => slot_rules: SlotRule,
    Gauge => gauges: Gauge,
    DamageType => damage_types: DamageType,
    Setting => settings: Setting,
    Scenario => scenarios: ScenarioScript,
    Overlay => overlays: Overlay,
    Commander => commanders: Commander,
    Rule => named_rules: Rule,
    Meter => meters: Meter,
}

impl Ruleset {
    #[inline]
    pub fn type_of(&self, unit: &Unit) -> &UnitType {
        &self.units[unit.kind]
    }

    /// The terrain that a symbol stands for. Where mods share it, the first of `preferred` to have it wins, else base.
    pub fn terrain_for(&self, symbol: char, preferred: &[&str]) -> Result<Id, Fault> {
        let owners: Vec<Id> =
            self.terrains.iter().filter(|terrain| terrain.symbol == symbol).map(|terrain| terrain.about.id).collect();
        let of_mod = |owner: &&str| owners.iter().copied().find(|id| split_id(id).0 == *owner);
        let fault = |problem: String| Fault::new(problem).about(&symbol.to_string());
        match (preferred.iter().chain([&BASE_MOD]).find_map(of_mod), &owners[..]) {
            (Some(id), _) | (None, &[id]) => Ok(id),
            (None, []) => {
                let known = self
                    .terrains
                    .iter()
                    .map(|terrain| format!("`{}` {}", terrain.symbol, split_id(&terrain.about.id).1));
                Err(fault(format!("unknown terrain symbol `{symbol}`"))
                    .hint(format!("known: {}", known.collect::<Vec<_>>().join(", "))))
            }
            (None, [first, second, ..]) => {
                Err(fault(format!("the symbol `{symbol}` stands for both `{first}` and `{second}`"))
                    .hint(format!("choose one in the scenario: legend: {{\"{symbol}\": \"{first}\"}}")))
            }
        }
    }

    pub fn open_ground(&self) -> Option<Id> {
        self.terrain_for(Terrain::OPEN, &[]).ok()
    }

    /// Gives each unit type its gait, once all types and terrains are there.
    pub fn sort_out_gaits(&mut self) -> Result<(), Fault> {
        let costs = |classes: &[Id]| self.terrains.iter().map(|terrain| terrain.cost_for(classes)).collect::<Vec<_>>();
        let mut known = vec![costs(&[])];
        for unit in self.units.iter_mut() {
            let own = costs(&unit.classes);
            let number = known.iter().position(|other| *other == own).unwrap_or(known.len());
            if number == Gaits::MOST {
                let problem = "the unit types are past the limit of 64 different ways of paying for terrain";
                return Err(Fault::new(problem).at(unit.about.origin_of("classes")));
            } else if number == known.len() {
                known.push(own);
                self.gaits.push(unit.classes.clone());
            }
            unit.gait = Gaits(1 << number);
        }
        Ok(())
    }
}
