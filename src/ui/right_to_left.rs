//! Arabic and Hebrew. egui shapes each word correctly, but sets the words from the left. So text that has such words
//! is laid out again once it is painted, with the words in the order in which they should stand.

use egui::layers::ShapeIdx;
use egui::text::LayoutJob;
use egui::{Galley, LayerId, Shape};
use std::collections::HashSet;
use unicode_bidi::{BidiClass, BidiInfo, Level, bidi_class};

fn is_right_to_left(letter: char) -> bool {
    matches!(bidi_class(letter), BidiClass::R | BidiClass::AL)
}

/// One row of text with its words in order from left to right. The letters within each word stay as they were typed.
fn reorder_words(row: &str) -> String {
    let bidi = BidiInfo::new(row, Some(Level::ltr()));
    let Some(paragraph) = bidi.paragraphs.first() else { return String::new() };
    let mut letters: Vec<char> = bidi.reorder_line(paragraph, paragraph.range.clone()).chars().collect();

    let is_of_word = |letter: char| is_right_to_left(letter) || bidi_class(letter) == BidiClass::NSM;
    for word in letters.chunk_by_mut(|&one, &next| is_of_word(one) && is_of_word(next)) {
        if word.iter().copied().any(is_right_to_left) {
            word.reverse();
        }
    }
    letters.into_iter().collect()
}

/// Gives nothing for text that is right as it is.
fn reordered(galley: &Galley) -> Option<LayoutJob> {
    if galley.text().is_ascii() || !galley.text().chars().any(is_right_to_left) {
        return None;
    }

    // Each row is reordered alone, or a wrapped sentence would read from the bottom up.
    let mut letters = galley.text().chars();
    let mut rows = Vec::new();
    for row in &galley.rows {
        let text: String = letters.by_ref().take(row.char_count_including_newline().into()).collect();
        rows.push(reorder_words(text.trim_end()));
    }
    let mut job = LayoutJob::single_section(rows.join("\n"), galley.job.sections.first()?.format.clone());
    job.halign = galley.job.halign;
    Some(job)
}

pub fn reorder_painted_text(context: &egui::Context) {
    let mut layers: HashSet<LayerId> = context.memory(|memory| memory.layer_ids().collect());
    layers.insert(LayerId::background());

    let mut jobs = Vec::new();
    context.graphics(|graphics| {
        for layer in layers {
            let Some(shapes) = graphics.get(layer) else { continue };
            for (index, painted) in shapes.all_entries().enumerate() {
                if let Shape::Text(text) = &painted.shape
                    && let Some(job) = reordered(&text.galley)
                {
                    jobs.push((layer, ShapeIdx(index), job));
                }
            }
        }
    });

    for (layer, index, job) in jobs {
        let galley = context.fonts_mut(|fonts| fonts.layout_job(job));
        context.graphics_mut(|graphics| {
            graphics.entry(layer).mutate_shape(index, |painted| {
                if let Shape::Text(text) = &mut painted.shape {
                    text.galley = galley;
                }
            });
        });
    }
}

#[cfg(test)]
mod tests {
    use super::reorder_words;

    #[test]
    fn words_run_from_the_right_and_keep_their_letters() {
        let [first, second] = ["جيش", "الشام"];
        assert_eq!(reorder_words(&format!("{first} 12")), format!("12 {first}"));
        assert_eq!(reorder_words(&format!("Side {first} {second}")), format!("Side {second} {first}"));
        assert_eq!(reorder_words("Légion 军团 e\u{301}"), "Légion 军团 e\u{301}");
    }
}
