//! What the brush places and paints. Nothing in the palette moves as it is used.

use crate::grid::Facing;
use crate::lab::challenge::{PLAYER, Terms};
use crate::rules::content::{Ruleset, Terrain, UnitType};
use crate::rules::state::SideId;
use crate::rules::{Battle, format_number, limits};
use crate::ui::input::brush::{Brush, Tool};
use crate::ui::input::copying;
use crate::ui::intent::{FieldIntent, Intents, WindowIntent};
use crate::ui::panels::scenario_form::ScenarioForm;
use crate::ui::panels::troops;
use crate::ui::panels::widgets::{self, heading, traced};
use crate::ui::render::art::Art;
use crate::ui::render::soldiers::Figure;
use crate::ui::theme::{self, BACKDROP, GOLD, TEXT, side_ink};
use crate::ui::view::View;
use egui::text::LayoutJob;
use egui::{Align, Align2, Button, ComboBox, CornerRadius, DragValue, FontId, Label, RichText, Slider, Ui, vec2};

const TOKEN_SIZE: f32 = 53.0;
const LIST_WIDTH: f32 = 124.0;
const SHOPPING_HELP: &str = "Pick a type, and drag out its front inside the gold zone. Then set its men and its stance in the \
                             card below the field, and press Enter to watch.";

const DESIGN_HELP: &str =
    "Select your formation to set its men, its shape and its stance, and press Enter to watch. Gold takes fewer men.";

#[derive(Default)]
pub struct Palette {
    pub brush: Brush,
    form: ScenarioForm,
}

impl Palette {
    /// Drops the sides, size and seed that were typed and not applied.
    pub fn forget_draft(&mut self) {
        self.form = ScenarioForm::default();
    }

    pub fn show(&mut self, ui: &mut Ui, view: View, intents: &mut Intents) {
        let battle = view.battle();
        let brush = &mut self.brush;
        drop_what_is_gone(brush, battle);
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        ui.spacing_mut().button_padding.x = 6.0;

        if let Some(terms) = view.terms() {
            return show_shop(ui, view, &terms, brush, intents);
        }
        ui.horizontal_wrapped(|ui| choose_side(ui, battle, brush));
        ui.horizontal_wrapped(|ui| {
            for unit in battle.rules().units.iter() {
                unit_button(ui, &view.field.art, unit, brush);
            }
            new_unit_button(ui, battle.rules(), brush, intents);
        });
        ui.add(Label::new(RichText::new(hint(battle.rules(), brush)).size(12.0).color(GOLD)).truncate());
        ui.horizontal(|ui| choose_shape(ui, battle.rules(), brush));
        choose_facing(ui, brush);
        ui.spacing_mut().slider_width = LIST_WIDTH;
        ui.add(Slider::new(&mut brush.size, 1..=9).text("brush"));
        ui.horizontal(|ui| {
            tool_buttons(ui, brush, intents);
            mirror_button(ui, battle, brush, intents);
        });
        choose_ground(ui, view, brush, intents);

        ui.add_space(4.0);
        ui.collapsing("Mixed formation", |ui| {
            ui.small("A new formation gets these troops, unless all are at 0.");
            troops::roster_sliders(ui, battle.rules(), &mut brush.troops);
        });
        ui.collapsing("Sides, size and seed", |ui| self.form.show(ui, view, intents));
    }
}

/// In a challenge, the palette has only what is for sale.
fn show_shop(ui: &mut Ui, view: View, terms: &Terms, brush: &mut Brush, intents: &mut Intents) {
    let rules = view.rules();
    brush.side = PLAYER;
    heading(ui, "Troops for sale");
    for &(id, most) in &terms.units {
        let unit = &rules.units[id];
        ui.horizontal(|ui| {
            unit_button(ui, &view.field.art, unit, brush);
            ui.vertical(|ui| {
                let limit = most.map(|most| format!(", and you have {most}")).unwrap_or_default();
                ui.label(RichText::new(format!("{} each{limit}", format_number(unit.cost))).color(TEXT));
                ui.add(Label::new(RichText::new(&unit.about.description).small()).wrap());
            });
        });
    }
    if terms.task.is_some() {
        // The men of a design challenge are on the field already.
        ui.horizontal(|ui| tool_buttons(ui, brush, intents));
        ui.add(Label::new(RichText::new(DESIGN_HELP).small()).wrap());
        return;
    }
    ui.add(Label::new(RichText::new(hint(rules, brush)).size(12.0).color(GOLD)).truncate());
    ui.horizontal(|ui| choose_shape(ui, rules, brush));
    choose_facing(ui, brush);
    ui.horizontal(|ui| tool_buttons(ui, brush, intents));
    ui.add(Label::new(RichText::new(SHOPPING_HELP).small()).wrap());
}

/// A reload or an edit may have taken away the side, the shape or the type that the brush has.
fn drop_what_is_gone(brush: &mut Brush, battle: &Battle) {
    let rules = battle.rules();
    brush.side = SideId(brush.side.0.min(battle.state().sides.len() as u32 - 1));
    brush.shape = brush.shape.filter(|&shape| rules.formations.find(shape).is_some());
    brush.troops.retain(|&(kind, _)| rules.units.find(kind).is_some());
    brush.tool = match brush.tool {
        Tool::Unit(id) if rules.units.find(id).is_none() => Tool::Hand,
        Tool::Terrain(id) if rules.terrains.find(id).is_none() => Tool::Hand,
        tool => tool,
    };
}

fn choose_side(ui: &mut Ui, battle: &Battle, brush: &mut Brush) {
    for side in battle.sides() {
        let colour = if side == brush.side { BACKDROP } else { side_ink(side) };
        let choice = ui.selectable_value(&mut brush.side, side, RichText::new(&battle[side].name).color(colour));
        traced(&format!("for {}", side.0), choice).on_hover_text("Place troops for this side. Tab goes to the next.");
    }
}

fn unit_button(ui: &mut Ui, art: &Art, unit: &UnitType, brush: &mut Brush) {
    let about = &unit.about;
    let figure = Figure::at_rest(art.look(about.id), brush.side, Facing::NE);
    let token = troops::token(ui, art, figure, TOKEN_SIZE, brush.tool == Tool::Unit(about.id));

    let mut name = LayoutJob::simple(about.name.clone(), FontId::proportional(9.5), TEXT, TOKEN_SIZE - 1.0);
    name.wrap.max_rows = 1;
    name.wrap.break_anywhere = true;
    name.halign = Align::Center;
    let strip = token.rect.with_min_y(token.rect.bottom() - 13.0);
    ui.painter().rect_filled(strip, CornerRadius { nw: 0, ne: 0, sw: 5, se: 5 }, BACKDROP.gamma_multiply(0.8));
    ui.painter().galley(strip.center_top(), ui.painter().layout_job(name), TEXT);
    let corner = token.rect.right_top() + vec2(-3.0, 2.0);
    ui.painter().text(corner, Align2::RIGHT_TOP, format_number(unit.cost), theme::bold(10.5), GOLD);

    let hint = format!("{}, cost {}\n{}", about.name, format_number(unit.cost), about.description);
    if traced(&about.id, token).on_hover_text(hint).clicked() {
        brush.tool = Tool::Unit(about.id);
    }
}

fn new_unit_button(ui: &mut Ui, rules: &Ruleset, brush: &Brush, intents: &mut Intents) {
    let picked = if let Tool::Unit(id) = brush.tool { rules.units.find(id) } else { None };
    let Some(original) = picked.or(rules.units.iter().next()) else { return };
    let button = ui.add_sized([TOKEN_SIZE, TOKEN_SIZE], Button::new(RichText::new("New\nunit…").size(11.5)));
    if traced("New unit", button).on_hover_text(format!("Make a unit, starting from {}", original.about.name)).clicked()
    {
        intents.push(WindowIntent::EditUnit(original.about.id));
    }
}

fn hint(rules: &Ruleset, brush: &Brush) -> String {
    match brush.tool {
        Tool::Unit(id) if brush.shape.is_some() => format!("{}: drag out the front", rules.units.name(id)),
        Tool::Unit(id) => format!("{}: click, or drag to paint", rules.units.name(id)),
        Tool::Hand => "Pick a type of troops to place.".to_owned(),
        Tool::Stamp => "Click where the copy goes".to_owned(),
        Tool::Eraser => "Click or drag over troops to remove".to_owned(),
        Tool::Terrain(_) | Tool::Level(_) => "Drag to paint; Shift fills a box".to_owned(),
    }
}

fn choose_shape(ui: &mut Ui, rules: &Ruleset, brush: &mut Brush) {
    let title = brush.shape.map_or("Loose", |shape| rules.formations.name(shape));
    let list = ComboBox::from_id_salt("shape").width(LIST_WIDTH).height(420.0).truncate().selected_text(title);
    let list = list.show_ui(ui, |ui| {
        ui.selectable_value(&mut brush.shape, None, "Loose");
        for formation in rules.formations.iter() {
            let about = &formation.about;
            let choice = ui.selectable_value(&mut brush.shape, Some(about.id), &about.name);
            traced(&format!("shape {}", about.id), choice).on_hover_text(&about.description);
        }
    });
    traced("shape", list.response);
    ui.add_enabled(brush.shape.is_some(), DragValue::new(&mut brush.ranks).range(1..=16).speed(0.05).suffix(" deep"));
}

fn choose_facing(ui: &mut Ui, brush: &mut Brush) {
    let title = format!("Face {}", brush.facing.map_or("the enemy", Facing::name));
    ComboBox::from_id_salt("facing").width(LIST_WIDTH).selected_text(title).show_ui(ui, |ui| {
        ui.selectable_value(&mut brush.facing, None, "The enemy");
        for facing in Facing::ALL {
            ui.selectable_value(&mut brush.facing, Some(facing), facing.name());
        }
    });
}

fn tool_buttons(ui: &mut Ui, brush: &mut Brush, intents: &mut Intents) {
    for (tool, label) in [(Tool::Hand, "Move"), (Tool::Eraser, "Remove")] {
        if traced(label, ui.add(widgets::toggle(label, brush.tool == tool))).clicked() {
            brush.tool = tool;
        }
    }
    let copy = ui.add(widgets::toggle("Copy", brush.tool == Tool::Stamp));
    if copy.on_hover_text("Place a copy of the selected troops.").clicked() {
        intents.push(FieldIntent::CopySelection);
    }
}

fn mirror_button(ui: &mut Ui, battle: &Battle, brush: &Brush, intents: &mut Intents) {
    let from = brush.side;
    let to = SideId((from.0 + 1) % battle.state().sides.len() as u32);
    let mirror = ui.add_enabled(from != to && battle.occupancy().living(from) > 0, Button::new("Mirror"));
    let hint = format!("Replace {}'s army by a mirror image of {}'s.", battle[to].name, battle[from].name);
    if traced("Mirror", mirror).on_hover_text(hint).clicked() {
        intents.push(copying::mirrored(battle, from, to));
    }
}

fn choose_ground(ui: &mut Ui, view: View, brush: &mut Brush, intents: &mut Intents) {
    heading(ui, "Ground");
    ui.horizontal_wrapped(|ui| {
        for Terrain { about, colour, .. } in view.rules().terrains.iter() {
            let tool = Tool::Terrain(about.id);
            let button = if brush.tool == tool {
                widgets::toggle(&about.name, true)
            } else {
                Button::new(&about.name).fill(theme::colour(*colour).lerp_to_gamma(BACKDROP, 0.45))
            };
            let hint = format!("{}\n{}", about.name, about.description);
            if traced(&about.id, ui.add(button)).on_hover_text(hint).clicked() {
                brush.tool = tool;
            }
        }
    });

    heading(ui, "Height");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        for level in 0..=limits::LEVEL {
            let choice = ui.selectable_value(&mut brush.tool, Tool::Level(level), level.to_string());
            traced(&format!("level {level}"), choice);
        }
    });

    if widgets::button(ui, "Generate a map").on_hover_text("Each click gives another map.").clicked() {
        let seed = view.battle().state().settings.seed.wrapping_add(view.game().revision());
        intents.push(copying::generated(view.battle(), seed));
    }
}
