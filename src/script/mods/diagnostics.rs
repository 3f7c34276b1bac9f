//! Showing a fault with its source line.

use crate::files::Document;
use crate::rules::{Fault, Origin, catch_panic, printable};
use crate::script::mods::library::Library;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::ops::Range;

/// A line longer than this is not quoted.
const LONGEST_LINE: usize = 2000;

/// The word to underline, or else all that is on the line.
fn span(line: &str, culprit: Option<&str>) -> Range<usize> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let whole_word = |word: &str| {
        let mut places = line.match_indices(word).map(|(at, _)| at..at + word.len());
        places.find(|place| !line[..place.start].ends_with(is_word) && !line[place.end..].starts_with(is_word))
    };
    let start = line.len() - line.trim_start().len();
    culprit.filter(|word| !word.is_empty()).and_then(whole_word).unwrap_or(start..line.trim_end().len().max(start))
}

/// In the manner of rustc. `opened` is a file outside the mods that the fault may be in.
pub fn render(fault: &Fault, is_warning: bool, library: &Library, opened: Option<&Document>, styled: bool) -> String {
    let level = if is_warning { Level::WARNING } else { Level::ERROR };
    let mut group = Group::with_title(level.primary_title(printable(&fault.message)));
    let places = fault
        .origin
        .iter()
        .map(|origin| (origin, None))
        .chain(fault.related.iter().map(|(label, origin)| (origin, Some(label))));
    for (origin, label) in places {
        let is_opened = |document: &&Document| document.origin == Origin { line: None, ..origin.clone() };
        let document = library.document(origin).or(opened.filter(is_opened));
        let quoted = document
            .zip(origin.line)
            .and_then(|(document, line)| Some((document.text.lines().nth(line.checked_sub(1)? as usize)?, line)));
        let path = printable(&library.path_of(origin));
        group = match quoted.filter(|(text, _)| text.len() <= LONGEST_LINE) {
            Some((text, line)) => {
                let text = printable(text);
                let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
                let mark = kind.span(span(&text, fault.culprit.as_deref())).label(label.map(String::as_str));
                group.element(Snippet::source(text).line_start(line as usize).path(path).annotation(mark))
            }
            None => {
                let place = annotate_snippets::Origin::path(path);
                group.element(if let Some(line) = origin.line { place.line(line as usize) } else { place })
            }
        };
    }
    let notes =
        fault.notes(|origin| library.path_of(origin) + &origin.line.map_or(String::new(), |line| format!(":{line}")));
    let group = group.elements(notes.iter().map(|note| Level::NOTE.message(printable(note))));
    let group = group.elements(fault.hint.iter().map(|hint| Level::HELP.message(printable(hint))));
    let renderer = if styled { Renderer::styled() } else { Renderer::plain() };
    // The renderer is handed any text that a mod holds.
    catch_panic("showing a fault", || renderer.render(&[group])).unwrap_or_else(|_| printable(&fault.to_string()))
}
