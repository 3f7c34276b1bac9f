//! What the brush places and paints. Nothing in it moves as it is used.

use egui::{Button, ComboBox, RichText, Slider, Ui};

use super::scenario_form;
use super::widgets::{self, heading, traced};
use crate::grid::Facing;
use crate::history::Action;
use crate::rules::content::{Terrain, UnitType};
use crate::rules::state::SideId;
use crate::rules::{format_number, limits};
use crate::ui::app::App;
use crate::ui::input::brush::Tool;
use crate::ui::input::copying;
use crate::ui::input::keys::Shortcut;
use crate::ui::render::soldiers::Figure;
use crate::ui::theme::{self, BACKDROP, side_ink};

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
    ui.spacing_mut().button_padding.x = 6.0;
    troops(app, ui);
    tools(app, ui);
    ground(app, ui);
    ui.add_space(4.0);
    ui.collapsing("Mixed formation", |ui| {
        ui.small("While any is above 0, a formation is made of these.");
        widgets::roster_sliders(ui, app.session.battle().rules(), &mut app.brush.troops);
    });
    ui.collapsing("Sides, size and seed", |ui| scenario_form::show(app, ui));
}

fn troops(app: &mut App, ui: &mut Ui) {
    let art = app.art();
    let battle = app.session.battle();
    let brush = &mut app.brush;
    let rules = battle.rules();
    brush.side = SideId(brush.side.0.min(battle.state().sides.len() as u32 - 1));
    brush.shape = brush.shape.filter(|&shape| rules.formations.find(shape).is_some());
    brush.troops.retain(|troop| rules.units.find(troop.0).is_some());
    brush.tool = match brush.tool {
        Tool::Unit(id) if rules.units.find(id).is_none() => Tool::Hand,
        Tool::Terrain(id) if rules.terrains.find(id).is_none() => Tool::Hand,
        tool => tool,
    };
    ui.horizontal_wrapped(|ui| {
        for side in battle.sides() {
            let label =
                RichText::new(&battle[side].name).color(if side == brush.side { BACKDROP } else { side_ink(side) });
            traced(&format!("for {}", side.0), ui.selectable_value(&mut brush.side, side, label))
                .on_hover_text("Place troops for this side (Tab)");
        }
    });
    ui.horizontal_wrapped(|ui| {
        for UnitType { about, cost, .. } in rules.units.iter() {
            let figure = Figure::at_rest(art.look(about.id), brush.side, Facing::NE);
            let is_chosen = brush.tool == Tool::Unit(about.id);
            let hint = format!("{}, cost {}\n{}", about.name, format_number(*cost), about.description);
            let token = widgets::token(ui, &art, figure, 53.0, is_chosen);
            let mut name =
                egui::text::LayoutJob::simple(about.name.clone(), egui::FontId::proportional(9.5), theme::TEXT, 52.0);
            (name.wrap.max_rows, name.wrap.break_anywhere, name.halign) = (1, true, egui::Align::Center);
            let strip = token.rect.with_min_y(token.rect.bottom() - 13.0);
            ui.painter().rect_filled(
                strip,
                egui::CornerRadius { nw: 0, ne: 0, sw: 5, se: 5 },
                BACKDROP.gamma_multiply(0.8),
            );
            ui.painter().galley(strip.center_top(), ui.painter().layout_job(name), theme::TEXT);
            if traced(&about.id, token).on_hover_text(hint).clicked() {
                brush.tool = Tool::Unit(about.id);
            }
        }
    });
    let hint = match brush.tool {
        Tool::Unit(id) if brush.shape.is_some() => format!("{}: drag out the front", rules.units.name(id)),
        Tool::Unit(id) => format!("{}: click, or drag to paint", rules.units.name(id)),
        Tool::Hand => "Pick a type above to place it".to_owned(),
        Tool::Stamp => "Click where the copy goes".to_owned(),
        _ => "Drag to paint; Shift fills a box".to_owned(),
    };
    ui.add(egui::Label::new(RichText::new(hint).size(12.0).color(theme::GOLD)).truncate());
    ui.horizontal(|ui| {
        let shown = brush.shape.map_or("Loose", |shape| rules.formations.name(shape));
        let shapes =
            ComboBox::from_id_salt("shape").width(124.0).height(420.0).truncate().selected_text(shown).show_ui(
                ui,
                |ui| {
                    ui.selectable_value(&mut brush.shape, None, "Loose");
                    for about in rules.formations.iter().map(|formation| &formation.about) {
                        traced(
                            &format!("shape {}", about.id),
                            ui.selectable_value(&mut brush.shape, Some(about.id), &about.name),
                        )
                        .on_hover_text(&about.description);
                    }
                },
            );
        traced("shape", shapes.response);
        ui.add_enabled(
            brush.shape.is_some(),
            egui::DragValue::new(&mut brush.ranks).range(1..=16).speed(0.05).suffix(" deep"),
        );
    });
    ComboBox::from_id_salt("facing")
        .width(124.0)
        .selected_text(brush.facing.map_or("Face the enemy".to_owned(), |way| format!("Face {}", way.name())))
        .show_ui(ui, |ui| {
            ui.selectable_value(&mut brush.facing, None, "The enemy");
            Facing::ALL.into_iter().for_each(|way| drop(ui.selectable_value(&mut brush.facing, Some(way), way.name())));
        });
    ui.spacing_mut().slider_width = 124.0;
    ui.add(Slider::new(&mut brush.size, 1..=9).text("brush"));
}

fn tools(app: &mut App, ui: &mut Ui) {
    ui.horizontal(|ui| {
        for (tool, label) in [(Tool::Hand, "Move"), (Tool::Eraser, "Remove")] {
            if traced(label, ui.add(widgets::toggle(label, app.brush.tool == tool))).clicked() {
                app.brush.tool = tool;
            }
        }
        if ui
            .add(widgets::toggle("Copy", app.brush.tool == Tool::Stamp))
            .on_hover_text("The selection (Ctrl+D)")
            .clicked()
        {
            app.obey(Shortcut::Copy);
        }
        let battle = app.session.battle();
        let from = app.brush.side;
        let to = SideId((from.0 + 1) % battle.state().sides.len() as u32);
        let button = ui.add_enabled(from != to && battle.occupancy().living(from) > 0, Button::new("Mirror"));
        if traced("Mirror", button)
            .on_hover_text(format!("{} gets the image of {}'s army", battle[to].name, battle[from].name))
            .clicked()
        {
            app.perform(Ok(copying::mirrored(battle, from, to).into_iter().map(Action::Edit).collect()));
        }
    });
}

fn ground(app: &mut App, ui: &mut Ui) {
    heading(ui, "Ground");
    let battle = app.session.battle();
    let brush = &mut app.brush;
    ui.horizontal_wrapped(|ui| {
        for Terrain { about, colour, .. } in battle.rules().terrains.iter() {
            let tool = Tool::Terrain(about.id);
            let fill = theme::colour(*colour).lerp_to_gamma(BACKDROP, 0.45);
            let button = if brush.tool == tool {
                widgets::toggle(&about.name, true)
            } else {
                Button::new(&about.name).fill(fill)
            };
            if traced(&about.id, ui.add(button))
                .on_hover_text(format!("{}\n{}", about.name, about.description))
                .clicked()
            {
                brush.tool = tool;
            }
        }
    });
    heading(ui, "Height");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        for level in 0..=limits::LEVEL {
            traced(
                &format!("level {level}"),
                ui.selectable_value(&mut brush.tool, Tool::Level(level), level.to_string()),
            );
        }
    });
    if traced("Generate a map", ui.button("Generate a map")).on_hover_text("Each click gives another").clicked() {
        let edits = copying::generated(battle, battle.state().settings.seed.wrapping_add(app.session.game.revision()));
        app.perform(edits.map(|edits| edits.into_iter().map(Action::Edit).collect()));
    }
}
