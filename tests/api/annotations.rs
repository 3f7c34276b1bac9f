//! Reads `assets/api/acies.lua`.

use crate::types::{Alternative, Signature, Type};

pub const SOURCE: &str = include_str!("../../assets/api/acies.lua");

pub struct Annotations {
    pub topics: Vec<Topic>,
}

/// All that follows one `-- # Title`.
#[derive(Default)]
pub struct Topic {
    pub title: String,
    pub introduction: Vec<String>,
    pub items: Vec<Item>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Sort {
    #[default]
    Class,
    Alias,
    Function,
}

#[derive(Default)]
pub struct Item {
    pub sort: Sort,
    /// As in `Unit`, `Unit:stat` or `acies.on`.
    pub name: String,
    pub prose: Vec<String>,
    /// A class's fields, an alias's values or a function's parameters.
    pub rows: Vec<Row>,
    pub results: Vec<Row>,
    /// A function's other signatures, each a `fun(…)`.
    overloads: Vec<Type>,
}

pub struct Row {
    /// Empty for a value of an alias, and for a result.
    pub name: String,
    /// Whether a `?` follows the name.
    pub optional: bool,
    pub written_type: String,
    pub meaning: String,
}

impl Row {
    /// `text` is a type, which may hold spaces inside brackets or after `:`, and then its meaning.
    fn parse(name: &str, text: &str) -> Self {
        let mut depth = 0;
        let end = text.char_indices().find(|&(at, letter)| {
            depth += i32::from("(<".contains(letter)) - i32::from(")>".contains(letter));
            letter == ' ' && depth == 0 && !text[..at].ends_with(':')
        });
        let (written_type, meaning) = text.split_at(end.map_or(text.len(), |(at, _)| at));
        Self {
            name: name.trim_end_matches('?').to_owned(),
            optional: name.ends_with('?'),
            written_type: written_type.to_owned(),
            meaning: meaning.trim_start_matches([' ', '#']).to_owned(),
        }
    }

    pub fn declared_type(&self) -> Type {
        let declared = Type::parse(&self.written_type);
        if self.optional { declared.or_nil() } else { declared }
    }
}

impl Item {
    fn read(&mut self, line: &str) {
        let (tag, rest) = line.split_once(' ').unwrap_or((line, ""));
        match tag {
            "---" => self.prose.push(rest.to_owned()),
            "---@class" => self.declare(Sort::Class, rest.trim_start_matches("acies.")),
            "---@alias" => self.declare(Sort::Alias, rest.trim_start_matches("acies.")),
            "---@field" | "---@param" => {
                let (name, text) = rest.trim_start_matches("public ").split_once(' ').expect(line);
                self.rows.push(Row::parse(name, text));
            }
            "---|" => self.rows.push(Row::parse("", rest)),
            "---@return" => self.results.push(Row::parse("", rest)),
            "---@overload" => self.overloads.push(Type::parse(rest)),
            "function" => {
                let (name, parameters) = rest.trim_end_matches(") end").split_once('(').expect(line);
                self.declare(Sort::Function, name);
                assert_eq!(parameters, self.parameter_names(), "`{name}` and its `@param` lines differ");
            }
            "---@meta" | "acies" | "local" => {}
            _ => panic!("this line would be neither documented nor checked: {line}"),
        }
    }

    fn declare(&mut self, sort: Sort, name: &str) {
        self.sort = sort;
        self.name = name.to_owned();
    }

    pub fn parameter_names(&self) -> String {
        self.rows.iter().map(|row| row.name.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// All the values of an alias, as one type.
    pub fn values(&self) -> Type {
        Type(self.rows.iter().flat_map(|row| row.declared_type().0).collect())
    }

    /// What the overloads say: given this word, as Lua code, the function takes a callback of that signature.
    pub fn callbacks_by_word(&self) -> Vec<(&str, &Signature)> {
        let mut callbacks = Vec::new();
        for overload in &self.overloads {
            if let [Alternative::Callback(Signature { parameters, result: None })] = &overload.0[..]
                && let [(_, word), (_, callback)] = &parameters[..]
                && let [Alternative::Literal(word)] = &word.0[..]
                && let [Alternative::Callback(callback)] = &callback.0[..]
            {
                callbacks.push((word.as_str(), callback));
            } else {
                panic!("an overload of `{}` is not a word and a callback, and would go unchecked", self.name);
            }
        }
        callbacks
    }

    /// A method's class and its own name.
    pub fn as_method(&self) -> Option<(&str, &str)> {
        self.name.split_once(':')
    }
}

impl Annotations {
    pub fn parse(text: &str) -> Self {
        let mut topics: Vec<Topic> = Vec::new();
        for paragraph in text.replace('\r', "").split("\n\n") {
            let mut item = Item::default();
            for line in paragraph.lines() {
                if let Some(title) = line.strip_prefix("-- # ") {
                    topics.push(Topic { title: title.to_owned(), ..Topic::default() });
                } else if let Some(prose) = line.strip_prefix("-- ") {
                    topics.last_mut().expect("a title comes first").introduction.push(prose.to_owned());
                } else {
                    item.read(line);
                }
            }
            if !item.name.is_empty() {
                topics.last_mut().expect("a title comes first").items.push(item);
            }
        }
        Self { topics }
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.topics.iter().flat_map(|topic| &topic.items)
    }

    pub fn functions(&self) -> impl Iterator<Item = &Item> {
        self.items().filter(|item| item.sort == Sort::Function)
    }

    pub fn item(&self, name: &str) -> &Item {
        self.items().find(|item| item.name == name).unwrap_or_else(|| panic!("`{name}` is used but not annotated"))
    }
}

/// The engine is held to a type only where the type is used.
#[test]
fn every_type_is_used() {
    let words: Vec<&str> = SOURCE.split(|letter: char| !letter.is_alphanumeric() && letter != '.').collect();
    for item in Annotations::parse(SOURCE).items().filter(|item| item.sort != Sort::Function) {
        let name = format!("acies.{}", item.name);
        assert!(words.iter().filter(|word| **word == name).count() > 1, "nothing uses `{name}`");
    }
}
