//! Guarding Luau's `for key in table do`, which walks a table's keys without calling `pairs`.
//!
//! Keys would come out in an order that depends on addresses, and the interpreter offers no way to step in. So
//! before a file is compiled, what each such loop walks is wrapped in a call of the check in `prelude/`.

use crate::script::syntax::tokens::each_token;
use crate::script::syntax::tree::{Unreadable, read_tree, with_insertions};
use full_moon::LuaVersion;
use full_moon::ast::{Ast, GenericFor};
use full_moon::tokenizer::{Symbol, TokenType};
use full_moon::visitors::Visitor;
use std::borrow::Cow;
use std::collections::BTreeSet;

/// Reached through a string, since a mod could shadow any name. It adds no lines, so errors keep their places.
const CHECK: &str = r#" ("")["for in"]("#;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    In,
    Do,
    Open,
    Close,
    Function,
    PairsOrIpairs,
    Other,
}

fn kind_of(token: &TokenType) -> Kind {
    match token {
        TokenType::Symbol { symbol: Symbol::In } => Kind::In,
        TokenType::Symbol { symbol: Symbol::Do } => Kind::Do,
        TokenType::Symbol { symbol: Symbol::LeftParen } => Kind::Open,
        TokenType::Symbol { symbol: Symbol::RightParen } => Kind::Close,
        TokenType::Symbol { symbol: Symbol::Function } => Kind::Function,
        TokenType::Identifier { identifier } if matches!(identifier.as_str(), "pairs" | "ipairs") => {
            Kind::PairsOrIpairs
        }
        _ => Kind::Other,
    }
}

/// Whether the tokens after an `in` are `pairs(…) do` or `ipairs(…) do`.
fn is_plain_loop(after_in: &[Kind]) -> bool {
    let [Kind::PairsOrIpairs, Kind::Open, rest @ ..] = after_in else { return false };
    let mut depth = 1;
    let close = rest.iter().position(|&kind| {
        depth += i32::from(kind == Kind::Open) - i32::from(kind == Kind::Close);
        depth == 0
    });
    close.is_some_and(|close| rest.get(close + 1) == Some(&Kind::Do))
}

/// The end of each `in` whose loop might walk a table. Most files have none, and are then not parsed.
fn doubtful_loops(text: &str) -> Option<BTreeSet<usize>> {
    let mut kinds = Vec::new();
    let mut ins = Vec::new();
    let complete = each_token(text, |token| {
        let kind = kind_of(token.token_type());
        kinds.push(kind);
        if kind == Kind::In {
            ins.push((kinds.len(), token.end_position().bytes()));
        }
    });
    let is_redefined = kinds.windows(2).any(|pair| match pair {
        [Kind::Function, Kind::PairsOrIpairs] => true,
        [Kind::PairsOrIpairs, next] => *next != Kind::Open,
        _ => false,
    });
    let doubtful = ins.into_iter().filter(|&(next, _)| is_redefined || !is_plain_loop(&kinds[next..]));
    complete.then(|| doubtful.map(|(_, end)| end).collect())
}

/// For each generic `for`, where its `in` ends and its `do` begins.
#[derive(Default)]
struct Headers(Vec<(usize, usize)>);

impl Visitor for Headers {
    fn visit_generic_for(&mut self, header: &GenericFor) {
        let start = header.in_token().token().end_position();
        let end = header.do_token().token().start_position();
        self.0.push((start.bytes(), end.bytes()));
    }
}

pub fn guard_loops(text: &str) -> Result<Cow<'_, str>, Unreadable> {
    let doubtful = doubtful_loops(text);
    if !text.contains("for") || doubtful.as_ref().is_some_and(BTreeSet::is_empty) {
        return Ok(text.into());
    }
    let headers = read_tree(text, LuaVersion::luau(), |tree: &Ast| {
        let mut headers = Headers::default();
        headers.visit_ast(tree);
        headers.0
    })?;
    let guarded = headers.into_iter().filter(|(start, _)| doubtful.as_ref().is_none_or(|all| all.contains(start)));
    let insertions = guarded.flat_map(|(start, end)| [(start, CHECK), (end, ") ")]).collect();
    Ok(with_insertions(text, insertions).into())
}
