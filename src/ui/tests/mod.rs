//! The window's behaviour, with egui run on made-up input and nothing drawn.

mod briefing;
mod challenges;
mod commanding;
mod designing;
mod fog;
mod leading;
mod own_battles;
mod playing;
mod saving;
mod setting_up;
mod sharing;
mod spectacle;
mod window;
mod workbench;
