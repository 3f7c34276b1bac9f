//! Compiling a mod's text, and saying why it does not compile.
//!
//! A user's file is parsed and given guards on its loops and assignments before it is compiled. A file that is built
//! into the program is compiled as it is, because guarding them all would make start-up several times as long
//! (`docs/performance.md`). `tests/digests.rs` checks that battles end the same either way.

use crate::embedded;
use crate::rules::{Fault, Origin, catch_panic};
use crate::script::syntax::loops::guard_loops;
use crate::script::syntax::tokens::{floor_division, without_weak_tables};
use crate::script::syntax::tree::Unreadable;
use crate::script::syntax::write_guards::guard_writes;
use crate::script::vm::seal::Role;
use include_dir::Dir;
use mlua::chunk::Compiler;
use rustc_hash::FxHashMap;
use std::sync::{LazyLock, OnceLock};

/// Luau would call these without looking in the environment, where the sandbox has its own. The first three would also
/// make the count of work vary between runs.
const REPLACED_BUILTINS: [&str; 10] = [
    "tostring",
    "string.char",
    "string.sub",
    "table.insert",
    "table.unpack",
    "unpack",
    "rawget",
    "rawset",
    "getmetatable",
    "setmetatable",
];

/// Marks of a later Lua or of another language, each with the advice to give for a line that has one.
const FOREIGN_SYNTAX: [(&[&str], &str); 5] = [
    (&["//"], "mods are Lua 5.1: divide with `math.floor(a / b)`, and start a comment with `--`"),
    (&["goto ", "::"], "mods are Lua 5.1, which has no `goto` or labels: use `if`, `break` or `return` instead"),
    (&["<const>", "<close>"], "mods are Lua 5.1, which has no `<const>` or `<close>`: write a plain `local`"),
    (&["&&", "||", "!"], "in Lua, write `and`, `or`, `not` and `~=`"),
    (
        &["&", "|", "<<", ">>", "~"],
        "mods are Lua 5.1, which has no bitwise operators: use `bit32.band`, `bit32.bor` and the like",
    ),
];

/// The bytecode of each built-in file, by its text. It is made when the file is first loaded, and is none if the file
/// has a mistake.
type BuiltInFiles = FxHashMap<&'static str, OnceLock<Option<Vec<u8>>>>;

static BUILT_IN: LazyLock<BuiltInFiles> = LazyLock::new(|| {
    let mut files = BuiltInFiles::default();
    add_lua_files(embedded::mods(), &mut files);
    files
});

pub struct SyntaxError {
    line: Option<u32>,
    problem: String,
}

fn add_lua_files(folder: &'static Dir<'static>, files: &mut BuiltInFiles) {
    for file in folder.files() {
        let is_lua = file.path().extension().is_some_and(|extension| extension == "lua");
        if is_lua && let Some(text) = file.contents_utf8() {
            files.insert(text, OnceLock::new());
        }
    }
    for inner in folder.dirs() {
        if !inner.path().ends_with("tests") {
            add_lua_files(inner, files);
        }
    }
}

pub fn is_built_in(text: &str) -> bool {
    BUILT_IN.contains_key(text)
}

/// Compiles text as it is, with no guards. That is safe only for the engine's own Lua.
pub fn compile_trusted(text: &str) -> Result<Vec<u8>, SyntaxError> {
    // A loop over `next` or `pairs` would otherwise walk the table in Luau's own order, without calling them.
    let compiler = Compiler::new().set_disabled_builtins(REPLACED_BUILTINS).set_mutable_globals(["next", "pairs"]);
    // This level keeps the names of locals, for the window to show.
    let compiler = compiler.set_debug_level(2);
    compiler.compile(text).map_err(|error| {
        let message = match error {
            mlua::Error::SyntaxError { message, .. } => message,
            other => other.to_string(),
        };
        // The compiler gives only text, which reads `12: problem`.
        let (line, problem) = message.trim_start_matches(':').split_once(": ").unwrap_or(("", &message));
        SyntaxError { line: line.parse().ok(), problem: problem.to_owned() }
    })
}

pub fn compile(text: &str, role: Role) -> Result<Vec<u8>, SyntaxError> {
    if let Some(cached) = BUILT_IN.get(text)
        && let Some(bytecode) = cached.get_or_init(|| compile_trusted(text).ok())
    {
        return Ok(bytecode.clone());
    }
    // NUL bytes that pad the end of a file hide nothing.
    let text = text.trim_end_matches('\0');
    match catch_panic("compiling Lua", || compile_with_guards(text, role)) {
        Ok(result) => result,
        Err(fault) => Err(SyntaxError { line: None, problem: fault.explanation() }),
    }
}

fn compile_with_guards(text: &str, role: Role) -> Result<Vec<u8>, SyntaxError> {
    if let Some((before, _)) = text.split_once('\0') {
        let line = before.split('\n').count() as u32;
        return Err(SyntaxError::at(line, "a NUL byte, which would hide the rest of the file: save it as UTF-8"));
    }
    // This comes first, because the parser may be shown only text that the compiler accepts.
    let unguarded = compile_trusted(text)?;
    if let Some(line) = floor_division(text) {
        return Err(SyntaxError::at(line, "`//` is not Lua 5.1"));
    }

    let strong = without_weak_tables(text);
    let with_loop_guards = guard_loops(&strong).map_err(|Unreadable { line }| {
        SyntaxError::at(line, "this is not Lua 5.1, and a file with it may loop only by `pairs(…)` or `ipairs(…)`")
    })?;
    let guarded = match role {
        Role::Test => with_loop_guards.into_owned(),
        _ => guard_writes(&with_loop_guards, role == Role::Library)
            .map_err(|Unreadable { line }| SyntaxError::at(line, "this is not Lua 5.1, and cannot be read"))?,
    };
    if guarded == text { Ok(unguarded) } else { compile_trusted(&guarded) }
}

/// A line of Lua without its strings and its comment. `~=` goes too, or it would be taken for a bitwise operator.
fn bare_code(line: &str) -> String {
    let code = line.split("--").next().unwrap_or("");
    let outside_strings: String = code.split(['"', '\'']).step_by(2).collect();
    outside_strings.replace("~=", "")
}

impl SyntaxError {
    fn at(line: u32, problem: &str) -> Self {
        Self { line: Some(line), problem: problem.to_owned() }
    }

    /// The fault has a hint if its line looks like a later Lua or another language.
    pub fn to_fault(&self, origin: Origin, text: &str) -> Fault {
        let last_line = text.lines().count().max(1) as u32;
        let line = self.line.map(|line| line.min(last_line));
        let fault = Fault::new(format!("syntax error: {}", self.problem)).at(Origin { line, ..origin });

        let source = line.and_then(|line| text.lines().nth(line.saturating_sub(1) as usize));
        let code = bare_code(source.unwrap_or(""));
        for (marks, advice) in FOREIGN_SYNTAX {
            if let Some(mark) = marks.iter().find(|&&mark| code.contains(mark)) {
                return fault.about(mark.trim()).hint(advice);
            }
        }
        fault
    }
}
