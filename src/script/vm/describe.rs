//! Naming a Lua value in a message.

use crate::script::vm::handle::Handle;

/// A value as a message would name it.
pub fn describe(value: &mlua::Value) -> String {
    match (value, as_number(value)) {
        (mlua::Value::LightUserData(handle), _) => format!("a {}", Handle::unpack(handle.0.addr()).class()),
        (_, Some(number)) => number.to_string(),
        (mlua::Value::Nil, _) => "nil".to_owned(),
        (mlua::Value::Boolean(flag), _) => flag.to_string(),
        (mlua::Value::String(text), _) => {
            format!("the string {:?}", text.to_string_lossy().chars().take(40).collect::<String>())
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
