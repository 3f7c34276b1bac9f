//! The ruleset: everything that mods registered, found by id.

use super::*;
use std::collections::BTreeMap;

words! {
    /// What can be registered.
    Kind {
        Unit = "unit", Formation = "formation", Terrain = "terrain", Stat = "stat", Status = "status",
        Skill = "skill", Stance = "stance", SlotRule = "slot_rule",
    }
}

/// What every definition has.
#[derive(Clone, Debug, Default)]
pub struct About {
    pub id: Id,
    pub name: String,
    pub description: String,
    pub origin: Origin,
    /// Each field as the mod wrote it, by dotted path, for saying what a reload changed.
    pub written: BTreeMap<String, String>,
    /// The line of each field that stands in the registering file or was overridden.
    pub field_origins: BTreeMap<String, Origin>,
}

impl About {
    pub fn origin_of(&self, field: &str) -> &Origin {
        self.field_origins.get(field).unwrap_or(&self.origin)
    }
}

pub trait Defined: Default {
    fn about(&self) -> &About;
}

#[derive(Default)]
pub struct Catalog<T> {
    in_load_order: Vec<T>,
    /// By `Id::number`. Every stat of every unit is found through this, so it is no hash map.
    positions: Vec<u32>,
    /// Stands in for what a reload dropped, which the dead and the undo log may still name.
    inert: T,
}

impl<T: Defined> Catalog<T> {
    pub fn insert(&mut self, definition: T) {
        let number = definition.about().id.number();
        self.positions.resize(self.positions.len().max(number + 1), u32::MAX);
        self.positions[number] = self.in_load_order.len() as u32;
        self.in_load_order.push(definition);
    }

    #[inline]
    pub fn find(&self, id: Id) -> Option<&T> {
        self.in_load_order.get(*self.positions.get(id.number())? as usize)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.in_load_order.iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.in_load_order.iter_mut()
    }

    /// The name to show, even for an id that is no longer registered.
    pub fn name(&self, id: Id) -> &str {
        self.find(id).map_or(id.as_str(), |definition| &definition.about().name)
    }
}

impl<T: Defined> std::ops::Index<Id> for Catalog<T> {
    type Output = T;
    #[inline]
    fn index(&self, id: Id) -> &T {
        self.find(id).unwrap_or(&self.inert)
    }
}

/// The ids of each kind, and how bare names find them.
#[derive(Clone, Default)]
pub struct Names {
    ids: BTreeMap<Kind, Vec<Id>>,
    by_bare_name: BTreeMap<Kind, BTreeMap<&'static str, Vec<Id>>>,
    /// For each mod, where its bare names are looked for: itself, its dependencies, the base mod.
    pub search_paths: BTreeMap<String, Vec<String>>,
}

impl Names {
    pub fn add(&mut self, kind: Kind, id: Id) {
        self.ids.entry(kind).or_default().push(id);
        self.by_bare_name.entry(kind).or_default().entry(split(id.as_str()).1).or_default().push(id);
    }

    pub fn ids(&self, kind: Kind) -> &[Id] {
        self.ids.get(&kind).map_or(&[], Vec::as_slice)
    }

    /// What `name` means in the given mod, or in a scenario or on the command line when there is none.
    pub fn resolve(&self, kind: Kind, name: &str, in_mod: Option<&str>) -> Result<Id, Fault> {
        let (owner, bare) = split(name);
        let namesakes = self.by_bare_name.get(&kind).and_then(|ids| ids.get(bare)).map_or(&[][..], Vec::as_slice);
        let of_mod = |owner: &str| namesakes.iter().copied().find(|id| split(id).0 == owner);
        let found = match in_mod.and_then(|id| self.search_paths.get(id)) {
            _ if !owner.is_empty() => of_mod(owner),
            Some(path) => path.iter().find_map(|owner| of_mod(owner)),
            None => of_mod(BASE_MOD).or_else(|| (namesakes.len() == 1).then(|| namesakes[0])),
        };
        found.ok_or_else(|| {
            let what = kind.word().replace('_', " ");
            let listed = namesakes.iter().map(|id| format!("`{id}`")).collect::<Vec<_>>().join(" or ");
            match namesakes {
                [] => {
                    let spell = |id: &Id| if owner.is_empty() { split(id.as_str()).1 } else { id.as_str() };
                    Fault::unknown(&what, name, self.ids(kind).iter().map(spell))
                }
                [_, _, ..] if in_mod.is_none() && owner.is_empty() => {
                    Fault::new(format!("the {what} `{name}` is ambiguous")).about(name).hint(format!("write {listed}"))
                }
                _ => Fault::new(format!("unknown {what} `{name}`")).about(name).hint(format!("did you mean {listed}?")),
            }
        })
    }
}

/// The mod that every other one depends on.
pub const BASE_MOD: &str = "base";

/// The mod and the bare name of an id.
pub fn split(id: &str) -> (&str, &str) {
    id.split_once(':').unwrap_or(("", id))
}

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
            hooks: Hooks::default(),
            handlers: Default::default(),
            default_stance: None,
            scripts,
        }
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
            Kind::SlotRule => self.slot_rules.find(id).map(Defined::about),
        }
    }
}

/// The known word that `word` is most likely a slip for.
pub fn nearest_word<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(80).collect();
    let likeness = |other: &str| {
        let other = other.to_lowercase();
        strsim::normalized_damerau_levenshtein(&word, &other).max(strsim::jaro_winkler(&word, &other) - 0.3)
    };
    let scored = known.into_iter().map(|other| (likeness(other), other)).filter(|&(score, _)| score >= 0.5);
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, other)| other)
}
