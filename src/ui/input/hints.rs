//! The guides on the field and the preview under the pointer. They are slow to work out, so they are kept until what
//! they were made for changes.

use crate::rules::Battle;
use crate::ui::documents::games::Games;
use crate::ui::input::brush::Brush;
use crate::ui::input::controls::Controls;
use crate::ui::input::gesture::Gesture;
use crate::ui::input::guides;
use crate::ui::input::previews::Preview;
use crate::ui::render::marks::Mark;

#[derive(Default)]
pub struct Hints {
    pub guides: Vec<Mark>,
    pub preview: Preview,
    made_for: Option<((u64, u64), Controls)>,
    gesture: Option<Gesture>,
}

impl Hints {
    /// `revisions` tell one state of the rules and the battle from the next.
    pub fn update_for_orders(
        &mut self,
        games: &Games,
        revisions: (u64, u64),
        controls: &Controls,
        gesture: Option<Gesture>,
    ) {
        let is_current = self.made_for.as_ref().is_some_and(|(then, old)| *then == revisions && old == controls);
        if !is_current {
            self.guides = guides::marks(games, controls);
            self.made_for = Some((revisions, controls.clone()));
        }
        if !is_current || gesture != self.gesture {
            self.preview = match &gesture {
                Some(gesture) => Preview::of_order(games, controls, gesture),
                None => Preview::default(),
            };
            self.gesture = gesture;
        }
    }

    /// An edit's preview is quick to make and depends on the brush too, so it is never kept.
    pub fn update_for_edits(&mut self, battle: &Battle, brush: &Brush, controls: &Controls, gesture: Option<Gesture>) {
        *self = Self::default();
        if let Some(gesture) = gesture {
            self.preview = Preview::of_edit(battle, brush, controls, &gesture);
        }
    }
}
