//! Weighing skills by their own `score`.

use crate::grid::Rect;
use crate::rules::cache::SideSet;
use crate::rules::combat::skills;
use crate::rules::command::Target;
use crate::rules::content::{Id, Skill, TargetKind};
use crate::rules::state::{Actor, UnitId};
use crate::rules::{Battle, Failure, Fault};

#[derive(Clone, Copy)]
pub struct SkillChoice {
    pub unit: UnitId,
    pub skill: Id,
    pub target: Target,
    pub score: f64,
}

/// The targets on which a unit could use a skill, were it ready.
pub fn skill_targets(battle: &Battle, unit: UnitId, skill: Id) -> Result<Vec<Target>, Fault> {
    let definition = &battle.rules().skills[skill];
    let area = Rect::around(battle[unit].at, definition.range).within(battle.ground().bounds());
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
    for target in candidates {
        targets.extend(Failure::separate(skills::check_target(battle, unit, skill, target))?);
    }
    Ok(targets)
}

/// The use of a ready skill of this phase that scores highest, if any scores above 0.
pub fn best_skill(battle: &Battle, unit: UnitId) -> Result<Option<SkillChoice>, Fault> {
    let mut best: Option<((f64, u64), Id, Target)> = None;
    for &skill in &battle.kind_of(unit).skills {
        let Skill { score: Some(score), score_members, phase, .. } = battle.rules().skills[skill] else { continue };
        let passed_over = phase != battle.phase() || (!score_members && battle[unit].seat.is_some());
        if passed_over || skills::check_ready(battle, unit, skill, phase).is_err() {
            continue;
        }
        for (number, target) in skill_targets(battle, unit, skill)?.into_iter().enumerate() {
            let score = battle.rules().scripts.skill_score(score, battle, unit, target)?;
            let rank = (score, super::shuffled(super::salt(battle, Actor::Unit(unit)), number as u64));
            if score > 0.0 && best.is_none_or(|best| rank > best.0) {
                best = Some((rank, skill, target));
            }
        }
    }
    Ok(best.map(|((score, _), skill, target)| SkillChoice { unit, skill, target, score }))
}
