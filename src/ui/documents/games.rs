//! The battle, its set-up and the battle before it, who plays each side, and going from one of them to another.

use crate::files::{Document, Player, Scenario, SideEntry};
use crate::history::{Action, Game};
use crate::lab::challenge::PLAYER;
use crate::project::Opened;
use crate::rules::Battle;
use crate::rules::command::orders;
use crate::rules::state::{Actor, Outcome, SideId};
use crate::ui::documents::attempt::Attempt;
use crate::ui::documents::mods::Mods;
use crate::ui::documents::pauses::Pauses;
use crate::ui::documents::setup::{SetUp, SetUpState};

/// The name of a scenario that the user has not named. It takes that of the first file that it is saved to.
pub const UNTITLED: &str = "Untitled";

/// A scenario with two sides and no troops.
pub fn empty_field() -> Scenario {
    let side = |name: &str| SideEntry { name: name.to_owned(), ..SideEntry::default() };
    Scenario {
        name: UNTITLED.to_owned(),
        size: Some((40, 22)),
        sides: vec![side("Red"), side("Blue")],
        ..Scenario::empty()
    }
}

/// A battle with its history, and the scenario or save that it began from.
pub struct BattleDocument {
    pub opened: Opened,
    pub game: Game,
}

pub struct Games {
    pub current: BattleDocument,
    /// The battle that the current one replaced.
    pub earlier: Option<BattleDocument>,
    pub setup: SetUpState,
    pub players: Vec<Player>,
    pub pauses: Pauses,
    pub attempt: Option<Attempt>,
    /// What the player's army should cost in a custom battle. He is told when it costs more, and may still fight.
    pub budget: Option<u32>,
}

impl BattleDocument {
    fn begin(scenario: Scenario, mods: &Mods) -> Result<Self, String> {
        let opened = Opened::unwritten(scenario);
        let battle = opened.fresh_battle(&mods.in_force.rules).map_err(|faults| mods.explain(&faults, None))?;
        Ok(Self { opened, game: Game::new(battle) })
    }

    /// Whether any of it has been played or changed in this window.
    pub fn is_worth_keeping(&self) -> bool {
        self.game.is_unsaved || (self.game.revision() > 0 && self.game.last_turn() > 1)
    }
}

impl Games {
    pub fn new(current: BattleDocument, players: Vec<Player>) -> Self {
        let attempt = Attempt::of(&current.opened);
        Self {
            attempt,
            budget: None,
            current,
            earlier: None,
            setup: SetUpState::NotMade,
            players,
            pauses: Pauses::default(),
        }
    }

    pub fn is_setting_up(&self) -> bool {
        matches!(self.setup, SetUpState::Open(_))
    }

    /// The set-up while that is open, and otherwise the current battle.
    pub fn shown(&self) -> &Game {
        match &self.setup {
            SetUpState::Open(setup) => &setup.game,
            _ => &self.current.game,
        }
    }

    pub fn shown_mut(&mut self) -> &mut Game {
        match &mut self.setup {
            SetUpState::Open(setup) => &mut setup.game,
            _ => &mut self.current.game,
        }
    }

    pub fn shown_with_pauses(&mut self) -> (&Game, &mut Pauses) {
        match &self.setup {
            SetUpState::Open(setup) => (&setup.game, &mut self.pauses),
            _ => (&self.current.game, &mut self.pauses),
        }
    }

    /// The whole battle on show, hidden enemies included. What is shown to the player must come from `visible_battle`.
    pub fn battle(&self) -> &Battle {
        self.shown().battle()
    }

    /// The battle on show as the player may know it. All that is drawn, listed, previewed or forecast comes from this.
    pub fn visible_battle(&self) -> &Battle {
        match self.pauses.current() {
            Some(pause) => &pause.battle,
            None => self.shown().view(),
        }
    }

    pub fn scenario(&self) -> &Scenario {
        &self.current.opened.scenario
    }

    pub fn is_human(&self, side: SideId) -> bool {
        self.players.get(side.index()) == Some(&Player::Human)
    }

    /// Whether the player gives this actor its commands.
    pub fn commands(&self, actor: Actor) -> bool {
        let battle = self.battle();
        self.is_human(battle.state().side_of(actor)) && orders::status_ignoring_player(battle, actor).is_none()
    }

    pub fn has_a_player(&self) -> bool {
        self.battle().sides().any(|side| self.is_human(side))
    }

    /// Whether a side has won that is not the player's, nor allied with one of his.
    pub fn has_player_lost(&self) -> bool {
        let battle = self.battle();
        let Some(Outcome::Won(winner)) = battle.outcome() else { return false };
        let has_won = |side| self.is_human(side) && battle.allies_of(side) == battle.allies_of(winner);
        self.has_a_player() && !battle.sides().any(has_won)
    }

    pub fn set_player(&mut self, side: SideId, player: Player) {
        self.players.resize(self.battle().state().sides.len(), Player::Ai);
        self.players[side.index()] = player;
    }

    pub fn rename(&mut self, name: String) {
        self.current.opened.scenario.name = name;
        self.shown_mut().is_unsaved = true;
    }

    /// The current battle's troops where they now stand, as a scenario.
    ///
    /// A scenario stands each formation in its slots. If those are not all free, as in a melee, the men of any
    /// formation that is out of shape are written loose.
    pub fn position_as_scenario(&self) -> Result<Scenario, String> {
        let battle = self.current.game.battle();
        if let Ok(scenario) = checked(self.scenario().with_position(battle, &self.players), battle) {
            return Ok(scenario);
        }
        let scenario = self.scenario().with_exact_position(battle, &self.players);
        checked(scenario, battle)
    }

    pub fn setup_as_scenario(&self, setup: &SetUp) -> Result<Scenario, String> {
        let battle = setup.game.battle();
        let mut scenario = self.scenario().with_position(battle, &self.players);
        scenario.script = setup.script.clone();
        checked(scenario, battle)
    }

    /// What the lab and a restart begin from: the scenario, or the position if it was edited before the first move.
    pub fn starting_scenario(&self) -> Result<Scenario, String> {
        if let SetUpState::Open(setup) = &self.setup {
            return self.setup_as_scenario(setup);
        }
        let steps = &self.current.game.record().steps;
        let was_edited = steps.iter().any(|step| matches!(step.action, Action::Edit(_) | Action::Become(..)));
        if was_edited && self.battle().turn() == 1 {
            return self.position_as_scenario();
        }
        Ok(self.scenario().with_settings(self.battle()))
    }

    fn new_setup(&self, mods: &Mods) -> Result<SetUp, String> {
        SetUp::of(&self.starting_scenario()?, &mods.in_force.rules)
            .map_err(|faults| mods.explain(&faults, Some(&self.current.opened.document)))
    }

    pub fn open_setup(&mut self, mods: &Mods) -> Result<(), String> {
        if self.setup.get().is_none() {
            self.setup = SetUpState::Closed(self.new_setup(mods)?);
        }
        self.setup.open();
        Ok(())
    }

    /// In a challenge, opens the set-up with this army in it, if that can still be set out.
    pub fn set_up_army(&mut self, mods: &Mods, army: &SideEntry) -> Result<(), String> {
        let Some(attempt) = &self.attempt else { return Ok(()) };
        let scenario = attempt.original.scenario.with_army(army);
        let mut setup = SetUp::of(&scenario, &mods.in_force.rules).map_err(|faults| faults[0].message.clone())?;
        setup.played_as.clear();
        self.setup = SetUpState::Open(setup);
        Ok(())
    }

    fn check_can_be_fought(&self, setup: &SetUp) -> Result<(), String> {
        let battle = setup.game.battle();
        let present: Vec<SideId> = battle.sides().filter(|&side| battle.occupancy().living(side) > 0).collect();
        match present[..] {
            [] => Err("Place some troops first.".to_owned()),
            [first, ..] if self.attempt.is_some() && first != PLAYER => Err("Place your army first.".to_owned()),
            [only] if !self.is_human(only) && setup.script.is_none() => {
                Err("Place an enemy too, or click a side's name in the top bar to play it yourself.".to_owned())
            }
            _ => Ok(()),
        }
    }

    /// Goes back to the battle, or begins a new one if the set-up has changed or `always_begins`. Says whether one
    /// began. After an error the set-up is still open.
    pub fn close_setup(&mut self, mods: &Mods, always_begins: bool) -> Result<bool, String> {
        let SetUpState::Open(setup) = &self.setup else { return Ok(false) };
        self.check_can_be_fought(setup)?;
        let has_changed = setup.has_changed();
        let begins = has_changed || always_begins;
        if begins {
            let scenario = if has_changed { self.setup_as_scenario(setup)? } else { self.scenario().clone() };
            self.replace_battle(BattleDocument::begin(scenario, mods)?);
        }

        if let Some(setup) = self.setup.get_mut() {
            setup.played_as = setup.game.battle().digest();
        }
        self.setup.close();
        Ok(begins)
    }

    /// Begins the current battle again. A generated one that the player has not edited follows the seed.
    pub fn restart(&mut self, mods: &Mods, seed: Option<u64>) -> Result<(), String> {
        let mut scenario = self.starting_scenario()?;
        scenario.seed = seed.or(scenario.seed);
        let was_edited = scenario.sides != self.scenario().sides;
        let is_generated = scenario.sides.is_empty();
        self.replace_battle(BattleDocument::begin(scenario, mods)?);

        if was_edited {
            // What was changed before the first move is the set-up from now on.
            let mut setup = self.new_setup(mods)?;
            setup.game.is_unsaved = true;
            self.setup = SetUpState::Closed(setup);
        } else if is_generated && self.setup.get().is_some_and(|setup| !setup.game.is_unsaved) {
            self.setup = SetUpState::NotMade;
        }
        Ok(())
    }

    fn replace_battle(&mut self, battle: BattleDocument) {
        let replaced = std::mem::replace(&mut self.current, battle);
        if replaced.is_worth_keeping() {
            self.earlier = Some(replaced);
        }
    }

    pub fn can_go_back(&self) -> bool {
        self.earlier.is_some() && !self.is_setting_up()
    }

    /// The current battle and the one that it replaced change places.
    pub fn go_back(&mut self) {
        if let Some(earlier) = &mut self.earlier {
            std::mem::swap(earlier, &mut self.current);
        }
    }
}

/// A scenario that was made from a position is of use only if it would open again.
fn checked(scenario: Scenario, battle: &Battle) -> Result<Scenario, String> {
    match scenario.battle(battle.rules(), &Document::default()) {
        Ok(_) => Ok(scenario),
        Err(faults) => Err(format!("These troops could not be set out again from a scenario: {}", faults[0])),
    }
}
