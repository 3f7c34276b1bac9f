//! The order in which mods walk the keys of a table. It depends on the keys alone, and on no address.
//!
//! Both natives take the table, and then `ids` and `names` of `prelude/order.lua`.

use crate::rules::Fault;
use crate::script::vm::handle::Handle;
use crate::script::vm::stack::{Returned, Stack, Table, Value};
use std::cmp::Ordering;

/// Where a key comes in the order.
#[derive(PartialEq, PartialOrd)]
enum Place<'a> {
    Number(f64),
    Text(&'a [u8]),
    Flag(bool),
    Handle(usize),
    StoredTable(f64),
    NamedTable(&'a [u8]),
    /// Any other table, function or coroutine, by when it was made.
    Born(u64),
}

fn place_of<'a>(stack: Stack<'a>, key: Value<'a>) -> Place<'a> {
    match key {
        Value::Number(number) => return Place::Number(number),
        Value::Text(text) => return Place::Text(text),
        Value::Flag(flag) => return Place::Flag(flag),
        Value::Handle(handle) => return Place::Handle(Handle { serial: 0, ..handle }.owned().0.addr()),
        _ => {}
    }
    for argument in [1, 2] {
        let Value::Table(known) = stack.argument(argument) else { continue };
        match stack.get(known, key) {
            Value::Number(id) => return Place::StoredTable(id),
            Value::Text(name) => return Place::NamedTable(name),
            _ => {}
        }
    }
    Place::Born(stack.host.births.of(stack.address(key)))
}

/// A key of a table, with the position at which `Stack::key_at` finds it.
type Key<'a> = (Place<'a>, Option<usize>);

fn compare(one: &Key, other: &Key) -> Ordering {
    one.0.partial_cmp(&other.0).unwrap_or(Ordering::Equal)
}

fn keys_of(stack: Stack<'_>) -> Result<(Table<'_>, Vec<Key<'_>>), Fault> {
    let Value::Table(table) = stack.argument(0) else { return Err(Fault::new("only a table has keys")) };
    let mut keys = Vec::new();
    stack.each_key(table, |key, position| keys.push((place_of(stack, key), Some(position))));
    Ok((table, keys))
}

/// A list of the keys. A fourth argument is sorted in among them.
pub fn sorted_keys(stack: Stack) -> Returned {
    let (table, mut keys) = keys_of(stack)?;
    let extra = stack.argument(3);
    if !extra.is_nil() {
        keys.push((place_of(stack, extra), None));
    }
    stack.host.budget.spend(keys.len())?;
    keys.sort_unstable_by(compare);
    let list = stack.new_table(keys.len(), 0);
    for (index, (_, position)) in keys.into_iter().enumerate() {
        let key = match position {
            Some(position) => stack.key_at(table, position),
            None => stack.push(extra),
        };
        list.set_item(index + 1, key);
    }
    Ok(list.finish())
}

/// With no sorting, since `next(set)` is often asked only to see whether a set is empty.
pub fn first_key(stack: Stack) -> Returned {
    let (table, keys) = keys_of(stack)?;
    Ok(match keys.into_iter().min_by(compare) {
        Some((_, Some(position))) => stack.key_at(table, position),
        _ => stack.push(Value::Nil),
    })
}
