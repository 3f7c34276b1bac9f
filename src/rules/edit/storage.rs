//! Writing to the mods' storage.

use crate::rules::state::{Event, Key, ROOT, Stored, TableId};
use crate::rules::{Battle, Fault, limits};

pub fn set(battle: &mut Battle, table: TableId, key: Key, value: Option<Stored>) -> Result<(), Fault> {
    if !battle.state().storage.has_room_for(&key, value.as_ref()) {
        return Err(Fault::new(format!("storage is over the limit of {} MB", limits::STORAGE_BYTES >> 20)));
    }
    if battle.state().storage.get(table, &key) != value.as_ref() {
        battle.emit(Event::Stored { table, key, value });
    }
    Ok(())
}

pub fn new_table(battle: &mut Battle) -> TableId {
    battle.emit(Event::TableMade);
    battle.state().storage.last_table
}

/// A mod's own table, made on its first write so that reading never changes the battle.
pub fn open(battle: &mut Battle, mod_id: &str) -> Result<TableId, Fault> {
    if let Some(table) = battle.state().storage.table_of(mod_id) {
        return Ok(table);
    }
    let table = new_table(battle);
    set(battle, ROOT, Key::Text(mod_id.into()), Some(Stored::Table(table)))?;
    Ok(table)
}

/// Empties the tables that no mod can reach any more.
pub(in crate::rules) fn sweep(battle: &mut Battle) {
    for (table, key) in battle.state().storage.unreachable_entries() {
        battle.emit(Event::Stored { table, key, value: None });
    }
}
