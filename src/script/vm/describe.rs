//! Naming a Lua value in a message.

use crate::script::vm::handle::Handle;

/// A value as a message would name it.
pub fn describe(value: &mlua::Value) -> String {
    if let Some(number) = as_number(value) {
        return number.to_string();
    }
    match value {
        mlua::Value::LightUserData(handle) => format!("a {}", Handle::unpack(handle.0.addr()).class()),
        mlua::Value::Nil => "nil".to_owned(),
        mlua::Value::Boolean(flag) => flag.to_string(),
        mlua::Value::String(text) => {
            let start: String = text.to_string_lossy().chars().take(40).collect();
            format!("the string {start:?}")
        }
        _ => format!("a {}", value.type_name()),
    }
}

pub fn as_number(value: &mlua::Value) -> Option<f64> {
    match *value {
        mlua::Value::Integer(whole) => Some(whole as f64),
        mlua::Value::Number(number) => Some(number),
        _ => None,
    }
}
