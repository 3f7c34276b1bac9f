//! Values as Lua source.

use crate::script::value::located_value::{Label, LocatedValue, Shape};

const KEYWORDS: &str =
    "and break do else elseif end false for function if in local nil not or repeat return then true until while";

pub fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_ascii_control() => format!("\\{:03}", letter as u8),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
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

/// On one line. None if it holds a function.
pub fn value(of: &LocatedValue) -> Option<String> {
    Some(match &of.shape {
        Shape::Function(_) => return None,
        Shape::Text(text) => quoted(text),
        Shape::Table(entries) if !entries.is_empty() => {
            let is_list = of.items().is_ok();
            let entry =
                |(label, item)| value(item).map(|item| if is_list { item } else { format!("{} = {item}", key(label)) });
            format!("{{ {} }}", entries.iter().map(entry).collect::<Option<Vec<_>>>()?.join(", "))
        }
        _ => of.written(),
    })
}
