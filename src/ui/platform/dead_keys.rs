//! Dead keys under X11. miniquad drops them, so a second connection listens to the same window for them.

#![allow(unsafe_code)]

use super::keyboard::is_never_text;
use macroquad::miniquad::KeyCode;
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
}

// SAFETY, for each block below: `display` is an open connection that only this thread uses, and is never closed.
impl Listener {
    fn open() -> Option<Self> {
        let library = xlib::Xlib::open().ok()?;
        let display = unsafe { (library.XOpenDisplay)(std::ptr::null()) };
        if display.is_null() {
            return None;
        }
        let listener = Self { library, display };
        listener.select(None, xlib::SubstructureNotifyMask);
        Some(listener)
    }

    /// Chooses the events to hear from a window, or with none from the root.
    fn select(&self, window: Option<xlib::Window>, mask: std::ffi::c_long) {
        let window = window.unwrap_or_else(|| unsafe { (self.library.XDefaultRootWindow)(self.display) });
        unsafe { (self.library.XSelectInput)(self.display, window, mask) };
        unsafe { (self.library.XSync)(self.display, xlib::False) };
    }

    fn events(&self) -> Vec<xlib::XEvent> {
        let mut events = Vec::new();
        unsafe { (self.library.XSync)(self.display, xlib::False) };
        while unsafe { (self.library.XPending)(self.display) } > 0 {
            let mut event = xlib::XEvent { pad: [0; 24] };
            unsafe { (self.library.XNextEvent)(self.display, &mut event) };
            events.push(event);
        }
        events
    }

    /// miniquad does not say which window is its own. It is the one of that size that was made since `open`.
    fn attach(&self, width: u32, height: u32) {
        self.select(None, xlib::NoEventMask);
        let mut windows = Vec::new();
        for event in self.events() {
            if event.get_type() == xlib::CreateNotify {
                let made = xlib::XCreateWindowEvent::from(event);
                if (made.width as u32, made.height as u32) == (width, height) {
                    windows.push(made.window);
                }
            } else if event.get_type() == xlib::DestroyNotify {
                windows.retain(|&window| window != xlib::XDestroyWindowEvent::from(event).window);
            }
        }
        if let Some(&window) = windows.first() {
            self.select(Some(window), xlib::KeyPressMask);
        }
    }

    fn pressed(&mut self) -> Vec<u32> {
        let mut symbols = Vec::new();
        for mut event in self.events() {
            let mut symbol = 0;
            if event.get_type() == xlib::KeyPress {
                let no_text = std::ptr::null_mut();
                let no_status = std::ptr::null_mut();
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
    pub fn before_the_window_opens() -> Self {
        Self { listener: Listener::open(), heard: VecDeque::new(), waiting: None }
    }

    /// It listens from before the first frame, so that it misses no key however late the window reads its own.
    pub fn listening_to_window_of_size(self, width: u32, height: u32) -> Self {
        if let Some(listener) = &self.listener {
            listener.attach(width, height);
        }
        self
    }

    /// The text of a press that came with this character, or with none.
    pub fn text_of(&mut self, key: Option<KeyCode>, typed: Option<char>) -> Vec<char> {
        // Such a key is no dead key, and must not take one that was pressed after it.
        if typed.is_none() && key.is_some_and(is_never_text) {
            return Vec::new();
        }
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
