//! Set up: placing the troops and painting the ground that battles begin from.

use crate::ui::intent::{GameIntent, Intents};
use crate::ui::panels::challenge_card::ChallengeCard;
use crate::ui::panels::challenge_form::ChallengeForm;
use crate::ui::panels::formation_form::FormationForm;
use crate::ui::panels::layout::{CARD_PADDING, MARGIN, PALETTE_WIDTH, TOP_BAR_HEIGHT};
use crate::ui::panels::painter::Painter;
use crate::ui::panels::palette::Palette;
use crate::ui::panels::widgets;
use crate::ui::view::View;
use egui::{Align2, vec2};

#[derive(Default)]
pub struct SetUpMode {
    pub palette: Palette,
    formation_form: FormationForm,
    challenge_card: ChallengeCard,
    pub challenge_form: ChallengeForm,
    pub painter: Option<Painter>,
}

impl SetUpMode {
    pub fn show(&mut self, context: &egui::Context, view: View, intents: &mut Intents) {
        let screen = context.content_rect().shrink(MARGIN);
        widgets::card(context, "fight", Align2::RIGHT_TOP, screen.right_top(), |ui| {
            if widgets::main_button(ui, "Fight", vec2(84.0, 22.0)).on_hover_text("Enter").clicked() {
                intents.push(GameIntent::Fight);
            }
        });

        self.formation_form.show(context, view, intents);

        let corner = screen.min + vec2(0.0, TOP_BAR_HEIGHT - MARGIN);
        let height = screen.height() - TOP_BAR_HEIGHT - MARGIN;
        widgets::card(context, "palette", Align2::LEFT_TOP, corner, |ui| {
            ui.set_width(PALETTE_WIDTH - CARD_PADDING);
            widgets::scrolled(ui, "palette", height, |ui| {
                self.palette.show(ui, view, intents);
                if view.games().attempt.is_none() {
                    self.challenge_form.show(ui, view, intents);
                }
            });
        });

        if let Some(original) = self.challenge_card.show_in_set_up(context, view, intents) {
            self.painter = Some(Painter::new(view.battle(), original));
        }
        if let Some(painter) = &mut self.painter
            && !painter.show(context, view, intents)
        {
            self.painter = None;
        }
    }
}
