//! The order in which mods walk the keys of a table. It depends on the keys alone, and on no address.
//!
//! Both natives take the table, and then the `stored_ids` and `names` tables of `prelude/order.lua`.

use crate::rules::Fault;
use crate::script::vm::handle::Handle;
use crate::script::vm::stack::values::{Returned, Stack, Table, Value};
use std::cmp::Ordering;

/// What a key is sorted by. Keys of different kinds come in the order of these variants.
#[derive(PartialEq, PartialOrd)]
enum Rank<'a> {
    Number(f64),
    Text(&'a [u8]),
    Flag(bool),
    Handle(usize),
    StoredTable(f64),
    NamedTable(&'a [u8]),
    /// Any other table, function or coroutine is ranked by when it was made.
    Created(u64),
}

fn rank_of<'a>(stack: Stack<'a>, key: Value<'a>) -> Rank<'a> {
    match key {
        Value::Number(number) => Rank::Number(number),
        Value::Text(text) => Rank::Text(text),
        Value::Flag(flag) => Rank::Flag(flag),
        Value::Handle(handle) => Rank::Handle(Handle { serial: 0, ..handle }.pack()),
        _ => rank_of_object(stack, key),
    }
}

fn rank_of_object<'a>(stack: Stack<'a>, key: Value<'a>) -> Rank<'a> {
    const IDS_ARGUMENT: usize = 1;
    const NAMES_ARGUMENT: usize = 2;

    for argument in [IDS_ARGUMENT, NAMES_ARGUMENT] {
        let Value::Table(known) = stack.argument(argument) else { continue };
        match stack.get(known, key) {
            Value::Number(id) => return Rank::StoredTable(id),
            Value::Text(name) => return Rank::NamedTable(name),
            _ => {}
        }
    }
    Rank::Created(stack.host.creation_order.number_of(stack.address(key)))
}

struct Key<'a> {
    rank: Rank<'a>,
    /// Where `Stack::key_at` finds the key. This is `None` for a key that is not in the table.
    position: Option<usize>,
}

fn compare(one: &Key, other: &Key) -> Ordering {
    one.rank.partial_cmp(&other.rank).unwrap_or(Ordering::Equal)
}

fn keys_of(stack: Stack<'_>) -> Result<(Table<'_>, Vec<Key<'_>>), Fault> {
    let Value::Table(table) = stack.argument(0) else { return Err(Fault::new("only a table has keys")) };
    let mut keys = Vec::new();
    stack.each_key(table, |key, position| keys.push(Key { rank: rank_of(stack, key), position: Some(position) }));
    Ok((table, keys))
}

/// Returns a sorted list of the table's keys. A fourth argument, if there is one, is sorted in among them.
pub fn sorted_keys(stack: Stack) -> Returned {
    let (table, mut keys) = keys_of(stack)?;
    let extra = stack.argument(3);
    if !extra.is_nil() {
        keys.push(Key { rank: rank_of(stack, extra), position: None });
    }
    stack.host.budget.spend(keys.len())?;
    keys.sort_unstable_by(compare);

    let list = stack.new_table(keys.len(), 0);
    for (index, key) in keys.into_iter().enumerate() {
        let pushed = match key.position {
            Some(position) => stack.key_at(table, position),
            None => stack.push(extra),
        };
        list.set_item(index + 1, pushed);
    }
    Ok(list.finish())
}

/// Finds the first key without sorting, since `next(set)` is often called only to see whether a set is empty.
pub fn first_key(stack: Stack) -> Returned {
    let (table, keys) = keys_of(stack)?;
    let first = keys.into_iter().min_by(compare);
    Ok(match first.and_then(|key| key.position) {
        Some(position) => stack.key_at(table, position),
        None => stack.push(Value::Nil),
    })
}
