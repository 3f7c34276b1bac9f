//! Mods' own data: a heap of tables, so that it behaves as Lua's do and yet can be hashed, saved and undone.

use crate::rules::limits;
use crate::rules::state::Actor;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::sync::Arc;

pub type TableId = u32;

type Table = BTreeMap<Key, Stored>;

/// The table that holds each mod's own, by its id.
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

fn weight(key: &Key, value: Option<&Stored>) -> usize {
    let key_bytes = if let Key::Text(text) = key { text.len() } else { 0 };
    value.map_or(0, |value| 64 + key_bytes + if let Stored::Text(text) = value { text.len() } else { 0 })
}

impl Storage {
    pub fn holding(mut tables: BTreeMap<TableId, Table>, last_table: TableId) -> Self {
        tables.retain(|_, entries| !entries.is_empty());
        let bytes = tables.values().flatten().map(|(key, value)| weight(key, Some(value))).sum();
        Self { tables, last_table, bytes }
    }

    pub fn has_room_for(&self, key: &Key, value: Option<&Stored>) -> bool {
        self.bytes + weight(key, value) <= limits::STORAGE_BYTES
    }

    pub fn get(&self, table: TableId, key: &Key) -> Option<&Stored> {
        self.tables.get(&table)?.get(key)
    }

    /// The entry after `key`, or the first.
    pub fn after(&self, table: TableId, key: Option<&Key>) -> Option<(&Key, &Stored)> {
        let from = key.map_or(Bound::Unbounded, Bound::Excluded);
        self.tables.get(&table)?.range((from, Bound::Unbounded)).next()
    }

    /// As Lua's `#`: a position that is filled while the next is not.
    pub fn length(&self, table: TableId) -> i64 {
        let filled = |position| self.get(table, &Key::Whole(position)).is_some();
        let mut low = 0;
        let mut high = 1;
        while filled(high) {
            (low, high) = (high, high * 2);
        }
        while high - low > 1 {
            let middle = low + (high - low) / 2;
            (low, high) = if filled(middle) { (middle, high) } else { (low, middle) };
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

    pub(in crate::rules) fn replace(&mut self, table: TableId, key: &Key, value: Option<Stored>) -> Option<Stored> {
        self.bytes += weight(key, value.as_ref());
        let entries = self.tables.entry(table).or_default();
        let old = match value {
            Some(value) => entries.insert(key.clone(), value),
            None => entries.remove(key),
        };
        if entries.is_empty() {
            self.tables.remove(&table);
        }
        self.bytes = self.bytes.saturating_sub(weight(key, old.as_ref()));
        old
    }

    pub(in crate::rules) fn unreachable_entries(&self) -> Vec<(TableId, Key)> {
        let mut reached = BTreeSet::from([ROOT]);
        let mut open = vec![ROOT];
        while let Some(table) = open.pop() {
            for (key, value) in self.tables.get(&table).into_iter().flatten() {
                let as_key = if let &Key::Table(inner) = key { Some(inner) } else { None };
                let as_value = if let &Stored::Table(inner) = value { Some(inner) } else { None };
                open.extend(as_key.into_iter().chain(as_value).filter(|&inner| reached.insert(inner)));
            }
        }
        let lost = self.tables.iter().filter(|(table, _)| !reached.contains(table));
        lost.flat_map(|(&table, entries)| entries.keys().map(move |key| (table, key.clone()))).collect()
    }
}
