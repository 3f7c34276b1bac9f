//! The types that annotations are written in.

/// Any one of its alternatives.
#[derive(Clone)]
pub struct Type(pub Vec<Alternative>);

#[derive(Clone)]
pub enum Alternative {
    Nil,
    Any,
    Boolean,
    Integer,
    Number,
    String,
    Table,
    Function,
    /// As Lua code: `true` or `"melee"`.
    Literal(String),
    /// A class or alias, without its `acies.`.
    Named(String),
    List(Type),
    Map(Type, Type),
    Callback(Signature),
}

#[derive(Clone)]
pub struct Signature {
    pub parameters: Vec<(String, Type)>,
    pub result: Option<Type>,
}

/// Splits at the first `mark` that is outside all brackets.
fn split_outside(text: &str, mark: char) -> Option<(&str, &str)> {
    let mut depth = 0;
    for (at, letter) in text.char_indices() {
        if letter == mark && depth == 0 {
            return Some((&text[..at], text[at + 1..].trim_start()));
        }
        depth += i32::from("(<".contains(letter)) - i32::from(")>".contains(letter));
    }
    None
}

impl Type {
    pub fn parse(text: &str) -> Self {
        // A function's result takes in every `|` and `?` that follows it.
        if let Some(signature) = text.strip_prefix("fun(") {
            Self(vec![Alternative::Callback(Signature::parse(signature))])
        } else if let Some((first, others)) = split_outside(text, '|') {
            Self([Self::parse(first).0, Self::parse(others).0].concat())
        } else if let Some(required) = text.strip_suffix('?') {
            Self::parse(required).or_nil()
        } else {
            Self(vec![Alternative::parse(text)])
        }
    }

    pub fn or_nil(mut self) -> Self {
        self.0.push(Alternative::Nil);
        self
    }
}

impl Alternative {
    fn parse(text: &str) -> Self {
        if let Some(item) = text.strip_suffix("[]") {
            return Self::List(Type::parse(item));
        } else if let Some(entry) = text.strip_prefix("table<").and_then(|rest| rest.strip_suffix('>')) {
            let (key, value) = split_outside(entry, ',').expect(text);
            return Self::Map(Type::parse(key), Type::parse(value));
        } else if let Some(name) = text.strip_prefix("acies.") {
            return Self::Named(name.to_owned());
        }
        match text {
            "nil" => Self::Nil,
            "any" => Self::Any,
            "boolean" => Self::Boolean,
            "integer" => Self::Integer,
            "number" => Self::Number,
            "string" => Self::String,
            "table" => Self::Table,
            "function" => Self::Function,
            "true" | "false" => Self::Literal(text.to_owned()),
            _ if text.starts_with('"') => Self::Literal(text.to_owned()),
            _ => panic!("unknown type `{text}`"),
        }
    }
}

impl Signature {
    /// `text` is what follows `fun(`.
    fn parse(text: &str) -> Self {
        let (mut list, after) = split_outside(text, ')').expect(text);
        let mut parameters = Vec::new();
        while !list.is_empty() {
            let (parameter, rest) = split_outside(list, ',').unwrap_or((list, ""));
            let (name, written_type) = parameter.split_once(": ").expect(text);
            parameters.push((name.to_owned(), Type::parse(written_type)));
            list = rest;
        }
        Self { parameters, result: after.strip_prefix(": ").map(Type::parse) }
    }
}
