// The page around the field: its two panes, its notices and the curtain that hides the field while it loads.

const MILLISECONDS_OF_A_NOTICE = 7000;

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} label @param {() => void} onClick */
export function newButton(label, onClick) {
  const button = document.createElement("button");
  button.textContent = label;
  button.onclick = onClick;
  return button;
}

/** @param {"editor" | "files" | undefined} wanted */
export function showPane(wanted) {
  for (const name of ["editor", "files"]) {
    element(`${name}-pane`).hidden = name !== wanted;
    element(`${name}-tab`).ariaExpanded = String(name === wanted);
  }
  if (!wanted) {
    element("glcanvas").focus();
  }
}

export function setUpPanes() {
  for (const name of /** @type {const} */ (["editor", "files"])) {
    const pane = element(`${name}-pane`);
    element(`${name}-tab`).onclick = () => showPane(pane.hidden ? name : undefined);
    // The field would otherwise take the clipboard for itself.
    pane.addEventListener("paste", (event) => event.stopPropagation());
  }
}

let noticeTimer = 0;

/** A refusal stays until it is clicked or replaced. @param {string} text @param {boolean} isRefusal */
export function showNotice(text, isRefusal) {
  const notice = element("notice");
  notice.textContent = text;
  notice.className = isRefusal ? "refusal" : "";
  notice.hidden = false;
  const hide = () => (notice.hidden = true);
  notice.onclick = hide;
  window.clearTimeout(noticeTimer);
  if (!isRefusal) {
    noticeTimer = window.setTimeout(hide, MILLISECONDS_OF_A_NOTICE);
  }
}

/** @param {number} share */
export function showProgress(share) {
  /** @type {HTMLProgressElement} */ (element("progress")).value = share;
  element("curtain-text").textContent = share < 1 ? `Loading… ${Math.floor(100 * share)}%` : "Starting…";
}

/** @param {string} text */
export function showFailure(text) {
  element("curtain").hidden = false;
  element("progress").hidden = true;
  element("curtain-text").textContent = text;
}

/** @param {string} name @param {import("./messages.js").Bytes} bytes */
export function offerDownload(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {string} chooserId @param {(files: File[]) => void} onChosen */
export function chooseFiles(chooserId, onChosen) {
  const chooser = /** @type {HTMLInputElement} */ (element(chooserId));
  chooser.onchange = () => {
    onChosen([...(chooser.files ?? [])]);
    chooser.value = "";
  };
  chooser.click();
}
