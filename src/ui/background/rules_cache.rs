//! The rules that a background thread or a Web Worker has loaded. Lua holds none of a battle's state, so the same rules
//! serve for the next piece of work.

use crate::rules::Fault;
use crate::rules::content::Ruleset;
use crate::script::{Library, LoadOptions, without_printing};
use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// Each has a Lua state of a few megabytes. This is enough for the odds, their baseline and a curve.
const MOST_KEPT: usize = 12;
/// Rules that have not been used for so long make way for the next that are loaded.
const LONGEST_UNUSED: Duration = Duration::from_secs(10);

struct Entry {
    fingerprint: u64,
    options: LoadOptions,
    rules: Result<Rc<Ruleset>, Vec<Fault>>,
    last_used: Instant,
}

/// The entry that was used last is at the end.
#[derive(Default)]
pub struct RulesCache(Vec<Entry>);

thread_local! {
    static CACHE: RefCell<RulesCache> = RefCell::default();
}

/// What the mods print is kept from the terminal. After a fault or a panic, all the rules are loaded afresh.
pub fn with_cached_rules<T>(work: impl FnOnce(&mut RulesCache) -> Result<T, Vec<Fault>>) -> Result<T, Vec<Fault>> {
    let mut cache = CACHE.take();
    let output = without_printing(|| work(&mut cache))?;
    CACHE.set(cache);
    Ok(output)
}

impl RulesCache {
    pub fn get(&mut self, library: &Library, options: &LoadOptions) -> Result<Rc<Ruleset>, Vec<Fault>> {
        let fingerprint = library.fingerprint();
        let is_wanted = |entry: &Entry| entry.fingerprint == fingerprint && entry.options == *options;
        let rules = match self.0.iter().position(is_wanted) {
            Some(position) => self.0.remove(position).rules,
            None => {
                self.make_room();
                without_printing(|| library.load(options).into_rules())
            }
        };
        self.0.push(Entry { fingerprint, options: options.clone(), rules: rules.clone(), last_used: Instant::now() });
        rules
    }

    fn make_room(&mut self) {
        self.0.retain(|entry| entry.last_used.elapsed() < LONGEST_UNUSED);
        if self.0.len() == MOST_KEPT {
            self.0.remove(0);
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// The result of a piece of work that was told to stop. Nobody reads it.
pub fn stopped() -> Vec<Fault> {
    Fault::new("the work was stopped").into()
}
