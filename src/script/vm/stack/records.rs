//! Making tables of named fields.
//!
//! A table is made by a small Lua function, such as `function(x, y) return { x = x, y = y } end`. Luau copies that from
//! a template, which is about three times as quick as setting each field through its C API.

use crate::rules::Fault;
use crate::script::vm::compile::compile_trusted;
use crate::script::vm::kept::Kept;
use crate::script::vm::stack::values::{Pushed, Stack};
use mlua::chunk::ChunkMode;
use mlua::ffi;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The names of the fields of one kind of table. Each shape is a static, so that it is compiled once in a process.
pub struct RecordShape {
    names: &'static [&'static str],
    compiled: OnceLock<Compiled>,
}

struct Compiled {
    /// The shape's position in every state's `record_makers`.
    number: usize,
    bytecode: Vec<u8>,
}

impl RecordShape {
    pub const fn new(names: &'static [&'static str]) -> Self {
        Self { names, compiled: OnceLock::new() }
    }

    #[cold]
    fn compile(&self) -> Compiled {
        static SHAPES: AtomicUsize = AtomicUsize::new(0);

        let parameters = self.names.join(", ");
        let fields: Vec<String> = self.names.iter().map(|name| format!("{name} = {name}")).collect();
        let source = format!("return function({parameters}) return {{ {} }} end", fields.join(", "));
        let bytecode = compile_trusted(&source).ok().expect("the fields have plain names");
        Compiled { number: SHAPES.fetch_add(1, Ordering::Relaxed), bytecode }
    }
}

impl<'a> Stack<'a> {
    /// Pushes the function that makes tables of a shape. Push a value for each field next, then call `finish_record`.
    #[inline]
    pub fn begin_record(self, shape: &'static RecordShape) -> Result<Pushed<'a>, Fault> {
        let compiled = shape.compiled.get_or_init(|| shape.compile());
        let known = self.host.record_makers.borrow().get(compiled.number).copied().flatten();
        let maker = match known {
            Some(maker) => maker,
            None => self.load_maker(compiled)?,
        };
        Ok(self.push_kept(maker))
    }

    #[inline]
    pub fn finish_record(self, maker_and_values: Pushed<'a>) -> Pushed<'a> {
        let count = self.take(maker_and_values);
        assert!(count > 0, "there is no function to call");
        // SAFETY: the state is live, and `take` has checked that the function and its arguments are on top.
        unsafe { ffi::lua_call(self.state, count - 1, 1) };
        self.pushed(1)
    }

    /// This is not charged to the budget, or a callback's allowance would depend on what had run before it.
    #[cold]
    fn load_maker(self, compiled: &Compiled) -> Result<Kept, Fault> {
        let chunk = self.lua().load(&compiled.bytecode).set_name("=prelude.lua").set_mode(ChunkMode::Binary);
        let function: mlua::Function = self.host.budget.run_uncharged(|| chunk.call(()))?;
        let maker = Kept::new(self.lua(), function)?;

        let makers = &mut *self.host.record_makers.borrow_mut();
        if makers.len() <= compiled.number {
            makers.resize(compiled.number + 1, None);
        }
        makers[compiled.number] = Some(maker);
        Ok(maker)
    }
}
