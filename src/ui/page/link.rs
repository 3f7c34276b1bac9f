//! Carrying out the page's requests, and keeping it up to date.

use crate::project::copy_built_in_mod;
use crate::rules::content::is_usable_name;
use crate::rules::{Fault, capitalised};
use crate::script::pack;
use crate::ui::app::apply::apply;
use crate::ui::app::state::App;
use crate::ui::documents::mods::{Mods, ShownFault};
use crate::ui::intent::{Departure, FileIntent};
use crate::ui::page::belongings::{self, Received};
use crate::ui::page::messages::{FromPage, ListedMod, MarkedFault, ToPage};
use crate::ui::sound::mixer::Voice;
use std::path::Path;

/// What the page was last told.
#[derive(Default)]
pub struct PageLink {
    library_revision: Option<u64>,
    faults: Vec<MarkedFault>,
    is_idle: bool,
}

impl PageLink {
    pub fn tell_changes(&mut self, mods: &Mods, is_idle: bool) {
        if self.library_revision != Some(mods.library_revision) {
            self.library_revision = Some(mods.library_revision);
            ToPage::Mods { mods: list_mods(mods) }.send();
        }
        let faults = marked_faults(mods);
        if faults != self.faults {
            ToPage::Faults { faults: &faults }.send();
            self.faults = faults;
        }
        if is_idle != self.is_idle {
            self.is_idle = is_idle;
            ToPage::Idle { is_idle }.send();
        }
    }
}

/// Says whether the page had asked for anything.
pub fn take_requests(app: &mut App) -> bool {
    let mut had_any = false;
    while let Some(request) = FromPage::take() {
        had_any = true;
        if let Err(fault) = carry_out(app, request) {
            ToPage::Notice { text: &capitalised(&fault.to_string()), is_refusal: true }.send();
        }
    }
    had_any
}

pub fn play_in_page(Voice { recording, gains, speed }: Voice) {
    let samples: Vec<u8> = recording.samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    ToPage::Sound { samples_per_second: f64::from(recording.samples_per_second) * speed, gains }.send_with(&samples);
}

fn list_mods(mods: &Mods) -> Vec<ListedMod<'_>> {
    let mut listed = Vec::new();
    for source in mods.library.mods.values() {
        listed.push(ListedMod {
            id: &source.id,
            folder: source.folder.as_deref().filter(|folder| folder.is_dir()),
            is_built_in: source.is_built_in,
            files: source.documents().map(|document| document.origin.file.as_str()).collect(),
        });
    }
    listed
}

pub fn marked_faults(mods: &Mods) -> Vec<MarkedFault> {
    let mark = |shown: &ShownFault, is_warning| {
        let origin = shown.fault.origin.clone().unwrap_or_default();
        let message = shown.fault.explanation();
        MarkedFault { mod_id: origin.mod_id, file: origin.file, line: origin.line, message, is_warning }
    };
    let status = &mods.status;
    let mut faults: Vec<MarkedFault> =
        status.errors.iter().chain(&status.failure).map(|error| mark(error, false)).collect();
    faults.extend(status.warnings.iter().map(|warning| mark(warning, true)));
    faults
}

fn tell(text: &str) {
    ToPage::Notice { text, is_refusal: false }.send();
}

pub fn carry_out(app: &mut App, request: FromPage) -> Result<(), Fault> {
    match request {
        FromPage::FilesChanged => files_have_changed(app),
        FromPage::Open { path } => apply(app, Departure::OpenFile(path)),
        FromPage::ShowFile { place } => apply(app, FileIntent::OpenInEditor(place)),
        FromPage::NewMod { id } => {
            if !is_usable_name(&id) {
                return Err(Fault::new("a mod's name is 1 to 64 letters, digits, `_` or `-`"));
            }
            if app.workspace.mods.library.mods.contains_key(&id) {
                return Err(Fault::new(format!("there is already a mod named `{id}`")));
            }
            apply(app, FileIntent::StartMod(id));
        }
        FromPage::CopyMod { id } => copy_mod(app, &id)?,
        FromPage::DownloadMod { id } => {
            // While a shared file is open, one of its mods may be hiding the user's own.
            let own_mods = app.workspace.mods.project().for_opening(Path::new(""))?.scan();
            if !own_mods.mods.contains_key(&id) {
                return Err(Fault::new(format!("you have no mod named `{id}`")));
            }
            let zip = pack(&own_mods, &id)?.to_zip(&id)?;
            ToPage::Download { name: &format!("{id}.zip") }.send_with(&zip);
        }
        FromPage::DownloadEverything => {
            ToPage::Download { name: "acies-backup.zip" }.send_with(&belongings::backup(&app.workspace)?);
        }
        FromPage::Uploaded { path } => take_upload(app, &path)?,
    }
    Ok(())
}

fn files_have_changed(app: &mut App) {
    app.workspace.rescan_mods();
    if app.shared.start_screen.is_some() {
        app.shared.close_start_screen();
        apply(app, FileIntent::ShowStartScreen);
    }
}

fn copy_mod(app: &mut App, id: &str) -> Result<(), Fault> {
    let mods = &app.workspace.mods;
    if mods.library.is_shared(id) {
        belongings::write_files_as_mod(&app.workspace, id, pack(&mods.library, id)?.files)?;
    } else {
        copy_built_in_mod(mods.project().first_folder(), id)?;
    }
    if mods.library.shared.is_some() {
        tell(&format!("You now have a copy of `{id}`. You can edit it once you open a battle that was not shared."));
    } else {
        tell(&format!("Your copy of `{id}` now takes the place of the built-in one."));
    }
    files_have_changed(app);
    Ok(())
}

fn take_upload(app: &mut App, path: &Path) -> Result<(), Fault> {
    let received = belongings::receive(app, path);
    // The page would otherwise keep it in memory until it is closed.
    let _ = std::fs::remove_file(path);
    // The user knows the file by its name alone.
    let folder = path.with_file_name("").display().to_string();
    match received.map_err(|fault| Fault::new(fault.to_string().replace(&folder, "")))? {
        Received::Battle(path) => apply(app, Departure::OpenFile(path)),
        Received::Mod(id) => {
            files_have_changed(app);
            tell(&format!("The mod `{id}` is now among yours."));
        }
        Received::Restored(notice) => {
            files_have_changed(app);
            tell(&notice);
        }
    }
    Ok(())
}
