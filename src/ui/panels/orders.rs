//! The row above the bottom bar: what the selected troops can be told to do.

use crate::history::Action;
use crate::rules::combat::weapons;
use crate::rules::command::{Command, autoplay};
use crate::rules::content::{Id, Stance};
use crate::rules::state::{Actor, Entry, Phase, UnitId};
use crate::rules::stats;
use crate::ui::input::actors::own_stance;
use crate::ui::input::controls::Aim;
use crate::ui::input::keys::for_this_keyboard;
use crate::ui::intent::{FieldIntent, Intents};
use crate::ui::panels::widgets::{self, traced};
use crate::ui::panels::{skill_buttons, tunables};
use crate::ui::theme::GOLD;
use crate::ui::view::View;
use egui::{ComboBox, Ui};
use std::collections::BTreeSet;

pub fn show(ui: &mut Ui, view: View, intents: &mut Intents) {
    let battle = view.battle();
    let controls = &view.field.controls;
    let units = controls.own_units(view.games());
    let actors = controls.own_actors(view.games());

    show_prompt(ui, view);
    aim_button(ui, view, "Attack (A)", "Attack whoever is in an area, which you then drag out.", Aim::Attack, intents);
    aim_button(ui, view, "Join", "Put these men into a formation, which you then click.", Aim::Join, intents);
    order_buttons(ui, view, &units, &actors, intents);
    stance_list(ui, view, &actors, intents);

    if let Some(formation) = controls.sole_formation(battle) {
        let definition = &battle.rules().formations[battle[formation].kind];
        let changes = tunables::params(ui, definition, &battle[formation].params);
        if !changes.is_empty() {
            intents.push(Action::Params(formation, changes));
        }
    } else if let [unit] = units[..] {
        weapon_buttons(ui, view, unit, intents);
    }
    skill_buttons::show(ui, view, intents);
}

fn show_prompt(ui: &mut Ui, view: View) {
    let games = view.games();
    if let Some(Entry { actor, phase }) = view.playback.awaited(games) {
        let what = if phase == Phase::Move {
            "move. Right-click where he should go."
        } else {
            "attack. Click a marked target."
        };
        ui.colored_label(GOLD, format!("{} is to {what}", view.battle().label(actor)));
    } else if view.playback.awaits_orders(games) && view.playback.is_duel(games) {
        ui.colored_label(GOLD, "He has an order. Change it, halt him, or press Enter to go on.");
    }
}

fn aim_button(ui: &mut Ui, view: View, label: &str, hint: &str, aim: Aim, intents: &mut Intents) {
    let is_aiming = view.field.controls.aim == Some(aim);
    if traced(label, ui.add(widgets::toggle(label, is_aiming))).on_hover_text(hint).clicked() {
        intents.push(FieldIntent::Aim(if is_aiming { None } else { Some(aim) }));
    }
}

fn order_buttons(ui: &mut Ui, view: View, units: &[UnitId], actors: &[Actor], intents: &mut Intents) {
    let battle = view.battle();
    let mut formations = Vec::new();
    for &actor in actors {
        if let Actor::Formation(formation) = actor {
            formations.push(formation);
        }
    }
    let has_formations = !formations.is_empty();
    let has_orders = actors.iter().any(|&actor| battle.state().order_of(actor).is_some());
    let is_one_whole_formation = view.field.controls.sole_formation(battle).is_some();

    let mut is_clicked = |label: &str, is_enabled: bool, hint: &str| {
        traced(label, ui.add_enabled(is_enabled, widgets::toggle(label, false))).on_hover_text(hint).clicked()
    };
    let mut actions = Vec::new();
    if is_clicked("Halt (H)", has_orders, "Cancel their order.") {
        actions.extend(actors.iter().map(|&actor| Action::Order(actor, Command::Hold)));
    }
    let how = "Step back through any friends, still facing the enemy. Ctrl+right-click says how far.";
    if is_clicked("Withdraw (B)", has_formations, &for_this_keyboard(how)) {
        actions.extend(view.field.controls.withdrawals(view.games(), None).unwrap_or_default());
    }
    if is_clicked("Leave", has_formations && !is_one_whole_formation, "The selected men leave their formation.") {
        actions.extend(units.iter().filter(|&&unit| battle[unit].seat.is_some()).map(|&unit| Action::Leave(unit)));
    }
    if is_clicked("Disband", has_formations, "Break the formation up into loose men.") {
        actions.extend(formations.iter().map(|&formation| Action::Disband(formation)));
    }
    if !actions.is_empty() {
        intents.push(actions);
    }
}

/// With no stance of his choosing and no commander, the player's troops wait for his orders.
fn stance_in_play(view: View, actor: Actor) -> Option<Id> {
    let battle = view.battle();
    let has_commander = battle[battle.state().side_of(actor)].commander.is_some();
    let waits = own_stance(battle, actor).is_none() && !has_commander && !view.is_editing;
    if waits { None } else { autoplay::stance_of(battle, actor) }
}

pub fn stance_list(ui: &mut Ui, view: View, actors: &[Actor], intents: &mut Intents) {
    let rules = view.rules();
    let stances: BTreeSet<Option<Id>> = actors.iter().map(|&actor| stance_in_play(view, actor)).collect();
    let title = match stances.first() {
        Some(None) if stances.len() == 1 => "Await orders",
        Some(&Some(stance)) if stances.len() == 1 => rules.stances.name(stance),
        _ => "Mixed stances",
    };
    let list = ComboBox::from_id_salt("stance").selected_text(title).show_ui(ui, |ui| {
        let mut choice = |stance: Option<Id>, name: &str, description: &str| {
            if traced(name, ui.selectable_label(title == name, name)).on_hover_text(description).clicked() {
                intents.push(Vec::from_iter(actors.iter().map(|&actor| Action::SetStance(actor, stance))));
            }
        };
        if !view.is_editing {
            choice(None, "Await orders", "They stay where they are, and fight whoever comes.");
        }
        for Stance { about, .. } in rules.stances.iter() {
            choice(Some(about.id), &about.name, &about.description);
        }
    });
    traced("stance", list.response).on_hover_text("This is what they do when they have no order.");
}

fn weapon_buttons(ui: &mut Ui, view: View, unit: UnitId, intents: &mut Intents) {
    let battle = view.battle();
    if battle.kind_of(unit).weapons.len() < 2 {
        return;
    }
    for weapon in stats::weapons(battle, unit).iter() {
        let is_picked = view.field.controls.picked_weapon(unit) == Some(weapon.name);
        let label = match weapons::ammo(battle, unit, weapon.name) {
            Some(left) => format!("{} ({left})", weapon.name),
            None => weapon.name.to_string(),
        };
        let button =
            traced(&weapon.name, ui.add_enabled(weapon.usable || is_picked, widgets::toggle(&label, is_picked)));
        if button.on_hover_text("Attack with this weapon. If you pick none, he uses the best for his target.").clicked()
        {
            intents.push(FieldIntent::PickWeapon(if is_picked { None } else { Some((unit, weapon.name)) }));
        }
    }
}
