//! All that a panel, a key or a gesture can ask for. `app::apply` carries it out.

use crate::files::{Challenge, Player, Scenario};
use crate::grid::Tile;
use crate::history::{Action, Edit, Game};
use crate::rules::content::{Id, Slot};
use crate::rules::edit::FormationSetup;
use crate::rules::state::{Actor, FormationId, SideId, UnitId};
use crate::script::authoring::{Number, UnitDraft};
use crate::ui::documents::games::empty_field;
use crate::ui::documents::preferences::Preferences;
use crate::ui::documents::saving::SaveKind;
use crate::ui::input::controls::Aim;
use crate::ui::input::gesture::Gesture;
use crate::ui::playback::control::Handover;
use egui::Vec2;
use std::ops::RangeInclusive;
use std::path::PathBuf;

pub enum Intent {
    Game(GameIntent),
    Time(TimeIntent),
    Field(FieldIntent),
    Rules(RulesIntent),
    Odds(OddsIntent),
    File(FileIntent),
    Window(WindowIntent),
}

/// Changing the battle or the set-up.
pub enum GameIntent {
    /// One undo takes back all of these.
    Act(Vec<Action>),
    RunLua(String),
    SetPlayer(SideId, Player),
    /// The player leads this side and no other, or with none he watches.
    TakeSide(Option<SideId>),
    Rename(String),
    /// In the set-up, gives a formation another name or number of men.
    Replace(FormationId, Box<FormationSetup>),
    /// Begins a battle from the set-up.
    Fight,
    Restart,
    RestartWithNextSeed,
    BackToEarlierBattle,
    SetUpBestArmy,
}

/// Letting the battle go on, and going back in it.
pub enum TimeIntent {
    EndTurn,
    RunOn,
    HandOver(Handover),
    /// The active actor's stance plays it.
    Step {
        then_pause: bool,
    },
    TogglePause,
    NextSpeed,
    AskEachMove(bool),
    AskEachAttack(bool),
    /// Goes on after a mod has failed.
    TryAgain,
    /// These two go on from a `battle:pause`.
    LeavePause,
    IgnorePausedLine,
    Undo,
    Redo,
    /// Shows the start of a turn, or with none the latest state.
    GoToTurn(Option<u32>),
}

/// Selecting, aiming, and what the field shows.
pub enum FieldIntent {
    Gesture(Gesture),
    /// A click on a banner or a card. If it `adds`, the actor joins the selection, or leaves it if it is in it already.
    Pick {
        actor: Actor,
        adds: bool,
    },
    SelectLoose,
    SelectAndReveal(Actor),
    SelectAll,
    StoreGroup(usize),
    RecallGroup(usize),
    Aim(Option<Aim>),
    PickWeapon(Option<(UnitId, Id)>),
    /// The selected troops use a skill, once it is aimed if it needs to be.
    UseSkill(Id),
    ShowScores(bool),
    /// The brush places troops for the next side.
    NextSide,
    /// The brush places copies of the selection.
    CopySelection,
    SetFog(bool),
    ShowOverlay(Id, bool),
    FitMap,
    LookAt(Tile),
    Pan(Vec2),
}

/// Changing the rules.
pub enum RulesIntent {
    Tune(Box<Number>, f64),
    WriteNumbers,
    Revert,
    WriteShape {
        original: Id,
        name: String,
        slots: Vec<Slot>,
    },
    WriteUnit {
        draft: Box<UnitDraft>,
        then_place: bool,
    },
    /// Opens the player's Lua for a design challenge, and writes it first if need be.
    EditStarter,
    SwitchMod(String, bool),
    SwitchRule(Id, bool),
    ForceHeldBackReload,
    KeepOldRules,
}

pub enum OddsIntent {
    Pin,
    Unpin,
    Plot { number: Box<Number>, range: RangeInclusive<f64>, step: f64 },
    ForgetCurve,
    ShowDeaths(bool),
    ShowInPlay(bool),
}

/// Opening, saving and quitting.
pub enum FileIntent {
    ShowStartScreen,
    CloseStartScreen,
    ChooseFileToOpen,
    ChooseCustomBattle,
    /// Opens the folder of My battles in the system's file manager, or the page's list of files.
    ShowOwnFolder,
    /// If the user was about to leave, he does once the file is written.
    ChooseFileToSave(SaveKind),
    ChooseFileToShare,
    Save(PathBuf, SaveKind),
    ChooseFileForChallenge(Box<Challenge>),
    /// Asks first if that would lose any work.
    Leave(Departure),
    /// These two answer that question.
    WriteNumbersAndLeave,
    DiscardAndLeave,
    CloseDialog,
    RestoreAutosave(PathBuf),
    DeleteAutosave(PathBuf),
    WriteClip,
    /// Writes a mod of this name from the template, unless there is one, and opens its battle and its formation.
    StartMod(String),
    /// Takes a `file:line`, as a fault shows it.
    OpenInEditor(String),
}

/// Modes, floating windows and notices.
pub enum WindowIntent {
    SwitchTo(Mode),
    OpenTab(Tab),
    ToggleHelp,
    ToggleWorkshop,
    ToggleSettings,
    SetPreferences(Preferences),
    StartWhatIf,
    /// Opens the unit editor on a new unit that is based on this one.
    EditUnit(Id),
    /// Backs out of the latest thing: a drag, the open windows, an aim, or the selection.
    Cancel,
    /// Tells the user why something cannot be done.
    Refuse(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    SetUp,
    Play,
    Design,
    Lab,
}

/// A tab of Design's side panel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tab {
    #[default]
    Rules,
    Inspect,
    Log,
    Edit,
    Mods,
    Console,
}

/// Something that would close the current battle.
pub enum Departure {
    Quit,
    OpenFile(PathBuf),
    OpenScenario(Box<Scenario>),
    /// Another battle of the scenario that is open, under the same mods.
    OpenVariation(Box<Scenario>),
    /// The scenario opens in Set up, where the player's army is shown against this budget.
    SetUpScenario(Box<Scenario>, u32),
    /// Another course of the same battle takes its place.
    Adopt(Box<Game>),
}

impl Departure {
    pub fn to_empty_field() -> Self {
        Self::OpenScenario(Box::new(empty_field()))
    }
}

/// What the panels have asked for in one frame.
#[derive(Default)]
pub struct Intents(Vec<Intent>);

impl Intents {
    pub fn push(&mut self, intent: impl Into<Intent>) {
        self.0.push(intent.into());
    }

    pub fn into_vec(self) -> Vec<Intent> {
        self.0
    }
}

macro_rules! intent_from {
    ($($variant:ident($inner:ty)),+) => {$(
        impl From<$inner> for Intent {
            fn from(inner: $inner) -> Self {
                Self::$variant(inner)
            }
        }
    )+};
}

intent_from!(
    Game(GameIntent),
    Time(TimeIntent),
    Field(FieldIntent),
    Rules(RulesIntent),
    Odds(OddsIntent),
    File(FileIntent),
    Window(WindowIntent)
);

impl From<Departure> for Intent {
    fn from(departure: Departure) -> Self {
        FileIntent::Leave(departure).into()
    }
}

impl From<Action> for Intent {
    fn from(action: Action) -> Self {
        vec![action].into()
    }
}

impl From<Vec<Action>> for Intent {
    fn from(actions: Vec<Action>) -> Self {
        GameIntent::Act(actions).into()
    }
}

impl From<Vec<Edit>> for Intent {
    fn from(edits: Vec<Edit>) -> Self {
        GameIntent::Act(edits.into_iter().map(Action::Edit).collect()).into()
    }
}

/// A tool gives either what to do, or why nothing can be done.
impl<T: Into<Intent>> From<Result<T, &str>> for Intent {
    fn from(result: Result<T, &str>) -> Self {
        match result {
            Ok(intent) => intent.into(),
            Err(why) => WindowIntent::Refuse(why.to_owned()).into(),
        }
    }
}
