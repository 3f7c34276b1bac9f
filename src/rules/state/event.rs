//! Everything that can happen to a battle. Events carry their results, so applying one never calls a mod.

use super::Topic;
use crate::grid::{Facing, Tile};
use crate::rules::combat::AttackArc;
use crate::rules::command::Target;
use crate::rules::content::{Id, Slot, TunableValues, Weapon};
use crate::rules::state::{
    Actor, Area, Dice, Entry, Formation, FormationId, Health, Key, Map, Mark, Order, Outcome, Phase, Settings, Side,
    SideId, Status, Stored, Stream, TableId, Unit, UnitId,
};
use crate::rules::string_enum;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    BattleStarted,
    TurnStarted {
        turn: u32,
    },
    Rolled {
        unit: UnitId,
        roll: f64,
        draw: u32,
    },
    /// The turn's entries, in the order in which they act.
    TurnOrdered(Vec<Entry>),
    Queued {
        position: usize,
        entry: Entry,
    },
    Unqueued {
        position: usize,
    },
    PhaseStarted(Phase),
    TurnEnded {
        turn: u32,
    },
    /// Adds this turn's living units to the count of unit-turns.
    TurnTallied,
    BattleEnded(Outcome),

    Spawned {
        unit: UnitId,
        body: Box<Unit>,
    },
    Stepped {
        unit: UnitId,
        from: Tile,
        to: Tile,
        /// The unit did not walk, and so keeps its facing.
        pushed: bool,
    },
    /// The unit is put on a tile without going there, as in the editor. No handler hears of it.
    SetDown {
        unit: UnitId,
        at: Tile,
        facing: Facing,
    },
    Turned {
        unit: UnitId,
        facing: Facing,
    },
    /// This comes after the `Stepped` events that it counts.
    Walked {
        unit: UnitId,
        tiles: u32,
        travel: Tile,
    },
    Halted {
        unit: UnitId,
    },
    MoveSpent {
        unit: UnitId,
        marched: bool,
    },
    MoveEnded(Actor),
    AttacksSpent {
        unit: UnitId,
    },

    Attacked {
        attacker: UnitId,
        target: UnitId,
        arc: AttackArc,
        chance: f64,
        hit: bool,
        damage: f64,
        free: bool,
        weapon: (Id, Weapon),
    },
    AmmoUsed {
        unit: UnitId,
        weapon: Id,
        used: u32,
    },
    Damaged {
        unit: UnitId,
        amount: f64,
        health: Health,
        source: Option<UnitId>,
        /// The arc and the weapon are given only for damage from an attack.
        arc: Option<AttackArc>,
        weapon: Option<(Id, Weapon)>,
    },
    Healed {
        unit: UnitId,
        amount: f64,
        health: Health,
    },
    Died {
        unit: UnitId,
        killer: Option<UnitId>,
        formation: Option<FormationId>,
    },
    Removed {
        unit: UnitId,
    },
    SkillUsed {
        /// The unit that used it. For a formation's own skill, this is the formation's commander.
        unit: UnitId,
        formation: Option<FormationId>,
        skill: Id,
        target: Target,
        ready_on: u32,
    },
    SkillReserved {
        user: Actor,
        skill: Id,
        is_reserved: bool,
    },
    StatusAdded {
        unit: UnitId,
        status: Status,
    },
    StatusRemoved {
        unit: UnitId,
        status: Id,
    },
    MeterSet {
        unit: UnitId,
        meter: Id,
        value: f64,
        /// Whether the meter has modifiers.
        alters_stats: bool,
    },
    /// A member has withdrawn from an enemy who engaged it.
    GaveGround {
        unit: UnitId,
        enemy: UnitId,
    },
    StanceSet {
        actor: Actor,
        stance: Option<Id>,
    },
    OrderSet {
        actor: Actor,
        order: Option<Arc<Order>>,
    },

    Formed {
        formation: FormationId,
        body: Box<Formation>,
    },
    Seated {
        formation: FormationId,
        kind: Id,
        form: Id,
        slots: Arc<[Slot]>,
        seats: Vec<Option<UnitId>>,
    },
    /// Its type or form is no longer what it was.
    FormationChanged {
        formation: FormationId,
        old_kind: Id,
        old_form: Id,
    },
    Joined {
        unit: UnitId,
        formation: FormationId,
    },
    Left {
        unit: UnitId,
        formation: FormationId,
    },
    SeatsSwapped {
        formation: FormationId,
        slots: [usize; 2],
    },
    /// Pushing has bent the formation: it has the same slots, with other shifts.
    Bent {
        formation: FormationId,
        slots: Arc<[Slot]>,
    },
    HolesSet {
        formation: FormationId,
        holes: Vec<usize>,
    },
    Anchored {
        formation: FormationId,
        anchor: Tile,
        facing: Facing,
    },
    AreaChosen {
        formation: FormationId,
        area: Area,
        advancing: bool,
    },
    Disbanded {
        formation: FormationId,
    },

    DiceDrawn {
        stream: Stream,
        dice: Dice,
    },
    Stored {
        table: TableId,
        key: Key,
        value: Option<Stored>,
    },
    TableMade,
    Marked {
        tile: Tile,
        mark: Option<Mark>,
    },
    Logged(String, Option<Actor>),
    Announced(Box<Announcement>),
    /// A named amount that a mod reports, for the lab to add up.
    Recorded(Box<(String, f64)>),
    Said(String),
    ScriptDropped,
    PlansDue(bool),
    Explained {
        topic: Topic,
        reason: Option<Arc<str>>,
    },

    MapChanged(Arc<Map>),
    TerrainSet {
        tile: Tile,
        terrain: Id,
        old: Id,
    },
    SidesChanged(Vec<Side>),
    SettingsChanged(Settings),
    Chosen(TunableValues),
    ParamsSet {
        formation: FormationId,
        params: TunableValues,
    },
    /// An edit has restarted a finished battle, or changed whether it has two sides.
    BattleReopened {
        contested: bool,
    },
}

/// News that the window tells the player at once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Announcement {
    pub text: String,
    /// Whom it is about, and where they were.
    pub side: SideId,
    pub at: Tile,
    pub sound: Option<Id>,
    /// The window lets stances play this many turns for the player.
    pub plays_out: u32,
}

string_enum! {
    /// The events that mods can handle.
    EventKind {
        BattleStarted = "battle_started",
        BattleEnded = "battle_ended",
        TurnStarted = "turn_started",
        TurnEnded = "turn_ended",
        PhaseStarted = "phase_started",
        UnitSpawned = "unit_spawned",
        UnitStepped = "unit_stepped",
        MoveEnded = "move_ended",
        UnitAttacked = "unit_attacked",
        UnitDamaged = "unit_damaged",
        UnitHealed = "unit_healed",
        UnitDied = "unit_died",
        SkillUsed = "skill_used",
        StatusAdded = "status_added",
        StatusRemoved = "status_removed",
        FormationFormed = "formation_formed",
        FormationChanged = "formation_changed",
        FormationDisbanded = "formation_disbanded",
        UnitJoined = "unit_joined",
        UnitLeft = "unit_left",
        TerrainChanged = "terrain_changed",
        GroundGiven = "ground_given",
    }
}

impl Event {
    #[inline]
    pub fn kind(&self) -> Option<EventKind> {
        Some(match self {
            Self::BattleStarted => EventKind::BattleStarted,
            Self::BattleEnded(_) => EventKind::BattleEnded,
            Self::TurnStarted { .. } => EventKind::TurnStarted,
            Self::TurnEnded { .. } => EventKind::TurnEnded,
            Self::PhaseStarted(_) => EventKind::PhaseStarted,
            Self::Spawned { .. } => EventKind::UnitSpawned,
            Self::Stepped { .. } => EventKind::UnitStepped,
            Self::MoveEnded(_) => EventKind::MoveEnded,
            Self::Attacked { .. } => EventKind::UnitAttacked,
            Self::Damaged { .. } => EventKind::UnitDamaged,
            Self::Healed { .. } => EventKind::UnitHealed,
            Self::Died { .. } => EventKind::UnitDied,
            Self::SkillUsed { .. } => EventKind::SkillUsed,
            Self::StatusAdded { .. } => EventKind::StatusAdded,
            Self::StatusRemoved { .. } => EventKind::StatusRemoved,
            Self::Formed { .. } => EventKind::FormationFormed,
            Self::FormationChanged { .. } => EventKind::FormationChanged,
            Self::Disbanded { .. } => EventKind::FormationDisbanded,
            Self::Joined { .. } => EventKind::UnitJoined,
            Self::Left { .. } => EventKind::UnitLeft,
            Self::TerrainSet { .. } => EventKind::TerrainChanged,
            Self::GaveGround { .. } => EventKind::GroundGiven,
            _ => return None,
        })
    }
}
