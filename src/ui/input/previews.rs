//! What an order, attack or edit would do, before it is given. All of it comes from the rules' own checks.

use super::brush::{self, Brush, Tool};
use super::controls::{Aim, Controls, Gesture, units_of};
use super::{forecast, guides};
use crate::grid::{Facing, Rect, Tile};
use crate::history::{Action, Edit};
use crate::rules::combat::{Engagement, Preview as Blow, blow, engagement, sight, skills, weapons};
use crate::rules::command::{Command, Move, Target, orders};
use crate::rules::formation::{Seating, deployment, march, membership};
use crate::rules::movement::{footing, group, reach};
use crate::rules::state::{Actor, UnitId};
use crate::rules::{Battle, Failure, capitalised, format_number, stats};
use crate::ui::render::canvas::Ink;
use crate::ui::render::marks::Mark;
use crate::ui::table::session::Session;
use crate::ui::theme::{GOLD_INK, HOSTILE_INK};

/// Previews are worked out for no more actors than this.
const MOST_PREVIEWS: usize = 12;

#[derive(Default)]
pub struct Preview {
    pub marks: Vec<Mark>,
    /// What the pointer says. The first line is its title.
    pub lines: Vec<String>,
    pub refused: bool,
}

fn turns(count: u32) -> String {
    format!("{count} turn{}", if count == 1 { "" } else { "s" })
}

/// As in `62% to hit for 20 of its 80`, and then where the chance comes from.
fn describe_blow(battle: &Battle, attacker: UnitId, target: UnitId, blow: &Blow) -> [String; 2] {
    let percent = |share: f64| format!("{:.0}%", 100.0 * share);
    let parts = [
        (blow.arc.chance_bonus(), "+", "for the arc"),
        (blow.cover, "-", "for cover"),
        (blow.support, "-", "for its fellows"),
    ];
    let parts = parts
        .into_iter()
        .filter(|part| part.0 > 0.0)
        .map(|(share, sign, what)| format!(", {sign}{} {what}", percent(share)));
    let with = if stats::arms(battle, attacker).len() > 1 {
        format!("{}: ", capitalised(&blow.weapon))
    } else {
        String::new()
    };
    let slope = ["uphill, ", "", "downhill, "]
        [(battle.state().map.rise(battle[attacker].at, battle[target].at).signum() + 1) as usize];
    let is_halved = weapons::named(battle, attacker, blow.weapon).is_ok_and(|arm| blow.accuracy < arm.accuracy);
    let halved = if is_halved { " (halved at close quarters)" } else { "" };
    let factor =
        Some(blow::counter_factor(battle.state(), battle.rules(), attacker, target)).filter(|&factor| factor != 1.0);
    let counter = factor.map_or(String::new(), |factor| format!("; counters it × {}", format_number(factor)));
    [
        format!(
            "{with}{} to hit, for {:.0} of its {:.0}",
            percent(blow.chance),
            blow.damage,
            stats::hp(battle, target).ceil()
        ),
        format!(
            "On its {}, {slope}accuracy {}{halved}{}{counter}",
            blow.arc,
            percent(blow.accuracy),
            parts.collect::<String>()
        ),
    ]
}

/// Whom a march would run into, other than at either end.
fn enemy_in_the_way(battle: &Battle, actor: Actor, route: &[Tile]) -> Option<Actor> {
    const BERTH: usize = 2;
    let side = battle.state().side_of(actor);
    let met = |&tile: &Tile| sight::seen_enemies(battle, side, Rect::around(tile, BERTH as u32)).first().copied();
    route
        .iter()
        .take(route.len().saturating_sub(BERTH + 1))
        .skip(BERTH + 1)
        .find_map(met)
        .map(|unit| battle.state().mover(unit))
}

impl Preview {
    fn refuse(&mut self, why: impl ToString) {
        (self.lines, self.refused) = (vec![capitalised(&why.to_string())], true);
    }

    fn say(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    pub fn of_order(session: &Session, controls: &Controls, gesture: &Gesture) -> Self {
        let battle = session.view();
        let own = controls.own_units(session);
        let mut preview = Self::default();
        let pointed = battle.unit_at(gesture.from);
        let enemy =
            pointed.filter(|&other| own.first().is_some_and(|&unit| !battle.is_friend(battle[unit].side, other)));
        match (controls.aim, enemy) {
            (Some(Aim::Attack), _) => {
                preview.marks.push(Mark::Area(gesture.area().rect(), HOSTILE_INK));
                preview.say("Drag out the area to attack");
            }
            (Some(Aim::Join), _) => match pointed.and_then(|unit| battle[unit].formation()).zip(own.first()) {
                Some((formation, &unit)) => {
                    membership::check_join(battle, formation, unit).map_or_else(|why| preview.refuse(why), drop)
                }
                None => preview.say("Click the formation to join"),
            },
            (Some(Aim::Skill(user, skill)), _) => {
                skills::check_target(battle, user, skill, Target::Tile(gesture.from))
                    .map_or_else(|why| preview.refuse(why), drop);
            }
            _ if gesture.dragged.is_some() && !gesture.secondary => {
                preview.marks.push(Mark::Area(gesture.rect(), Ink::WHITE))
            }
            (None, Some(enemy)) if gesture.dragged.is_none() => preview.attack(session, controls, &own, enemy),
            (None, _) if pointed.is_none() || gesture.secondary => {
                let actions = controls.moves(session, gesture).unwrap_or_default();
                let mut reshaped = None;
                for action in actions.iter().take(MOST_PREVIEWS) {
                    // A change of width comes first, and the Move is then shown in that shape.
                    if let Action::Params(formation, _) = action {
                        let mut view = battle.through_eyes_of(battle[*formation].side);
                        reshaped = action.perform(&mut view).ok().map(|_| view);
                    }
                    preview
                        .movement(reshaped.as_ref().unwrap_or(battle), &own, action)
                        .unwrap_or_else(|why| preview.refuse(why));
                }
                preview.lines.truncate(2);
            }
            _ => {}
        }
        preview
    }

    fn attack(&mut self, session: &Session, controls: &Controls, own: &[UnitId], enemy: UnitId) {
        let battle = session.view();
        let attacker = controls.attacker(session);
        if let Some(unit) =
            attacker.or(own.first().copied().filter(|&unit| own.len() == 1 && stats::weapon(battle, unit).is_some()))
        {
            let with = controls.picked_weapon(unit).and_then(|name| weapons::named(battle, unit, name).ok());
            let blow = blow::preview_from(battle, unit, battle[unit].at, enemy, with).ok();
            self.lines.extend(blow.into_iter().flat_map(|blow| describe_blow(battle, unit, enemy, &blow)));
        }
        if attacker.is_some() {
            return battle.check(&controls.attack_on(session, enemy)).map_or_else(|why| self.refuse(why), drop);
        }
        for actor in controls.own_actors(session).into_iter().take(MOST_PREVIEWS) {
            self.marks.push(Mark::Route {
                tiles: guides::route_through(battle, actor, [battle[enemy].at]),
                ink: HOSTILE_INK,
            });
        }
        if self.lines.is_empty() {
            let orders = controls.assault_on(session, enemy);
            let enemies = units_of(battle, battle.state().mover(enemy)).collect::<Vec<_>>();
            let forecast = forecast::of_attack(battle, own, &enemies, &orders.unwrap_or_default());
            self.lines =
                forecast.unwrap_or_else(|| vec![format!("Attack {}", battle.label(battle.state().mover(enemy)))]);
        }
    }

    fn places(&mut self, seating: &Seating) {
        let taken =
            (0..seating.seats.len()).filter(|&index| seating.seats[index].is_some()).map(|index| seating.placed(index));
        self.marks.extend(
            taken.map(|placed| Mark::Place(placed.tile, Some(seating.facing.turned(placed.slot.facing as i32)))),
        );
    }

    fn movement(&mut self, battle: &Battle, own: &[UnitId], action: &Action) -> Result<(), Failure> {
        let cost_of = |actor: Actor, tiles: &[Tile]| {
            footing::of(battle, actor).steps(tiles[0], &tiles[1..]).flatten().sum::<u32>()
        };
        match (action, own.first()) {
            (Action::Play(Command::Move(Move { to: Some(to), facing, .. })), Some(&unit)) => {
                let tiles = [vec![battle[unit].at], reach::path_for(battle, unit, *to)?].concat();
                self.marks.push(Mark::Place(*to, facing.or(tiles[tiles.len().saturating_sub(2)].direction_to(*to))));
                self.marks.push(Mark::Route { tiles, ink: Ink::WHITE.faded(0.8) });
                let enemies = to.neighbours().filter_map(|next| battle.enemy_at(battle[unit].side, next));
                match enemies.filter_map(|enemy| engagement::engages(battle, enemy, *to).ok()).max() {
                    Some(Engagement::Full) => self.say("Face to face: it could only sidestep from here"),
                    Some(Engagement::Partial) => self.say("At an enemy's side: it could take one step from here"),
                    _ => {}
                }
            }
            (&Action::Order(actor, Command::Move(ref order)), _) => {
                let journey = orders::check_journey(battle, actor, order)?;
                let tiles = guides::route_through(battle, actor, journey.via.iter().copied().chain([journey.goal]));
                let cost = cost_of(actor, &tiles);
                self.marks.push(Mark::Route { tiles: tiles.clone(), ink: GOLD_INK.faded(0.75) });
                let formation = match actor {
                    Actor::Formation(formation) => formation,
                    Actor::Unit(unit) => {
                        self.marks.push(Mark::Place(journey.goal, journey.facing));
                        self.say(format!(
                            "Go there: {}",
                            turns(cost.div_ceil(reach::steps_of(battle, unit)?.max(1)).max(1))
                        ));
                        return Ok(());
                    }
                };
                let Some(forecast) = march::forecast(battle, formation, &journey)? else { return Ok(()) };
                self.places(&forecast.at_rest);
                let kind = battle[formation].kind;
                let pace =
                    deployment::pace(battle, formation, battle.rules().formations[kind].marches_as.unwrap_or(kind))?;
                // Where it will have got to when this turn ends.
                self.marks.extend(
                    forecast
                        .route
                        .get(forecast.this_turn.saturating_sub(1))
                        .filter(|_| forecast.marches)
                        .map(|&tile| Mark::Target(tile, GOLD_INK)),
                );
                if forecast.halted_by_contact {
                    self.say("Move: it runs into the enemy this turn");
                } else if forecast.marches {
                    self.say(format!("March: about {}", turns(cost.div_ceil(pace.max(1)) + 1)));
                    let in_the_way = enemy_in_the_way(battle, actor, &tiles);
                    self.say(in_the_way.map_or("It cannot fight on the way.".to_owned(), |enemy| {
                        format!("{} is in its way. Shift adds waypoints, to go round.", battle.label(enemy))
                    }));
                } else {
                    self.say("Move: there this turn, ready to fight");
                }
            }
            (Action::OrderGroup { units, order, width }, _) if units.len() <= 200 => {
                let (places, facing) = group::places(battle, units, order, *width)?;
                self.marks.extend(places.into_iter().map(|tile| Mark::Place(tile, Some(facing))));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn of_edit(battle: &Battle, brush: &Brush, controls: &Controls, gesture: &Gesture) -> Self {
        let mut preview = Self::default();
        let mut count = 0;
        let mut cost = 0.0;
        let Some(edits) = brush.edits(battle, controls, gesture) else {
            preview.marks.extend(gesture.dragged.map(|_| Mark::Area(gesture.rect(), Ink::WHITE)));
            return preview;
        };
        for edit in edits {
            match edit {
                Edit::PlaceUnit(side, unit) => {
                    preview.marks.push(Mark::Ghost { kind: unit.kind, side, at: unit.at, facing: unit.facing })
                }
                Edit::PlaceFormation(side, body) => match brush::sketch(battle, side, &body) {
                    Err(fault) => preview.refuse(fault),
                    Ok(sketch) => {
                        let seating = &sketch.seating;
                        for (placed, unit) in seating
                            .seats
                            .iter()
                            .enumerate()
                            .filter_map(|(index, unit)| Some((seating.placed(index), (*unit)?)))
                        {
                            let facing = seating.facing.turned(placed.slot.facing as i32);
                            preview.marks.push(Mark::Ghost {
                                kind: sketch.battle[unit].kind,
                                side,
                                at: placed.tile + body.at,
                                facing,
                            });
                        }
                        seating
                            .left_out
                            .first()
                            .map(|left| &left.1)
                            .or(sketch.refusal.as_ref())
                            .into_iter()
                            .for_each(|why| preview.refuse(why));
                    }
                },
                Edit::Relocate(actor, at, facing) => {
                    let shift = at - battle.state().place_of(actor);
                    let place = |unit: UnitId| Mark::Place(battle[unit].at + shift, Some::<Facing>(facing));
                    preview.marks.extend(units_of(battle, actor).map(place));
                }
                _ => {
                    let ink = match brush.tool {
                        Tool::Terrain(id) => Ink::of(battle.rules().terrains[id].colour).faded(0.8),
                        Tool::Eraser => HOSTILE_INK.faded(0.4),
                        _ => Ink::WHITE.faded(0.3),
                    };
                    preview.marks.extend(
                        brush.covered(battle, gesture).into_iter().take(20_000).map(|tile| Mark::Tint(tile, ink)),
                    );
                    preview.marks.push(Mark::Area(Rect::at(gesture.to), Ink::WHITE));
                }
            }
        }
        for mark in &preview.marks {
            if let Mark::Ghost { kind, .. } = *mark {
                (count, cost) = (count + 1, cost + battle.rules().units[kind].cost);
            }
        }
        if count > 1 && !preview.refused {
            preview.say(format!("{count} men, costing {}", format_number(cost)));
        }
        preview
    }
}
