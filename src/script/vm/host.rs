//! What Lua's calls into the engine share: the budget, and the battle that is lent to the running callback.

#![allow(unsafe_code)]

use crate::rules::content::{Id, Ruleset, TunableValue, TunableValues};
use crate::rules::hooks::Callback;
use crate::rules::state::Checkpoint;
use crate::rules::{Battle, Failure, Fault, Origin, Refusal};
use crate::script::vm::budget::{Allowance, Budget};
use crate::script::vm::creation_order::CreationOrder;
use crate::script::vm::errors::origin_of_chunk;
use crate::script::vm::handle::Handle;
use crate::script::vm::kept::Kept;
use crate::script::vm::known_names::KnownNames;
use crate::script::vm::profile::{Cost, Profile};
use crate::script::vm::seal::{Role, Seal};
use crate::script::vm::unavailable::add_advice;
use mlua::{Function, Table};
use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::ptr::NonNull;
use std::rc::{Rc, Weak};

/// Callbacks inside callbacks, such as a hook that asks for a preview, may go this deep.
const DEEPEST_CALLBACK: u32 = 24;

/// How much one callback may play in forks, counted as units times turns.
const FORESIGHT: u32 = 50_000;

/// What Lua may do to the battle. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Permission {
    Read,
    /// Draw dice and write storage.
    Decide,
    /// Do to one side what its player could.
    Command,
    /// Cause effects.
    Effects,
    /// Play commands and run turns.
    Play,
}

/// The terms on which the running callback may use a battle.
#[derive(Clone, Copy)]
struct Loan {
    permission: Permission,
    /// The kind of callback, as in "a stance".
    place: &'static str,
}

/// The battle that a callback may use for as long as it runs.
pub enum Lent<'a> {
    Nothing,
    Shared(&'a Battle),
    Exclusive(&'a mut Battle, Permission),
}

impl Lent<'_> {
    pub fn battle(&self) -> Option<&Battle> {
        match self {
            Self::Nothing => None,
            Self::Shared(battle) => Some(battle),
            Self::Exclusive(battle, _) => Some(battle),
        }
    }
}

/// A mod's function that the engine calls.
pub struct StoredCallback {
    pub function: Function,
    /// The same function. This is set when it is first called.
    pub kept: OnceCell<Kept>,
    pub origin: Origin,
    /// What messages call it, as in "the handler of `turn_ended`".
    role: String,
    registered_at: Origin,
    is_in_test_file: bool,
    /// Whether it is `acies.strike` itself.
    is_ready_made_strike: bool,
}

/// A battle that a test made, with the points that its `undo` goes back to.
pub struct TestBattle {
    pub battle: RefCell<Battle>,
    pub undoable: RefCell<Vec<Checkpoint>>,
}

/// The point in a battle at which a callback was called.
#[derive(Clone, Copy)]
struct Moment {
    turn: u32,
    seed: u64,
}

impl StoredCallback {
    /// Adds to a fault which callback it happened in, and when.
    #[cold]
    fn add_context(&self, mut fault: Fault, moment: Option<Moment>) -> Fault {
        let step = (format!("in {}, registered at", self.role), self.registered_at.clone());
        if !fault.trail.contains(&step) {
            fault.trail.push(step);
        }
        if let Some(Moment { turn, seed }) = moment {
            fault.moment = Some((turn, seed));
        }
        fault.at(self.origin.clone())
    }

    fn empty_cost(&self) -> Cost {
        Cost { name: self.role.clone(), origin: self.origin.clone(), ..Cost::default() }
    }
}

/// The functions and tables that the Lua files in `prelude/` return.
pub struct Prelude {
    pub environment: Function,
    pub is_intact: Function,
    pub id_of: Function,
    pub proxy: Function,
    pub plain: Function,
    pub add_cleanup: Function,
    pub run_cleanups: Function,
    pub add_library: Function,
    pub find_tables: Function,
    pub cached: Function,
    pub cached_functions: Table,
    /// The latest `battle.storage` that was asked for, which is likely to be the next one too.
    pub last_storage: RefCell<Option<StorageProxy>>,
}

/// The table that stands for one mod's `battle.storage` in one battle.
pub struct StorageProxy {
    pub serial: u32,
    pub mod_id: String,
    pub proxy: mlua::Value,
}

pub struct Host {
    pub budget: Budget,
    /// This is `None` while files or a test's own code run, rather than a callback.
    loan: Cell<Option<Loan>>,
    /// The battle that is lent. `lend` makes the pointer from a reference that outlives the loan, and `borrow_battle`
    /// takes it out of here for as long as a reference made from it is in use. So whenever it is here, it is valid and
    /// unborrowed. A permission above `Read` comes only with a pointer that was made from a `&mut Battle`.
    lent: Cell<Option<NonNull<Battle>>>,
    depth: Cell<u32>,
    /// What is left of `FORESIGHT`.
    pub foresight: Cell<u32>,
    pub in_fork: Cell<bool>,
    /// Each battle is listed with its serial, and the newest is last.
    test_battles: RefCell<Vec<(u32, Rc<TestBattle>)>>,
    callbacks: RefCell<Vec<Rc<StoredCallback>>>,
    /// Whatever the API keeps for each Lua state. This and `prelude` are set before any mod runs.
    pub api: OnceCell<Box<dyn Any>>,
    pub prelude: OnceCell<Prelude>,
    /// This is set once the mods have loaded.
    pub rules: RefCell<Weak<Ruleset>>,
    /// How many tasks wait in `prelude/cleanup.lua` for their callback to end.
    pub cleanups: Cell<usize>,
    pub seal: Seal,
    /// The settings that a callback with no battle runs under.
    pub settings: RefCell<TunableValues>,
    pub known_names: KnownNames,
    /// This state's function for each shape of record that it has made so far.
    pub record_makers: RefCell<Vec<Option<Kept>>>,
    /// The function `acies.strike`, which all mods share.
    pub strike: OnceCell<Function>,
    pub creation_order: CreationOrder,
    /// Each callback, file or test gets a number as it begins. This is the number of the one that is running.
    pub callback_number: Cell<u64>,
    latest_number: Cell<u64>,
    pub profile: OnceCell<RefCell<Profile>>,
    pub source_line: OnceCell<SourceLine>,
}

/// Gives the text of a mod's line.
pub type SourceLine = Box<dyn Fn(&Origin) -> Option<String>>;

/// Puts a cell's old value back when it is dropped, however a call ends.
struct Restore<'a, T: Copy> {
    cell: &'a Cell<T>,
    old: T,
}

/// Puts the lent battle back when it is dropped.
type ReturnBattle<'a> = Restore<'a, Option<NonNull<Battle>>>;

impl<'a, T: Copy> Restore<'a, T> {
    #[inline]
    fn after_setting(cell: &'a Cell<T>, value: T) -> Self {
        Self { cell, old: cell.replace(value) }
    }
}

impl<T: Copy> Drop for Restore<'_, T> {
    fn drop(&mut self) {
        self.cell.set(self.old);
    }
}

impl Host {
    pub fn new() -> Self {
        Self {
            budget: Budget::new(),
            loan: Cell::new(None),
            lent: Cell::new(None),
            depth: Cell::new(0),
            foresight: Cell::new(FORESIGHT),
            in_fork: Cell::new(false),
            test_battles: RefCell::default(),
            callbacks: RefCell::default(),
            api: OnceCell::new(),
            prelude: OnceCell::new(),
            rules: RefCell::default(),
            cleanups: Cell::new(0),
            seal: Seal::default(),
            settings: RefCell::default(),
            known_names: KnownNames::default(),
            record_makers: RefCell::default(),
            strike: OnceCell::new(),
            creation_order: CreationOrder::default(),
            callback_number: Cell::new(0),
            latest_number: Cell::new(0),
            profile: OnceCell::new(),
            source_line: OnceCell::new(),
        }
    }

    pub fn prelude(&self) -> &Prelude {
        self.prelude.get().expect("the sandbox is made")
    }

    pub fn loaded_rules(&self) -> Result<Rc<Ruleset>, Fault> {
        self.rules.borrow().upgrade().ok_or_else(|| Fault::new("there is no battle while mods load"))
    }

    /// Stores a mod's function, and returns the id by which the rules can call it.
    pub fn keep(&self, function: &Function, registered_at: &Origin, role: String) -> Callback {
        let info = function.info();
        let is_in_test_file = info.source.as_ref().is_some_and(|chunk| self.seal.role_of(chunk) == Role::Test);
        let defined_at = info.source.and_then(|chunk| origin_of_chunk(&chunk, info.line_defined));

        let mut callbacks = self.callbacks.borrow_mut();
        callbacks.push(Rc::new(StoredCallback {
            function: function.clone(),
            kept: OnceCell::new(),
            origin: defined_at.unwrap_or_else(|| registered_at.clone()),
            role,
            registered_at: registered_at.clone(),
            is_in_test_file,
            is_ready_made_strike: self.strike.get() == Some(function),
        }));
        Callback(callbacks.len() as u32 - 1)
    }

    pub fn origin(&self, callback: Callback) -> Origin {
        self.callbacks.borrow()[callback.0 as usize].origin.clone()
    }

    #[inline]
    pub fn is_ready_made_strike(&self, callback: Callback) -> bool {
        self.callbacks.borrow()[callback.0 as usize].is_ready_made_strike
    }

    pub fn callback_origins(&self) -> Vec<Origin> {
        self.callbacks.borrow().iter().map(|stored| stored.origin.clone()).collect()
    }

    pub fn callback_functions(&self) -> Vec<Function> {
        self.callbacks.borrow().iter().map(|stored| stored.function.clone()).collect()
    }

    /// Runs Lua with an allowance of its own.
    pub fn metered<T>(&self, allowance: Allowance, run: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
        let outer_allowance = self.budget.reset(allowance);
        let earlier_cleanups = self.cleanups.get();
        // Callbacks in a fork share the foresight of the callback that made the fork.
        let _restore_foresight =
            if self.in_fork.get() { None } else { Some(Restore::after_setting(&self.foresight, FORESIGHT)) };
        self.latest_number.update(|latest| latest + 1);
        let _restore_number = Restore::after_setting(&self.callback_number, self.latest_number.get());

        let mut result = run().map_err(|fault| self.with_advice(fault));

        if self.cleanups.get() > earlier_cleanups {
            self.budget.reset(Allowance::UNLIMITED);
            let cleaned = self.prelude().run_cleanups.call::<()>(earlier_cleanups);
            self.cleanups.set(earlier_cleanups);
            if result.is_ok()
                && let Err(error) = cleaned
            {
                result = Err(error.into());
            }
        }
        self.budget.reset(outer_allowance);
        result
    }

    /// Explains a fault that comes from a rule of the sandbox, and says what to do instead.
    #[cold]
    pub fn with_advice(&self, fault: Fault) -> Fault {
        let line = self.source_line_of(&fault).unwrap_or_default();
        add_advice(self.seal.explain(fault), &line)
    }

    fn source_line_of(&self, fault: &Fault) -> Option<String> {
        let line_at = self.source_line.get()?;
        line_at(fault.origin.as_ref()?)
    }

    pub fn start_profile(&self) -> &RefCell<Profile> {
        self.profile.get_or_init(|| Profile::new().into())
    }

    /// Runs Lua with a battle lent to it.
    pub fn lend<T>(&self, lent: Lent, place: &'static str, run: impl FnOnce() -> T) -> T {
        let (battle, permission) = match lent {
            Lent::Nothing => (None, Permission::Read),
            Lent::Shared(battle) => (Some(NonNull::from(battle)), Permission::Read),
            Lent::Exclusive(battle, permission) => (Some(NonNull::from(battle)), permission),
        };
        let _restore_loan = Restore::after_setting(&self.loan, Some(Loan { permission, place }));
        let _restore_lent = Restore::after_setting(&self.lent, battle);
        run()
    }

    /// Runs Lua with a fork in the battle's place. Callbacks in it have budgets of their own, as in any battle.
    pub fn fork<T>(&self, fork: &mut Battle, run: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
        let _restore_in_fork = Restore::after_setting(&self.in_fork, true);
        let _restore_depth = Restore::after_setting(&self.depth, 0);
        self.lend(Lent::Exclusive(fork, Permission::Play), "a fork", || self.metered(Allowance::CALLBACK, run))
    }

    /// Returns false, and spends nothing, if too little is left.
    pub fn spend_foresight(&self, unit_turns: usize) -> bool {
        let Some(left) = self.foresight.get().checked_sub(unit_turns.max(1) as u32) else { return false };
        self.foresight.set(left);
        true
    }

    /// Runs a mod's callback. One that another callback caused shares that one's budget.
    pub fn call<T>(
        &self,
        callback: Callback,
        lent: Lent,
        place: &'static str,
        run: impl FnOnce(&StoredCallback) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let stored = Rc::clone(&self.callbacks.borrow()[callback.0 as usize]);
        let moment = lent.battle().map(|battle| Moment { turn: battle.turn(), seed: battle.state().settings.seed });
        if let Some(profile) = self.profile.get() {
            profile.borrow_mut().enter(callback.0, || stored.empty_cost());
        }

        let depth = self.depth.get();
        let _restore_depth = Restore::after_setting(&self.depth, depth + 1);
        let is_outermost = depth == 0 && !self.in_fork.get();
        if is_outermost {
            self.seal.begin_run();
        }
        let was_sealed = self.seal.is_on();
        self.seal.set_on(!stored.is_in_test_file);

        let result = self.lend(lent, place, || match depth {
            0 => self.metered(Allowance::CALLBACK, || run(&stored)),
            1..DEEPEST_CALLBACK => run(&stored),
            _ => Err(endless_recursion(place)),
        });

        // A test's body switches the seal off itself, which saves switching for each callback of a long run.
        if !is_outermost {
            self.seal.set_on(was_sealed);
        }
        if let Some(profile) = self.profile.get() {
            profile.borrow_mut().leave();
        }
        result.map_err(|fault| stored.add_context(fault, moment))
    }

    pub fn add_test_battle(&self, battle: Battle, serial: u32) {
        let stored = TestBattle { battle: RefCell::new(battle), undoable: RefCell::default() };
        self.test_battles.borrow_mut().push((serial, Rc::new(stored)));
    }

    /// Test battles hold the ruleset, which holds this host. That cycle must be broken by calling this.
    pub fn drop_test_battles(&self) {
        self.test_battles.take();
    }

    /// Finds a battle that a test made. Only the test's own code may use it directly, and no callback.
    pub fn test_battle(&self, serial: u32) -> Result<Rc<TestBattle>, Fault> {
        if !self.in_test_body() {
            return Err(stale_handle());
        }
        let battles = self.test_battles.borrow();
        let (_, test) = battles.iter().rfind(|(own_serial, _)| *own_serial == serial).ok_or_else(stale_handle)?;
        Ok(Rc::clone(test))
    }

    /// The value chosen for a setting in the battle that is lent, or else in the one that a test made last.
    #[inline]
    pub fn chosen(&self, setting: Id) -> Option<TunableValue> {
        if let Some(battle) = self.lent.get() {
            // SAFETY: the pointer is valid and unborrowed (see `Host::lent`). No Lua runs while this reference lives,
            // so nothing can borrow it meanwhile.
            return unsafe { battle.as_ref() }.state().chosen.get(&setting).cloned();
        }
        if !self.in_test_body() {
            return self.settings.borrow().get(&setting).cloned();
        }
        let battles = self.test_battles.borrow();
        let (_, newest) = battles.last()?;
        newest.battle.borrow().state().chosen.get(&setting).cloned()
    }

    #[inline]
    pub fn in_test_body(&self) -> bool {
        self.loan.get().is_none()
    }

    pub fn permission(&self) -> Permission {
        self.loan.get().map_or(Permission::Play, |loan| loan.permission)
    }

    /// Takes the lent battle away until the guard drops, so that no second reference to it can be made.
    #[inline(always)]
    fn borrow_battle(&self, serial: u32) -> Result<(NonNull<Battle>, ReturnBattle<'_>), Fault> {
        let Some(battle) = self.lent.get() else { return Err(self.no_battle()) };
        // SAFETY: the pointer is valid and unborrowed (see `Host::lent`).
        if Handle::of(unsafe { battle.as_ref() }).serial != serial {
            return Err(stale_handle());
        }
        Ok((battle, Restore::after_setting(&self.lent, None)))
    }

    #[cold]
    fn no_battle(&self) -> Fault {
        let place = self.loan.get().map_or("a test", |loan| loan.place);
        Fault::new(format!("there is no battle to use in {place}"))
    }

    #[inline(always)]
    pub fn read_battle<T>(&self, serial: u32, read: impl FnOnce(&Battle) -> Result<T, Fault>) -> Result<T, Fault> {
        if self.in_test_body() {
            return self.read_test_battle(serial, read);
        }
        let (battle, _restore_lent) = self.borrow_battle(serial)?;
        // SAFETY: the pointer is valid (see `Host::lent`), and the guard keeps it from others while this reference lives.
        let battle = unsafe { battle.as_ref() };
        battle.raise_deferred(read(battle))
    }

    #[cold]
    #[inline(never)]
    fn read_test_battle<T>(&self, serial: u32, read: impl FnOnce(&Battle) -> Result<T, Fault>) -> Result<T, Fault> {
        let test = self.test_battle(serial)?;
        let battle = &*test.battle.borrow();
        let result = battle.raise_deferred(read(battle));
        self.seal.set_on(false);
        result
    }

    /// `what` names the change in messages, as in "damage".
    pub fn change_battle<T>(
        &self,
        serial: u32,
        needed: Permission,
        what: &str,
        change: impl FnOnce(&mut Battle) -> Result<T, Failure>,
    ) -> Result<Result<T, Refusal>, Fault> {
        let change = |battle: &mut Battle| {
            let result = change(battle);
            Failure::separate(battle.raise_deferred(result))
        };
        let Some(loan) = self.loan.get() else { return self.change_test_battle(serial, change) };
        if loan.permission < needed.max(Permission::Decide) {
            return Err(not_allowed(what, needed, loan));
        }

        let (mut battle, _restore_lent) = self.borrow_battle(serial)?;
        // SAFETY: the permission is above `Read`, so the pointer came from a `&mut Battle` (see `Host::lent`). The
        // guard keeps it from others while this reference lives.
        change(unsafe { battle.as_mut() })
    }

    /// A change that succeeds, or that alters the battle before it fails, is one step for the test's `undo`.
    #[cold]
    #[inline(never)]
    fn change_test_battle<T>(
        &self,
        serial: u32,
        change: impl FnOnce(&mut Battle) -> Result<Result<T, Refusal>, Fault>,
    ) -> Result<Result<T, Refusal>, Fault> {
        let test = self.test_battle(serial)?;
        let battle = &mut *test.battle.borrow_mut();
        let before = battle.checkpoint();
        let result = change(battle);
        self.seal.set_on(false);

        if matches!(result, Ok(Ok(_))) || battle.checkpoint() != before {
            test.undoable.borrow_mut().push(before);
        }
        result
    }
}

#[cold]
fn endless_recursion(place: &str) -> Fault {
    let message =
        format!("endless recursion: {place} is past the limit of {DEEPEST_CALLBACK} callbacks inside each other");
    Fault::new(message).hint("a hook must not ask for what it is itself a part of, such as a preview")
}

fn not_allowed(what: &str, needed: Permission, loan: Loan) -> Fault {
    let place = loan.place;
    let fault = match needed {
        Permission::Play => {
            Fault::new(format!("`{what}` is not allowed in {place}")).hint("only tests and the console play commands")
        }
        Permission::Effects if loan.permission == Permission::Command => {
            let hint = "a commander may give its own side orders and stances, \
                and form, change, join and disband formations";
            Fault::new(format!("`{what}` is an effect, and is not allowed in a commander")).hint(hint)
        }
        Permission::Effects | Permission::Command => {
            Fault::new(format!("`{what}` is an effect, and effects are not allowed in {place}"))
                .hint("effects work in a skill's `use`, in event handlers, in tests and in the console")
        }
        Permission::Read | Permission::Decide => {
            let hint = "dice and writes to storage work in stances and wherever effects do, \
                so that no preview changes a battle";
            Fault::new(format!("`{what}` would change the battle, which is not allowed in {place}")).hint(hint)
        }
    };
    fault.about(what)
}

#[cold]
pub fn stale_handle() -> Fault {
    Fault::new("this handle was used after its battle, or in another battle")
        .hint("keep handles and ids in `battle.storage`, not in a file's own variables")
}
