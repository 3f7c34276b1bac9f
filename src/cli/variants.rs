//! From a lab's arguments to the variants that it plays.

use super::arguments::Lab;
use super::terminal::{Stop, Terminal};
use crate::files::Scenario;
use crate::lab::Variant;
use crate::project::Opened;
use crate::rules::Fault;
use crate::rules::content::Kind;
use crate::script::{Library, LoadOptions, Loaded, Tweak};
use std::collections::{BTreeMap, BTreeSet};
use xxhash_rust::xxh3::Xxh3;

const MOST_VARIANTS: usize = 10_000;

/// A save is played on from where it stands.
pub fn variant_of(
    label: &str,
    opened: &Opened,
    library: &Library,
    options: &LoadOptions,
) -> Result<Variant, Vec<Fault>> {
    let (rules, loaded) = opened.load(library, options)?;
    let mut variant = Variant::new(label, library, &opened.load_options(library, options), opened.scenario.clone());
    variant.document = opened.document.clone();
    if opened.save.is_some() {
        let game = opened.start(&rules, &loaded.saved_mods())?.game;
        variant.position = Some(game.battle().state().clone().into());
    }
    Ok(variant)
}

/// A hash of all that a lab's variants have in common, by which `report` tells the parts of one experiment from others.
pub fn experiment(terminal: &Terminal, opened: &Opened, loaded: &Loaded, arguments: &Lab) -> String {
    let mut hasher = Xxh3::new();
    let mut add = |part: &str| {
        hasher.update(part.as_bytes());
        hasher.update(&[0]);
    };

    add(env!("CARGO_PKG_VERSION"));
    add(&Scenario { seed: None, ..opened.scenario.clone() }.to_ron());
    if let Some(save) = &opened.save {
        add(&save.present.digest());
    }

    let mut sources = loaded.mods.clone();
    if let Some(folder) = &arguments.against {
        sources.extend(Library::scan(std::slice::from_ref(folder)).mods.into_values());
    }
    for source in sources {
        add(&source.id);
        add(&source.rules_hash());
    }

    let tweaks = opened.load_options(&terminal.library, &terminal.project.options).tweaks;
    let latest: BTreeMap<String, String> =
        tweaks.iter().map(|tweak| (tweak.path.to_string(), tweak.value.to_string())).collect();
    for (path, value) in latest {
        add(&path);
        add(&value);
    }
    // The letter keeps a spreadsheet from reading it as a number.
    format!("x{:016x}", hasher.digest())
}

pub fn with_tweaks(options: &LoadOptions, tweaks: &[Tweak]) -> LoadOptions {
    LoadOptions { tweaks: [&options.tweaks, tweaks].concat(), ..options.clone() }
}

/// Every way to take one value from each `--vary`.
fn combinations(arguments: &Lab) -> Result<Vec<Vec<Tweak>>, Fault> {
    let mut combinations: Vec<Vec<Tweak>> = vec![Vec::new()];
    for (index, sweep) in arguments.vary.iter().enumerate() {
        if arguments.vary[..index].iter().any(|earlier| earlier.path == sweep.path) {
            let fault = Fault::new(format!("`{}` is varied twice", sweep.path));
            return Err(fault.hint("give all its values in one `--vary`"));
        }
        if combinations.len() * sweep.values.len() > MOST_VARIANTS {
            return Err(Fault::new("the sweep is past the limit of 10,000 combinations"));
        }

        for shorter in std::mem::take(&mut combinations) {
            for value in &sweep.values {
                let mut combination = shorter.clone();
                combination.push(Tweak { path: sweep.path.clone(), value: value.clone() });
                combinations.push(combination);
            }
        }
    }
    Ok(combinations)
}

/// The variant for `--against`. If the scenario is a mod's, it plays the other folder's own copy of it.
fn baseline(terminal: &mut Terminal, opened: &Opened, folder: &std::path::Path) -> Result<Variant, Stop> {
    let label = folder.display().to_string();
    let library = Library::scan(&[folder.to_owned()]);
    let origin = &opened.document.origin;
    let own_copy = match library.document(origin) {
        Some(document) => Opened::parse(document).map_err(Vec::from),
        None => {
            if !origin.mod_id.is_empty() && !origin.file.is_empty() {
                terminal.note(format!("note: {label} has no {origin}, so its mods play the current one"));
            }
            Ok(opened.clone())
        }
    };

    match own_copy.and_then(|own_copy| variant_of(&label, &own_copy, &library, &terminal.project.options)) {
        Ok(variant) => Ok(variant),
        Err(faults) => {
            // The faults quote lines of the other folder's files.
            terminal.library = library;
            let context = format!("with the mods in {label}");
            Err(Stop::Faults(faults.into_iter().map(|fault| fault.within(&context)).collect()))
        }
    }
}

/// The formations of `--form`, each once however it is spelt.
fn distinct_forms<'a>(asked: &'a [String], variant: &Variant) -> Result<Vec<&'a String>, Vec<Fault>> {
    if variant.position.is_some() {
        let fault = Fault::new("`--form` cannot change a save, whose formations are already on the field");
        return Err(fault.hint("use its scenario").into());
    }

    let rules = variant.rules()?;
    let mut seen = BTreeSet::new();
    let mut forms = Vec::new();
    for name in asked {
        let meaning = rules.names.find(Kind::Formation, name, None).map_or(name.clone(), |id| id.to_string());
        if seen.insert(meaning) {
            forms.push(name);
        }
    }
    Ok(forms)
}

fn label_of(tweaks: &[Tweak]) -> String {
    if tweaks.is_empty() {
        return "current mods".to_owned();
    }
    tweaks.iter().map(|tweak| format!("{}={}", tweak.path, tweak.value)).collect::<Vec<_>>().join(" ")
}

pub fn variants(terminal: &mut Terminal, opened: &Opened, arguments: &Lab) -> Result<Vec<Variant>, Stop> {
    let mut variants = Vec::new();
    if let Some(folder) = &arguments.against {
        variants.push(baseline(terminal, opened, folder)?);
    }
    let options = terminal.options_providing(arguments.form.iter().map(|form| (Kind::Formation, form.clone())));
    for tweaks in combinations(arguments)? {
        variants.push(variant_of(&label_of(&tweaks), opened, &terminal.library, &with_tweaks(&options, &tweaks))?);
    }
    if arguments.form.is_empty() {
        return Ok(variants);
    }

    let last = variants.last().expect("there is always one combination, even if it is empty");
    let forms = distinct_forms(&arguments.form, last)?;
    let only_forms_vary = arguments.vary.is_empty() && arguments.against.is_none();
    let mut with_forms = Vec::new();
    for variant in &variants {
        for &form in &forms {
            let label = if only_forms_vary { form.clone() } else { format!("{} {form}", variant.label) };
            with_forms.push(Variant { label, form: Some(form.clone()), ..variant.clone() });
        }
    }
    Ok(with_forms)
}
