//! Turning Lua's errors into faults with a place.

use crate::rules::{Fault, Origin};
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

/// The line of a mod that is running now.
pub fn caller(lua: &Lua) -> Option<Origin> {
    let frame = |level| {
        lua.inspect_stack(level, |frame| origin_of_chunk(frame.source().source.as_deref()?, frame.current_line()))
    };
    (0..64).map_while(frame).flatten().next()
}

/// For raising a fault from inside a call that Lua made.
pub fn raise(lua: &Lua, fault: Fault) -> mlua::Error {
    mlua::Error::external(match fault.origin.is_none().then(|| caller(lua)).flatten() {
        Some(origin) => fault.at(origin),
        None => fault,
    })
}

/// Splits `chunk:12: rest`.
fn split_place(text: &str) -> Option<(Option<Origin>, &str)> {
    let (chunk, rest) = text.trim_start().split_once(':')?;
    let digits = rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len());
    let line = rest[..digits].parse().ok().filter(|_| chunk.ends_with(".lua") || chunk == "console")?;
    Some((origin_of_chunk(chunk, Some(line)), rest[digits..].trim_start_matches([':', ' '])))
}

fn from_message(text: &str) -> Fault {
    let (message, traceback) = text.split_once("\nstack traceback:").unwrap_or((text, ""));
    let (origin, message) = split_place(message).unwrap_or((None, message));
    let mut fault = match message.split_once(": 0x") {
        Some((kind @ ("table" | "function"), _)) => {
            Fault::new(format!("an error was raised with a {kind} in place of a message"))
        }
        _ if message.ends_with("stack overflow") => Fault::new("stack overflow: a function calls itself without end"),
        _ => Fault::new(message.chars().take(2000).collect::<String>()),
    };
    fault.origin = origin.or_else(|| traceback.lines().find_map(|frame| split_place(frame)?.0));
    fault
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

fn out_of_memory() -> Fault {
    Fault::new("the mods are past the limit of 256 MB of Lua memory")
        .hint("look for a table or string that grows without end")
}
