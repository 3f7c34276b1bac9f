//! What the selection can be told to do.

use super::dials;
use super::widgets::{self, traced};
use crate::grid::{Facing, Tile};
use crate::history::Action;
use crate::lab::describe_modifiers;
use crate::rules::combat::{skills, weapons};
use crate::rules::command::{Command, autoplay};
use crate::rules::content::{FormationType, Id, Stance};
use crate::rules::formation::{Design, membership};
use crate::rules::limits;
use crate::rules::state::{Actor, Entry, FormationId, Phase, UnitId};
use crate::rules::stats;
use crate::ui::app::App;
use crate::ui::controls::Aim;
use crate::ui::theme::{BAD, GOLD};
use egui::{Align2, Button, Color32, FontId, Key, Modifiers, RichText, Sense, Ui, vec2};
use std::collections::BTreeSet;

/// For each type, its slots for the selection, and why the selection cannot form it.
#[derive(Default)]
pub struct FormationBar {
    made_for: Option<(u64, u64, Vec<UnitId>)>,
    choices: Vec<(Id, Vec<Tile>, Option<String>)>,
}

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.add_space(3.0);
    ui.horizontal(|ui| prompt(app, ui));
    ui.horizontal(|ui| orders(app, ui));
    egui::ScrollArea::horizontal().show(ui, |ui| ui.horizontal(|ui| formation_bar(app, ui)));
}

fn prompt(app: &mut App, ui: &mut Ui) {
    let (battle, awaited) = (app.session.battle(), app.pace.awaited(&app.session));
    let text = match awaited {
        _ if app.is_editing() => "Editing: the battle waits".to_owned(),
        _ if battle.outcome().is_some() => crate::history::Summary::headline_of(battle),
        Some(Entry { actor, phase: Phase::Move }) => format!("{} to move: right-click where", battle.label(actor)),
        Some(Entry { actor, phase: Phase::Attack }) => {
            format!("{} to attack: click a marked target", battle.label(actor))
        }
        None if app.pace.is_running(&app.session) => "Orders and stances are playing".to_owned(),
        None => "Paused: P resumes".to_owned(),
    };
    ui.label(RichText::new(text).strong().color(if awaited.is_some() { GOLD } else { Color32::LIGHT_GRAY }));
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        let buttons = [
            ("Finish turn (T)", Key::T, "Stances play the rest of this turn for you"),
            ("Finish phase (Enter)", Key::Enter, "Stances play the rest of this phase for you"),
            ("Auto (Space)", Key::Space, "Its stance plays this one"),
            ("Wait (W)", Key::W, "This one passes"),
        ];
        for (label, key, hint) in buttons {
            if ui.add_enabled(awaited.is_some() && !app.is_editing(), Button::new(label)).on_hover_text(hint).clicked()
            {
                app.press(key, Modifiers::NONE);
            }
        }
    });
}

fn orders(app: &mut App, ui: &mut Ui) {
    let (battle, units, actors) =
        (app.session.battle(), app.controls.own_units(&app.session), app.controls.own_actors(&app.session));
    let formations: Vec<FormationId> =
        actors.iter().filter_map(|&actor| if let Actor::Formation(id) = actor { Some(id) } else { None }).collect();
    let (mut actions, any) = (Vec::new(), !units.is_empty());
    let mut button = |label: &str, enabled: bool, on: bool, hint: &str| {
        traced(label, ui.add_enabled(enabled, Button::new(label).selected(on)).on_hover_text(hint)).clicked()
    };
    for (label, aim, hint) in
        [("Attack (A)", Aim::Attack, "Then drag out an area"), ("Join", Aim::Join, "Then click the formation to join")]
    {
        if button(label, any, app.controls.aim == Some(aim), hint) {
            app.controls.aim = Some(aim).filter(|&aim| app.controls.aim != Some(aim));
        }
    }
    if button(
        "Halt (H)",
        actors.iter().any(|&actor| battle.state().order_of(actor).is_some()),
        false,
        "End the standing order",
    ) {
        actions.extend(actors.iter().map(|&actor| Action::Order(actor, Command::Hold)));
    }
    if button(
        "Leave",
        !formations.is_empty() && app.controls.sole_formation(battle).is_none(),
        false,
        "The selected members go loose",
    ) {
        actions.extend(units.iter().filter(|&&unit| battle[unit].seat.is_some()).map(|&unit| Action::Leave(unit)));
    }
    if button("Disband", !formations.is_empty(), false, "All members go loose") {
        actions.extend(formations.iter().map(|&formation| Action::Disband(formation)));
    }

    let stances: BTreeSet<Option<Id>> = actors.iter().map(|&actor| autoplay::stance_of(battle, actor)).collect();
    let current = stances.first().copied().flatten().filter(|_| stances.len() == 1);
    ui.add_enabled_ui(any, |ui| {
        let shown = current.map_or("Stance", |stance| battle.rules().stances.name(stance));
        egui::ComboBox::from_id_salt("stance").selected_text(shown).show_ui(ui, |ui| {
            for Stance { about, .. } in battle.rules().stances.iter() {
                if ui
                    .selectable_label(current == Some(about.id), &about.name)
                    .on_hover_text(&about.description)
                    .clicked()
                {
                    actions.extend(actors.iter().map(|&actor| Action::SetStance(actor, Some(about.id))));
                }
            }
        });
    });
    let formation = app.controls.sole_formation(battle).filter(|_| any);
    if let Some(formation) = formation {
        let changes = dials::params(ui, &battle.rules().formations[battle[formation].kind], &battle[formation].params);
        actions.extend((!changes.is_empty()).then_some(Action::Params(formation, changes)));
        actions.extend(skill_buttons(app, ui, Actor::Formation(formation)));
    } else if let [unit] = units[..] {
        weapon_buttons(app, ui, unit);
        actions.extend(skill_buttons(app, ui, Actor::Unit(unit)));
        if let Some(formation) = app.session.battle()[unit].formation() {
            actions.extend(skill_buttons(app, ui, Actor::Formation(formation)));
        }
    }
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        ui.checkbox(&mut app.pace.commands_members, "Aim members myself")
            .on_hover_text("Otherwise members pick their own targets");
    });
    app.perform(Ok(actions));
}

fn weapon_buttons(app: &mut App, ui: &mut Ui, unit: UnitId) {
    let (battle, picked) = (app.session.battle(), app.controls.picked_weapon(unit));
    for arm in stats::arms(battle, unit).iter().filter(|_| battle.kind_of(unit).weapons.len() > 1) {
        let label =
            weapons::ammo(battle, unit, arm.name).map_or(arm.name.to_string(), |left| format!("{} ({left})", arm.name));
        let button = ui
            .add_enabled(arm.usable || picked == Some(arm.name), Button::new(label).selected(picked == Some(arm.name)));
        if traced(&arm.name, button)
            .on_hover_text("Attack with this. With none picked, the best for the target is used")
            .clicked()
        {
            app.controls.weapon = (picked != Some(arm.name)).then_some((unit, arm.name));
        }
    }
}

fn skill_buttons(app: &mut App, ui: &mut Ui, user: Actor) -> Vec<Action> {
    let (battle, mut actions) = (app.session.battle(), Vec::new());
    let mover = |actor| if let Actor::Unit(unit) = actor { battle.state().mover(unit) } else { actor };
    let is_active = battle
        .active()
        .is_some_and(|entry| [entry.actor, mover(entry.actor)].contains(&user) || entry.actor == mover(user));
    for &skill in skills::skills_of(battle, user) {
        let (about, wait) = (&battle.rules().skills[skill].about, battle.state().cooldown(user, skill));
        let ready = skills::check_ready(battle, user, skill, battle.phase()).map_err(|why| why.to_string());
        let ready = ready.and_then(|()| is_active.then_some(()).ok_or("it is not its turn".to_owned()));
        let label = if wait > 0 { format!("{} ({wait})", about.name) } else { about.name.clone() };
        let response = ui
            .add_enabled(ready.is_ok(), Button::new(label).selected(app.controls.aim == Some(Aim::Skill(user, skill))));
        let why_not = format!("{}\nNot now: {}", about.description, ready.err().unwrap_or_default());
        if traced(&skill, response).on_hover_text(&about.description).on_disabled_hover_text(why_not).clicked() {
            actions.extend(app.controls.use_skill(&app.session, user, skill));
        }
    }
    actions
}

fn choices(app: &mut App, units: &[UnitId]) -> Vec<(Id, Vec<Tile>, Option<String>)> {
    let battle = app.session.battle();
    let choice = |formation: &FormationType| {
        let kind = formation.about.id;
        let checked = match app.controls.sole_formation(battle) {
            _ if units.is_empty() => Err("select some of your units".to_owned()),
            _ if units.len() > limits::SLOTS => Err("a formation has at most 4,096 slots".to_owned()),
            Some(own) => membership::check_become(battle, own, kind).map_err(|why| why.to_string()),
            None => membership::check_form(battle, kind, units, None, None).map_err(|why| why.to_string()),
        };
        let sample = app.panels.sketches.get(
            &app.session,
            Design::plain(kind),
            &widgets::sample_roster(battle.rules(), formation),
            Facing::N,
            None,
        );
        let seating = checked.as_ref().ok().or((*sample).as_ref().ok().map(|preview| &preview.seating));
        let tiles = seating
            .iter()
            .flat_map(|seating| seating.slots.iter())
            .map(|slot| Tile::new(slot.right, slot.back))
            .collect();
        (kind, tiles, checked.err())
    };
    battle.rules().formations.iter().take(100).map(choice).collect()
}

fn formation_bar(app: &mut App, ui: &mut Ui) {
    let units = app.controls.own_units(&app.session);
    // While the battle runs by itself the answers would be stale at once, so they are not worked out every frame.
    let revision = if app.pace.is_running(&app.session) {
        u64::MAX - u64::from(app.session.battle().turn())
    } else {
        app.session.game.revision()
    };
    let key = Some((app.session.rules_revision, revision, units.clone()));
    if app.panels.formation_bar.made_for != key {
        app.panels.formation_bar = FormationBar { choices: choices(app, &units), made_for: key };
    }
    let battle = app.session.battle();
    let current = app.controls.sole_formation(battle).map(|formation| battle[formation].kind);
    let mut chosen = None;
    ui.spacing_mut().item_spacing.x = 3.0;
    for (kind, tiles, refusal) in &app.panels.formation_bar.choices {
        let definition = &battle.rules().formations[*kind];
        let name = ui.painter().layout_no_wrap(
            definition.about.name.clone(),
            FontId::proportional(10.5),
            Color32::PLACEHOLDER,
        );
        let (rect, response) = ui.allocate_exact_size(vec2((name.size().x + 6.0).max(48.0), 46.0), Sense::click());
        let ink =
            if current == Some(*kind) { GOLD } else { Color32::from_gray(if refusal.is_none() { 235 } else { 105 }) };
        ui.painter().rect_filled(
            rect,
            3.0,
            Color32::from_gray(if refusal.is_some() { 40 } else { 56 + 20 * u8::from(response.hovered()) }),
        );
        widgets::slot_dots(ui, rect.with_max_y(rect.bottom() - 12.0).shrink(3.0), tiles, ink);
        ui.painter().galley(Align2::CENTER_BOTTOM.anchor_size(rect.center_bottom(), name.size()).min, name, ink);
        let response = traced(kind, response).on_hover_ui(|ui| {
            ui.strong(&definition.about.name);
            ui.label(&definition.about.description);
            ui.label(format!(
                "Bonus: {}\nPenalty: {}",
                describe_modifiers(&definition.bonus),
                describe_modifiers(&definition.penalty)
            ));
            refusal.iter().for_each(|why| drop(ui.colored_label(BAD, format!("Not now: {why}"))));
        });
        chosen = chosen.or(response.clicked().then_some(*kind));
    }
    if let Some(kind) = chosen {
        let actions =
            app.controls.orders(&app.session, |_| Command::Pass).map(|_| vec![app.controls.form(&app.session, kind)]);
        app.perform(actions);
    }
}
