//! Showing a fault with its source line.

use crate::files::Document;
use crate::rules::{Fault, Origin, catch_panic, printable};
use crate::script::mods::library::Library;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::ops::Range;

/// A line longer than this is not quoted.
const LONGEST_LINE: usize = 2000;

fn find_whole_word(line: &str, word: &str) -> Option<Range<usize>> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut places = line.match_indices(word).map(|(at, _)| at..at + word.len());
    places.find(|place| !line[..place.start].ends_with(is_word) && !line[place.end..].starts_with(is_word))
}

/// The bytes to underline: the culprit if it is on the line, or else all but the white space at the line's ends.
fn underlined_span(line: &str, culprit: Option<&str>) -> Range<usize> {
    if let Some(word) = culprit
        && !word.is_empty()
        && let Some(span) = find_whole_word(line, word)
    {
        return span;
    }
    let start = line.len() - line.trim_start().len();
    start..line.trim_end().len().max(start)
}

/// The files that a fault may be in.
struct Sources<'a> {
    library: &'a Library,
    opened: Option<&'a Document>,
}

impl Sources<'_> {
    fn document(&self, origin: &Origin) -> Option<&Document> {
        let file = Origin { line: None, ..origin.clone() };
        self.library.document(origin).or(self.opened.filter(|document| document.origin == file))
    }

    fn quotable_line(&self, origin: &Origin) -> Option<&str> {
        let index = origin.line?.checked_sub(1)?;
        let text = self.document(origin)?.text.lines().nth(index as usize)?;
        if text.len() <= LONGEST_LINE { Some(text) } else { None }
    }

    fn path_and_line(&self, origin: &Origin) -> String {
        let path = self.library.path_of(origin);
        match origin.line {
            Some(line) => format!("{path}:{line}"),
            None => path,
        }
    }

    /// Adds a place to a report, and quotes its line if it can. The fault's own place has no label.
    fn add_place<'a>(
        &self,
        group: Group<'a>,
        origin: &Origin,
        label: Option<&'a str>,
        culprit: Option<&str>,
    ) -> Group<'a> {
        let path = printable(&self.library.path_of(origin));
        let Some(line) = origin.line else { return group.element(annotate_snippets::Origin::path(path)) };
        let Some(text) = self.quotable_line(origin) else {
            return group.element(annotate_snippets::Origin::path(path).line(line as usize));
        };

        let text = printable(text);
        let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
        let mark = kind.span(underlined_span(&text, culprit)).label(label);
        group.element(Snippet::source(text).line_start(line as usize).path(path).annotation(mark))
    }
}

/// Shows a fault in the style of rustc. `opened` is a file outside the mods that the fault may be in.
pub fn render(fault: &Fault, is_warning: bool, library: &Library, opened: Option<&Document>, styled: bool) -> String {
    let sources = Sources { library, opened };
    let culprit = fault.culprit.as_deref();
    let level = if is_warning { Level::WARNING } else { Level::ERROR };

    let mut group = Group::with_title(level.primary_title(printable(&fault.message)));
    if let Some(origin) = &fault.origin {
        group = sources.add_place(group, origin, None, culprit);
    }
    if let Some((label, origin)) = &fault.related {
        group = sources.add_place(group, origin, Some(label), culprit);
    }
    for note in fault.notes(|origin| sources.path_and_line(origin)) {
        group = group.element(Level::NOTE.message(printable(&note)));
    }
    if let Some(hint) = &fault.hint {
        group = group.element(Level::HELP.message(printable(hint)));
    }

    let renderer = if styled { Renderer::styled() } else { Renderer::plain() };
    // A mod can hold any text at all, and the renderer might panic on some of it.
    catch_panic("showing a fault", || renderer.render(&[group])).unwrap_or_else(|_| printable(&fault.to_string()))
}
