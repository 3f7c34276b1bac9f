//! The command line.

use crate::files::Troops;
use crate::grid::Facing;
use crate::lab::price;
use crate::rules::content::{Id, Kind, TunableValue, TweakPath, is_usable_name};
use crate::rules::{Fault, StringEnum, limits};
use crate::script::Tweak;
use clap::{Args, Parser, Subcommand, value_parser};
use std::path::{Path, PathBuf};

/// A tactics sandbox whose formations, skills and stances are Lua mods that reload mid-battle.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:\n  acies                 play the demo\n  acies new my_mod      start a mod\n  acies lab wedge --battles 200"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// A folder of mods; repeatable [default: ./mods, if there is one]
    #[arg(long, global = true, value_name = "DIR", help_heading = "Every command")]
    pub mods: Vec<PathBuf>,
    /// Switch an optional mod on; repeatable
    #[arg(long, global = true, value_name = "MOD", help_heading = "Every command")]
    pub enable: Vec<String>,
    /// Leave a mod out, with those that depend on it; repeatable
    #[arg(long, global = true, value_name = "MOD", help_heading = "Every command")]
    pub disable: Vec<String>,
    /// Change a registered number or a setting, as in unit.archer.range=9 or setting.NAME=2; repeatable
    #[arg(long, global = true, value_name = "PATH=N", value_parser = tweak, help_heading = "Every command")]
    pub set: Vec<Tweak>,
    /// Print one JSON object a line
    #[arg(long, global = true, help_heading = "Every command")]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open the sandbox window (the default)
    #[command(after_help = "Examples:\n  acies play bridge\n  acies play demo --turns 5 --screenshot turn5.png")]
    Play(Play),
    /// Play a scenario, or go on from a save, with no window and stances on every side
    #[command(after_help = "Example:\n  acies run demo --seed 7 --turns 5 --save turn5.ron")]
    Run(Run),
    /// Play a save's battle again under the mods as they are now; fails if anything differs
    #[command(after_help = "Example:\n  acies run wedge --save wedge.ron\n  acies replay wedge.ron")]
    Replay { save: PathBuf },
    /// Load the mods and report their faults
    #[command(after_help = "Example:\n  acies check --strict --watch")]
    Check {
        /// Fail on warnings too
        #[arg(long)]
        strict: bool,
        /// Check again after every save
        #[arg(long)]
        watch: bool,
    },
    /// Run mods' Lua tests
    #[command(after_help = "Example:\n  acies test base --filter dodge")]
    Test {
        /// [default: the mods on disk, or else the built-in ones]
        #[arg(value_name = "MOD")]
        names: Vec<String>,
        /// Keep the tests whose file name or title holds TEXT
        #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
        filter: String,
        /// Test again after every save
        #[arg(long)]
        watch: bool,
    },
    /// Write a working mod to start from
    #[command(after_help = "Example:\n  acies new my_mod")]
    New {
        #[arg(value_parser = mod_name)]
        name: String,
    },
    /// Copy a built-in mod to the mods folder, where it takes the built-in one's place
    #[command(after_help = "Example:\n  acies copy base")]
    Copy {
        #[arg(value_name = "MOD")]
        name: String,
    },
    /// Write a mod as a zip, which loads as it is from a folder of mods
    #[command(after_help = "Example:\n  acies pack my_mod")]
    Pack {
        #[arg(value_name = "MOD")]
        name: PathBuf,
        /// [default: MOD.zip]
        #[arg(long, value_name = "OUT.zip")]
        out: Option<PathBuf>,
    },
    /// Write a scenario or save with the mods that it needs, as one file that anybody can open
    #[command(after_help = "Example:\n  acies share wedge --out wedge.acies\n  acies run wedge.acies")]
    Share {
        /// A scenario or save, or the name of a built-in scenario
        file: PathBuf,
        /// [default: the name of FILE, with the ending .acies]
        #[arg(long, value_name = "NAME.acies")]
        out: Option<PathBuf>,
    },
    /// Play a battle, and say which of the mods' functions take the time
    #[command(after_help = "Example:\n  acies profile hundreds")]
    Profile {
        /// A scenario or save, or the name of a built-in scenario
        file: PathBuf,
        /// Use this seed for a scenario
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
        /// Stop after so many turns
        #[arg(long, value_name = "N")]
        turns: Option<u32>,
    },
    /// Print the licences of Acies, its fonts and the libraries in it
    #[command(alias = "licenses", after_help = "Example:\n  acies licences")]
    Licences,
    /// Name the mods and scenarios
    #[command(after_help = "Example:\n  acies list --json")]
    List,
    /// Draw a formation's seating
    #[command(after_help = "Example:\n  acies show box --units swordsman=12,archer=4 --facing NE")]
    Show(Show),
    /// Play many seeds and report
    #[command(
        after_help = "Examples:\n  acies lab last_stand --battles 200 --vary formation.box.bonus.melee_armour=0.1,0.2,0.4\n  acies lab wedge --form loose,wedge --csv battles.csv\n  acies lab mob --solve side.Line.first.units.swordsman=12..24"
    )]
    Lab(Lab),
    /// Play every formation against every other with one roster, or every unit type with one budget
    #[command(
        after_help = "Examples:\n  acies matrix --units swordsman=16,archer=8 --battles 50\n  acies matrix --budget 400 --battles 20"
    )]
    Matrix(Matrix),
    /// Find the cost at which a unit is an even buy against base's troops
    #[command(after_help = "Example:\n  acies price cavalry --set unit.cavalry.speed=10")]
    Price(Price),
    /// List the challenges, or score an army at one
    #[command(after_help = "Examples:\n  acies challenge\n  acies challenge hedge")]
    Challenge(Challenge),
    /// Search for the shape that does best as the first side's first formation, and write it as a mod
    #[command(after_help = "Example:\n  acies evolve mob --out mods/found")]
    Evolve(Evolve),
    /// Report on the battles in CSV files that `lab` wrote
    #[command(after_help = "Example:\n  acies report part1.csv part2.csv")]
    Report {
        #[arg(required = true, value_name = "CSV")]
        files: Vec<PathBuf>,
    },
}

impl Command {
    /// Whether it was given `--watch`.
    pub fn watches(&self) -> bool {
        match self {
            Self::Run(Run { watch, .. })
            | Self::Show(Show { watch, .. })
            | Self::Check { watch, .. }
            | Self::Test { watch, .. } => *watch,
            _ => false,
        }
    }

    /// The scenario or save that it opens.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Play(Play { file, .. }) => file.as_deref(),
            Self::Challenge(Challenge { name, .. }) => name.as_deref(),
            Self::Run(Run { file, .. })
            | Self::Lab(Lab { file, .. })
            | Self::Evolve(Evolve { file, .. })
            | Self::Share { file, .. }
            | Self::Profile { file, .. } => Some(file),
            _ => None,
        }
    }
}

#[derive(Parser)]
pub struct Play {
    /// A scenario or save, or the name of a built-in scenario [default: demo]
    pub file: Option<PathBuf>,
    /// Use this seed, such as that of a lab's row
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Let stances play so many turns first
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub turns: u32,
    /// Write a picture of the window and exit
    #[arg(long, value_name = "OUT.png")]
    pub screenshot: Option<PathBuf>,
    /// Write the whole battle as a moving picture and exit; it needs no display
    #[arg(long, value_name = "OUT.gif", conflicts_with_all = ["screenshot", "turns"])]
    pub clip: Option<PathBuf>,
    /// The window's size [default: 1280x720 as far as the screen allows, and 800x450 for a clip]
    #[arg(long, value_name = "WxH", value_parser = window_size)]
    pub size: Option<(u32, u32)>,
}

#[derive(Args)]
pub struct Run {
    /// A scenario or save, or the name of a built-in scenario
    pub file: PathBuf,
    /// Use this seed; a save's dice start afresh from it
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Stop after so many more turns
    #[arg(long, value_name = "N")]
    pub turns: Option<u32>,
    /// Write a save, which is also a replay
    #[arg(long, value_name = "OUT")]
    pub save: Option<PathBuf>,
    /// Print everything that happens, with the reasons of stances and commanders
    #[arg(long)]
    pub log: bool,
    /// Run again after every save
    #[arg(long)]
    pub watch: bool,
}

#[derive(Args)]
pub struct Challenge {
    /// A challenge's name or file
    pub name: Option<PathBuf>,
    /// The army to score, written as a side of a scenario is
    #[arg(long, value_name = "FILE", requires = "name")]
    pub army: Option<PathBuf>,
    /// Battles to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
}

#[derive(Args)]
pub struct Show {
    pub formation: String,
    /// The roster, as in swordsman=12,archer=4
    #[arg(long, value_name = "TYPE=N,…")]
    pub units: Troops,
    #[arg(long, default_value = "N", value_parser = facing)]
    pub facing: Facing,
    /// One of its parameters, as in depth=4; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = param)]
    pub param: Vec<(Id, TunableValue)>,
    /// The side's faction [default: none, to which every formation is open]
    #[arg(long)]
    pub faction: Option<String>,
    /// Draw again after every save
    #[arg(long)]
    pub watch: bool,
}

#[derive(Args)]
pub struct Seeds {
    /// How many seeds to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u64).range(1..=100_000_000))]
    pub battles: u64,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(..1 << 63))]
    pub seed: u64,
    /// Battles to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
}

#[derive(Args)]
pub struct Lab {
    /// A scenario, a save to play on from, or the name of a built-in scenario
    pub file: PathBuf,
    #[command(flatten)]
    pub seeds: Seeds,
    /// Write a row for each battle
    #[arg(long, value_name = "OUT")]
    pub csv: Option<PathBuf>,
    /// Try each of these values of a registered number, a setting or a part of a side; repeat it for every combination
    #[arg(long, value_name = "PATH=A,B,…", value_parser = sweep)]
    pub vary: Vec<Sweep>,
    /// Try each of these types for the first side's first formation; `loose` is the same units with none
    #[arg(long, value_name = "A,B,…", value_delimiter = ',')]
    pub form: Vec<String>,
    /// Compare with another folder of mods, on the same seeds
    #[arg(long, value_name = "DIR")]
    pub against: Option<PathBuf>,
    /// Stop before --battles once every variant differs from the first by more than chance
    #[arg(long)]
    pub until_decided: bool,
    /// Find the value at which the first side wins as often as it loses
    #[arg(long, value_name = "PATH=LO..HI", value_parser = span, conflicts_with_all = ["vary", "form", "against", "until_decided"])]
    pub solve: Option<Span>,
}

#[derive(Args)]
pub struct Evolve {
    /// A scenario, or the name of a built-in one
    pub file: PathBuf,
    /// The new mod's folder, whose name is its id
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// About how many battles the search plays
    #[arg(long, value_name = "N", default_value_t = 12_000, value_parser = value_parser!(u64).range(1..=100_000_000))]
    pub battles: u64,
    /// Another gives another search; it is also the first of the seeds that measure the result
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(..1 << 62))]
    pub seed: u64,
    /// Battles to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
}

impl Seeds {
    pub fn range(&self) -> std::ops::Range<u64> {
        self.seed..self.seed + self.battles
    }

    pub fn jobs(&self) -> usize {
        self.jobs.unwrap_or(0).into()
    }
}

#[derive(Args)]
pub struct Matrix {
    /// Each side's roster, as in swordsman=12,archer=4
    #[arg(long, value_name = "TYPE=N,…", required_unless_present = "budget")]
    pub units: Option<Troops>,
    /// Play unit types against each other, with as many of each as this buys
    #[arg(long, value_name = "COST", conflicts_with_all = ["units", "formations"], value_parser = value_parser!(u32).range(1..))]
    pub budget: Option<u32>,
    /// The unit types that take part [default: all that can fight]
    #[arg(long, value_name = "TYPE,…", value_delimiter = ',', conflicts_with = "units")]
    pub types: Vec<String>,
    /// `loose` always takes part [default: all that can seat the roster]
    #[arg(long, value_name = "ID,…", value_delimiter = ',')]
    pub formations: Vec<String>,
    #[command(flatten)]
    pub seeds: Seeds,
}

#[derive(Args)]
pub struct Price {
    pub unit: String,
    /// About how many battles to play against each opponent
    #[arg(long, value_name = "N", default_value_t = price::USUAL_BATTLES, value_parser = value_parser!(u64).range(price::FEWEST_BATTLES..=100_000))]
    pub battles: u64,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(..1 << 62))]
    pub seed: u64,
    /// Battles to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
}

/// The values that `--vary` gives one path, each once.
#[derive(Clone)]
pub struct Sweep {
    pub path: TweakPath,
    pub values: Vec<TunableValue>,
}

/// The range in which `--solve` searches.
#[derive(Clone)]
pub struct Span {
    pub path: TweakPath,
    pub low: f64,
    pub high: f64,
}

fn tweak_path(text: &str) -> Result<TweakPath, String> {
    text.trim().parse().map_err(|fault: Fault| fault.explanation())
}

fn sweep(text: &str) -> Result<Sweep, String> {
    let (path, list) = text.split_once('=').ok_or("expected a path and values, as in unit.archer.range=6,8")?;
    let path = tweak_path(path)?;
    let takes_only_numbers = path.definition().is_some_and(|(kind, _)| !matches!(kind, Kind::Setting | Kind::Rule));

    let mut values = Vec::new();
    for item in list.split(',') {
        let value = TunableValue::from(item.trim());
        if takes_only_numbers && !matches!(value, TunableValue::Number(_)) {
            return Err(format!("`{item}` is not a number"));
        }
        if !values.contains(&value) {
            values.push(value);
        }
    }
    Ok(Sweep { path, values })
}

fn span(text: &str) -> Result<Span, String> {
    let wanted = "expected a path and two different numbers, as in unit.archer.range=4..12";
    let (path, range) = text.split_once('=').ok_or(wanted)?;
    let (from, to) = range.split_once("..").ok_or(wanted)?;

    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.abs() <= limits::NUMBER);
    let from = number(from).ok_or(wanted)?;
    let to = number(to).ok_or(wanted)?;
    if (from - to).abs() <= 1e-9 {
        return Err(wanted.to_owned());
    }
    Ok(Span { path: tweak_path(path)?, low: from.min(to), high: from.max(to) })
}

fn tweak(text: &str) -> Result<Tweak, String> {
    let Sweep { path, values } = sweep(text)?;
    match &values[..] {
        [value] => Ok(Tweak { path, value: value.clone() }),
        _ => Err("expected one value".to_owned()),
    }
}

fn param(text: &str) -> Result<(Id, TunableValue), String> {
    let (name, value) = text.split_once('=').ok_or("expected a name and a value, as in depth=4")?;
    Ok((name.trim().into(), value.trim().into()))
}

fn facing(text: &str) -> Result<Facing, String> {
    Facing::from_name(&text.to_uppercase()).ok_or(format!("expected one of {}", Facing::NAMES.join(", ")))
}

fn mod_name(text: &str) -> Result<String, String> {
    if !is_usable_name(text) {
        return Err("a mod's name is 1 to 64 letters, digits, `_` or `-`".to_owned());
    }
    Ok(text.to_owned())
}

fn window_size(text: &str) -> Result<(u32, u32), String> {
    let wanted = "expected a size like 1920x1080";
    let pixels = |text: &str| text.parse().ok().filter(|pixels| (320..=8192).contains(pixels)).ok_or(wanted);
    let (width, height) = text.split_once('x').ok_or(wanted)?;
    Ok((pixels(width)?, pixels(height)?))
}
