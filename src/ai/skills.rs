//! Weighing skills by their own `score`.

use super::tie_breaks::{salt, shuffled};
use crate::grid::Rect;
use crate::rules::cache::SideSet;
use crate::rules::combat::skills;
use crate::rules::command::{Target, skill_orders};
use crate::rules::content::{Id, Skill, TargetKind};
use crate::rules::state::{Actor, Phase, UnitId};
use crate::rules::{Battle, Failure, Fault};

#[derive(Clone, Copy)]
pub struct SkillChoice {
    /// The unit that uses it, or None for a formation's own skill.
    pub unit: Option<UnitId>,
    pub skill: Id,
    pub target: Target,
    pub score: f64,
}

/// The targets on which a skill could be used, were it ready.
pub fn skill_targets(battle: &Battle, user: Actor, skill: Id) -> Result<Vec<Target>, Fault> {
    let definition = &battle.rules().skills[skill];
    let mut extent = Rect::at(battle.state().place_of(user));
    if let Actor::Formation(formation) = user {
        extent = battle[formation].members().fold(extent, |extent, unit| extent.including(battle[unit].at));
    }
    let area = extent.grown(definition.range).within(battle.bounds());

    let candidates = match definition.target {
        TargetKind::None => vec![Target::None],
        TargetKind::Tile => area.tiles().map(Target::Tile).collect(),
        TargetKind::Ally | TargetKind::Enemy => {
            let mut units: Vec<UnitId> =
                battle.occupancy().within(area, SideSet::ALL).map(|other| other.unit).collect();
            units.sort_unstable();
            units.into_iter().map(Target::Unit).collect()
        }
    };

    let mut targets = Vec::new();
    for candidate in candidates {
        if let Ok(target) = Failure::separate(skills::check_target(battle, user, skill, candidate))? {
            targets.push(target);
        }
    }
    Ok(targets)
}

/// The use of a ready skill of this phase that scores highest, if any scores above 0.
/// In the attack phase a member tries its formation's own skills first.
pub fn best_skill(battle: &Battle, actor: Actor) -> Result<Option<SkillChoice>, Fault> {
    if let Actor::Unit(unit) = actor
        && let Some(formation) = battle[unit].formation()
        && battle.phase() == Phase::Attack
        && let Some(choice) = best_own_skill(battle, formation.into())?
    {
        return Ok(Some(choice));
    }
    best_own_skill(battle, actor)
}

#[inline]
fn best_own_skill(battle: &Battle, user: Actor) -> Result<Option<SkillChoice>, Fault> {
    let unit = if let Actor::Unit(unit) = user { Some(unit) } else { None };
    let is_member = unit.is_some_and(|unit| battle[unit].seat.is_some());

    let mut best: Option<SkillChoice> = None;
    let mut best_tie_break = 0;
    for &skill in skills::skills_of(battle, user) {
        let Skill { score: Some(scorer), score_members, phase, .. } = battle.rules().skills[skill] else { continue };
        if phase != battle.phase() || (is_member && !score_members) {
            continue;
        }
        if skills::check_ready(battle, user, skill, phase).is_err()
            || skill_orders::is_kept_from_stance(battle, user, skill)
        {
            continue;
        }

        for (index, target) in skill_targets(battle, user, skill)?.into_iter().enumerate() {
            let score = battle.rules().scripts.skill_score(scorer, battle, user, target)?;
            let tie_break = shuffled(salt(battle, user), index as u64);
            if score > 0.0 && best.is_none_or(|best| (score, tie_break) > (best.score, best_tie_break)) {
                best = Some(SkillChoice { unit, skill, target, score });
                best_tie_break = tie_break;
            }
        }
    }
    Ok(best)
}
