//! Formations as they would stand with some roster, kept because they are slow to work out.

use crate::grid::Facing;
use crate::lab::FormationPreview;
use crate::rules::Fault;
use crate::rules::content::{Arrangement, FormationType, Id, Ruleset, TunableValues};
use crate::rules::formation::Design;
use crate::ui::view::View;

const MOST_SKETCHES: usize = 256;
/// This many men are enough to show the shape of a formation that takes any number.
const SAMPLE_SIZE: usize = 16;

#[derive(PartialEq)]
struct Key {
    kind: Id,
    params: TunableValues,
    settings: TunableValues,
    troops: Vec<(Id, u32)>,
    facing: Facing,
}

/// Recent sketches under the rules in force.
#[derive(Default)]
pub struct Sketches {
    revision: u64,
    made: Vec<(Key, Result<FormationPreview, Fault>)>,
}

impl Sketches {
    pub fn get(
        &mut self,
        view: View,
        design: Design,
        troops: &[(Id, u32)],
        facing: Facing,
    ) -> &Result<FormationPreview, Fault> {
        let revision = view.workspace.revision();
        if self.revision != revision || self.made.len() > MOST_SKETCHES {
            *self = Self { revision, made: Vec::new() };
        }

        let settings = &view.battle().state().chosen;
        let params = design.params.clone();
        let key = Key { kind: design.kind, params, settings: settings.clone(), troops: troops.to_vec(), facing };
        let index = self.made.iter().position(|(made_for, _)| *made_for == key).unwrap_or(self.made.len());
        if index == self.made.len() {
            self.made.push((key, FormationPreview::new(view.rules(), settings, design, troops, facing, None)));
        }
        let (_, sketch) = &self.made[index];
        sketch
    }
}

/// A roster to start from: the first type that a formation admits, in a number that shows its shape.
pub fn sample_roster(rules: &Ruleset, formation: &FormationType) -> Vec<(Id, u32)> {
    let count = match &formation.arrangement {
        Arrangement::Drawn(slots) => slots.len(),
        _ => formation.min.max(SAMPLE_SIZE),
    };
    match rules.units.iter().find(|unit| formation.takes_class_of(unit)) {
        Some(unit) => vec![(unit.about.id, count as u32)],
        None => Vec::new(),
    }
}
