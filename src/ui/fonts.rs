//! The window's own fonts, and the system's for any letter that those lack.

use std::collections::BTreeSet;

use egui::{Event, FontData, FontDefinitions, FontFamily, FontId};

use super::table::session::Session;
use crate::rules::StringEnum;
use crate::rules::content::Kind;

pub const BOLD: &str = "bold";

/// It takes effect from the next frame, so it comes before the first.
pub fn install(context: &egui::Context) {
    context.set_fonts(own_fonts());
}

fn own_fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    // egui's own faces stay behind these, for arrows and symbols.
    let symbols = [&fonts.families[&FontFamily::Monospace][..1], &fonts.families[&FontFamily::Proportional]].concat();
    for (family, name, bytes) in [
        (FontFamily::Proportional, "regular", ttf_noto_sans::REGULAR),
        (FontFamily::Name(BOLD.into()), BOLD, ttf_noto_sans::BOLD),
    ] {
        fonts.font_data.insert(name.to_owned(), FontData::from_static(bytes).into());
        fonts.families.insert(family, [&[name.to_owned()], &symbols[..]].concat());
    }
    fonts
}

#[derive(Default)]
pub struct Fonts {
    /// Read only once a letter is missing, since that takes a while.
    system: Option<(fontdb::Database, FontDefinitions)>,
    met: BTreeSet<char>,
    read_for: Option<(u64, usize)>,
}

impl Fonts {
    fn new_text(&mut self, context: &egui::Context, session: &Session) -> String {
        let typed =
            |event: &Event| if let Event::Text(text) | Event::Paste(text) = event { Some(text.clone()) } else { None };
        let mut text: String = context.input(|input| input.events.iter().filter_map(typed).collect());
        let state = session.view().state();
        let rules = session.battle().rules();
        let scenario = &session.opened.scenario;
        text.extend(
            state
                .messages
                .last()
                .map(|message| &*message.text)
                .into_iter()
                .chain(state.reasons.values().take(50).map(|why| &**why)),
        );
        text.extend(session.status.errors.first().into_iter().chain(&session.status.failure).map(String::as_str));
        let moment = (session.rules_revision, state.formations.len());
        if self.read_for.replace(moment) != Some(moment) {
            let abouts = Kind::ALL
                .iter()
                .flat_map(|&kind| rules.names.ids(kind).iter().filter_map(move |&id| rules.about(kind, id)));
            text.extend(abouts.flat_map(|about| [about.name.as_str(), &about.description]));
            text.extend([scenario.name.as_str(), &scenario.description, &scenario.objective]);
            text.extend(rules.scenarios.iter().flat_map(|script| &script.advice).map(|(_, advice)| advice.as_str()));
            text.extend(state.sides.iter().map(|side| side.name.as_str()));
            text.extend(
                state
                    .units
                    .iter()
                    .map(|unit| &unit.name)
                    .chain(state.formations.iter().map(|body| &body.name))
                    .flatten()
                    .map(|name| &**name),
            );
        }
        text
    }

    pub fn keep_up(&mut self, context: &egui::Context, session: &Session) {
        let mut text = self.new_text(context, session);
        text += &super::right_to_left::as_shown(&text).unwrap_or_default();
        let is_missing = |&letter: &char| !context.fonts(|fonts| fonts.has_glyph(&FontId::default(), letter));
        let mut missing: Vec<char> =
            text.chars().filter(|&letter| !letter.is_ascii() && self.met.insert(letter)).filter(is_missing).collect();
        if missing.is_empty() {
            return;
        }
        let (database, fonts) = self.system.get_or_insert_with(|| {
            let mut database = fontdb::Database::new();
            database.load_system_fonts();
            (database, own_fonts())
        });
        let mut faces: Vec<_> = database.faces().collect();
        faces.sort_by_key(|face| {
            (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(400), !face.post_script_name.contains("Sans"))
        });
        for face in faces {
            if missing.is_empty() {
                break;
            }
            database.with_face_data(face.id, |bytes, index| {
                let Ok(parsed) = ttf_parser::Face::parse(bytes, index) else { return };
                let before = missing.len();
                let has_outlines = parsed.tables().glyf.is_some() || parsed.tables().cff.is_some();
                missing.retain(|&letter| !has_outlines || parsed.glyph_index(letter).is_none());
                if missing.len() < before {
                    fonts.font_data.insert(
                        face.post_script_name.clone(),
                        FontData { index, ..FontData::from_owned(bytes.to_vec()) }.into(),
                    );
                    fonts.families.values_mut().for_each(|family| family.push(face.post_script_name.clone()));
                }
            });
        }
        context.set_fonts(fonts.clone());
    }
}
