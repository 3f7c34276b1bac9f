//! Describes one unit's attack on another in words.

use std::cmp::Ordering;

use crate::rules::combat::{Preview as AttackPreview, blow, weapons};
use crate::rules::state::UnitId;
use crate::rules::{Battle, capitalised, format_number, stats};

/// Two lines, such as `62% to hit, for 20 of its 80 health` and `On its flank, accuracy 50%, +12% for the arc`.
pub fn describe_attack(battle: &Battle, attacker: UnitId, target: UnitId, attack: &AttackPreview) -> [String; 2] {
    [summary(battle, attacker, target, attack), breakdown(battle, attacker, target, attack)]
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// The weapon is named only if the attacker has more than one.
fn summary(battle: &Battle, attacker: UnitId, target: UnitId, attack: &AttackPreview) -> String {
    let has_choice = stats::weapons(battle, attacker).len() > 1;
    let weapon = if has_choice { format!("{}: ", capitalised(&attack.weapon)) } else { String::new() };
    let hitpoints = stats::hp(battle, target).ceil();
    format!("{weapon}{} to hit, for {:.0} of its {hitpoints:.0} health", percent(attack.chance), attack.damage)
}

/// Says where the chance and the damage come from.
fn breakdown(battle: &Battle, attacker: UnitId, target: UnitId, attack: &AttackPreview) -> String {
    let height_advantage = battle.state().map.rise(battle[attacker].at, battle[target].at);
    let slope = match height_advantage.cmp(&0) {
        Ordering::Less => "uphill, ",
        Ordering::Equal => "",
        Ordering::Greater => "downhill, ",
    };
    let mut text = format!("On its {}, {slope}accuracy {}", attack.arc, percent(attack.accuracy));

    let weapon = weapons::named(battle, attacker, attack.weapon);
    if weapon.is_ok_and(|weapon| attack.accuracy < weapon.accuracy) {
        text += " (halved at close quarters)";
    }

    let arc_bonus = attack.arc.chance_bonus();
    if arc_bonus > 0.0 {
        text += &format!(", +{} for the arc", percent(arc_bonus));
    }
    if attack.cover > 0.0 {
        text += &format!(", -{} for cover", percent(attack.cover));
    }
    if attack.support > 0.0 {
        text += &format!(", -{} for its fellows", percent(attack.support));
    }

    let counter_factor = blow::counter_factor(battle.state(), battle.rules(), attacker, target);
    if counter_factor != 1.0 {
        text += &format!("; counters it × {}", format_number(counter_factor));
    }
    text
}
