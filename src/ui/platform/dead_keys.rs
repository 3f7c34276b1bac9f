//! Dead keys under X11. miniquad drops them, so a second connection listens to the same window for them.

use std::collections::VecDeque;
use x11_dl::{keysym, xlib};

/// Each with the combining mark that it adds, and what it gives before a space.
const ACCENTS: [(u32, char, char); 13] = [
    (keysym::XK_dead_grave, '\u{300}', '`'),
    (keysym::XK_dead_acute, '\u{301}', '\''),
    (keysym::XK_dead_circumflex, '\u{302}', '^'),
    (keysym::XK_dead_tilde, '\u{303}', '~'),
    (keysym::XK_dead_macron, '\u{304}', '¯'),
    (keysym::XK_dead_breve, '\u{306}', '˘'),
    (keysym::XK_dead_abovedot, '\u{307}', '˙'),
    (keysym::XK_dead_diaeresis, '\u{308}', '"'),
    (keysym::XK_dead_abovering, '\u{30A}', '°'),
    (keysym::XK_dead_doubleacute, '\u{30B}', '˝'),
    (keysym::XK_dead_caron, '\u{30C}', 'ˇ'),
    (keysym::XK_dead_cedilla, '\u{327}', '¸'),
    (keysym::XK_dead_ogonek, '\u{328}', '˛'),
];

struct Listener {
    library: xlib::Xlib,
    display: *mut xlib::Display,
    window: Option<xlib::Window>,
}

// SAFETY, for each block below: `display` is an open connection that only this thread uses, and is never closed.
impl Listener {
    fn open() -> Option<Self> {
        let library = xlib::Xlib::open().ok()?;
        let display = unsafe { (library.XOpenDisplay)(std::ptr::null()) };
        (!display.is_null()).then_some(Self { library, display, window: None })
    }

    /// miniquad does not say which window is its own. It is the one with the focus when a key arrives.
    fn attach(&mut self) {
        let (mut focus, mut reverts_to) = (0, 0);
        unsafe { (self.library.XGetInputFocus)(self.display, &mut focus, &mut reverts_to) };
        if focus > xlib::PointerRoot as xlib::Window {
            unsafe { (self.library.XSelectInput)(self.display, focus, xlib::KeyPressMask) };
            unsafe { (self.library.XFlush)(self.display) };
            self.window = Some(focus);
        }
    }

    fn pressed(&mut self) -> Vec<u32> {
        let mut symbols = Vec::new();
        unsafe { (self.library.XSync)(self.display, xlib::False) };
        while unsafe { (self.library.XPending)(self.display) } > 0 {
            let (mut event, mut symbol) = (xlib::XEvent { pad: [0; 24] }, 0);
            unsafe { (self.library.XNextEvent)(self.display, &mut event) };
            if event.get_type() == xlib::KeyPress {
                let (no_text, no_status) = (std::ptr::null_mut(), std::ptr::null_mut());
                unsafe { (self.library.XLookupString)(&mut event.key, no_text, 0, &mut symbol, no_status) };
                symbols.push(symbol as u32);
            } else if event.get_type() == xlib::MappingNotify {
                unsafe { (self.library.XRefreshKeyboardMapping)(&mut event.mapping) };
            }
        }
        symbols
    }
}

pub struct DeadKeys {
    listener: Option<Listener>,
    /// Heard by the listener, and not yet by miniquad.
    heard: VecDeque<(char, char)>,
    waiting: Option<(char, char)>,
}

impl DeadKeys {
    pub fn new() -> Self {
        Self { listener: Listener::open(), heard: VecDeque::new(), waiting: None }
    }

    /// To be called when the window is known to have the focus.
    pub fn listen(&mut self) {
        self.listener.iter_mut().filter(|listener| listener.window.is_none()).for_each(Listener::attach);
    }

    /// The text of a press that came with this character, or with none.
    pub fn text_of(&mut self, typed: Option<char>) -> Vec<char> {
        let accent = |symbol| ACCENTS.iter().find(|accent| accent.0 == symbol).map(|&(_, mark, alone)| (mark, alone));
        self.heard.extend(self.listener.iter_mut().flat_map(Listener::pressed).filter_map(accent));
        match (self.waiting.take(), typed) {
            (None, None) => {
                self.waiting = self.heard.pop_front();
                Vec::new()
            }
            (Some((_, alone)), None) => self.heard.pop_front().map(|_| alone).into_iter().collect(),
            (None, Some(letter)) => vec![letter],
            (Some(_), Some(letter)) if letter.is_control() => Vec::new(),
            (Some((_, alone)), Some(' ')) => vec![alone],
            (Some((mark, alone)), Some(letter)) => {
                unicode_normalization::char::compose(letter, mark).map_or(vec![alone, letter], |both| vec![both])
            }
        }
    }
}
