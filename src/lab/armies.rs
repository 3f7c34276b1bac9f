//! Two small armies face to face on open ground, for the matrix and for prices.

use crate::files::{FormationEntry, Scenario, SideEntry, Troops, UnitEntry};
use crate::grid::{Facing, Rect, Tile};
use crate::lab::FormationPreview;
use crate::rules::Fault;
use crate::rules::content::{Id, Ruleset};
use crate::rules::formation::Design;
use std::rc::Rc;

/// The tiles between the two fronts.
const GAP: i32 = 11;
/// The tiles behind and beside the armies.
const MARGIN: i32 = 8;
/// Loose units stand in a block that is about so many times as wide as it is deep.
const LOOSE_WIDTH_PER_DEPTH: u32 = 6;

/// An army as it stands facing north, with its formation's anchor on (0, 0).
#[derive(Clone)]
pub struct Army {
    pub label: String,
    formation: Option<FormationEntry>,
    loose: Vec<(Id, Tile)>,
    pub extent: Rect,
}

pub fn preview_of(rules: &Rc<Ruleset>, kind: Id, roster: &[(Id, u32)]) -> Result<FormationPreview, Fault> {
    FormationPreview::new(rules, &rules.forced, Design::plain(kind), roster, Facing::N, None)
}

impl Army {
    pub fn formed(label: &str, entry: FormationEntry, extent: Rect) -> Self {
        Self { label: label.to_owned(), formation: Some(entry), loose: Vec::new(), extent }
    }

    /// The same units on the same tiles, with no formation.
    pub fn broken_up(&self, label: &str) -> Self {
        let formation = self.formation.clone().map(|entry| FormationEntry { loose: true, ..entry });
        Self { label: label.to_owned(), formation, ..self.clone() }
    }

    /// So many of one type: in its default formation if that seats them all, and otherwise loose.
    pub fn of_one_type(rules: &Rc<Ruleset>, label: &str, unit: Id, count: u32) -> Result<Self, Fault> {
        if let Some(kind) = rules.units[unit].default_formation {
            let preview = preview_of(rules, kind, &[(unit, count)])?;
            if preview.refusal.is_none() && preview.seating.left_out.is_empty() {
                let units = Troops(vec![(unit.to_string(), count)]);
                let entry = FormationEntry { kind: Some(kind.to_string()), units, ..FormationEntry::default() };
                return Ok(Self::formed(label, entry, preview.extent()));
            }
        }
        let mut army =
            Self { label: label.to_owned(), formation: None, loose: Vec::new(), extent: Rect::at(Tile::default()) };
        army.add_loose(unit, count, 0);
        Ok(army)
    }

    /// Adds loose units behind all the rest.
    pub fn add_followers(&mut self, unit: Id, count: u32) {
        self.add_loose(unit, count, self.extent.max.y + 1);
    }

    fn add_loose(&mut self, unit: Id, count: u32, first_row: i32) {
        let width = (count * LOOSE_WIDTH_PER_DEPTH).isqrt().min(count).max(1) as i32;
        for index in 0..count as i32 {
            let tile = Tile::new(index % width - width / 2, first_row + index / width);
            self.loose.push((unit, tile));
            self.extent = self.extent.including(tile);
        }
    }

    fn side(&self, anchor: Tile, facing: Facing) -> SideEntry {
        let mut side = SideEntry { name: self.label.clone(), ..SideEntry::default() };
        if let Some(entry) = &self.formation {
            side.formations.push(FormationEntry { at: anchor, facing, ..entry.clone() });
        }
        for &(unit, offset) in &self.loose {
            let at = anchor + offset.turned_to(facing);
            side.units.push(UnitEntry { name: None, kind: unit.to_string(), at, facing, stance: None });
        }
        side
    }
}

pub fn face_to_face(south: &Army, north: &Army) -> Scenario {
    let near = south.extent;
    let far = north.extent;
    let middle = [near.min.x, near.max.x, far.min.x, far.max.x].into_iter().map(i32::abs).max().unwrap_or(0) + MARGIN;
    let north_anchor = MARGIN + far.max.y;
    let south_anchor = north_anchor - far.min.y + GAP - near.min.y;
    let width = 2 * middle + 1;
    let height = south_anchor + near.max.y + MARGIN + 1;
    Scenario {
        size: Some((width as u64, height as u64)),
        sides: vec![
            south.side(Tile::new(middle, south_anchor), Facing::N),
            north.side(Tile::new(middle, north_anchor), Facing::S),
        ],
        ..Scenario::empty()
    }
}
