//! Turning Lua's errors into faults with a place.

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

/// How many of Lua's frames are looked at.
pub const DEEPEST_TRAIL: usize = 64;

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

/// Gives a fault with no place the first of these lines, and the rest as its callers.
pub fn placed(mut fault: Fault, lines: impl Iterator<Item = Origin>) -> Fault {
    const MOST_CALLERS: usize = 12;
    if fault.origin.is_none() {
        let mut lines: Vec<Origin> = lines.collect();
        lines.dedup();
        let mut lines = lines.into_iter();
        fault.origin = lines.next();
        fault.trail = lines.take(MOST_CALLERS).map(|line| ("called from".to_owned(), line)).collect();
    }
    fault
}

/// For raising a fault from inside a call that Lua made.
pub fn raise(lua: &Lua, fault: Fault) -> mlua::Error {
    mlua::Error::external(placed(fault, callers(lua)))
}

/// Splits `chunk:12: rest`.
fn split_place(text: &str) -> Option<(Option<Origin>, &str)> {
    let (chunk, rest) = text.trim_start().split_once(':')?;
    let digits = rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len());
    let line = rest[..digits].parse().ok().filter(|_| chunk.ends_with(".lua") || chunk == "console")?;
    Some((origin_of_chunk(chunk, Some(line)), rest[digits..].trim_start_matches([':', ' '])))
}

/// Windows writes one without `0x`.
fn is_address(text: &str) -> bool {
    let digits = text.trim_start_matches("0x");
    digits.len() >= 6 && digits.chars().all(|digit| digit.is_ascii_hexdigit())
}

fn from_message(text: &str) -> Fault {
    let (message, traceback) = text.split_once("\nstack traceback:").unwrap_or((text, ""));
    let (origin, message) = split_place(message).unwrap_or((None, message));
    let fault = match message.split_once(": ") {
        Some((kind @ ("table" | "function"), address)) if is_address(address) => {
            Fault::new(format!("an error was raised with a {kind} in place of a message"))
        }
        _ if message.ends_with("stack overflow") => Fault::new("stack overflow: a function calls itself without end"),
        _ => Fault::new(message.chars().take(2000).collect::<String>()),
    };
    let frames: Vec<Origin> = traceback.lines().filter_map(|frame| split_place(frame)?.0).collect();
    // `error(message, 2)` blames a caller, and so leaves out the frames above it.
    let blamed = frames.iter().position(|frame| Some(frame) == origin.as_ref()).unwrap_or(0);
    placed(fault, origin.into_iter().chain(frames.into_iter().skip(blamed)))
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
