//! A round robin of formations, each with the same roster.

use super::{FormationPreview, Row, Variant};
use crate::files::{FormationEntry, Scenario, SideEntry, Troops};
use crate::grid::{Facing, Tile};
use crate::rules::Fault;
use crate::rules::content::{Id, Kind};
use crate::rules::formation::Design;
use crate::script::{Library, LoadOptions};

/// Tiles between the two fronts, and behind and beside the armies.
const GAP: i32 = 11;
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
        let named = formations
            .iter()
            .filter(|name| *name != "loose")
            .map(|name| rules.names.resolve(Kind::Formation, name, None))
            .collect::<Result<Vec<_>, _>>()?;
        let mut entrants = Vec::new();
        let mut barred = Vec::new();
        for &kind in if named.is_empty() { rules.names.ids(Kind::Formation) } else { &named } {
            let preview =
                FormationPreview::new((&rules, &rules.forced), Design::plain(kind), &roster, Facing::N, None)?;
            match preview.seating.left_out.first().map(|left| &left.1).or(preview.refusal.as_ref()) {
                Some(refusal) => barred.push((kind, refusal.to_string())),
                None if named.is_empty() && preview.seating.kind != kind => {
                    barred.push((kind, format!("with so many it becomes {}", preview.seating.kind)));
                }
                None if entrants.iter().any(|entrant: &Entrant| kind == entrant.label.as_str()) => {}
                None => {
                    let entry = FormationEntry {
                        kind: Some(kind.to_string()),
                        units: troops.clone(),
                        ..FormationEntry::default()
                    };
                    entrants.push(Entrant { label: kind.to_string(), entry, preview });
                }
            }
        }
        // The loose units start from the places of the widest formation, so that they too can all come to grips.
        let widest = entrants.iter().max_by_key(|entrant| entrant.preview.extent().width());
        let widest = widest.ok_or_else(|| {
            Fault::new(format!("no formation can seat these units: {}", barred.first().map_or("", |first| &first.1)))
        })?;
        let preview = FormationPreview::new(
            (&rules, &rules.forced),
            Design::plain(widest.preview.seating.kind),
            &roster,
            Facing::N,
            None,
        )?;
        entrants.push(Entrant {
            label: "loose".to_owned(),
            entry: FormationEntry { loose: true, ..widest.entry.clone() },
            preview,
        });

        let pairs = entrants
            .iter()
            .enumerate()
            .flat_map(|(index, one)| entrants[index + 1..].iter().map(move |other| (one, other)));
        let variant = |(one, other): (&Entrant, &Entrant)| {
            Variant::new(pairing(&one.label, &other.label), library, options, face_to_face(one, other))
        };
        Ok(Self {
            variants: pairs.map(variant).collect(),
            entrants: entrants.into_iter().map(|entrant| entrant.label).collect(),
            barred,
        })
    }

    /// The battles that one entrant won against another, and those that were played.
    pub fn score(rows: &[Row], entrant: &str, opponent: &str) -> (usize, usize) {
        let labels = [pairing(entrant, opponent), pairing(opponent, entrant)];
        let played: Vec<&Row> = rows.iter().filter(|row| labels.contains(&row.variant)).collect();
        (played.iter().filter(|row| row.winner.as_deref() == Some(entrant)).count(), played.len())
    }
}

fn face_to_face(south: &Entrant, north: &Entrant) -> Scenario {
    let near = south.preview.extent();
    let far = north.preview.extent();
    let middle = [near.min.x, near.max.x, far.min.x, far.max.x].into_iter().map(i32::abs).max().unwrap_or(0) + MARGIN;
    let north_anchor = MARGIN + far.max.y;
    let south_anchor = north_anchor - far.min.y + GAP - near.min.y;
    let side = |entrant: &Entrant, y, facing| SideEntry {
        name: entrant.label.clone(),
        formations: vec![FormationEntry { at: Tile::new(middle, y), facing, ..entrant.entry.clone() }],
        ..SideEntry::default()
    };
    Scenario {
        size: Some(((2 * middle + 1) as u64, (south_anchor + near.max.y + MARGIN + 1) as u64)),
        sides: vec![side(south, south_anchor, Facing::N), side(north, north_anchor, Facing::S)],
        ..Scenario::empty()
    }
}
