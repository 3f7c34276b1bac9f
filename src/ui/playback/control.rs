//! Playing the battle on at the chosen speed, up to each point where the player has something to decide.

use crate::history::Action;
use crate::rules::command::Command;
use crate::rules::content::StockSound;
use crate::rules::state::{Actor, Announcement, Entry, Event, Order, Phase};
use crate::rules::{Battle, StringEnum};
use crate::script::{debugged, print_line};
use crate::ui::background::planner::Planner;
use crate::ui::documents::games::Games;
use crate::ui::documents::workspace::Workspace;
use crate::ui::playback::decisions;
use crate::ui::playback::news::News;
use crate::ui::playback::situation::Situation;
use crate::ui::playback::speed::Speed;
use crate::ui::render::animation::{Animation, EffectKind};
use crate::ui::render::timing::{self, MOST_IN_A_DUEL};
use std::time::{Duration, Instant};

/// Stances get this much of a frame, so that a long turn never freezes the window.
const TIME_SLICE: Duration = Duration::from_millis(12);
/// Running on stops after this many turns, even if nothing has happened.
const LONGEST_RUN: u32 = 12;
/// The battle holds its breath for this many seconds when something is announced.
const PAUSE_FOR_NEWS: f64 = 0.9;
const ALARM_TIME: f64 = 1.6;

/// How much of the player's part his men's stances have been asked to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handover {
    Phase(u32, Phase),
    /// Up to the end of this turn.
    Turn(u32),
}

/// The player has said to run on until something happens.
struct RunningOn {
    at_first: Situation,
    last_turn: u32,
}

#[derive(Default)]
pub struct Playback {
    pub paused: bool,
    pub speed: Speed,
    /// Whether the player is asked for each move. None leaves it to the size of his army.
    pub asks_each_move: Option<bool>,
    /// Whether the player chooses the attacks of his formations' members too.
    pub asks_each_attack: bool,
    pub animation: Animation,
    pub news: News,
    handover: Option<Handover>,
    /// The turn whose orders have been given.
    ordered_turn: Option<u32>,
    was_duel: bool,
    running_on: Option<RunningOn>,
    /// The seconds, at normal speed, until the next actor plays.
    wait: f64,
    planner: Planner,
    /// The player has asked for one step, which waits for the commanders' plans.
    is_step_due: bool,
}

/// Whether there are turns to be played, and no commander is still to plan.
fn is_under_way(games: &Games) -> bool {
    !games.is_setting_up()
        && games.pauses.current().is_none()
        && games.battle().outcome().is_none()
        && !games.battle().awaits_plans()
}

/// What the battle is waiting for.
impl Playback {
    /// Whether the player is asked about each of his men in turn.
    pub fn is_duel(&self, games: &Games) -> bool {
        if let Some(chosen) = self.asks_each_move {
            return chosen;
        }
        let state = games.battle().state();
        if state.formations.iter().any(|formation| games.is_human(formation.side)) {
            return false;
        }
        let own_units = state.units.iter().filter(|unit| games.is_human(unit.side));
        own_units.take(MOST_IN_A_DUEL + 1).count() <= MOST_IN_A_DUEL
    }

    /// Whether the turn waits for the player to end it. In a duel it does only if someone has an order to change.
    pub fn awaits_orders(&self, games: &Games) -> bool {
        let battle = games.battle();
        let has_ordered = self.ordered_turn == Some(battle.turn());
        if !is_under_way(games) || has_ordered || self.is_handed_over(battle) || self.running_on.is_some() {
            return false;
        }
        let is_duel = self.is_duel(games);
        let has_order = |unit| battle.state().order_of(battle.state().mover(unit)).is_some();
        battle.units().any(|unit| games.commands(unit.into()) && (!is_duel || has_order(unit)))
    }

    /// The active entry, if it is the player's and no order or handover already says what it is to do.
    pub fn awaited(&self, games: &Games) -> Option<Entry> {
        let battle = games.battle();
        let entry = battle.active()?;
        let is_awaited = games.commands(entry.actor)
            && is_under_way(games)
            && !self.is_handed_over(battle)
            && self.needs_a_decision(games, entry)
            && !self.awaits_orders(games);
        if is_awaited { Some(entry) } else { None }
    }

    fn needs_a_decision(&self, games: &Games, Entry { actor, phase }: Entry) -> bool {
        let battle = games.battle();
        let order = battle.state().order_of(actor);
        if phase == Phase::Attack
            && let Actor::Unit(unit) = actor
        {
            let is_asked = self.asks_each_attack || (battle[unit].seat.is_none() && self.is_duel(games));
            let is_ordered = matches!(order, Some(Order::Attack { .. } | Order::Skill(..)));
            return is_asked && !is_ordered && decisions::has_something_to_do(battle, unit);
        }
        self.is_duel(games)
            && (order.is_none()
                || decisions::is_stuck(games.shown(), actor)
                || decisions::would_use_skill(battle, actor))
    }

    fn is_handed_over(&self, battle: &Battle) -> bool {
        match self.handover {
            Some(Handover::Phase(turn, phase)) => turn == battle.turn() && phase == battle.phase(),
            Some(Handover::Turn(turn)) => battle.turn() <= turn,
            None => false,
        }
    }

    pub fn is_step_due(&self) -> bool {
        self.is_step_due
    }

    /// A battle that shows an earlier turn is paused too.
    pub fn is_paused(&self, games: &Games) -> bool {
        self.paused || games.shown().is_in_the_past()
    }

    /// Whether the battle will play on without the player.
    pub fn is_running(&self, workspace: &Workspace) -> bool {
        let games = &workspace.games;
        if games.is_setting_up() || workspace.mods.status.failure.is_some() || workspace.missing_mods.is_some() {
            return false;
        }
        if games.pauses.current().is_some() || (self.is_paused(games) && !self.is_handed_over(games.battle())) {
            return false;
        }
        games.battle().active().is_some() && !self.awaits_orders(games) && self.awaited(games).is_none()
    }

    /// Whether the active actor is the player's, and is to stay as it is rather than do what its stance would.
    fn should_stand_still(&self, games: &Games) -> bool {
        let battle = games.battle();
        let Some(Entry { actor, phase: Phase::Move }) = battle.active() else { return false };
        let is_players = games.commands(actor) && battle[battle.state().side_of(actor)].commander.is_none();
        is_players && !battle.awaits_plans() && !self.is_handed_over(battle) && decisions::is_idle(battle, actor)
    }
}

/// Letting it go on.
impl Playback {
    pub fn end_turn(&mut self, games: &Games) {
        self.ordered_turn = Some(games.battle().turn());
        self.paused = false;
    }

    pub fn run_on(&mut self, games: &Games) {
        self.end_turn(games);
        self.running_on =
            Some(RunningOn { at_first: Situation::of(games), last_turn: games.battle().turn() + LONGEST_RUN });
    }

    /// The player will be asked again as soon as there is something to ask.
    pub fn take_back_control(&mut self) {
        self.running_on = None;
        self.handover = None;
    }

    pub fn hand_over(&mut self, handover: Handover) {
        self.handover = Some(handover);
    }

    /// Forgets what it was in the middle of, because another moment or another game is now on show.
    pub fn reset(&mut self, games: &Games) {
        let battle = games.battle();
        let has_begun = battle.units().any(|unit| battle[unit].turn.moved);
        self.ordered_turn = if has_begun && self.is_duel(games) { Some(battle.turn()) } else { None };
        self.handover = None;
        self.running_on = None;
        self.is_step_due = false;
        self.news = News::default();
        self.animation.skip();
    }

    /// Shows what the latest action did to the game on show.
    pub fn animate(&mut self, games: &Games) {
        let game = games.shown();
        if self.speed != Speed::Instant {
            self.wait = self.wait.min(0.0) + timing::animate_latest(game, &mut self.animation);
        }
        for announcement in self.news.collect(game) {
            self.announce(&announcement, game.battle());
        }
        if game.events().iter().any(|event| matches!(event, Event::BattleEnded(_))) {
            let sound = if games.has_player_lost() { StockSound::Defeat } else { StockSound::Victory };
            self.animation.add_cue(sound.as_str().into(), None, self.animation.time_to_settle());
        }
    }

    fn announce(&mut self, announcement: &Announcement, battle: &Battle) {
        let delay = self.animation.time_to_settle();
        self.animation.add_effect(EffectKind::Alarm(announcement.side), announcement.at, delay, ALARM_TIME);
        if let Some(sound) = announcement.sound {
            self.animation.add_cue(sound, None, delay);
        }
        if self.speed != Speed::Instant {
            self.wait = self.wait.max(delay + PAUSE_FOR_NEWS);
        }
        self.running_on = None;
        if announcement.plays_out > 0 && !self.paused {
            self.handover = Some(Handover::Turn(battle.turn().saturating_add(announcement.plays_out - 1)));
        }
    }

    /// Plays one step, even while the battle is paused. If that is the commanders', it happens once they have planned.
    pub fn step_once(&mut self, workspace: &mut Workspace) {
        let has_played = self.step(workspace);
        self.is_step_due = !has_played && self.planner.is_at_work() && workspace.games.battle().awaits_plans();
    }

    /// Lets the commanders plan, or the active actor's order or stance play. Gives false if the plans are not yet
    /// made, or a mod has failed.
    pub fn step(&mut self, workspace: &mut Workspace) -> bool {
        if workspace.missing_mods.is_some() {
            return false;
        }
        let (result, pauses) = if workspace.games.current.game.battle().awaits_plans() {
            let Some(plans) = self.planner.plans(workspace) else { return false };
            for line in plans.printed {
                print_line(line);
            }
            (plans.events.map(|events| workspace.games.current.game.apply_events(&events)), plans.pauses)
        } else {
            let game = &mut workspace.games.current.game;
            self.ordered_turn = Some(game.battle().turn());
            debugged(|| game.play_on())
        };

        match &result {
            Ok(()) => self.animate(&workspace.games),
            Err(fault) => workspace.mods.note_failure(fault),
        }
        workspace.note_pauses(pauses);
        if workspace.games.pauses.current().is_some() {
            self.animation.skip();
        }
        result.is_ok()
    }

    /// Lets this many seconds pass, and plays whatever falls due in them.
    pub fn advance(&mut self, workspace: &mut Workspace, seconds: f64) {
        let began = Instant::now();
        let elapsed = (seconds * self.speed.factor()).min(10.0);
        self.animation.advance(elapsed);
        self.wait = (self.wait - elapsed).max(-elapsed);

        // Duellists who have just formed up have had no orders yet.
        let is_duel = self.is_duel(&workspace.games);
        if self.was_duel && !is_duel {
            self.ordered_turn = None;
        }
        self.was_duel = is_duel;

        if self.is_step_due {
            self.step_once(workspace);
            return;
        }
        loop {
            self.look_at_new_turn(&workspace.games);
            if self.wait > 0.0 || began.elapsed() >= TIME_SLICE || !self.is_running(workspace) {
                break;
            }
            let played = if self.should_stand_still(&workspace.games) {
                workspace.act(Action::Play(Command::Pass), true).is_ok()
            } else {
                self.step(workspace)
            };
            if !played {
                break;
            }
        }
        if !self.is_handed_over(workspace.games.battle()) {
            self.handover = None;
        }
    }

    /// As a turn begins, stops running on if something has happened, and lets the turn go by if it needs no orders.
    fn look_at_new_turn(&mut self, games: &Games) {
        let turn = games.battle().turn();
        if self.ordered_turn == Some(turn) || !is_under_way(games) {
            return;
        }
        self.running_on.take_if(|run| turn >= run.last_turn || run.at_first != Situation::of(games));
        if !self.awaits_orders(games) {
            self.ordered_turn = Some(turn);
        }
    }
}
