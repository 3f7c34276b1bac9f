//! Everything that the loaded mods registered.

use crate::rules::content::{
    About, BASE_MOD, Catalog, Commander, CustomStat, DamageType, Defined, FormationType, Gaits, Gauge, Id, Kind, Meter,
    Names, Overlay, Rule, ScenarioScript, Setting, SidePath, Skill, Slope, SlotRule, Stance, Stat, StatusType, Terrain,
    TunableValue, TunableValues, UnitType, bare_name, mod_of,
};
use crate::rules::hooks::{Callback, Hooks, Scripts};
use crate::rules::state::{EventKind, Unit};
use crate::rules::{Fault, StringEnum};

/// Defines `Ruleset`, with a catalog for each kind of content.
macro_rules! ruleset {
    ($($kind:ident => $field:ident: $definition:ty),+ $(,)?) => {
        pub struct Ruleset {
            pub names: Names,
            $(pub $field: Catalog<$definition>,)+
            /// For each gait, the classes of a type that has it.
            pub gaits: Vec<Vec<Id>>,
            /// For each type of damage, the built-in ones first: the stat that deals it, and the armour against it.
            pub damage_stats: Vec<(Stat, Stat)>,
            /// The hooks that apply to every unit.
            pub hooks: Hooks,
            /// For each event, its handlers with their places in load order.
            pub handlers: [Vec<(u32, Callback)>; EventKind::ALL.len()],
            pub default_stance: Option<Id>,
            /// The names of the stock sounds and of those that the mods bring.
            pub sounds: Vec<Id>,
            /// Settings from the command line, which outrank a scenario's.
            pub forced: TunableValues,
            /// The default of each setting that a mod has removed. Code that still reads such a setting gets this
            /// value.
            pub removed_settings: TunableValues,
            /// Changes to the scenario from the command line, by path.
            pub side_tweaks: Vec<(SidePath, TunableValue)>,
            pub scripts: Box<dyn Scripts>,
        }

        impl Ruleset {
    /// Whether a mod has registered something that applies in every battle: a slope, or the default stance.
    pub fn has_content_for_everybody(&self, mod_id: &str) -> bool {
        let slopes = self.slopes.iter().map(|slope| slope.about.id);
        slopes.chain(self.default_stance).any(|id| mod_of(&id) == mod_id)
    }

            pub fn new(names: Names, scripts: Box<dyn Scripts>) -> Self {
                Self {
                    $($field: Catalog::default(),)+
                    gaits: vec![Vec::new()],
                    damage_stats: Stat::damage_types(&names),
                    hooks: Hooks::new(),
                    handlers: Default::default(),
                    default_stance: None,
                    sounds: Vec::new(),
                    forced: TunableValues::new(),
                    removed_settings: TunableValues::new(),
                    side_tweaks: Vec::new(),
                    names,
                    scripts,
                }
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
        let candidates: Vec<Id> =
            self.terrains.iter().filter(|terrain| terrain.symbol == symbol).map(|terrain| terrain.about.id).collect();
        for &mod_id in preferred.iter().chain([&BASE_MOD]) {
            if let Some(&id) = candidates.iter().find(|id| mod_of(id) == mod_id) {
                return Ok(id);
            }
        }

        let fault = match candidates[..] {
            [only] => return Ok(only),
            [] if self.terrains.iter().next().is_none() => Fault::new(format!("unknown terrain symbol `{symbol}`"))
                .hint("no mod has registered a terrain: use `acies.register_terrain`"),
            [] => Fault::new(format!("unknown terrain symbol `{symbol}`"))
                .hint(format!("known: {}", self.list_terrain_symbols())),
            [first, second, ..] => {
                Fault::new(format!("the symbol `{symbol}` stands for both `{first}` and `{second}`"))
                    .hint(format!("choose one in the scenario: legend: {{\"{symbol}\": \"{first}\"}}"))
            }
        };
        Err(fault.about(&symbol.to_string()))
    }

    fn list_terrain_symbols(&self) -> String {
        let describe = |terrain: &Terrain| format!("`{}` {}", terrain.symbol, bare_name(&terrain.about.id));
        self.terrains.iter().map(describe).collect::<Vec<_>>().join(", ")
    }

    pub fn open_ground(&self) -> Option<Id> {
        self.terrain_for(Terrain::OPEN, &[]).ok()
    }

    /// Gives each unit type its gait, once all types and terrains are there.
    pub fn assign_gaits(&mut self) -> Result<(), Fault> {
        let costs = |classes: &[Id]| self.terrains.iter().map(|terrain| terrain.cost_for(classes)).collect::<Vec<_>>();
        let mut costs_by_gait = vec![costs(&[])];
        for unit in self.units.iter_mut() {
            let unit_costs = costs(&unit.classes);
            let gait = costs_by_gait.iter().position(|other| *other == unit_costs).unwrap_or(costs_by_gait.len());
            if gait == Gaits::MOST {
                let problem = "the unit types are past the limit of 64 different ways of paying for terrain";
                return Err(Fault::new(problem).at(unit.about.origin_of("classes")));
            }

            if gait == costs_by_gait.len() {
                costs_by_gait.push(unit_costs);
                self.gaits.push(unit.classes.clone());
            }
            unit.gait = Gaits(1 << gait);
        }
        Ok(())
    }
}
