//! Why things are as they are.

use super::widgets::{self, heading};
use crate::grid::Tile;
use crate::lab::describe_modifiers;
use crate::rules::combat::{Engagement, attack, engagement, weapons};
use crate::rules::command::autoplay;
use crate::rules::content::{Id, ModifierKind, Slope, Stat, split_id};
use crate::rules::formation::by_precedence;
use crate::rules::movement::{footing, reach};
use crate::rules::state::{Actor, Order, Seat, Topic, UnitId};
use crate::rules::stats::{StatSource, modifiers};
use crate::rules::{Battle, Refusal, StringEnum, format_number, stats};
use crate::ui::app::App;
use crate::ui::render::soldiers::Figure;
use crate::ui::theme::{BAD, GOOD, side_ink};
use egui::{RichText, Ui};

pub fn show(app: &mut App, ui: &mut Ui) {
    let art = app.art();
    let battle = app.session.view();
    let tile = app.pointer.position.map(|position| app.camera.tile_at(position));
    let hovered = tile.and_then(|tile| battle.unit_at(tile));
    if app.session.game.record().steps.is_empty()
        && battle.turn() == 1
        && hovered.is_none()
        && app.controls.aim.is_none()
    {
        welcome(app, ui);
    }
    if let Some(tile) = tile {
        describe_tile(app, ui, tile);
    }
    let selected = app.controls.selection.first().copied();
    let Some(unit) = hovered.or(selected) else {
        return drop(ui.weak("Point at a unit or select one to see its numbers."));
    };
    ui.horizontal(|ui| {
        widgets::token(ui, &art, Figure::of(&art, &battle[unit]), 38.0, false);
        ui.vertical(|ui| {
            ui.label(RichText::new(battle.label(Actor::Unit(unit))).strong().color(side_ink(battle[unit].side)));
            let health = format!(
                "{} / {}",
                format_number(stats::hp(battle, unit)),
                format_number(stats::value(battle, unit, Stat::Hitpoints))
            );
            ui.label(format!(
                "{} · {} · health {health}",
                battle[battle[unit].side].name,
                battle.kind_of(unit).category
            ));
        });
    });
    ui.weak(&battle.kind_of(unit).about.description);
    for actor in [Actor::Unit(unit)].into_iter().chain(battle[unit].formation().map(Actor::Formation)) {
        widgets::gauges(ui, battle, actor, false);
        let reasons = [Topic::Role(actor), Topic::LogEntry(actor)].map(|topic| battle.state().reasons.get(&topic));
        reasons
            .into_iter()
            .flatten()
            .for_each(|why| drop(ui.label(RichText::new(crate::rules::capitalised(why)).italics())));
    }
    describe_state(battle, ui, unit);
    if let Some(seat) = battle[unit].seat {
        describe_seat(battle, ui, unit, seat);
    }
    describe_weapons(battle, ui, unit);
    heading(ui, "Stats");
    let custom = battle.rules().stats.iter().map(|stat| Stat::Custom(stat.about.id));
    Stat::BUILT_IN.iter().map(|entry| entry.0).chain(custom).for_each(|stat| describe_stat(battle, ui, unit, stat));
}

fn welcome(app: &App, ui: &mut Ui) {
    let scenario = &app.session.opened.scenario;
    for text in [RichText::new(&scenario.name).heading(), RichText::new(&scenario.description)] {
        if !text.is_empty() {
            ui.label(text);
        }
    }

    let on_disk = app.session.library.mods.values().find_map(|source| source.folder.as_ref()?.parent());
    ui.label(
        on_disk.map_or(
            "Run `acies copy base` in this folder, edit a file in mods/base and save: the battle changes as you watch."
                .to_owned(),
            |folder| format!("Edit a Lua file under {} and save: the battle changes as you watch.", folder.display()),
        ),
    );
    ui.separator();
}

fn describe_tile(app: &App, ui: &mut Ui, tile: Tile) {
    let battle = app.session.view();
    let Some(terrain) = battle.terrain_at(tile) else { return };
    let priced = |cost: Option<u32>| cost.map_or("impassable".to_owned(), |cost| format!("costs {cost}"));
    let cost = priced(terrain.cost_for(&[]).map(u32::from));
    let level = battle.state().map.level(tile);
    let listed = |what: &str, classes: &[Id]| {
        (!classes.is_empty())
            .then(|| format!("{what} {}", classes.iter().map(Id::as_str).collect::<Vec<_>>().join(" and ")))
    };
    let by_class: Vec<String> = terrain.costs.iter().map(|(class, cost)| format!("{cost} for {class}")).collect();
    let traits = [
        (!by_class.is_empty()).then(|| by_class.join(", ")),
        listed("closed to", &terrain.closed_to),
        listed("open to", &terrain.open_to),
        (level > 0).then(|| format!("elevation {level}")),
        terrain.hides.then(|| "hides".to_owned()),
        (terrain.cover > 0.0).then(|| format!("cover {}", format_number(terrain.cover))),
    ];
    ui.label(format!(
        "{tile} {}: {}",
        terrain.about.name,
        [cost].into_iter().chain(traits.into_iter().flatten()).collect::<Vec<_>>().join(", ")
    ));
    for Slope { about, .. } in battle.rules().slopes.iter().filter(|_| level > 0) {
        ui.weak(format!("{}: {}", about.name, about.description));
    }
    if let Some(&unit) = app.controls.selection.first() {
        let from = tile.direction_to(battle[unit].at).map_or(tile, |back| tile.step(back));
        let own = priced(footing::of(battle, unit).step(from, tile));
        if own != priced(terrain.cost_for(&[]).map(u32::from)) && from != tile {
            ui.label(format!("For {}, from {from}: {own}", battle.label(unit.into())));
        }
    }
    let mover =
        app.controls.selection.first().filter(|&&unit| app.controls.selection.len() == 1 && !battle[unit].turn.moved);
    if let Some(Err(why)) =
        mover.filter(|_| battle.unit_at(tile).is_none()).map(|&unit| reach::path_for(battle, unit, tile))
    {
        ui.colored_label(BAD, format!("Out of reach: {why}"));
    }
    ui.separator();
}

fn describe_state(battle: &Battle, ui: &mut Ui, unit: UnitId) {
    let stance =
        autoplay::stance_of(battle, Actor::Unit(unit)).map_or("none", |stance| battle.rules().stances.name(stance));
    let order = match battle.state().order_of(battle.state().mover(unit)) {
        Some(Order::Move(journey)) if journey.withdraws => format!(" · Withdraw to {}", journey.goal),
        Some(Order::Move(journey)) => format!(" · Move to {}", journey.goal),
        Some(Order::Attack { assault, .. }) => format!(" · Attack around {}", assault.area.centre),
        None => String::new(),
    };
    ui.label(format!("Roll {} · {stance}{order}", format_number(battle[unit].turn.roll)));
    let engagers: Vec<String> = engagement::engagers(battle, unit)
        .unwrap_or_default()
        .into_iter()
        .map(|enemy| battle.label(Actor::Unit(enemy)))
        .collect();
    if let Ok(engagement @ (Engagement::Partial | Engagement::Full)) = engagement::strongest_on(battle, unit) {
        ui.colored_label(BAD, format!("In {engagement} engagement with {}", engagers.join(", ")));
    }
    if let Err(
        why @ (Refusal::Marching | Refusal::Spent(_) | Refusal::FormationForbids(_) | Refusal::StatusForbids(_)),
    ) = attack::check_can_attack(battle, unit)
    {
        ui.colored_label(BAD, format!("Cannot attack: {why}"));
    }
    for status in &battle[unit].statuses {
        let until = status.last_turn.map_or(String::new(), |turn| format!(", through turn {turn}"));
        let about = &battle.rules().statuses[status.id].about;
        ui.horizontal_wrapped(|ui| {
            ui.label(format!("{}{until}", about.name));
            ui.weak(&about.description);
        });
    }
    let counters: Vec<String> = battle
        .kind_of(unit)
        .counters
        .iter()
        .map(|(class, factor)| format!("{class} × {}", format_number(*factor)))
        .collect();
    if !counters.is_empty() {
        ui.label(format!("Counters {}", counters.join(", ")));
    }
}

/// Only where the stats do not say it all.
fn describe_weapons(battle: &Battle, ui: &mut Ui, unit: UnitId) {
    if battle
        .kind_of(unit)
        .weapons
        .iter()
        .all(|weapon| weapon.name == weapon.kind.as_str() && weapon.stats.is_empty() && weapon.ammo.is_none())
    {
        return;
    }
    heading(ui, "Weapons");
    for (index, arm) in stats::arms(battle, unit).iter().enumerate() {
        let mut parts = Vec::new();
        for damage in &arm.damages {
            let kind = split_id(damage.armour.name()).1.trim_end_matches("_armour");
            parts.push(format!("{} {kind}", format_number(damage.amount)));
        }
        parts.push(if arm.min_range > 1 {
            format!("range {} to {}", arm.min_range, arm.range)
        } else {
            format!("range {}", arm.range)
        });
        parts.push(format!("accuracy {}", format_number(arm.accuracy)));
        parts.extend((arm.attack_rate != 1.0).then(|| format!("{} a turn", format_number(arm.attack_rate))));
        parts.extend(weapons::ammo(battle, unit, arm.name).map(|left| format!("{left} left")));
        let text = RichText::new(format!("{} ({}): {}", arm.name, arm.kind, parts.join(", ")));
        ui.label(if !arm.usable {
            text.weak()
        } else if index == 0 {
            text.strong()
        } else {
            text
        })
        .on_hover_text("The stats below are those of the first. Each attack uses the one that does most harm.");
    }
}

fn describe_seat(battle: &Battle, ui: &mut Ui, unit: UnitId, Seat { formation, slot }: Seat) {
    let body = &battle[formation];
    let kind = battle.kind_of(unit);
    let form = &battle.rules().formations[body.form];
    let marching = if body.form == body.kind {
        String::new()
    } else {
        format!("{}, marching as ", battle.rules().formations.name(body.kind))
    };
    heading(ui, format!("{marching}{} of {}", form.about.name, body.members().count()));
    ui.label(format!("Bonus: {}\nPenalty: {}", describe_modifiers(&form.bonus), describe_modifiers(&form.penalty)));
    let earlier = body.members().filter(|&other| by_precedence(battle.kind_of(other), kind).is_lt()).count();
    let accepts: Vec<&str> = body.slots[slot].accepts.categories().map(StringEnum::as_str).collect();
    let classes: Vec<&str> = body.slots[slot].classes.iter().map(Id::as_str).collect();
    let of_class = if classes.is_empty() { String::new() } else { format!(" of the class {}", classes.join(" or ")) };
    let own = &battle.rules().formations[body.kind];
    own.params_given(&body.params).iter().for_each(|(name, value)| drop(ui.label(format!("{name}: {value}"))));
    own.turn_rate.iter().for_each(|rate| drop(ui.label(format!("Turns {}° a move at most", 45 * rate))));
    let rules: Vec<&str> = form.slot_rules.iter().map(|&rule| battle.rules().slot_rules.name(rule)).collect();
    let by_rules = if rules.is_empty() { String::new() } else { format!(" and that {} allows", rules.join(", ")) };
    ui.label(format!(
        "Slot {} of {}, for {}{of_class}. As {} of cost {}, its type chose after {earlier} others, took the first free slots that accept it{by_rules}, and shared them out for the least walk.",
        slot + 1, body.slots.len(), accepts.join(" or "), kind.category, format_number(kind.cost),
    ));
    if !battle.state().in_place(unit) {
        ui.colored_label(
            BAD,
            format!(
                "{} steps from its slot, so it has the penalty but not the bonus.",
                battle[unit].at.distance(body.slot_tile(slot))
            ),
        );
    }
}

/// As in `melee armour 6 (from 5, +20% Box)`, with where each part was written.
fn describe_stat(battle: &Battle, ui: &mut Ui, unit: UnitId, stat: Stat) {
    let value = stats::value(battle, unit, stat);
    let base = modifiers::base(battle.state(), battle.rules(), unit, stat);
    let reasons = modifiers::reasons(battle.state(), battle.rules(), unit, stat);
    if value == 0.0 && base == 0.0 {
        return;
    }
    let rules = battle.rules();
    let own = &battle.kind_of(unit).about;
    let bare = split_id(stat.name()).1;
    let field = [bare, bare.rsplit('_').next().unwrap_or(bare)].into_iter().find(|field| own.has(field));
    let main = battle.kind_of(unit).weapons.iter().find(|weapon| weapon.name == stats::arms(battle, unit)[0].name);
    let field = main.and_then(|weapon| weapon.stat(stat)).map(|_| "weapons").or(field);
    let mut parts =
        vec![(format_number(base), field.map_or("the default".to_owned(), |field| own.origin_of(field).to_string()))];
    parts.extend(reasons.iter().map(|(source, modifier)| {
        let (about, field, prefix) = match *source {
            StatSource::Formation(id) => (&rules.formations[id].about, modifier.kind.as_str(), ""),
            StatSource::Slot(id) => (&rules.formations[id].about, "slots", "slot in "),
            StatSource::Meter(id) => (&rules.meters[id].about, modifier.kind.as_str(), ""),
            StatSource::Status(id) => (&rules.statuses[id].about, modifier.kind.as_str(), ""),
        };
        let takes_all = value == 0.0 && modifier.kind == ModifierKind::Penalty && modifier.value > 1.0;
        let amount = if takes_all { "all lost to".to_owned() } else { modifier.signed() };
        (format!("{amount} {prefix}{}", about.name), about.origin_of(field).to_string())
    }));
    let name = format!("{} {}", bare.replace('_', " "), format_number(value));
    if reasons.is_empty() {
        return drop(ui.label(name).on_hover_ui(|ui| origin(ui, &parts[0].1)));
    }
    let sum = parts.iter().map(|part| part.0.as_str()).collect::<Vec<_>>().join(", ");
    ui.colored_label(if value >= base { GOOD } else { BAD }, format!("{name} (from {sum})"));
    ui.indent(stat.name(), |ui| parts.iter().for_each(|part| origin(ui, &part.1)));
}

fn origin(ui: &mut Ui, place: &str) {
    if place.contains(':') {
        widgets::link(ui, place)
    } else {
        ui.label(RichText::new(place).size(10.5).weak());
    }
}
