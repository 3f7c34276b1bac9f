//! One drag along a front gives a place, a width and a facing. Several bodies keep their layout and wheel as one.

use egui::emath::Rot2;
use egui::vec2;

use super::brush::facing_of;
use super::controls::Gesture;
use crate::grid::{Facing, Tile};
use crate::history::Action;
use crate::rules::Battle;
use crate::rules::command::{Command, Move};
use crate::rules::content::{FormationType, TunableValue, TunableValues};
use crate::rules::formation::{Seating, membership};
use crate::rules::movement::{footing, placement};
use crate::rules::state::{Actor, UnitId};

/// Of a parameter's values, no more than this are tried.
const MOST_TRIED: usize = 16;

#[derive(Clone, Copy)]
pub struct Frontage {
    pub middle: Tile,
    pub facing: Option<Facing>,
    pub width: Option<u32>,
}

impl Frontage {
    /// It is dragged from the left end to the right, as its men would see it.
    pub fn of(gesture: &Gesture) -> Self {
        let middle = Tile::centre_of([gesture.from, gesture.to]).unwrap_or(gesture.from);
        let width = Some(gesture.from.distance(gesture.to) + 1).filter(|&width| width > 2);
        Self { middle, facing: gesture.dragged.map(|along| along.turned(-2)), width }
    }
}

pub fn width_of(seating: &Seating) -> u32 {
    let across =
        || seating.seats.iter().zip(&*seating.slots).filter(|(unit, _)| unit.is_some()).map(|(_, slot)| slot.right);
    across().max().zip(across().min()).map_or(0, |(right, left)| right.abs_diff(left) + 1)
}

/// The change of one parameter that brings a formation nearest to a width, with everyone seated. `measure` tries one.
pub fn params_for(kind: &FormationType, width: u32, measure: impl Fn(&TunableValues) -> Option<u32>) -> TunableValues {
    let mut choices = vec![TunableValues::new()];
    for param in &kind.params {
        let least = param.tunable.min.unwrap_or(1.0).ceil();
        let most = param.tunable.max.unwrap_or(f64::MAX);
        let values = (0..MOST_TRIED)
            .map(|step| least + step as f64)
            .take_while(|&value| value <= most)
            .map(TunableValue::Number);
        choices.extend(
            values.filter(|value| param.tunable.check(value).is_ok()).map(|value| [(param.name, value)].into()),
        );
    }
    choices
        .into_iter()
        .min_by_key(|params| measure(params).map_or(u32::MAX, |own| own.abs_diff(width)))
        .unwrap_or_default()
}

/// The orders that bring formations and loose units to a frontage. The loose go as one group.
pub fn moves(battle: &Battle, actors: &[Actor], front: Frontage, waypoints: &[Tile]) -> Vec<Action> {
    let loose: Vec<UnitId> =
        actors.iter().filter_map(|&actor| if let Actor::Unit(unit) = actor { Some(unit) } else { None }).collect();
    let formations = actors.iter().filter(|actor| matches!(actor, Actor::Formation(_)));
    let mut bodies: Vec<(Actor, Tile)> = formations.map(|&actor| (actor, battle.state().place_of(actor))).collect();
    bodies.extend(Tile::centre_of(loose.iter().map(|&unit| battle[unit].at)).map(|centre| (loose[0].into(), centre)));
    let middle = Tile::centre_of(bodies.iter().map(|body| body.1)).unwrap_or(front.middle);
    let ahead = bodies.iter().fold(Tile::default(), |sum, body| sum.step(facing_of(battle, body.0)));
    let old = Tile::default().direction_to(ahead).unwrap_or_default();
    let way = front.middle - waypoints.last().copied().unwrap_or(middle);
    let eighths = front.facing.unwrap_or(old.steered(way)) as i32 - old as i32;
    let is_alone = bodies.len() == 1;
    let mut actions = Vec::new();
    for (actor, place) in bodies {
        let wheeled = Rot2::from_angle(eighths as f32 * std::f32::consts::FRAC_PI_4)
            * vec2((place - middle).x as f32, (place - middle).y as f32);
        let shift = Tile::new(wheeled.x.round() as i32, wheeled.y.round() as i32);
        let facing = facing_of(battle, actor).turned(eighths);
        // One whose place in the layout is in a river takes the bank.
        let on_ground = |tile: Tile| {
            let suits = |tile| footing::ground_of(battle, actor).connected(battle.state().place_of(actor), tile);
            placement::nearest_tile(battle.bounds(), tile + shift, facing, suits).filter(|_| !is_alone).unwrap_or(tile)
        };
        let order = Move {
            to: Some(on_ground(front.middle)),
            via: waypoints.iter().copied().map(on_ground).collect(),
            facing: Some(facing),
        };
        let width = front.width.filter(|_| is_alone);
        let Actor::Formation(formation) = actor else {
            actions.push(Action::OrderGroup { units: loose.clone(), order, width });
            continue;
        };
        let measure = |params: &TunableValues| {
            let (_, seating) = membership::check_params(battle, formation, params).ok()?;
            seating.left_out.is_empty().then(|| width_of(&seating))
        };
        let params = width.map(|width| params_for(&battle.rules().formations[battle[formation].kind], width, measure));
        actions.extend(params.filter(|params| !params.is_empty()).map(|params| Action::Params(formation, params)));
        actions.push(Action::Order(actor, Command::Move(order)));
    }
    actions
}
