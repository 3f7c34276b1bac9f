//! The window's behaviour, with egui run on made-up input and nothing drawn.

mod briefing;
mod commanding;
mod designing;
mod fog;
mod playing;
mod saving;
mod setting_up;
mod window;
mod workbench;
