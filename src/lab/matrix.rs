//! A round robin: of formations with the same roster, or of unit types with the same budget.

use super::armies::{Army, face_to_face, preview_of};
use super::standings::Score;
use super::{Row, Variant};
use crate::files::{FormationEntry, Troops};
use crate::rules::content::{Id, Kind, Ruleset, UnitType};
use crate::rules::{Fault, format_number, limits};
use crate::script::{Library, LoadOptions};

pub struct Matrix {
    /// Formations by id and last the same units loose, or else unit types by id.
    pub entrants: Vec<String>,
    /// Those that cannot take part, and why.
    pub barred: Vec<(Id, String)>,
    /// One for each pair.
    pub variants: Vec<Variant>,
}

fn pairing(one: &str, other: &str) -> String {
    format!("{one} v {other}")
}

/// The formations that the names mean, or all of them if none is named.
fn named_formations(rules: &Ruleset, names: &[String]) -> Result<Vec<Id>, Fault> {
    let formations = names.iter().filter(|name| *name != "loose");
    formations.map(|name| rules.names.resolve(Kind::Formation, name, None)).collect()
}

/// How many of a type a budget buys, or why it cannot take part.
fn count_for(unit: &UnitType, budget: f64) -> Result<u32, String> {
    let count = (budget / unit.cost).floor();
    if unit.cost <= 0.0 {
        Err("it has no `cost`".to_owned())
    } else if unit.weapons.is_empty() && unit.skills.is_empty() {
        Err("it has no weapon and no skill".to_owned())
    } else if count < 1.0 {
        Err(format!("it costs {}, which is more than the budget", format_number(unit.cost)))
    } else if count > limits::SLOTS as f64 {
        Err(format!("the budget buys more than the limit of {} of them", limits::SLOTS))
    } else {
        Ok(count as u32)
    }
}

impl Matrix {
    /// With no formations named, all that can seat the roster take part. The loose always do.
    pub fn of_formations(
        library: &Library,
        options: &LoadOptions,
        troops: &Troops,
        formations: &[String],
    ) -> Result<Self, Vec<Fault>> {
        let rules = library.load(options).into_rules()?;
        let roster = troops.resolve(&rules.names, None)?;
        let named = named_formations(&rules, formations)?;
        let candidates = if named.is_empty() { rules.names.ids(Kind::Formation) } else { &named };

        let mut entrants: Vec<Army> = Vec::new();
        let mut barred = Vec::new();
        for &kind in candidates {
            let preview = preview_of(&rules, kind, &roster)?;
            let left_out = preview.seating.left_out.first().map(|(_, why)| why);
            if let Some(refusal) = left_out.or(preview.refusal.as_ref()) {
                barred.push((kind, refusal.to_string()));
            } else if named.is_empty() && preview.seating.kind != kind {
                barred.push((kind, format!("with so many it becomes {}", preview.seating.kind)));
            } else if entrants.iter().all(|entrant| entrant.label != kind.as_str()) {
                let entry =
                    FormationEntry { kind: Some(kind.to_string()), units: troops.clone(), ..FormationEntry::default() };
                entrants.push(Army::formed(&kind, entry, preview.extent()));
            }
        }

        // The loose units start from the places of the widest formation, so that they too can all reach the enemy.
        let Some(widest) = entrants.iter().max_by_key(|entrant| entrant.extent.width()) else {
            let why = barred.first().map_or("", |(_, why)| why);
            return Err(Fault::new(format!("no formation can seat these units: {why}")).into());
        };
        entrants.push(widest.broken_up("loose"));
        Ok(Self::of_armies(library, options, entrants, barred))
    }

    /// Each type gets as many units as the budget buys. With no types named, all that can fight take part.
    pub fn of_unit_types(
        library: &Library,
        options: &LoadOptions,
        budget: f64,
        types: &[String],
    ) -> Result<Self, Vec<Fault>> {
        let rules = library.load(options).into_rules()?;
        let named: Vec<Id> =
            types.iter().map(|name| rules.names.resolve(Kind::Unit, name, None)).collect::<Result<_, _>>()?;

        let mut entrants = Vec::new();
        let mut barred = Vec::new();
        for unit in rules.units.iter().filter(|unit| named.is_empty() || named.contains(&unit.about.id)) {
            let id = unit.about.id;
            match count_for(unit, budget) {
                Ok(count) => entrants.push(Army::of_one_type(&rules, &id, id, count)?),
                Err(why) => barred.push((id, why)),
            }
        }
        if entrants.len() < 2 {
            let fault = Fault::new("fewer than two types of unit can take part");
            return Err(match barred.first() {
                Some((id, why)) => fault.hint(format!("`{id}` is left out, since {why}")).into(),
                None => fault.hint("name at least two with `--types`").into(),
            });
        }
        Ok(Self::of_armies(library, options, entrants, barred))
    }

    fn of_armies(library: &Library, options: &LoadOptions, entrants: Vec<Army>, barred: Vec<(Id, String)>) -> Self {
        let mut variants = Vec::new();
        for (index, one) in entrants.iter().enumerate() {
            for other in &entrants[index + 1..] {
                variants.push(Variant::new(
                    pairing(&one.label, &other.label),
                    library,
                    options,
                    face_to_face(one, other),
                ));
            }
        }
        Self { variants, entrants: entrants.into_iter().map(|entrant| entrant.label).collect(), barred }
    }

    /// How one entrant did against another.
    pub fn score(rows: &[Row], entrant: &str, opponent: &str) -> Score {
        let labels = [pairing(entrant, opponent), pairing(opponent, entrant)];
        let played: Vec<&Row> = rows.iter().filter(|row| labels.contains(&row.variant)).collect();
        let wins = played.iter().filter(|row| row.winner.as_deref() == Some(entrant)).count();
        Score { wins, battles: played.len() }
    }
}
