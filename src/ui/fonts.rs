//! The window's own fonts, and the system's for any letter that those lack.

use egui::epaint::text::{FallbackRequest, FontInsert, FontPriority, InsertFontFamily};
use egui::{FontData, FontDefinitions, FontFamily};
use std::sync::{Arc, LazyLock};

pub const BOLD: &str = "bold";

/// Reading these takes a while, so it is put off until a letter is missing.
static SYSTEM_FONTS: LazyLock<fontdb::Database> = LazyLock::new(|| {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    database
});

/// The fonts take effect from the next frame, so this must be called before the first.
pub fn install(context: &egui::Context) {
    context.set_fonts(own_fonts());
    context.add_font_provider(Arc::new(find_system_font));
}

fn own_fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    // egui's own faces stay behind ours, for arrows and symbols.
    let mut symbols = vec![fonts.families[&FontFamily::Monospace][0].clone()];
    symbols.extend_from_slice(&fonts.families[&FontFamily::Proportional]);

    let faces = [
        (FontFamily::Proportional, "regular", ttf_noto_sans::REGULAR),
        (FontFamily::Name(BOLD.into()), BOLD, ttf_noto_sans::BOLD),
    ];
    for (family, name, bytes) in faces {
        fonts.font_data.insert(name.to_owned(), FontData::from_owned(without_glyph_classes(bytes)).into());
        let mut names = vec![name.to_owned()];
        names.extend_from_slice(&symbols);
        fonts.families.insert(family, names);
    }
    fonts
}

/// This edition of Noto Sans wrongly lists ` and other accents that stand alone as marks, which then take up no room.
/// Once that table has another name, the text shaper goes by Unicode's classes.
fn without_glyph_classes(font_file: &[u8]) -> Vec<u8> {
    let mut bytes = font_file.to_vec();
    if let Some(start) = bytes.windows(4).position(|name| name == b"GDEF") {
        bytes[start + 3] = b'X';
    }
    bytes
}

/// Of the faces that have the letter, this takes the one that is most like a regular sans-serif.
fn find_system_font(request: &FallbackRequest) -> Option<FontInsert> {
    let letter = request.cluster.chars().next()?;
    let mut faces: Vec<&fontdb::FaceInfo> = SYSTEM_FONTS.faces().collect();
    faces.sort_by_key(|face| {
        (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(400), !face.post_script_name.contains("Sans"))
    });

    let has_letter = |bytes: &[u8], index| can_draw(bytes, index, letter);
    let face = faces.into_iter().find(|face| SYSTEM_FONTS.with_face_data(face.id, has_letter) == Some(true))?;
    let mut data = SYSTEM_FONTS.with_face_data(face.id, |bytes, _| FontData::from_owned(bytes.to_vec()))?;
    data.index = face.index;
    let family = InsertFontFamily { family: request.family.clone(), priority: FontPriority::Lowest };
    Some(FontInsert::new(&face.post_script_name, data, vec![family]))
}

fn can_draw(font_file: &[u8], face_index: u32, letter: char) -> bool {
    let Ok(face) = ttf_parser::Face::parse(font_file, face_index) else { return false };
    let has_outlines = face.tables().glyf.is_some() || face.tables().cff.is_some();
    has_outlines && face.glyph_index(letter).is_some()
}
