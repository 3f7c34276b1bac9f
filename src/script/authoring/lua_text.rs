//! Values as Lua source.

use crate::script::value::located_value::{Label, LocatedValue, Shape};

const KEYWORDS: &str =
    "and break do else elseif end false for function if in local nil not or repeat return then true until while";

pub fn quoted(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if letter == '"' || letter == '\\' {
            escaped.push('\\');
            escaped.push(letter);
        } else if letter.is_ascii_control() {
            escaped += &format!("\\{:03}", letter as u8);
        } else {
            escaped.push(letter);
        }
    }
    format!("\"{escaped}\"")
}

pub fn key(label: &Label) -> String {
    let Label::Name(name) = label else { return label.to_string() };
    let is_word = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_word && KEYWORDS.split(' ').all(|keyword| keyword != name) {
        name.clone()
    } else {
        format!("[{}]", quoted(name))
    }
}

/// Writes a value on one line. Returns `None` if it holds a function.
pub fn value(of: &LocatedValue) -> Option<String> {
    match &of.shape {
        Shape::Function(_) => None,
        Shape::Text(text) => Some(quoted(text)),
        Shape::Table(entries) if !entries.is_empty() => {
            let is_list = of.items().is_ok();
            let mut parts = Vec::new();
            for (label, item) in entries {
                let item = value(item)?;
                parts.push(if is_list { item } else { format!("{} = {item}", key(label)) });
            }
            Some(format!("{{ {} }}", parts.join(", ")))
        }
        _ => Some(of.written()),
    }
}
