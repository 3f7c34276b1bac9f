//! Showing what an order, attack or edit would do, before it is given. All of it comes from the rules' own checks.

use super::app::App;
use super::atlas::{Atlas, Token};
use super::board::caption;
use super::controls::{Aim, Gesture, units_of};
use super::editor::{Editor, Tool};
use super::theme::{self, BAD, GOOD};
use crate::grid::{Route, Tile};
use crate::history::Action;
use crate::rules::combat::{Engagement, Preview, blow, engagement, skills, weapons};
use crate::rules::command::{Command, Move, Target, orders};

use crate::rules::formation::{Design, Seating, march, membership};
use crate::rules::movement::footing;
use crate::rules::movement::{group, journey, reach};
use crate::rules::state::{Actor, SideId, UnitId};
use crate::rules::{Battle, Failure, StringEnum, format_number, stats};
use egui::{Align2, Color32, Painter, vec2};

/// Previews are worked out for no more actors than this in a frame.
const MOST_PREVIEWS: usize = 12;

/// What the pointer is told.
#[derive(Default)]
struct Advice {
    lines: Vec<String>,
    refused: bool,
}

impl Advice {
    fn refuse(&mut self, why: impl ToString) {
        (self.lines, self.refused) = (vec![why.to_string()], true);
    }
}

/// As in `62% to hit for 20 (flank)`, and then where the chance comes from.
fn describe_blow(battle: &Battle, attacker: UnitId, target: UnitId, blow: &Preview) -> [String; 2] {
    let percent = |share: f64| format!("{:.0}%", 100.0 * share);
    let parts =
        [(blow.arc.chance_bonus(), "+", blow.arc.as_str()), (blow.cover, "-", "cover"), (blow.support, "-", "support")];
    let parts = parts
        .into_iter()
        .filter(|part| part.0 > 0.0)
        .map(|(share, sign, what)| format!(" {sign} {} {what}", percent(share)));
    let with = if stats::arms(battle, attacker).len() > 1 { format!("{}: ", blow.weapon) } else { String::new() };
    let slope = match battle.state().map.rise(battle[attacker].at, battle[target].at) {
        0 => "",
        1.. => ", downhill",
        _ => ", uphill",
    };
    let halved = if weapons::named(battle, attacker, blow.weapon).is_ok_and(|arm| blow.accuracy < arm.accuracy) {
        " (halved: engaged)"
    } else {
        ""
    };
    let factor =
        Some(blow::counter_factor(battle.state(), battle.rules(), attacker, target)).filter(|&factor| factor != 1.0);
    let counter = factor.map_or(String::new(), |factor| format!("; counters it × {}", format_number(factor)));
    [
        format!(
            "{with}{} to hit for {:.0} of its {:.0} ({}{slope})",
            percent(blow.chance),
            blow.damage,
            stats::hp(battle, target).ceil(),
            blow.arc
        ),
        format!("accuracy {}{halved}{}{counter}", percent(blow.accuracy), parts.collect::<String>()),
    ]
}

impl App {
    fn draw_ghosts(&self, painter: &Painter, atlas: &Atlas, ghosts: impl Iterator<Item = (Token, Tile)>) {
        let mut batch = atlas.batch(painter, 0.6 * self.camera.zoom);
        ghosts.for_each(|(token, tile)| {
            batch.token(Token { opacity: 0.5, ..token }, self.camera.centre_of(tile), self.camera.zoom)
        });
        batch.finish(painter);
    }

    fn draw_seating(
        &self,
        painter: &Painter,
        atlas: &Atlas,
        battle: &Battle,
        seating: &Seating,
        side: SideId,
        shift: Tile,
    ) {
        let ghost = |(index, unit): (usize, &Option<UnitId>)| {
            let placed = seating.placed(index);
            Some((
                Token::new(battle[(*unit)?].kind, side, Some(seating.facing.turned(placed.slot.facing as i32))),
                placed.tile + shift,
            ))
        };
        self.draw_ghosts(painter, atlas, seating.seats.iter().enumerate().filter_map(ghost));
    }

    pub(super) fn draw_preview(&mut self, painter: &Painter, atlas: &Atlas) {
        let battle = self.session.battle();
        let Some(position) = self.pointer.position else { return };
        let tile = self.camera.tile_at(position);
        let resting = Gesture { from: tile, to: tile, dragged: None, secondary: false, shift: false };
        let gesture = self.pointer.unfinished(&self.camera).unwrap_or(resting);
        if !battle.bounds().contains(gesture.from) && gesture.dragged.is_none() {
            return;
        }
        let mut advice = Advice::default();
        match self.is_editing() {
            true => self.preview_edit(painter, atlas, gesture, &mut advice),
            false => self.preview_order(painter, atlas, gesture, &mut advice),
        }

        if !advice.lines.is_empty() {
            let ink = if advice.refused { BAD } else { Color32::WHITE };
            caption(
                painter,
                position + vec2(18.0, 20.0),
                Align2::LEFT_TOP,
                advice.lines.join("\n"),
                ink,
                Color32::from_black_alpha(215),
            );
        }
    }

    fn preview_order(&self, painter: &Painter, atlas: &Atlas, gesture: Gesture, advice: &mut Advice) {
        let (battle, own) = (self.session.battle(), self.controls.own_units(&self.session));
        let pointed = self.controls.unit_at(&self.session, gesture.from);
        let enemy =
            pointed.filter(|&other| own.first().is_some_and(|&unit| !battle.is_friend(battle[unit].side, other)));
        match (self.controls.aim, enemy) {
            (Some(Aim::Attack), _) => {
                self.outline(painter, gesture.area().rect(), BAD);
                advice.lines.push("Drag out the area to attack".to_owned());
            }
            (Some(Aim::Join), _) => match pointed.and_then(|unit| battle[unit].formation()).zip(own.first()) {
                Some((formation, &unit)) => {
                    membership::check_join(battle, formation, unit).map_or_else(|why| advice.refuse(why), drop)
                }
                None => advice.lines.push("Click the formation to join".to_owned()),
            },
            (Some(Aim::Skill(unit, skill)), _) => {
                skills::check_target(battle, unit, skill, Target::Tile(gesture.from))
                    .map_or_else(|why| advice.refuse(why), drop);
            }
            _ if gesture.dragged.is_some() && !gesture.secondary => self.outline(painter, gesture.rect(), GOOD),
            (None, Some(enemy)) if gesture.dragged.is_none() => {
                let attacker = self.controls.attacker(&self.session);
                let striker = attacker
                    .or(own.first().copied().filter(|&unit| own.len() == 1 && stats::weapon(battle, unit).is_some()));
                let blow = striker.and_then(|unit| {
                    let with =
                        self.controls.picked_weapon(unit).and_then(|name| weapons::named(battle, unit, name).ok());
                    Some(describe_blow(
                        battle,
                        unit,
                        enemy,
                        &blow::preview_from(battle, unit, battle[unit].at, enemy, with).ok()?,
                    ))
                });
                advice.lines.extend(blow.into_iter().flatten());
                match attacker {
                    Some(_) => battle
                        .check(&self.controls.attack_on(&self.session, enemy))
                        .map_or_else(|why| advice.refuse(why), drop),
                    None => {
                        self.outline(painter, gesture.area().rect(), BAD);
                        advice.lines.push("Right-click to attack this area".to_owned());
                    }
                }
            }
            (None, _) if pointed.is_none() || gesture.secondary => {
                let actions = self.controls.moves(&self.session, gesture.from, gesture.dragged).unwrap_or_default();
                for action in actions.iter().take(MOST_PREVIEWS) {
                    self.preview_move(painter, atlas, action, advice).unwrap_or_else(|why| advice.refuse(why));
                }
                advice.lines.truncate(2);
            }
            _ => {}
        }
    }

    fn preview_move(
        &self,
        painter: &Painter,
        atlas: &Atlas,
        action: &Action,
        advice: &mut Advice,
    ) -> Result<(), Failure> {
        let battle = self.session.battle();
        let ghost = |unit: UnitId, facing, tile| (Token { facing, ..Token::of(&battle[unit]) }, tile);
        match (action, self.controls.own_actors(&self.session).first()) {
            (Action::Play(Command::Move(Move { to: Some(to), facing, .. })), Some(&Actor::Unit(unit))) => {
                let path = reach::path_for(battle, unit, *to)?;
                self.draw_path(painter, battle[unit].at, &path, path.len());
                let last_step = path.iter().rev().nth(1).unwrap_or(&battle[unit].at).direction_to(*to);
                self.draw_ghosts(painter, atlas, [ghost(unit, facing.or(last_step), *to)].into_iter());
                advice
                    .lines
                    .extend(self.engagement_at(unit, *to).map(|engagement| format!("Ends in {engagement} engagement")));
            }
            (Action::Order(actor @ Actor::Unit(unit), Command::Move(order)), _) => {
                let journey = orders::check_journey(battle, *actor, order)?;
                let mut tiles =
                    journey::path_toward(battle, *unit, journey.via.first().copied().unwrap_or(journey.goal))?
                        .unwrap_or_default();
                let (this_turn, stop) = (tiles.len(), tiles.last().copied().unwrap_or(battle[*unit].at));
                for &waypoint in journey.via.iter().chain([&journey.goal]) {
                    let from = tiles.last().copied().unwrap_or(stop);
                    tiles.extend(Route::over(&footing::of(battle, *unit), from, waypoint).unwrap_or_default().tiles);
                }
                self.draw_path(painter, battle[*unit].at, &tiles, this_turn);
                self.draw_ghosts(painter, atlas, [ghost(*unit, journey.facing, journey.goal)].into_iter());
                let why_not_now = Failure::separate(reach::path_for(battle, *unit, journey.goal))?
                    .err()
                    .filter(|_| journey.via.is_empty());
                advice.lines.extend(why_not_now.map(|why| format!("A standing order: {why}")));
                advice.lines.extend(self.engagement_at(*unit, stop).map(|_| format!("Engagement stops it at {stop}")));
            }
            (Action::Order(actor @ Actor::Formation(formation), Command::Move(order)), _) => {
                let Some(forecast) =
                    march::forecast(battle, *formation, &orders::check_journey(battle, *actor, order)?)?
                else {
                    return Ok(());
                };
                self.draw_path(painter, battle[*formation].anchor, &forecast.route, forecast.this_turn);
                self.draw_seating(painter, atlas, battle, &forecast.at_rest, battle[*formation].side, Tile::default());
                let marching_form = battle.rules().formations[battle[*formation].kind].marches_as;
                let as_form =
                    marching_form.map_or(String::new(), |form| format!(" as {}", battle.rules().formations.name(form)));
                advice.lines.push(if forecast.marches {
                    format!("A march{as_form}: no attacks on the way")
                } else {
                    "Arrives in one move, and may attack".to_owned()
                });
                if forecast.halted_by_contact && !self.controls.fog {
                    advice.lines.push("Halts where its front meets the enemy".to_owned());
                }
            }
            (Action::OrderGroup { units, order, width }, _) if units.len() <= 200 => {
                let (places, facing) = group::places(battle, units, order, *width)?;
                self.draw_ghosts(
                    painter,
                    atlas,
                    units.iter().zip(places).map(|(&unit, tile)| ghost(unit, Some(facing), tile)),
                );
            }
            _ => {}
        }
        Ok(())
    }

    /// How the enemies that the player can see would engage a unit on a tile.
    fn engagement_at(&self, unit: UnitId, tile: Tile) -> Option<Engagement> {
        let battle = self.session.battle();
        let neighbours = tile.neighbours().filter_map(|next| self.controls.unit_at(&self.session, next));
        let holds = neighbours
            .filter(|&other| !battle.is_friend(battle[unit].side, other))
            .filter_map(|enemy| engagement::engages(battle, enemy, tile).ok());
        holds.max().filter(|&engagement| engagement != Engagement::None)
    }

    fn preview_edit(&mut self, painter: &Painter, atlas: &Atlas, gesture: Gesture, advice: &mut Advice) {
        let Editor { tool, side, facing, .. } = self.editor;
        let preview = match tool {
            Tool::Formation(kind) => Some(self.panels.sketches.get(
                &self.session,
                Design::plain(kind),
                &self.editor.troops,
                gesture.dragged.unwrap_or(facing),
                Some(side),
            )),
            _ => None,
        };
        let battle = self.session.battle();
        match (
            tool,
            Editor::held(&self.controls, battle, gesture.from).filter(|_| gesture.dragged.is_some()),
            preview.as_deref(),
        ) {
            _ if gesture.secondary => {
                advice.lines.extend(gesture.dragged.map(|facing| format!("Face {}", facing.name())))
            }
            (Tool::Hand, Some(actor), _) => {
                let moved = units_of(battle, actor)
                    .map(|unit| (Token::of(&battle[unit]), battle[unit].at + (gesture.to - gesture.from)));
                self.draw_ghosts(painter, atlas, moved);
            }
            (Tool::Unit(kind), ..) => self.draw_ghosts(
                painter,
                atlas,
                gesture.rect().tiles().take(2000).map(|tile| (Token::new(kind, side, Some(facing)), tile)),
            ),
            (.., Some(Ok(preview))) => {
                self.draw_seating(painter, atlas, &preview.battle, &preview.seating, side, gesture.from);
                preview
                    .seating
                    .left_out
                    .first()
                    .map(|left| &left.1)
                    .or(preview.refusal.as_ref())
                    .into_iter()
                    .for_each(|why| advice.refuse(why));
            }
            (.., Some(Err(fault))) => advice.refuse(fault),
            (Tool::Terrain(id), ..) => self.outline(
                painter,
                gesture.rect(),
                theme::colour(battle.rules().terrains[id].colour).lerp_to_gamma(Color32::WHITE, 0.4),
            ),
            _ => self.outline(painter, gesture.rect(), if tool == Tool::Eraser { BAD } else { GOOD }),
        }
    }
}
