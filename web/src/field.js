// The canvas that the program draws on. miniquad's `gl.js` drives it, and this mends what that leaves undone.

import { element, showFailure } from "./layout.js";

const canvas = /** @type {HTMLCanvasElement} */ (element("glcanvas"));

const MILLISECONDS_BETWEEN_IDLE_FRAMES = 150;
/** These are miniquad's bits for the modifier keys. */
const SHIFT = 1;
const CONTROL = 2;
const ALT = 4;
/** With Ctrl, the game has these keys, and the browser keeps all others. It must keep V, or nothing would be pasted. */
const KEYS_WITH_CONTROL = /^(Key[ADMOSYZ]|Digit\d)$/;
const BROWSERS_KEYS = /^F1[12]$/;

let isIdle = false;
let isFrameWanted = true;
let lastFrame = 0;
let hasStopped = false;

/** @param {boolean} idle */
export function setIdle(idle) {
  isIdle = idle;
}

export function wake() {
  isFrameWanted = true;
}

/** The functions that the program calls to draw. */
export function fieldImports() {
  return {
    ...window.importObject.env,
    run_animation_loop(/** @type {boolean} */ isBlocking) {
      window.animation = drawFrame;
      window.importObject.env.run_animation_loop(isBlocking);
      takeInput();
    },
  };
}

/** @param {string} text */
export function copyToClipboard(text) {
  navigator.clipboard?.writeText(text).catch(console.warn);
}

function drawFrame() {
  if (hasStopped) {
    return;
  }
  const now = performance.now();
  if (!isIdle || isFrameWanted || now - lastFrame > MILLISECONDS_BETWEEN_IDLE_FRAMES) {
    isFrameWanted = false;
    lastFrame = now;
    try {
      // A pane may have opened or closed.
      window.resize(canvas, window.wasm_exports.resize);
      window.wasm_exports.frame();
    } catch (error) {
      showFailure(`Acies has stopped (${error}). Your files are kept. Reload the page to go on.`);
      throw error;
    }
    element("curtain").hidden = true;
  }
  requestAnimationFrame(drawFrame);
}

/** @param {KeyboardEvent} event */
function modifiersOf(event) {
  // On a Mac, Cmd does what Ctrl does elsewhere.
  const hasControl = event.ctrlKey || event.metaKey;
  return (event.shiftKey ? SHIFT : 0) | (hasControl ? CONTROL : 0) | (event.altKey ? ALT : 0);
}

/** A key that types a Latin letter stands for that letter, wherever the layout has it. @param {KeyboardEvent} event */
function codeOf(event) {
  return /^[a-z]$/i.test(event.key) ? `Key${event.key.toUpperCase()}` : event.code.replace("Meta", "Control");
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  const code = codeOf(event);
  const modifiers = modifiersOf(event);
  // Windows reports AltGr as Ctrl and Alt together.
  const isCommand = (modifiers & (CONTROL | ALT)) === CONTROL;
  if (isCommand ? KEYS_WITH_CONTROL.test(code) : !BROWSERS_KEYS.test(code)) {
    event.preventDefault();
  }
  window.wasm_exports.key_down(window.into_sapp_keycode(code), modifiers, event.repeat);
  if (!isCommand && [...event.key].length === 1) {
    window.wasm_exports.key_press(event.key.codePointAt(0));
  }
}

function takeInput() {
  canvas.onkeydown = pressKey;
  canvas.onkeypress = null;
  canvas.onkeyup = (event) => window.wasm_exports.key_up(window.into_sapp_keycode(codeOf(event)), modifiersOf(event));
  canvas.onblur = () => window.wasm_exports.focus(false);
  canvas.oncontextmenu = (event) => event.preventDefault();
  // A drag goes on when the pointer leaves the field.
  canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
  canvas.addEventListener("webglcontextlost", () => {
    hasStopped = true;
    showFailure("The browser has taken the graphics away. Your files are kept. Reload the page to go on.");
  });
  for (const kind of ["pointermove", "pointerdown", "pointerup", "wheel", "keydown", "keyup"]) {
    canvas.addEventListener(kind, wake, { passive: true });
  }
  new ResizeObserver(wake).observe(canvas);
  // `gl.js` would hand a dropped file straight to the program, but the page keeps it as an upload.
  window.ondrop = null;
}
