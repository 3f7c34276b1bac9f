//! What the Inspect tab says of a unit: its state, its place in its formation, and its weapons.

use crate::history::narration::describe_order;
use crate::rules::combat::{Engagement, attack, engagement, weapons};
use crate::rules::command::autoplay;
use crate::rules::content::{Id, Stat, WeaponType, split_id};
use crate::rules::formation::by_precedence;
use crate::rules::state::{Seat, UnitId};
use crate::rules::{Battle, Refusal, StringEnum, capitalised, format_number, stats};
use crate::ui::panels::troops::{self, GaugeText};
use crate::ui::panels::widgets::heading;
use crate::ui::render::art::Art;
use crate::ui::render::soldiers::Figure;
use crate::ui::theme::{BAD, side_ink};
use egui::{RichText, Ui};

pub fn show(ui: &mut Ui, battle: &Battle, art: &Art, unit: UnitId) {
    show_header(ui, battle, art, unit);
    troops::gauges(ui, battle, unit.into(), GaugeText::Details);
    troops::reasons(ui, battle, unit.into());
    if let Some(formation) = battle[unit].formation() {
        troops::gauges(ui, battle, formation.into(), GaugeText::Details);
        troops::reasons(ui, battle, formation.into());
    }
    show_orders(ui, battle, unit);
    show_hindrances(ui, battle, unit);
    show_statuses_and_counters(ui, battle, unit);
    if let Some(seat) = battle[unit].seat {
        show_seat(ui, battle, unit, seat);
    }
    show_weapons(ui, battle, unit);
}

fn show_header(ui: &mut Ui, battle: &Battle, art: &Art, unit: UnitId) {
    let side = battle[unit].side;
    let kind = battle.kind_of(unit);
    let health = format_number(stats::hp(battle, unit));
    let hitpoints = format_number(stats::value(battle, unit, Stat::Hitpoints));
    ui.horizontal(|ui| {
        troops::token(ui, art, Figure::of(art, &battle[unit]), 38.0, false);
        ui.vertical(|ui| {
            ui.label(RichText::new(battle.label(unit.into())).strong().color(side_ink(side)));
            ui.label(format!("{} · {} · health {health} / {hitpoints}", battle[side].name, kind.category));
        });
    });
    ui.weak(&kind.about.description);
    for (title, words) in [("Classes", &kind.classes), ("Traits", &kind.traits)] {
        if !words.is_empty() {
            ui.weak(format!("{title}: {}", Vec::from_iter(words.iter().map(Id::as_str)).join(", ")));
        }
    }
}

fn show_orders(ui: &mut Ui, battle: &Battle, unit: UnitId) {
    let stance = autoplay::stance_of(battle, unit.into()).map_or("none", |stance| battle.rules().stances.name(stance));
    let order = battle.state().order_of(unit.into()).or(battle.state().order_of(battle.state().mover(unit)));
    let order = order.map(|order| format!(" · {}", capitalised(&describe_order(battle, order)))).unwrap_or_default();
    ui.label(format!("Roll {} · {stance}{order}", format_number(battle[unit].turn.roll)));
}

fn show_hindrances(ui: &mut Ui, battle: &Battle, unit: UnitId) {
    if let Ok(engagement @ (Engagement::Partial | Engagement::Full)) = engagement::strongest_on(battle, unit) {
        let enemies = engagement::engagers(battle, unit).unwrap_or_default();
        let names: Vec<String> = enemies.into_iter().map(|enemy| battle.label(enemy.into())).collect();
        ui.colored_label(BAD, format!("In {engagement} engagement with {}", names.join(", ")));
    }
    if let Err(why) = attack::check_can_attack(battle, unit)
        && matches!(
            why,
            Refusal::Marching | Refusal::Spent(_) | Refusal::FormationForbids(_) | Refusal::StatusForbids(_)
        )
    {
        ui.colored_label(BAD, format!("Cannot attack: {why}"));
    }
}

fn show_statuses_and_counters(ui: &mut Ui, battle: &Battle, unit: UnitId) {
    for status in &battle[unit].statuses {
        let until = status.last_turn.map_or(String::new(), |turn| format!(", through turn {turn}"));
        let about = &battle.rules().statuses[status.id].about;
        ui.horizontal_wrapped(|ui| {
            ui.label(format!("{}{until}", about.name));
            ui.weak(&about.description);
        });
    }

    let mut counters = Vec::new();
    for (class, factor) in &battle.kind_of(unit).counters {
        counters.push(format!("{class} × {}", format_number(*factor)));
    }
    if !counters.is_empty() {
        ui.label(format!("Counters {}", counters.join(", ")));
    }
}

fn show_seat(ui: &mut Ui, battle: &Battle, unit: UnitId, seat: Seat) {
    let formation = &battle[seat.formation];
    let own_type = &battle.rules().formations[formation.kind];
    let shape = &battle.rules().formations[formation.form];
    let count = formation.members().count();
    if formation.form == formation.kind {
        heading(ui, format!("{} of {count}", shape.about.name));
    } else {
        heading(ui, format!("{}, marching as {} of {count}", own_type.about.name, shape.about.name));
    }

    ui.label(troops::bonus_and_penalty(shape));
    for (name, value) in own_type.params_given(&formation.params) {
        ui.label(format!("{name}: {value}"));
    }
    let [front, flank, rear] = own_type.support.map(|share| (100.0 * share).round());
    if front + flank + rear > 0.0 {
        ui.label(format!(
            "Each neighbour makes him {front}% harder to hit in front, {flank}% on the flank and {rear}% behind."
        ));
    }
    if let Some(rate) = own_type.turn_rate {
        ui.label(format!("Turns {}° a move at most", 45 * rate));
    }
    ui.label(explain_slot(battle, unit, seat));
    if !battle.state().in_place(unit) {
        let steps = battle[unit].at.distance(formation.slot_tile(seat.slot));
        ui.colored_label(BAD, format!("{steps} steps from its slot, so it has the penalty but not the bonus."));
    }
}

/// Says why the unit has the slot that it has.
fn explain_slot(battle: &Battle, unit: UnitId, seat: Seat) -> String {
    let formation = &battle[seat.formation];
    let slot = &formation.slots[seat.slot];
    let categories: Vec<&str> = slot.accepts.categories().map(StringEnum::as_str).collect();
    let mut text = format!("Slot {} of {}, for {}", seat.slot + 1, formation.slots.len(), categories.join(" or "));
    if !slot.classes.is_empty() {
        let classes: Vec<&str> = slot.classes.iter().map(Id::as_str).collect();
        text += &format!(" of the class {}", classes.join(" or "));
    }

    let kind = battle.kind_of(unit);
    let earlier = formation.members().filter(|&other| by_precedence(battle.kind_of(other), kind).is_lt()).count();
    text += &format!(". As {} of cost {}, ", kind.category, format_number(kind.cost));
    text += &format!("its type chose after {earlier} others, took the first free slots that accept it");
    let slot_rules = &battle.rules().formations[formation.form].slot_rules;
    if !slot_rules.is_empty() {
        let names: Vec<&str> = slot_rules.iter().map(|&rule| battle.rules().slot_rules.name(rule)).collect();
        text += &format!(" and that {} allows", names.join(", "));
    }
    text + ", and shared them out for the least walk."
}

/// Weapons are listed only where the stats do not say it all.
fn show_weapons(ui: &mut Ui, battle: &Battle, unit: UnitId) {
    let is_plain =
        |weapon: &WeaponType| weapon.name == weapon.kind.as_str() && weapon.stats.is_empty() && weapon.ammo.is_none();
    if battle.kind_of(unit).weapons.iter().all(is_plain) {
        return;
    }

    heading(ui, "Weapons");
    for (index, weapon) in stats::weapons(battle, unit).iter().enumerate() {
        let mut parts = Vec::new();
        for damage in &weapon.damages {
            let (_, armour) = split_id(damage.armour.name());
            parts.push(format!("{} {}", format_number(damage.amount), armour.trim_end_matches("_armour")));
        }
        if weapon.min_range > 1 {
            parts.push(format!("range {} to {}", weapon.min_range, weapon.range));
        } else {
            parts.push(format!("range {}", weapon.range));
        }
        parts.push(format!("accuracy {}", format_number(weapon.accuracy)));
        if weapon.attack_rate != 1.0 {
            parts.push(format!("{} a turn", format_number(weapon.attack_rate)));
        }
        if let Some(left) = weapons::ammo(battle, unit, weapon.name) {
            parts.push(format!("{left} left"));
        }

        let mut text = RichText::new(format!("{} ({}): {}", weapon.name, weapon.kind, parts.join(", ")));
        if !weapon.usable {
            text = text.weak();
        } else if index == 0 {
            text = text.strong();
        }
        ui.label(text)
            .on_hover_text("The stats below are those of the first. Each attack uses the one that does most harm.");
    }
}
