//! Turning Lua's errors into faults that say where they happened.

use crate::rules::{Fault, Origin};
use crate::script::vm::budget::out_of_memory;
use mlua::Lua;

/// The name of a chunk. `=` makes Lua use it as it is. The sandbox's own chunks have no `/`, so they are never blamed.
pub fn chunk_name(mod_id: &str, file: &str) -> String {
    format!("={mod_id}/{file}")
}

fn split_chunk(chunk: &str) -> Option<(&str, &str)> {
    chunk.trim_start_matches('=').split_once('/')
}

pub fn mod_of_chunk(chunk: &str) -> Option<&str> {
    split_chunk(chunk).map(|(mod_id, _)| mod_id)
}

pub fn origin_of_chunk(chunk: &str, line: Option<usize>) -> Option<Origin> {
    let (mod_id, file) = split_chunk(chunk)?;
    Some(Origin { mod_id: mod_id.to_owned(), file: file.to_owned(), line: line.map(|line| line as u32) })
}

/// How many of Lua's frames are searched for the callers of a fault.
pub const DEEPEST_TRAIL: usize = 64;
/// How many of them a fault lists.
pub const MOST_CALLERS: usize = 12;

/// The lines of mods that are running now, innermost first.
fn callers(lua: &Lua) -> impl Iterator<Item = Origin> {
    let frame = |level| {
        lua.inspect_stack(level, |frame| origin_of_chunk(frame.source().source.as_deref()?, frame.current_line()))
    };
    (0..DEEPEST_TRAIL).map_while(frame).flatten()
}

pub fn caller(lua: &Lua) -> Option<Origin> {
    callers(lua).next()
}

/// Gives a fault that has no origin the first of these lines as its origin, and the rest as its callers.
pub fn with_origin(mut fault: Fault, lines: impl Iterator<Item = Origin>) -> Fault {
    if fault.origin.is_none() {
        let mut lines: Vec<Origin> = lines.collect();
        lines.dedup();
        let mut lines = lines.into_iter();
        fault.origin = lines.next();
        fault.trail = lines.take(MOST_CALLERS).map(|line| ("called from".to_owned(), line)).collect();
    }
    fault
}

/// Makes the error with which a Rust function that Lua called reports a fault.
pub fn raise(lua: &Lua, fault: Fault) -> mlua::Error {
    mlua::Error::external(with_origin(fault, callers(lua)))
}

/// Splits `chunk:12: rest` into its origin and the rest. The origin is `None` if the chunk is not a mod's.
fn split_origin(text: &str) -> Option<(Option<Origin>, &str)> {
    let (chunk, rest) = text.trim_start().split_once(':')?;
    if !chunk.ends_with(".lua") && chunk != "console" {
        return None;
    }
    let digits = rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len());
    let line = rest[..digits].parse().ok()?;
    Some((origin_of_chunk(chunk, Some(line)), rest[digits..].trim_start_matches([':', ' '])))
}

/// Windows writes an address without `0x`.
fn is_address(text: &str) -> bool {
    let digits = text.trim_start_matches("0x");
    digits.len() >= 6 && digits.chars().all(|digit| digit.is_ascii_hexdigit())
}

/// Rewords the messages of Lua's that would not help a modder, and shortens very long ones.
fn reword(message: &str) -> String {
    if let Some((kind @ ("table" | "function"), address)) = message.split_once(": ")
        && is_address(address)
    {
        format!("an error was raised with a {kind} in place of a message")
    } else if message.ends_with("stack overflow") {
        "stack overflow: a function calls itself without end".to_owned()
    } else {
        message.chars().take(2000).collect()
    }
}

fn from_message(text: &str) -> Fault {
    let (message, traceback) = text.split_once("\nstack traceback:").unwrap_or((text, ""));
    let (origin, message) = split_origin(message).unwrap_or((None, message));
    let frames: Vec<Origin> = traceback.lines().filter_map(split_origin).filter_map(|(origin, _)| origin).collect();

    // `error(message, 2)` blames a caller, and so leaves out the frames above it.
    let blamed = frames.iter().position(|frame| Some(frame) == origin.as_ref()).unwrap_or(0);
    let lines = origin.into_iter().chain(frames.into_iter().skip(blamed));
    with_origin(Fault::new(reword(message)), lines)
}

impl From<mlua::Error> for Fault {
    fn from(error: mlua::Error) -> Self {
        match &error {
            mlua::Error::CallbackError { cause, .. } | mlua::Error::WithContext { cause, .. } => {
                (**cause).clone().into()
            }
            mlua::Error::RuntimeError(message) if message.starts_with("not enough memory") => out_of_memory(),
            mlua::Error::RuntimeError(message) | mlua::Error::SyntaxError { message, .. } => from_message(message),
            mlua::Error::MemoryError(_) => out_of_memory(),
            _ => error.downcast_ref::<Self>().cloned().unwrap_or_else(|| Self::new(error.to_string())),
        }
    }
}
