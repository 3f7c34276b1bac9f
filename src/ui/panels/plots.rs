//! What the charts of the Lab and of What if have in common.

use egui_plot::{GridInput, GridMark, Plot};

/// A plot from zero up that cannot be dragged or zoomed.
pub fn fixed(name: &str, height: f32) -> Plot<'static> {
    let plot = Plot::new(name).height(height).include_y(0.0).show_background(false);
    plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false)
}

/// Marks a handful of whole turns along an axis.
pub fn turn_marks(turns: u32) -> impl Fn(GridInput) -> Vec<GridMark> {
    let gap = turns.div_ceil(6).max(1) as usize;
    let mark = move |turn| GridMark { value: f64::from(turn), step_size: f64::from(turns) };
    move |_| (0..=turns + 1).step_by(gap).map(mark).collect()
}
