//! What Lua's calls into the engine share: the budget, and the battle that is lent to the running callback.

#![allow(unsafe_code)]

use crate::rules::content::{Id, Ruleset, TunableValue, TunableValues};
use crate::rules::hooks::Callback;
use crate::rules::state::Checkpoint;
use crate::rules::{Battle, Failure, Fault, Origin, Refusal};
use crate::script::vm::absent::advise;
use crate::script::vm::births::Births;
use crate::script::vm::budget::{Allowance, Budget};
use crate::script::vm::errors::origin_of_chunk;
use crate::script::vm::handle::Handle;
use crate::script::vm::profile::{Cost, Profile};
use crate::script::vm::seal::{Role, Seal};
use mlua::{Function, Table};
use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::ptr::NonNull;
use std::rc::{Rc, Weak};

/// Callbacks inside callbacks, such as a hook that asks for a preview, may go this deep.
const DEEPEST_CALLBACK: u32 = 24;

/// The unit-turns that one callback may play in forks.
const FORESIGHT: u32 = 50_000;

/// What Lua may do to the battle. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Power {
    Look,
    /// Draw dice and write storage.
    Decide,
    /// Do to one side what its player could.
    Command,
    /// Cause effects.
    Act,
    /// Play commands and run turns.
    Drive,
}

#[derive(Clone, Copy)]
pub struct Loan {
    battle: Option<NonNull<Battle>>,
    power: Power,
    /// The kind of callback, as in "a stance".
    place: &'static str,
}

/// Who may use a battle, for as long as a callback runs.
pub enum Lent<'a> {
    Nothing,
    Shared(&'a Battle),
    Exclusive(&'a mut Battle, Power),
}

impl Lent<'_> {
    fn battle(&self) -> Option<&Battle> {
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
    pub origin: Origin,
    /// As in "the handler of `turn_ended`".
    role: String,
    registered_at: Origin,
    is_of_a_test: bool,
}

/// A battle that a test made, with the points that its `undo` goes back to.
pub struct TestBattle {
    pub battle: RefCell<Battle>,
    pub undoable: RefCell<Vec<Checkpoint>>,
}

impl StoredCallback {
    #[cold]
    fn blame(&self, mut fault: Fault, moment: Option<(u32, u64)>) -> Fault {
        let step = (format!("in {}, registered at", self.role), self.registered_at.clone());
        if !fault.trail.contains(&step) {
            fault.trail.push(step);
        }
        fault.moment = moment.or(fault.moment);
        fault.at(self.origin.clone())
    }
}

/// What `prelude/` returns.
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
    /// The battle's serial, the mod and the proxy of the latest `battle.storage`, which is likely the next too.
    pub last_storage: RefCell<Option<(u32, String, mlua::Value)>>,
}

pub struct Host {
    pub budget: Budget,
    /// None while files or a test run, rather than a callback.
    loan: Cell<Option<Loan>>,
    depth: Cell<u32>,
    /// What is left of `FORESIGHT`.
    pub foresight: Cell<u32>,
    pub in_fork: Cell<bool>,
    test_battles: RefCell<Vec<(u32, Rc<TestBattle>)>>,
    callbacks: RefCell<Vec<Rc<StoredCallback>>>,
    /// Whatever the API keeps for each Lua state. This and `prelude` are set before any mod runs.
    pub api: OnceCell<Box<dyn Any>>,
    pub prelude: OnceCell<Prelude>,
    /// Set once the mods have loaded.
    pub rules: RefCell<Weak<Ruleset>>,
    /// How many tasks wait in `prelude/cleanup.lua` for their callback to end.
    pub cleanups: Cell<usize>,
    pub seal: Seal,
    /// The settings that a callback with no battle runs under.
    pub settings: RefCell<TunableValues>,
    pub births: Births,
    /// Of the running callback, file or test, and of the latest to begin.
    pub callback_number: Cell<u64>,
    latest_number: Cell<u64>,
    pub profile: OnceCell<RefCell<Profile>>,
    pub source_line: OnceCell<SourceLine>,
}

/// Gives the text of a mod's line.
pub type SourceLine = Box<dyn Fn(&Origin) -> Option<String>>;

/// Puts a cell's old value back, however a call ends.
struct Restore<'a, T: Copy>(&'a Cell<T>, T);

impl<T: Copy> Drop for Restore<'_, T> {
    fn drop(&mut self) {
        self.0.set(self.1);
    }
}

impl Host {
    pub fn new() -> Self {
        Self {
            budget: Budget::new(),
            loan: Cell::new(None),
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
            births: Births::default(),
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

    pub fn keep(&self, function: &Function, registered_at: &Origin, role: String) -> Callback {
        let info = function.info();
        let is_of_a_test = info.source.as_ref().is_some_and(|chunk| self.seal.role_of(chunk) == Role::Test);
        let origin = info.source.and_then(|chunk| origin_of_chunk(&chunk, info.line_defined));
        let mut callbacks = self.callbacks.borrow_mut();
        let origin = origin.unwrap_or_else(|| registered_at.clone());
        callbacks.push(Rc::new(StoredCallback {
            function: function.clone(),
            origin,
            role,
            registered_at: registered_at.clone(),
            is_of_a_test,
        }));
        Callback(callbacks.len() as u32 - 1)
    }

    pub fn origin(&self, callback: Callback) -> Origin {
        self.callbacks.borrow()[callback.0 as usize].origin.clone()
    }

    pub fn callback_origins(&self) -> Vec<Origin> {
        self.callbacks.borrow().iter().map(|stored| stored.origin.clone()).collect()
    }

    pub fn callback_functions(&self) -> Vec<Function> {
        self.callbacks.borrow().iter().map(|stored| stored.function.clone()).collect()
    }

    /// Runs Lua with an allowance of its own.
    pub fn metered<T>(&self, allowance: Allowance, run: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
        let outer = self.budget.grant(allowance);
        let earlier_cleanups = self.cleanups.get();
        let _restore = (!self.in_fork.get()).then(|| Restore(&self.foresight, self.foresight.replace(FORESIGHT)));
        self.latest_number.update(|latest| latest + 1);
        let _number = Restore(&self.callback_number, self.callback_number.replace(self.latest_number.get()));
        let mut result = run().map_err(|fault| self.advised(fault));
        if self.cleanups.get() > earlier_cleanups {
            self.budget.grant(Allowance::UNLIMITED);
            let cleaned = self.prelude().run_cleanups.call::<()>(earlier_cleanups);
            self.cleanups.set(earlier_cleanups);
            result = result.and_then(|value| Ok(cleaned.map(|()| value)?));
        }
        self.budget.grant(outer);
        result
    }

    #[cold]
    pub fn advised(&self, fault: Fault) -> Fault {
        let line = self.source_line.get().zip(fault.origin.as_ref()).and_then(|(line_at, origin)| line_at(origin));
        advise(self.seal.explain(fault), &line.unwrap_or_default())
    }

    pub fn start_profile(&self) -> &RefCell<Profile> {
        self.profile.get_or_init(|| Profile::new().into())
    }

    /// Runs Lua with a battle lent to it.
    pub fn lend<T>(&self, lent: Lent, place: &'static str, run: impl FnOnce() -> T) -> T {
        let (battle, power) = match lent {
            Lent::Nothing => (None, Power::Look),
            Lent::Shared(battle) => (Some(NonNull::from(battle)), Power::Look),
            Lent::Exclusive(battle, power) => (Some(NonNull::from(battle)), power),
        };
        let _restore = Restore(&self.loan, self.loan.replace(Some(Loan { battle, power, place })));
        run()
    }

    /// Runs Lua with a fork in the battle's place. Callbacks in it have budgets of their own, as in any battle.
    pub fn fork<T>(&self, fork: &mut Battle, run: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
        let _restore =
            (Restore(&self.in_fork, self.in_fork.replace(true)), Restore(&self.depth, self.depth.replace(0)));
        self.lend(Lent::Exclusive(fork, Power::Drive), "a fork", || self.metered(Allowance::CALLBACK, run))
    }

    /// False if too little is left.
    pub fn spend_foresight(&self, unit_turns: usize) -> bool {
        let left = self.foresight.get().checked_sub(unit_turns.max(1) as u32);
        left.inspect(|&left| self.foresight.set(left)).is_some()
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
        let run = || run(&stored);
        let moment = lent.battle().map(|battle| (battle.turn(), battle.state().settings.seed));
        if let Some(profile) = self.profile.get() {
            let describe = || Cost { name: stored.role.clone(), origin: stored.origin.clone(), ..Cost::default() };
            profile.borrow_mut().enter(callback.0, describe);
        }
        let depth = self.depth.get();
        let _restore = Restore(&self.depth, self.depth.replace(depth + 1));
        if depth == 0 && !self.in_fork.get() {
            self.seal.begin_run();
        }
        let was_sealed = self.seal.is_on();
        self.seal.switch(!stored.is_of_a_test);
        let result = self.lend(lent, place, || match depth {
            0 => self.metered(Allowance::CALLBACK, run),
            1..DEEPEST_CALLBACK => run(),
            _ => Err(Fault::new(format!(
                "endless recursion: {place} is past the limit of {DEEPEST_CALLBACK} callbacks inside each other"
            ))
            .hint("a hook must not ask for what it is itself a part of, such as a preview")),
        });
        // A test's body switches the seal off itself, which saves switching for each callback of a long run.
        if depth > 0 || self.in_fork.get() {
            self.seal.switch(was_sealed);
        }
        self.profile.get().into_iter().for_each(|profile| profile.borrow_mut().leave());
        result.map_err(|fault| stored.blame(fault, moment))
    }

    pub fn add_test_battle(&self, battle: Battle, serial: u32) {
        let stored = TestBattle { battle: RefCell::new(battle), undoable: RefCell::default() };
        self.test_battles.borrow_mut().push((serial, Rc::new(stored)));
    }

    /// Test battles hold the ruleset, which holds this host, so they must be let go by hand.
    pub fn drop_test_battles(&self) {
        self.test_battles.take();
    }

    /// A test's own battle, outside any callback.
    pub fn test_battle(&self, serial: u32) -> Result<Rc<TestBattle>, Fault> {
        let battles = self.test_battles.borrow();
        let found = battles.iter().rev().find(|entry| entry.0 == serial).filter(|_| self.loan.get().is_none());
        found.map(|entry| Rc::clone(&entry.1)).ok_or_else(stale_handle)
    }

    /// What has been chosen for a setting: in the battle that is lent, else in the one that a test made last.
    pub fn chosen(&self, setting: Id) -> Option<TunableValue> {
        let of = |battle: &Battle| battle.state().chosen.get(&setting).cloned();
        match self.loan.get().map(|loan| loan.battle) {
            // SAFETY: as in `borrow`, and no Lua runs while this reference lives.
            Some(Some(battle)) => of(unsafe { battle.as_ref() }),
            Some(None) => self.settings.borrow().get(&setting).cloned(),
            None => of(&self.test_battles.borrow().last()?.1.battle.borrow()),
        }
    }

    pub fn in_test_body(&self) -> bool {
        self.loan.get().is_none()
    }

    pub fn power(&self) -> Power {
        self.loan.get().map_or(Power::Drive, |loan| loan.power)
    }

    /// Takes the lent battle out of the loan until the guard drops, so that no second reference can be made.
    #[inline]
    fn borrow(&self, loan: Loan, serial: u32) -> Result<(NonNull<Battle>, Restore<'_, Option<Loan>>), Fault> {
        let battle = loan.battle.ok_or_else(|| Fault::new(format!("there is no battle to use in {}", loan.place)))?;
        // SAFETY: `lend` made the pointer from a reference that it holds until the loan ends, and the pointer is
        // in the loan only while no reference made from it is alive.
        if Handle::of(unsafe { battle.as_ref() }).serial != serial {
            return Err(stale_handle());
        }
        self.loan.set(Some(Loan { battle: None, ..loan }));
        Ok((battle, Restore(&self.loan, Some(loan))))
    }

    #[inline(always)]
    pub fn look<T>(&self, serial: u32, look: impl FnOnce(&Battle) -> Result<T, Fault>) -> Result<T, Fault> {
        let look = |battle: &Battle| battle.raising(look(battle));
        let Some(loan) = self.loan.get() else {
            let result = look(&self.test_battle(serial)?.battle.borrow());
            self.seal.switch(false);
            return result;
        };
        let (battle, _restore) = self.borrow(loan, serial)?;
        // SAFETY: as in `borrow`, whose guard outlives this reference.
        look(unsafe { battle.as_ref() })
    }

    /// `what` names the change, as in "`damage`". In a test, a change that is not refused is one step for undo.
    pub fn change<T>(
        &self,
        serial: u32,
        needed: Power,
        what: &str,
        change: impl FnOnce(&mut Battle) -> Result<T, Failure>,
    ) -> Result<Result<T, Refusal>, Fault> {
        let change = |battle: &mut Battle| {
            let result = change(battle);
            battle.raising(result)
        };
        let Some(loan) = self.loan.get() else {
            let test = self.test_battle(serial)?;
            let battle = &mut *test.battle.borrow_mut();
            let before = battle.checkpoint();
            let result = Failure::separate(change(battle));
            self.seal.switch(false);
            if matches!(result, Ok(Ok(_))) || battle.checkpoint() != before {
                test.undoable.borrow_mut().push(before);
            }
            return result;
        };
        if loan.power < needed.max(Power::Decide) {
            return Err(not_allowed(what, needed, loan));
        }
        let (mut battle, _restore) = self.borrow(loan, serial)?;
        // SAFETY: as in `borrow`. Any power above `Look` comes from `Lent::Exclusive`, so from a `&mut Battle`.
        Failure::separate(change(unsafe { battle.as_mut() }))
    }
}

fn not_allowed(what: &str, needed: Power, Loan { place, power, .. }: Loan) -> Fault {
    let (message, hint) = match needed {
        Power::Drive => (format!("`{what}` is not allowed in {place}"), "only tests and the console play commands"),
        Power::Act if power == Power::Command => (
            format!("`{what}` is an effect, and is not allowed in a commander"),
            "a commander may give its own side orders and stances, and form, change, join and disband formations",
        ),
        Power::Act | Power::Command => (
            format!("`{what}` is an effect, and effects are not allowed in {place}"),
            "effects work in a skill's `use`, in event handlers, in tests and in the console",
        ),
        _ => (
            format!("`{what}` would change the battle, which is not allowed in {place}"),
            "dice and writes to storage work in stances and wherever effects do, so that no preview changes a battle",
        ),
    };
    Fault::new(message).about(what).hint(hint)
}

pub fn stale_handle() -> Fault {
    Fault::new("this handle was used after its battle, or in another battle")
        .hint("keep handles and ids in `battle.storage`, not in a file's own variables")
}
