//! Makes dead keys work under X11. miniquad drops them, so a second connection listens to the same window for them.

#![allow(unsafe_code)]

use std::collections::VecDeque;
use std::ffi::c_long;
use std::ptr;

use macroquad::miniquad::KeyCode;
use x11_dl::{keysym, xlib};

use crate::ui::platform::keyboard::is_never_text;

#[derive(Clone, Copy)]
struct Accent {
    keysym: u32,
    /// The combining mark that it adds to a letter.
    mark: char,
    /// The character that it gives by itself, as it does before a space.
    alone: char,
}

const ACCENTS: [Accent; 13] = [
    Accent { keysym: keysym::XK_dead_grave, mark: '\u{300}', alone: '`' },
    Accent { keysym: keysym::XK_dead_acute, mark: '\u{301}', alone: '\'' },
    Accent { keysym: keysym::XK_dead_circumflex, mark: '\u{302}', alone: '^' },
    Accent { keysym: keysym::XK_dead_tilde, mark: '\u{303}', alone: '~' },
    Accent { keysym: keysym::XK_dead_macron, mark: '\u{304}', alone: '¯' },
    Accent { keysym: keysym::XK_dead_breve, mark: '\u{306}', alone: '˘' },
    Accent { keysym: keysym::XK_dead_abovedot, mark: '\u{307}', alone: '˙' },
    Accent { keysym: keysym::XK_dead_diaeresis, mark: '\u{308}', alone: '"' },
    Accent { keysym: keysym::XK_dead_abovering, mark: '\u{30A}', alone: '°' },
    Accent { keysym: keysym::XK_dead_doubleacute, mark: '\u{30B}', alone: '˝' },
    Accent { keysym: keysym::XK_dead_caron, mark: '\u{30C}', alone: 'ˇ' },
    Accent { keysym: keysym::XK_dead_cedilla, mark: '\u{327}', alone: '¸' },
    Accent { keysym: keysym::XK_dead_ogonek, mark: '\u{328}', alone: '˛' },
];

impl Accent {
    /// The text that results when a character is typed after this accent's dead key.
    fn applied_to(self, character: char) -> Vec<char> {
        if character.is_control() {
            return Vec::new();
        }
        if character == ' ' {
            return vec![self.alone];
        }
        match unicode_normalization::char::compose(character, self.mark) {
            Some(accented) => vec![accented],
            None => vec![self.alone, character],
        }
    }
}

/// The second connection to the X server.
struct Listener {
    library: xlib::Xlib,
    /// This is never null and never closed. Being a raw pointer, it also keeps the listener on one thread.
    display: *mut xlib::Display,
}

impl Listener {
    /// Connects to the server, and starts to listen for new windows.
    fn open() -> Option<Self> {
        let library = xlib::Xlib::open().ok()?;
        // SAFETY: Xlib accepts a null name, which stands for the display that `DISPLAY` names.
        let display = unsafe { (library.XOpenDisplay)(ptr::null()) };
        if display.is_null() {
            return None;
        }

        let listener = Self { library, display };
        listener.listen_for(listener.root_window(), xlib::SubstructureNotifyMask);
        Some(listener)
    }

    fn root_window(&self) -> xlib::Window {
        // SAFETY: `display` is an open connection.
        unsafe { (self.library.XDefaultRootWindow)(self.display) }
    }

    /// Waits until the server has handled every request so far, and its events have arrived.
    fn sync(&self) {
        // SAFETY: `display` is an open connection that only this thread uses.
        unsafe { (self.library.XSync)(self.display, xlib::False) };
    }

    /// Chooses which of a window's events are sent to this connection.
    fn listen_for(&self, window: xlib::Window, event_mask: c_long) {
        // SAFETY: `display` is an open connection that only this thread uses. `window` and `event_mask` are plain
        // numbers, which the server checks.
        unsafe { (self.library.XSelectInput)(self.display, window, event_mask) };
        self.sync();
    }

    fn has_events(&self) -> bool {
        // SAFETY: `display` is an open connection that only this thread uses.
        let count = unsafe { (self.library.XPending)(self.display) };
        count > 0
    }

    fn take_events(&self) -> Vec<xlib::XEvent> {
        self.sync();
        let mut events = Vec::new();
        while self.has_events() {
            let mut event = xlib::XEvent { pad: [0; 24] };
            // SAFETY: `display` is an open connection that only this thread uses, and `event` has room for any event.
            unsafe { (self.library.XNextEvent)(self.display, &mut event) };
            events.push(event);
        }
        events
    }

    /// Starts to listen to the keys of miniquad's window. miniquad does not say which window that is, so this takes
    /// the first one of the right size that was created since `open` and still exists.
    fn attach(&self, width: u32, height: u32) {
        self.listen_for(self.root_window(), xlib::NoEventMask);

        let mut candidates = Vec::new();
        for event in self.take_events() {
            match event.get_type() {
                xlib::CreateNotify => {
                    let created = xlib::XCreateWindowEvent::from(event);
                    if created.width as u32 == width && created.height as u32 == height {
                        candidates.push(created.window);
                    }
                }
                xlib::DestroyNotify => {
                    let destroyed = xlib::XDestroyWindowEvent::from(event);
                    candidates.retain(|&window| window != destroyed.window);
                }
                _ => {}
            }
        }

        if let Some(&window) = candidates.first() {
            self.listen_for(window, xlib::KeyPressMask);
        }
    }

    /// The keysyms of the keys that were pressed since the last call.
    fn take_keysyms(&self) -> Vec<u32> {
        let mut keysyms = Vec::new();
        for mut event in self.take_events() {
            match event.get_type() {
                xlib::KeyPress => {
                    let mut keysym = 0;
                    let no_text = ptr::null_mut();
                    let no_status = ptr::null_mut();
                    // SAFETY: the event is a key press from this open connection, so `key` is the union's valid field.
                    // The text buffer has a length of 0, so nothing is written to it, and the status may be null.
                    unsafe { (self.library.XLookupString)(&mut event.key, no_text, 0, &mut keysym, no_status) };
                    keysyms.push(keysym as u32);
                }
                xlib::MappingNotify => {
                    // SAFETY: the event is a change of mapping from this open connection, so `mapping` is the union's
                    // valid field.
                    unsafe { (self.library.XRefreshKeyboardMapping)(&mut event.mapping) };
                }
                _ => {}
            }
        }
        keysyms
    }
}

pub struct DeadKeys {
    /// This is `None` where there is no X server.
    listener: Option<Listener>,
    /// The dead keys that the listener has heard, but whose presses miniquad has not yet reported.
    unreported: VecDeque<Accent>,
    /// The accent that waits for its letter.
    pending: Option<Accent>,
}

impl DeadKeys {
    /// This must be called before the window opens, so that the window's creation is seen.
    pub fn before_the_window_opens() -> Self {
        Self { listener: Listener::open(), unreported: VecDeque::new(), pending: None }
    }

    /// This must be called before the first frame, so that no key is missed however late the window reads its own.
    pub fn listening_to_window_of_size(self, width: u32, height: u32) -> Self {
        if let Some(listener) = &self.listener {
            listener.attach(width, height);
        }
        self
    }

    /// The text that a press produces. `typed` is the character that miniquad gave with it, and a dead key has none.
    pub fn text_of(&mut self, key: Option<KeyCode>, typed: Option<char>) -> Vec<char> {
        // A key such as Shift has no character either. It must not be mistaken for a dead key that followed it.
        if typed.is_none() && key.is_some_and(is_never_text) {
            return Vec::new();
        }
        self.read_listener();

        let pending = self.pending.take();
        if let Some(character) = typed {
            return match pending {
                Some(accent) => accent.applied_to(character),
                None => vec![character],
            };
        }

        let Some(pressed) = self.unreported.pop_front() else { return Vec::new() };
        if let Some(first) = pending {
            // Two dead keys in a row give the first one's accent by itself.
            return vec![first.alone];
        }
        self.pending = Some(pressed);
        Vec::new()
    }

    fn read_listener(&mut self) {
        let Some(listener) = &self.listener else { return };
        for keysym in listener.take_keysyms() {
            if let Some(&accent) = ACCENTS.iter().find(|accent| accent.keysym == keysym) {
                self.unreported.push_back(accent);
            }
        }
    }
}
