//! A formation seated for a roster, apart from any battle.

use crate::grid::{Facing, Rect, Tile};
use crate::rules::content::{FormationType, Id, Modifier, Ruleset, Stat, TunableValues, split_id};
use crate::rules::edit::{Setup, SetupError, SideSetup, UnitSetup};
use crate::rules::formation::{Design, Seating, seating};
use crate::rules::state::{Map, Settings, Side};
use crate::rules::{Battle, Fault, Refusal, limits};
use std::rc::Rc;
use std::sync::Arc;

pub struct FormationPreview {
    /// A battle on an empty map, which exists only to hold the units.
    pub battle: Battle,
    /// The anchor is at (0, 0). Its type is the `next` of the one asked for, if that took over.
    pub seating: Seating,
    /// Why it could not form.
    pub refusal: Option<Refusal>,
}

/// Stands loose units in a square, on a map that is just large enough.
fn holding_setup(kinds: &[Id], facing: Facing, faction: Option<String>, chosen: &TunableValues) -> Setup {
    let length = kinds.len().isqrt() as i32 + 1;
    // This id names no terrain, so every class can stand on it.
    let open = Id::default();
    let map = Map {
        width: length,
        height: length,
        legend: vec![open],
        tiles: vec![0; (length * length) as usize],
        elevation: Vec::new(),
    };

    let places = Rect::of_size(length, length).tiles();
    let units = kinds.iter().zip(places).map(|(&kind, at)| UnitSetup { name: None, kind, at, facing, stance: None });
    let side = SideSetup {
        side: Side { name: "sketch".to_owned(), faction, ..Side::default() },
        units: units.collect(),
        formations: Vec::new(),
    };
    Setup { settings: Settings::default(), map: Arc::new(map), sides: vec![side], chosen: chosen.clone(), script: None }
}

impl FormationPreview {
    pub fn new(
        rules: &Rc<Ruleset>,
        chosen: &TunableValues,
        design: Design,
        troops: &[(Id, u32)],
        facing: Facing,
        faction: Option<String>,
    ) -> Result<Self, Fault> {
        rules.formations[design.kind].check_params(design.params)?;
        let count: u64 = troops.iter().map(|&(_, count)| u64::from(count)).sum();
        if count > limits::SLOTS as u64 {
            return Err(Fault::new(format!("{count} units are past the limit of 4,096 slots in a formation")));
        }

        let kinds: Vec<Id> =
            troops.iter().flat_map(|&(kind, count)| std::iter::repeat_n(kind, count as usize)).collect();
        let setup = holding_setup(&kinds, facing, faction, chosen);
        let battle = Battle::new(Rc::clone(rules), &setup).map_err(|error| match error {
            SetupError::Fault(fault) => fault,
            SetupError::Misplaced(mut misplaced) => misplaced.swap_remove(0).fault,
        })?;

        let units: Vec<_> = battle.units().collect();
        let seating = seating::seat_following_next(&battle, design, &units, Tile::default(), facing)?;
        Ok(Self { refusal: seating.check_enough(rules).err(), battle, seating })
    }

    pub fn definition(&self) -> &FormationType {
        &self.battle.rules().formations[self.seating.kind]
    }

    /// The smallest rectangle that holds all the slots and the anchor.
    pub fn extent(&self) -> Rect {
        let mut extent = Rect::at(Tile::default());
        for index in 0..self.seating.slots.len() {
            extent = extent.including(self.seating.placed(index).tile);
        }
        extent
    }

    /// How many of each type were left out, and why.
    pub fn left_out(&self) -> Vec<(Id, usize, &Refusal)> {
        let mut groups: Vec<(Id, usize, &Refusal)> = Vec::new();
        for (unit, why) in &self.seating.left_out {
            let kind = self.battle[*unit].kind;
            match groups.last_mut() {
                Some((last_kind, count, last_why)) if *last_kind == kind && *last_why == why => *count += 1,
                _ => groups.push((kind, 1, why)),
            }
        }
        groups
    }
}

/// Gives text such as `melee armour +20%, speed -10%`. Equal changes to a whole family are given as `all damage` or
/// `all armour`.
pub fn describe_modifiers(modifiers: &[Modifier]) -> String {
    let mut parts = Vec::new();
    let mut rest = modifiers;
    while let Some(first) = rest.first() {
        if let Some((family, length)) = leading_family(rest) {
            parts.push(format!("all {family} {}", first.signed()));
            rest = &rest[length..];
        } else {
            let (_, stat) = split_id(first.stat.name());
            parts.push(format!("{} {}", stat.replace('_', " "), first.signed()));
            rest = &rest[1..];
        }
    }
    if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
}

/// If the list begins with the same change to every stat of a family, gives the family and how many modifiers that is.
fn leading_family(modifiers: &[Modifier]) -> Option<(&'static str, usize)> {
    let (built_in, after) = modifiers.split_at_checked(3)?;
    let like_first = |stat: Stat| Modifier { stat, ..built_in[0] };
    for family in ["damage", "armour"] {
        if Stat::family(family).is_some_and(|stats| built_in == stats.map(like_first)) {
            // The stats of mods' damage types follow the three built-in ones.
            let is_of_family = |next: &&Modifier| {
                matches!(next.stat, Stat::Custom(id) if id.ends_with(family)) && **next == like_first(next.stat)
            };
            return Some((family, 3 + after.iter().take_while(is_of_family).count()));
        }
    }
    None
}
