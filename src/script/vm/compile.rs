//! Compiling a mod's text, and saying why it does not compile.

use crate::embedded;
use crate::rules::{Fault, Origin, catch_panic};
use crate::script::syntax::loops::guard_loops;
use crate::script::syntax::tokens::{floor_division, without_weak_tables};
use crate::script::syntax::tree::Unreadable;
use crate::script::syntax::write_guards::guard_writes;
use crate::script::vm::compiler_options::compiler;
use crate::script::vm::seal::Role;

pub struct SyntaxError {
    line: Option<u32>,
    problem: String,
}

fn precompiled(text: &str) -> Option<&'static [u8]> {
    embedded::precompiled_lua().iter().find(|&&(source, _)| source == text).map(|&(_, bytecode)| bytecode)
}

pub fn is_built_in(text: &str) -> bool {
    precompiled(text).is_some()
}

fn to_bytecode(text: &str) -> Result<Vec<u8>, SyntaxError> {
    compiler().compile(text).map_err(|error| {
        let message = if let mlua::Error::SyntaxError { message, .. } = error { message } else { error.to_string() };
        // The compiler gives only text, which reads `12: problem`.
        let (line, problem) = message.trim_start_matches(':').split_once(": ").unwrap_or(("", &message));
        SyntaxError { line: line.parse().ok(), problem: problem.to_owned() }
    })
}

/// For the engine's own Lua, which needs no guards.
pub fn compile_trusted(text: &str) -> Result<Vec<u8>, SyntaxError> {
    precompiled(text).map_or_else(|| to_bytecode(text), |bytecode| Ok(bytecode.to_vec()))
}

pub fn compile(text: &str, role: Role) -> Result<Vec<u8>, SyntaxError> {
    if let Some(bytecode) = precompiled(text) {
        return Ok(bytecode.to_vec());
    }
    // Padding at the end hides nothing.
    let text = text.trim_end_matches('\0');
    let checked = || {
        let refuse = |line, problem: &str| SyntaxError { line: Some(line), problem: problem.to_owned() };
        if let Some((before, _)) = text.split_once('\0') {
            let line = before.split('\n').count() as u32;
            return Err(refuse(line, "a NUL byte, which would hide the rest of the file: save it as UTF-8"));
        }
        // Before the parser, which may be shown only what the compiler accepts.
        let bytecode = to_bytecode(text)?;
        if let Some(line) = floor_division(text) {
            return Err(refuse(line, "`//` is not Lua 5.1"));
        }
        let strong = without_weak_tables(text);
        let guarded = guard_loops(&strong).map_err(|Unreadable { line }| {
            refuse(line, "this is not Lua 5.1, and a file with it may loop only by `pairs(…)` or `ipairs(…)`")
        })?;
        let guarded = match role {
            Role::Test => guarded.into_owned(),
            _ => guard_writes(&guarded, role == Role::Library)
                .map_err(|Unreadable { line }| refuse(line, "this is not Lua 5.1, and cannot be read"))?,
        };
        if guarded == text { Ok(bytecode) } else { to_bytecode(&guarded) }
    };
    catch_panic("compiling Lua", checked)
        .unwrap_or_else(|fault| Err(SyntaxError { line: None, problem: fault.explanation() }))
}

impl SyntaxError {
    /// With advice where the line is in a later Lua.
    pub fn to_fault(&self, origin: Origin, text: &str) -> Fault {
        let line = self.line.map(|line| line.min(text.lines().count().max(1) as u32));
        let source = line.and_then(|line| text.lines().nth(line.saturating_sub(1) as usize)).unwrap_or("");
        let code = source.split("--").next().unwrap_or("");
        let outside_strings: String = code.split(['"', '\'']).step_by(2).collect::<String>().replace("~=", "");
        const LATER_LUA: [(&[&str], &str); 5] = [
            (&["//"], "mods are Lua 5.1: divide with `math.floor(a / b)`, and start a comment with `--`"),
            (
                &["goto ", "::"],
                "mods are Lua 5.1, which has no `goto` or labels: use `if`, `break` or `return` instead",
            ),
            (&["<const>", "<close>"], "mods are Lua 5.1, which has no `<const>` or `<close>`: write a plain `local`"),
            (&["&&", "||", "!"], "in Lua, write `and`, `or`, `not` and `~=`"),
            (
                &["&", "|", "<<", ">>", "~"],
                "mods are Lua 5.1, which has no bitwise operators: use `bit32.band`, `bit32.bor` and the like",
            ),
        ];
        let fault = Fault::new(format!("syntax error: {}", self.problem)).at(Origin { line, ..origin });
        let advice = LATER_LUA
            .iter()
            .find_map(|&(marks, advice)| Some((marks.iter().find(|&&mark| outside_strings.contains(mark))?, advice)));
        match advice {
            Some((mark, advice)) => fault.about(mark.trim()).hint(advice),
            None => fault,
        }
    }
}
