//! The challenge that the player is trying, and what it lets him do in the set-up.

use crate::files::{Challenge, Document, Scenario, SideEntry};
use crate::grid::{Rect, Tile};
use crate::history::{Action, Edit};
use crate::lab::challenge::Terms;
use crate::project::Opened;
use crate::rules::Battle;
use crate::rules::content::Ruleset;
use crate::rules::edit::FormationSetup;
use crate::rules::state::FormationId;
use std::path::Path;
use std::rc::Rc;

/// A formation is moved no farther than this to keep it inside the zone.
const FARTHEST_SHIFT: u32 = 4;

pub struct Attempt {
    /// What its medal is kept under.
    pub id: String,
    /// The challenge as its file has it. Armies are judged against this, whatever is done to the battle on show.
    pub original: Opened,
    pub challenge: Challenge,
}

/// The id of a mod's challenge, or else the whole path of its file.
fn id_of(document: &Document) -> String {
    let origin = &document.origin;
    if origin.mod_id.is_empty() {
        return id_of_file(Path::new(&origin.file));
    }
    format!("{}:{}", origin.mod_id, origin.file.trim_start_matches("scenarios/").trim_end_matches(".ron"))
}

pub fn id_of_file(path: &Path) -> String {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).display().to_string()
}

impl Attempt {
    /// A save of a challenge's battle is only a battle.
    pub fn of(opened: &Opened) -> Option<Self> {
        let challenge = opened.scenario.challenge.clone().filter(|_| opened.save.is_none())?;
        Some(Self { id: id_of(&opened.document), original: opened.clone(), challenge })
    }

    pub fn terms(&self, rules: &Ruleset) -> Option<Terms> {
        Terms::of(&self.original.scenario, rules).ok()
    }

    /// A formation that takes another shape or more men may no longer lie inside the zone. This moves it by as little
    /// as it needs, or leaves it where it is if no place nearby will do.
    pub fn fit_in_zone(&self, setup: &Battle, formation: FormationId, new: &mut FormationSetup) {
        let Some(terms) = self.terms(setup.rules()) else { return };
        let wanted = new.at;
        let mut places: Vec<Tile> = Rect::around(wanted, FARTHEST_SHIFT).within(terms.zone).tiles().collect();
        places.sort_by_key(|at| at.distance_squared(wanted));
        for at in places {
            let mut trial = Battle::resume(Rc::clone(setup.rules()), setup.state().clone());
            let action = Action::Edit(Edit::Replace(formation, FormationSetup { at, ..new.clone() }));
            if action.perform(&mut trial).is_ok() && terms.check_army(&trial).is_ok() {
                new.at = at;
                return;
            }
        }
    }

    /// Tries an action on a copy of the set-up, and fails if it would break the challenge's terms.
    pub fn check(&self, setup: &Battle, action: &Action) -> Result<(), String> {
        let mut trial = Battle::resume(Rc::clone(setup.rules()), setup.state().clone());
        // What the rules themselves refuse is refused when it is really done.
        if action.perform(&mut trial).is_err() {
            return Ok(());
        }
        let without_army = |battle| Scenario::empty().with_position(battle, &[]).with_army(&SideEntry::default());
        if without_army(setup) != without_army(&trial) {
            return Err("In a challenge you can change only your own troops.".to_owned());
        }

        // An army that a change of the mods has put over the budget can still be cut down.
        let Some(terms) = self.terms(setup.rules()) else { return Ok(()) };
        match terms.check_army(&trial) {
            Err(fault) if terms.check_army(setup).is_ok() => Err(fault.message.clone()),
            _ => Ok(()),
        }
    }
}
