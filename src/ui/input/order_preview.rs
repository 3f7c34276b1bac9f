//! Previews what a gesture would do during a battle.

use crate::history::Action;
use crate::rules::combat::{blow, weapons};
use crate::rules::formation::membership;
use crate::rules::state::UnitId;
use crate::rules::{Battle, stats};
use crate::ui::documents::games::Games;
use crate::ui::input::actors::units_of;
use crate::ui::input::controls::{Aim, Controls};
use crate::ui::input::forecast::forecast_attack;
use crate::ui::input::gesture::Gesture;
use crate::ui::input::guides::route_through;
use crate::ui::input::hit_text::describe_attack;
use crate::ui::input::move_preview::preview_move;
use crate::ui::input::previews::Preview;
use crate::ui::input::skills::preview_skill;
use crate::ui::render::canvas::Ink;
use crate::ui::render::marks::Mark;
use crate::ui::theme::HOSTILE_INK;

/// Routes are worked out for no more actors than this.
const MAX_ROUTES: usize = 12;
/// Each actor's move adds lines to the tooltip, and only the first few are kept.
const MAX_MOVE_LINES: usize = 2;

impl Preview {
    pub fn of_order(games: &Games, controls: &Controls, gesture: &Gesture) -> Self {
        let battle = games.visible_battle();
        let own_units = controls.own_units(games);
        let pointed = battle.unit_at(gesture.from);

        let mut preview = Self::default();
        if let Some(aim) = controls.aim {
            preview.show_aim(games, controls, aim, &own_units, gesture);
        } else if gesture.is_drag() && !gesture.secondary {
            preview.marks.push(Mark::Area(gesture.rect(), Ink::WHITE));
        } else if !gesture.is_drag()
            && !gesture.command
            && let Some(other) = pointed
            && let Some(&unit) = own_units.first()
            && !battle.is_friend(battle[unit].side, other)
        {
            preview.show_attack(games, controls, &own_units, other);
        } else if pointed.is_none() || gesture.secondary || gesture.command {
            let actions = controls.move_actions(games, gesture).unwrap_or_default();
            preview.show_moves(battle, &own_units, &actions);
        }
        preview
    }

    fn show_aim(&mut self, games: &Games, controls: &Controls, aim: Aim, own_units: &[UnitId], gesture: &Gesture) {
        match aim {
            Aim::Attack => {
                self.marks.push(Mark::Area(gesture.area().rect(), HOSTILE_INK));
                self.add_line("Drag out the area to attack");
            }
            Aim::Join => self.show_join(games.visible_battle(), own_units, gesture),
            Aim::Skill(skill) => *self = preview_skill(games, controls, skill, gesture.from),
        }
    }

    fn show_join(&mut self, battle: &Battle, own_units: &[UnitId], gesture: &Gesture) {
        if let Some(pointed) = battle.unit_at(gesture.from)
            && let Some(formation) = battle[pointed].formation()
            && let Some(&newcomer) = own_units.first()
        {
            if let Err(reason) = membership::check_join(battle, formation, newcomer) {
                self.refuse(reason);
            }
        } else {
            self.add_line("Click the formation to join");
        }
    }

    fn show_attack(&mut self, games: &Games, controls: &Controls, own_units: &[UnitId], enemy: UnitId) {
        let battle = games.visible_battle();
        if let Some(attacker) = controls.attacker(games) {
            // The unit would strike at once, so there is no route to show.
            self.show_hit_chance(battle, controls, attacker, enemy);
            if let Err(reason) = battle.check(&controls.attack_command(games, enemy)) {
                self.refuse(reason);
            }
            return;
        }

        if let [unit] = *own_units
            && stats::weapon(battle, unit).is_some()
        {
            self.show_hit_chance(battle, controls, unit, enemy);
        }
        for actor in controls.own_actors(games).into_iter().take(MAX_ROUTES) {
            let tiles = route_through(battle, actor, [battle[enemy].at]);
            self.marks.push(Mark::Route { tiles, ink: HOSTILE_INK });
        }

        if self.lines.is_empty() {
            let target = battle.state().mover(enemy);
            let orders = controls.attack_orders(games, enemy).unwrap_or_default();
            let enemies: Vec<UnitId> = units_of(battle, target).collect();
            match forecast_attack(battle, own_units, &enemies, &orders) {
                Some(lines) => self.lines = lines,
                None => self.add_line(format!("Attack {}", battle.label(target))),
            }
        }
    }

    fn show_hit_chance(&mut self, battle: &Battle, controls: &Controls, attacker: UnitId, enemy: UnitId) {
        let weapon = controls.picked_weapon(attacker).and_then(|name| weapons::named(battle, attacker, name).ok());
        if let Ok(attack) = blow::preview_from(battle, attacker, battle[attacker].at, enemy, weapon) {
            self.lines.extend(describe_attack(battle, attacker, enemy, &attack));
        }
    }

    fn show_moves(&mut self, battle: &Battle, own_units: &[UnitId], actions: &[Action]) {
        // A change of width comes before its Move. It is made on a copy, so that the Move is shown in the new shape.
        let mut resized = None;
        for action in actions.iter().take(MAX_ROUTES) {
            if let Action::Params(formation, _) = action {
                let mut copy = battle.copy_for_side(battle[*formation].side);
                resized = match action.perform(&mut copy) {
                    Ok(_) => Some(copy),
                    Err(_) => None,
                };
            }
            if let Err(reason) = preview_move(self, resized.as_ref().unwrap_or(battle), own_units, action) {
                self.refuse(reason);
            }
        }
        self.lines.truncate(MAX_MOVE_LINES);
    }
}
