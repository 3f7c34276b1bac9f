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
use std::ops::Range;

/// The check is reached through a string, since a mod could shadow any name. It adds no lines, so errors keep their
/// line numbers.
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
    for (index, kind) in rest.iter().enumerate() {
        match kind {
            Kind::Open => depth += 1,
            Kind::Close => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return rest.get(index + 1) == Some(&Kind::Do);
        }
    }
    false
}

/// Whether `pairs` or `ipairs` is used in any way but being called, so that it may have been given a new meaning.
fn may_redefine_pairs(kinds: &[Kind]) -> bool {
    kinds.windows(2).any(|pair| match pair {
        [Kind::Function, Kind::PairsOrIpairs] => true,
        [Kind::PairsOrIpairs, next] => *next != Kind::Open,
        _ => false,
    })
}

struct InKeyword {
    next_token: usize,
    end_byte: usize,
}

/// The end of each `in` whose loop might walk a table directly, or `None` if the tokens cannot all be read. Most
/// files have no such loop, and then need not be parsed.
fn suspect_loops(text: &str) -> Option<BTreeSet<usize>> {
    let mut kinds = Vec::new();
    let mut keywords = Vec::new();
    let is_complete = each_token(text, |token| {
        let kind = kind_of(token.token_type());
        kinds.push(kind);
        if kind == Kind::In {
            keywords.push(InKeyword { next_token: kinds.len(), end_byte: token.end_position().bytes() });
        }
    });
    if !is_complete {
        return None;
    }

    if !may_redefine_pairs(&kinds) {
        keywords.retain(|keyword| !is_plain_loop(&kinds[keyword.next_token..]));
    }
    Some(keywords.iter().map(|keyword| keyword.end_byte).collect())
}

#[derive(Default)]
struct LoopFinder {
    /// For each generic `for`, the bytes between its `in` and its `do`.
    headers: Vec<Range<usize>>,
}

impl Visitor for LoopFinder {
    fn visit_generic_for(&mut self, header: &GenericFor) {
        let start = header.in_token().token().end_position();
        let end = header.do_token().token().start_position();
        self.headers.push(start.bytes()..end.bytes());
    }
}

pub fn guard_loops(text: &str) -> Result<Cow<'_, str>, Unreadable> {
    let suspects = suspect_loops(text);
    if !text.contains("for") || suspects.as_ref().is_some_and(BTreeSet::is_empty) {
        return Ok(text.into());
    }

    let headers = read_tree(text, LuaVersion::luau(), |tree: &Ast| {
        let mut finder = LoopFinder::default();
        finder.visit_ast(tree);
        finder.headers
    })?;

    let mut insertions = Vec::new();
    for header in headers {
        if suspects.as_ref().is_none_or(|suspects| suspects.contains(&header.start)) {
            insertions.push((header.start, CHECK));
            insertions.push((header.end, ") "));
        }
    }
    Ok(with_insertions(text, insertions).into())
}
