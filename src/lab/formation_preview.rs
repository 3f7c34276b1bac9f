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
    /// Holds the units.
    pub battle: Battle,
    /// With the anchor at (0, 0). Its type is the `next` of the one asked for, if that took over.
    pub seating: Seating,
    /// Why it could not form.
    pub refusal: Option<Refusal>,
}

impl FormationPreview {
    pub fn new(
        (rules, chosen): (&Rc<Ruleset>, &TunableValues),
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
        // No terrain at all, which every class can stand on.
        let open = Id::default();
        let side = count.isqrt() as i32 + 1;
        let places = Rect::of_size(side, side).tiles();
        let kinds = troops.iter().flat_map(|&(kind, count)| std::iter::repeat_n(kind, count as usize));
        let units =
            kinds.zip(places).map(|(kind, at)| UnitSetup { name: None, kind, at, facing, stance: None }).collect();
        let sides = vec![SideSetup {
            side: Side { name: "sketch".to_owned(), faction, ..Side::default() },
            units,
            formations: Vec::new(),
        }];
        let map = Arc::new(Map {
            width: side,
            height: side,
            legend: vec![open],
            tiles: vec![0; (side * side) as usize],
            elevation: Vec::new(),
        });
        let battle = Battle::new(
            Rc::clone(rules),
            &Setup { settings: Settings::default(), map, sides, chosen: chosen.clone(), script: None },
        )
        .map_err(|error| match error {
            SetupError::Fault(fault) => fault,
            SetupError::Misplaced(mut misplaced) => misplaced.swap_remove(0).fault,
        })?;
        let seating = seating::seat_following_next(
            &battle,
            design,
            &battle.units().collect::<Vec<_>>(),
            Tile::default(),
            facing,
        )?;
        Ok(Self { refusal: seating.check_enough(rules).err(), battle, seating })
    }

    pub fn definition(&self) -> &FormationType {
        &self.battle.rules().formations[self.seating.kind]
    }

    /// All slots and the anchor.
    pub fn extent(&self) -> Rect {
        (0..self.seating.slots.len())
            .fold(Rect::at(Tile::default()), |rect, index| rect.including(self.seating.placed(index).tile))
    }

    /// How many of each type were left out, and why.
    pub fn left_out(&self) -> Vec<(Id, usize, &Refusal)> {
        let groups =
            self.seating.left_out.chunk_by(|a, b| self.battle[a.0].kind == self.battle[b.0].kind && a.1 == b.1);
        groups.map(|group| (self.battle[group[0].0].kind, group.len(), &group[0].1)).collect()
    }
}

/// As in `melee armour +20%, speed -10%`. Three equal ones are given as `damage` or `armour`.
pub fn describe_modifiers(modifiers: &[Modifier]) -> String {
    let mut parts = Vec::new();
    let mut rest = modifiers;
    while let Some(first) = rest.first() {
        let alike = |stats: [Stat; 3]| {
            rest.len() >= 3 && rest.iter().zip(stats).all(|(modifier, stat)| *modifier == Modifier { stat, ..*first })
        };
        let family = ["damage", "armour"].into_iter().find(|name| Stat::family(name).is_some_and(alike));
        let name = family.map_or_else(|| split_id(first.stat.name()).1.replace('_', " "), |name| format!("all {name}"));
        parts.push(format!("{name} {}", first.signed()));
        let is_added = |next: &&Modifier| {
            matches!(next.stat, Stat::Custom(id) if family.is_some_and(|name| id.ends_with(name)))
                && **next == Modifier { stat: next.stat, ..*first }
        };
        rest = &rest[if family.is_some() { 3 + rest[3..].iter().take_while(is_added).count() } else { 1 }..];
    }
    if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
}
