/* exported make, pause, button, newestOnly */
// These files are plain scripts that share one scope, since a page opened from disk cannot load modules.
// A view builds its controls in `root`, passes what the reader does to `act`, and returns a function that shows a state.

/**
 * An element with these attributes and children. Strings among the children stay text.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {string} text @param {(event: MouseEvent) => void} click */
function button(text, click) {
  const element = make("button", { type: "button" }, text);
  element.addEventListener("click", click);
  return element;
}

/** @param {number} milliseconds */
function pause(milliseconds) {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}

/**
 * Ask for one thing at a time, and then for the newest, so that a drag is followed as fast as answers come.
 * @template T @param {(wish: T) => void} act
 */
function newestOnly(act) {
  let waiting = false;
  /** @type {T[]} */
  let newer = [];
  return {
    /** @param {T} wish */
    ask(wish) {
      if (waiting) newer = [wish];
      else {
        waiting = true;
        act(wish);
      }
    },
    /** Returns whether this answer was to the reader's last wish. */
    answered() {
      const wishes = newer.splice(0);
      waiting = wishes.length > 0;
      wishes.forEach(act);
      return !wishes.length;
    },
  };
}
