//! A round robin of formations, each with the same roster.

use super::standings::Score;
use super::{FormationPreview, Row, Variant};
use crate::files::{FormationEntry, Scenario, SideEntry, Troops};
use crate::grid::{Facing, Tile};
use crate::rules::Fault;
use crate::rules::content::{Id, Kind, Ruleset};
use crate::rules::formation::Design;
use crate::script::{Library, LoadOptions};
use std::rc::Rc;

/// The tiles between the two fronts.
const GAP: i32 = 11;
/// The tiles behind and beside the armies.
const MARGIN: i32 = 8;

pub struct Matrix {
    /// Formations by id, and last the same units loose.
    pub entrants: Vec<String>,
    /// Those that cannot seat the roster, and why.
    pub barred: Vec<(Id, String)>,
    /// One for each pair.
    pub variants: Vec<Variant>,
}

struct Entrant {
    label: String,
    entry: FormationEntry,
    preview: FormationPreview,
}

fn pairing(one: &str, other: &str) -> String {
    format!("{one} v {other}")
}

/// The formations that the names mean, or all of them if none is named.
fn named_formations(rules: &Ruleset, names: &[String]) -> Result<Vec<Id>, Fault> {
    let formations = names.iter().filter(|name| *name != "loose");
    formations.map(|name| rules.names.resolve(Kind::Formation, name, None)).collect()
}

fn preview_of(rules: &Rc<Ruleset>, kind: Id, roster: &[(Id, u32)]) -> Result<FormationPreview, Fault> {
    FormationPreview::new(rules, &rules.forced, Design::plain(kind), roster, Facing::N, None)
}

impl Matrix {
    /// With no formations named, all that can seat the roster take part. The loose always do.
    pub fn new(
        library: &Library,
        options: &LoadOptions,
        troops: &Troops,
        formations: &[String],
    ) -> Result<Self, Vec<Fault>> {
        let rules = library.load(options).into_rules()?;
        let roster = troops.resolve(&rules.names, None)?;
        let named = named_formations(&rules, formations)?;
        let candidates = if named.is_empty() { rules.names.ids(Kind::Formation) } else { &named };

        let mut entrants: Vec<Entrant> = Vec::new();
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
                entrants.push(Entrant { label: kind.to_string(), entry, preview });
            }
        }

        // The loose units start from the places of the widest formation, so that they too can all reach the enemy.
        let Some(widest) = entrants.iter().max_by_key(|entrant| entrant.preview.extent().width()) else {
            let why = barred.first().map_or("", |(_, why)| why);
            return Err(Fault::new(format!("no formation can seat these units: {why}")).into());
        };
        entrants.push(Entrant {
            label: "loose".to_owned(),
            entry: FormationEntry { loose: true, ..widest.entry.clone() },
            preview: preview_of(&rules, widest.preview.seating.kind, &roster)?,
        });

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
        Ok(Self { variants, entrants: entrants.into_iter().map(|entrant| entrant.label).collect(), barred })
    }

    /// How one entrant did against another.
    pub fn score(rows: &[Row], entrant: &str, opponent: &str) -> Score {
        let labels = [pairing(entrant, opponent), pairing(opponent, entrant)];
        let played: Vec<&Row> = rows.iter().filter(|row| labels.contains(&row.variant)).collect();
        let wins = played.iter().filter(|row| row.winner.as_deref() == Some(entrant)).count();
        Score { wins, battles: played.len() }
    }
}

fn face_to_face(south: &Entrant, north: &Entrant) -> Scenario {
    let near = south.preview.extent();
    let far = north.preview.extent();
    let middle = [near.min.x, near.max.x, far.min.x, far.max.x].into_iter().map(i32::abs).max().unwrap_or(0) + MARGIN;
    let north_anchor = MARGIN + far.max.y;
    let south_anchor = north_anchor - far.min.y + GAP - near.min.y;
    let width = 2 * middle + 1;
    let height = south_anchor + near.max.y + MARGIN + 1;

    let side = |entrant: &Entrant, y, facing| SideEntry {
        name: entrant.label.clone(),
        formations: vec![FormationEntry { at: Tile::new(middle, y), facing, ..entrant.entry.clone() }],
        ..SideEntry::default()
    };
    Scenario {
        size: Some((width as u64, height as u64)),
        sides: vec![side(south, south_anchor, Facing::N), side(north, north_anchor, Facing::S)],
        ..Scenario::empty()
    }
}
