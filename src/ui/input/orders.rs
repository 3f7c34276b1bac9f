//! Turns the player's gestures and buttons into actions for the selected troops.
//!
//! Where a function here returns an error, it is a message that tells the player why nothing was done.

use crate::grid::{Facing, Tile};
use crate::history::Action;
use crate::rules::command::{Command, Move, Target, orders};
use crate::rules::content::{Id, TargetKind};
use crate::rules::movement::reach;
use crate::rules::state::{Actor, Assault, Entry, Phase, UnitId};
use crate::rules::{Battle, Failure, Refusal, stats};
use crate::ui::documents::games::Games;
use crate::ui::input::controls::{Aim, Controls};
use crate::ui::input::frontage::{Frontage, orders_to_reach};
use crate::ui::input::gesture::Gesture;
use crate::ui::input::skills::skill_actions;

/// With no place given, a formation withdraws this many tiles.
const USUAL_WITHDRAWAL: i32 = 8;

impl Controls {
    /// The actions that a gesture asks for. One that only changes the selection or the waypoints gives none.
    pub fn interpret(&mut self, games: &Games, gesture: &Gesture) -> Result<Vec<Action>, &'static str> {
        let battle = games.visible_battle();
        if let Some(aim) = self.aim.take() {
            let is_cancelled = gesture.secondary;
            return if is_cancelled { Ok(Vec::new()) } else { self.aimed_actions(games, aim, gesture) };
        }

        // When it is a unit's turn to attack, either button attacks.
        if let Some(attacker) = self.attacker(games)
            && let Some(enemy) = clicked_enemy(battle, attacker, gesture)
        {
            return Ok(vec![Action::Play(self.attack_command(games, enemy))]);
        }

        if !gesture.secondary {
            self.change_selection(games, gesture, false);
            return Ok(Vec::new());
        }

        let own_units = self.own_units(games);
        if gesture.shift {
            if !own_units.is_empty() {
                self.waypoints.push(gesture.from);
            }
            return Ok(Vec::new());
        }

        if !gesture.command
            && let Some(&unit) = own_units.first()
            && let Some(enemy) = clicked_enemy(battle, unit, gesture)
        {
            return self.attack_orders(games, enemy);
        }

        let actions = self.move_actions(games, gesture);
        self.waypoints.clear();
        actions
    }

    fn aimed_actions(&self, games: &Games, aim: Aim, gesture: &Gesture) -> Result<Vec<Action>, &'static str> {
        let battle = games.visible_battle();
        let clicked = battle.unit_at(gesture.from);
        match aim {
            Aim::Attack => self.orders(games, |_| Command::AttackArea(Assault::on(gesture.area()))),
            Aim::Skill(skill) => {
                let target = clicked.map_or(Target::Tile(gesture.from), Target::Unit);
                Ok(skill_actions(games, self, skill, target))
            }
            Aim::Join => {
                let Some(formation) = clicked.and_then(|unit| battle[unit].formation()) else {
                    return Err("Click a man of the formation that they are to join.");
                };
                let mut newcomers = self.own_units(games);
                newcomers.retain(|&unit| battle[unit].formation() != Some(formation));
                Ok(newcomers.into_iter().map(|unit| Action::Join(formation, unit)).collect())
            }
        }
    }

    /// A standing order for each selected actor that the player commands.
    pub fn orders(&self, games: &Games, command: impl Fn(Actor) -> Command) -> Result<Vec<Action>, &'static str> {
        let actors = self.own_actors(games);
        if actors.is_empty() {
            return Err(self.why_nobody_obeys(games));
        }
        Ok(actors.into_iter().map(|actor| Action::Order(actor, command(actor))).collect())
    }

    fn why_nobody_obeys(&self, games: &Games) -> &'static str {
        let battle = games.visible_battle();
        if self.selection.is_empty() {
            "Select some of your troops first."
        } else if self.selection.iter().any(|&unit| games.is_human(battle[unit].side)) {
            "They are past taking orders."
        } else {
            "Those troops are not yours. To take their side over, click its name in the top bar."
        }
    }

    /// Orders to attack an enemy, or his whole formation, wherever he goes.
    pub(super) fn attack_orders(&self, games: &Games, enemy: UnitId) -> Result<Vec<Action>, &'static str> {
        let battle = games.visible_battle();
        let quarry = battle.state().mover(enemy);
        let clicked = Gesture::click(battle[enemy].at).area();
        self.orders(games, |actor| {
            let area = orders::area_around(battle, battle.state().side_of(actor), quarry).unwrap_or(clicked);
            Command::AttackArea(Assault { quarry: Some(quarry), ..Assault::on(area) })
        })
    }

    /// Orders for the selected formations to step back, side by side, to a place or else a fair way straight back.
    pub fn withdrawals(&self, games: &Games, place: Option<Tile>) -> Result<Vec<Action>, &'static str> {
        let battle = games.visible_battle();
        let mut formations = Vec::new();
        for actor in self.own_actors(games) {
            if let Actor::Formation(formation) = actor {
                formations.push(formation);
            }
        }
        let anchors = formations.iter().map(|&formation| battle[formation].anchor);
        let centre = Tile::centre_of(anchors).ok_or("Only a formation can withdraw. Select one of yours first.")?;

        let mut actions = Vec::new();
        for formation in formations {
            let straight_back = Tile::new(0, USUAL_WITHDRAWAL).turned_to(battle[formation].facing);
            let way = place.map_or(straight_back, |place| place - centre);
            let goal = battle.bounds().clamp(battle[formation].anchor + way);
            actions.push(Action::Order(formation.into(), Command::Withdraw(goal)));
        }
        Ok(actions)
    }

    /// The command by which the active unit attacks an enemy at once, with the weapon that the player picked if any.
    pub(super) fn attack_command(&self, games: &Games, enemy: UnitId) -> Command {
        match self.attacker(games).and_then(|unit| self.picked_weapon(unit)) {
            Some(weapon) => Command::AttackWith(enemy, weapon),
            None => Command::Attack(enemy),
        }
    }

    /// Changes the type of the selected formation, or else makes a new formation of the selected units.
    pub fn form(&self, games: &Games, kind: Id) -> Action {
        match self.sole_formation(games.visible_battle()) {
            Some(formation) => Action::Become(formation, kind),
            None => Action::Form(kind, self.own_units(games)),
        }
    }

    /// Gives the action for a skill that needs no target. For any other skill it starts aiming, and gives no action.
    pub fn use_skill(&mut self, games: &Games, skill: Id) -> Vec<Action> {
        if games.visible_battle().rules().skills[skill].target == TargetKind::None {
            return skill_actions(games, self, skill, Target::None);
        }
        self.aim = Some(Aim::Skill(skill));
        Vec::new()
    }

    /// A single unit goes to where the drag began, and faces along it. For anything larger, the drag is the new front.
    pub(super) fn move_actions(&self, games: &Games, gesture: &Gesture) -> Result<Vec<Action>, &'static str> {
        let actors = self.own_actors(games);
        match actors[..] {
            [] => Err(self.why_nobody_obeys(games)),
            _ if gesture.command => self.withdrawals(games, Some(gesture.from)),
            [Actor::Unit(unit)] => Ok(vec![self.move_one_unit(games, unit, gesture)]),
            _ => Ok(orders_to_reach(games.visible_battle(), &actors, Frontage::of(gesture), &self.waypoints)),
        }
    }

    /// The unit moves at once if it is its turn and the goal is near. Otherwise it gets a standing order.
    fn move_one_unit(&self, games: &Games, unit: UnitId, gesture: &Gesture) -> Action {
        let battle = games.visible_battle();
        let actor = Actor::Unit(unit);
        let goal = gesture.from;
        let toward_enemy = facing_toward_opponent(battle, unit, goal);
        let facing = gesture.dragged.or(toward_enemy);
        let command = Command::Move(Move { to: Some(goal), via: self.waypoints.clone(), facing });

        let is_its_turn = games.battle().active() == Some(Entry { actor, phase: Phase::Move });
        if is_its_turn && self.waypoints.is_empty() && !is_too_far(battle, unit, goal) {
            Action::Play(command)
        } else {
            Action::Order(actor, command)
        }
    }
}

/// The enemy of `unit` that the gesture clicked on. A drag clicks on nobody.
fn clicked_enemy(battle: &Battle, unit: UnitId, gesture: &Gesture) -> Option<UnitId> {
    let clicked = battle.unit_at(gesture.from)?;
    if gesture.is_drag() || battle.is_friend(battle[unit].side, clicked) {
        return None;
    }
    Some(clicked)
}

/// A unit that steps round an enemy, or away from him, should keep facing him. This is that facing, from `goal`.
///
/// It goes by who stands beside him, since after a dodge nobody engages him.
fn facing_toward_opponent(battle: &Battle, unit: UnitId, goal: Tile) -> Option<Facing> {
    let side = battle[unit].side;
    let beside = battle[unit].at.neighbours().chain(goal.neighbours());
    let opponents =
        beside.filter(|&tile| battle.enemy_at(side, tile).is_some_and(|enemy| !stats::flees(battle, enemy)));
    goal.direction_to(opponents.min_by_key(|tile| tile.distance_squared(goal))?)
}

/// Whether the goal takes more than one move. For any other refusal the move is tried, so that the player is told why.
fn is_too_far(battle: &Battle, unit: UnitId, goal: Tile) -> bool {
    let path = reach::path_for(battle, unit, goal);
    matches!(path, Err(Failure::Refused(Refusal::TooManySteps { .. } | Refusal::Barred(_))))
}
