//! The program as its users run it, each test in a folder of its own.

mod challenges;
mod commanders;
mod commands;
mod defaults;
mod faults;
mod lab;
mod luau;
mod manual;
mod mods;
mod ordinary_lua;
mod other_games;
mod output;
mod sandbox;
mod saves;
mod scenarios;
mod search;
mod shared_files;
mod sharing;
mod state;
mod test_folder;
mod watch;
mod workbench;
