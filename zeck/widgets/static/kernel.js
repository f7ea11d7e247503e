/* exported render */

/**
 * In Jupyter, a view passes what the reader does to Python, and shows the states that come back.
 * @param {{el: HTMLElement, model: {get: (name: string) => any, send: (data: unknown) => void, on: (event: string, listener: () => void) => void}}} widget
 */
function render({ el, model }) {
  const root = make("div", { class: "zeck" });
  // Without this attribute on the control in focus, JupyterLab would take Enter and the arrow keys for itself.
  root.addEventListener("focusin", ({ target }) => {
    if (target instanceof Element) target.setAttribute("data-lm-suppress-shortcuts", "true");
  });
  el.append(root);
  /** @type {Record<string, (root: HTMLElement, act: (action: any) => void, canLoad: boolean) => (state: any) => void>} */
  const views = { board: boardView, slider: sliderView, replay: replayView };
  const show = views[model.get("view")](root, (action) => model.send({ action }), true);
  model.on("change:state", () => show(model.get("state")));
  show(model.get("state"));
}
