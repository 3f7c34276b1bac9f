//! Arabic and Hebrew. egui sets each letter alone and from the left, so such text is set again once it is painted.

use egui::layers::ShapeIdx;
use egui::text::LayoutJob;
use egui::{LayerId, Shape};
use unicode_bidi::{BidiInfo, Level};

/// With its letters joined, and in the order in which they stand from left to right. None if that is as it is.
pub fn as_shown(text: &str) -> Option<String> {
    if text.is_ascii() || !BidiInfo::new(text, None).has_rtl() {
        return None;
    }
    let joined = ar_reshaper::reshape_line(text);
    let levels = BidiInfo::new(&joined, Some(Level::ltr()));
    Some(levels.paragraphs.iter().map(|line| levels.reorder_line(line, line.range.clone())).collect())
}

pub fn set_again(context: &egui::Context) {
    let layers: Vec<LayerId> = context.memory(|memory| memory.layer_ids().collect());
    let mut jobs = Vec::new();
    context.graphics(|graphics| {
        for layer in std::collections::HashSet::<LayerId>::from_iter(layers.into_iter().chain([LayerId::background()]))
        {
            for (index, painted) in graphics.get(layer).into_iter().flat_map(|list| list.all_entries().enumerate()) {
                if let Shape::Text(text) = &painted.shape
                    && as_shown(text.galley.text()).is_some()
                    && let Some(first) = text.galley.job.sections.first()
                {
                    // Row by row, or a wrapped sentence would read from the bottom up.
                    let rows = text.galley.rows.iter().map(|row| as_shown(&row.text()).unwrap_or_else(|| row.text()));
                    let job = LayoutJob::single_section(rows.collect::<Vec<_>>().join("\n"), first.format.clone());
                    jobs.push((layer, index, LayoutJob { halign: text.galley.job.halign, ..job }));
                }
            }
        }
    });
    for (layer, index, job) in jobs {
        let galley = context.fonts(|fonts| fonts.layout_job(job));
        context.graphics_mut(|graphics| {
            graphics.entry(layer).mutate_shape(ShapeIdx(index), |painted| {
                if let Shape::Text(text) = &mut painted.shape {
                    text.galley = galley;
                }
            })
        });
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn arabic_is_joined_and_runs_from_the_right() {
        assert_eq!(super::as_shown("جيش 12").unwrap(), "12 \u{FEB6}\u{FEF4}\u{FE9F}");
        assert_eq!(super::as_shown("Légion 军团"), None);
    }
}
