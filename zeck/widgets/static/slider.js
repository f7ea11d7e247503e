/* exported sliderView */

/**
 * @typedef {{name: string, options: string[], value: string, numeric: boolean}} Control
 * @typedef {{controls: Control[], image: string, alt: string, width: number, error: string}} SliderState
 */

/** @param {string[]} options @param {number} value */
function nearest(options, value) {
  return options.reduce((best, option) => (Math.abs(+option - value) < Math.abs(+best - value) ? option : best));
}

/** @param {HTMLElement} root @param {(values: Record<string, string>) => void} act */
function sliderView(root, act) {
  /** @type {Record<string, string>} */
  const values = {};
  /** @type {((control: Control) => void)[]} */
  const updates = [];
  const requests = newestOnly(act);
  const [controls, image] = [make("div", { class: "zeck-controls" }), make("img")];
  const message = make("p", { class: "zeck-message", "aria-live": "polite" });
  root.classList.add("zeck-slider");
  root.append(controls, message, make("div", { class: "zeck-frame" }, image));

  /** @param {string} name @param {string} value @param {string} remark */
  function choose(name, value, remark = "") {
    values[name] = value;
    message.textContent = remark;
    requests.ask({ ...values });
  }

  /** @param {Control} control */
  function numbers(control) {
    const { name } = control;
    const range = make("input", { type: "range", min: "0", "aria-label": name });
    const box = make("input", { type: "text", inputmode: "decimal", "aria-label": `${name}, typed` });
    /** @param {string} value */
    const display = (value) => {
      [range.value, box.value] = [`${control.options.indexOf(value)}`, value];
      range.setAttribute("aria-valuetext", value);
      return value;
    };
    range.addEventListener("input", () => choose(name, display(control.options[+range.value])));
    box.addEventListener("focus", () => box.select());
    function read() {
      const text = box.value.normalize("NFKC").trim();
      const typed = text ? Number(text.replace(/[,_\s'](?=\d{3}(\D|$))/g, "").replace(/^10(\^|\*\*)/, "1e")) : NaN;
      if (Number.isNaN(typed)) return choose(name, display(values[name]), `“${text}” is not a number.`);
      const value = nearest(control.options, Math.min(typed, +control.options[control.options.length - 1]));
      choose(name, display(value), +value === typed ? "" : `The nearest ${name} on this slider is ${value}.`);
    }
    box.addEventListener("change", () => box.value === values[name] || read());
    box.addEventListener("keydown", (event) => event.key === "Enter" && read());
    controls.append(make("span", {}, name.replaceAll("_", " ")), range, box);
    /** @param {Control} changed */
    return (changed) => {
      const typing = document.activeElement === box && box.value !== values[name] && changed.value === values[name];
      control = changed;
      range.max = `${control.options.length - 1}`;
      if (!typing) display(control.value);
    };
  }

  /** @param {Control} control */
  function words({ name }) {
    const row = make("div", { class: "zeck-row", role: "group", "aria-label": name });
    controls.append(make("span", {}, name.replaceAll("_", " ")), row);
    /** @param {Control} changed */
    return ({ options, value }) => {
      if (row.textContent !== options.join(""))
        row.replaceChildren(...options.map((word) => button(word, () => choose(name, word))));
      for (const choice of row.children) choice.setAttribute("aria-pressed", `${choice.textContent === value}`);
    };
  }

  /** @param {SliderState} state */
  return async (state) => {
    // The old picture stays until the new one is ready to paint.
    if (image.src) await Object.assign(new Image(), { src: state.image }).decode().catch(console.error);
    Object.assign(image, { src: state.image, alt: state.alt });
    root.style.maxWidth = `${state.width}px`;
    if (state.error) message.textContent = state.error;
    message.classList.toggle("zeck-error", Boolean(state.error));
    if (!requests.answered()) return;
    state.controls.forEach((control, i) => {
      updates[i] ??= (control.numeric ? numbers : words)(control);
      updates[i](control);
      values[control.name] = control.value;
    });
  };
}
