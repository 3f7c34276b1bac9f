//! Mods' own data: a heap of tables, so that it behaves as Lua's do and yet can be hashed, saved and undone.

use crate::rules::limits;
use crate::rules::state::Actor;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::sync::Arc;

pub type TableId = u32;

type Table = BTreeMap<Key, Stored>;

/// The table that maps each mod's id to that mod's own table.
pub(in crate::rules) const ROOT: TableId = 0;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Key {
    Whole(i64),
    Text(Arc<str>),
    Flag(bool),
    Actor(Actor),
    Table(TableId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stored {
    Flag(bool),
    Number(f64),
    Text(Arc<str>),
    Actor(Actor),
    Table(TableId),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Storage {
    /// Empty tables are left out.
    pub tables: BTreeMap<TableId, Table>,
    pub last_table: TableId,
    pub bytes: usize,
}

/// The bytes that an entry counts for, toward the limit on storage.
fn entry_size(key: &Key, value: Option<&Stored>) -> usize {
    const OVERHEAD: usize = 64;

    let Some(value) = value else { return 0 };
    let key_bytes = if let Key::Text(text) = key { text.len() } else { 0 };
    let value_bytes = if let Stored::Text(text) = value { text.len() } else { 0 };
    OVERHEAD + key_bytes + value_bytes
}

impl Storage {
    pub fn holding(mut tables: BTreeMap<TableId, Table>, last_table: TableId) -> Self {
        tables.retain(|_, entries| !entries.is_empty());
        let bytes = tables.values().flatten().map(|(key, value)| entry_size(key, Some(value))).sum();
        Self { tables, last_table, bytes }
    }

    pub fn has_room_for(&self, key: &Key, value: Option<&Stored>) -> bool {
        self.bytes + entry_size(key, value) <= limits::STORAGE_BYTES
    }

    pub fn get(&self, table: TableId, key: &Key) -> Option<&Stored> {
        self.tables.get(&table)?.get(key)
    }

    /// The entry after `key`, or the first.
    pub fn after(&self, table: TableId, key: Option<&Key>) -> Option<(&Key, &Stored)> {
        let from = key.map_or(Bound::Unbounded, Bound::Excluded);
        self.tables.get(&table)?.range((from, Bound::Unbounded)).next()
    }

    /// The length as Lua's `#` defines it: a position that is filled while the next is not.
    pub fn length(&self, table: TableId) -> i64 {
        let filled = |position| self.get(table, &Key::Whole(position)).is_some();
        let mut low = 0;
        let mut high = 1;
        while filled(high) {
            low = high;
            high *= 2;
        }

        while high - low > 1 {
            let middle = low + (high - low) / 2;
            if filled(middle) {
                low = middle;
            } else {
                high = middle;
            }
        }
        low
    }

    /// A mod's own table, once it has written to it.
    pub fn table_of(&self, mod_id: &str) -> Option<TableId> {
        self.tables.get(&ROOT)?.iter().find_map(|entry| match entry {
            (Key::Text(owner), &Stored::Table(table)) if **owner == *mod_id => Some(table),
            _ => None,
        })
    }

    /// Sets or removes an entry, and returns the value that it had.
    pub(in crate::rules) fn replace(&mut self, table: TableId, key: &Key, value: Option<Stored>) -> Option<Stored> {
        self.bytes += entry_size(key, value.as_ref());
        let entries = self.tables.entry(table).or_default();
        let old = match value {
            Some(value) => entries.insert(key.clone(), value),
            None => entries.remove(key),
        };
        if entries.is_empty() {
            self.tables.remove(&table);
        }
        self.bytes = self.bytes.saturating_sub(entry_size(key, old.as_ref()));
        old
    }

    /// The entries of the tables that no mod can reach any more.
    pub(in crate::rules) fn unreachable_entries(&self) -> Vec<(TableId, Key)> {
        let reachable = self.reachable_tables();
        let mut unreachable = Vec::new();
        for (&table, entries) in &self.tables {
            if !reachable.contains(&table) {
                unreachable.extend(entries.keys().map(|key| (table, key.clone())));
            }
        }
        unreachable
    }

    fn reachable_tables(&self) -> BTreeSet<TableId> {
        let mut reached = BTreeSet::from([ROOT]);
        let mut to_visit = vec![ROOT];
        while let Some(table) = to_visit.pop() {
            let Some(entries) = self.tables.get(&table) else { continue };
            for (key, value) in entries {
                if let Key::Table(inner) = *key
                    && reached.insert(inner)
                {
                    to_visit.push(inner);
                }
                if let Stored::Table(inner) = *value
                    && reached.insert(inner)
                {
                    to_visit.push(inner);
                }
            }
        }
        reached
    }
}
