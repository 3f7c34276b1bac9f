//! What a player who has said to run on would want to stop for.

use crate::rules::combat::{Engagement, engagement, sight};
use crate::rules::state::{FormationId, UnitId};
use crate::ui::documents::games::Games;
use std::sync::Arc;

#[derive(PartialEq)]
struct OwnFormation {
    id: FormationId,
    has_order: bool,
    is_engaged: bool,
}

/// The battle runs on for as long as this stays the same.
#[derive(PartialEq)]
pub struct Situation {
    own_formations: Vec<OwnFormation>,
    loose_have_orders: bool,
    loose_are_engaged: bool,
    enemy_formations_in_sight: usize,
    last_message: Option<Arc<str>>,
}

impl Situation {
    pub fn of(games: &Games) -> Self {
        let battle = games.battle();
        let is_engaged = |unit| engagement::strongest_on(battle, unit).is_ok_and(|hold| hold != Engagement::None);
        let is_seen = |unit| battle.sides().any(|side| games.is_human(side) && sight::sees(battle, side, unit));

        let mut own_formations = Vec::new();
        let mut enemy_formations_in_sight = 0;
        for id in battle.formations() {
            let formation = &battle[id];
            if games.is_human(formation.side) {
                let has_order = formation.order.is_some();
                own_formations.push(OwnFormation { id, has_order, is_engaged: formation.members().any(is_engaged) });
            } else if formation.members().any(is_seen) {
                enemy_formations_in_sight += 1;
            }
        }

        let loose: Vec<UnitId> =
            battle.units().filter(|&unit| battle[unit].seat.is_none() && games.commands(unit.into())).collect();
        Self {
            own_formations,
            loose_have_orders: loose.iter().any(|&unit| battle[unit].order.is_some()),
            loose_are_engaged: loose.into_iter().any(is_engaged),
            enemy_formations_in_sight,
            last_message: battle.state().messages.last().map(|message| message.text.clone()),
        }
    }
}
