/* exported FLIGHT, rearrange */
// Show pieces moving. No rule is known here: the pictures before and after say which pieces left and which arrived.

/** @typedef {{node: SVGGraphicsElement, kind: string, shape: DOMRect, x: number, y: number, size: number}} Piece */

const FLIGHT = 450; // milliseconds

/**
 * Replace a table's columns, and fly its pieces to their new places.
 * @param {HTMLElement} table @param {HTMLElement[]} columns @param {boolean} moving
 */
function rearrange(table, columns, moving) {
  const before = piecesOn(table);
  table.replaceChildren(...columns);
  if (!moving || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const [from, to] of flights(before, piecesOn(table))) fly(table, from, to);
}

/** @param {HTMLElement} table @returns {Piece[][]} */
function piecesOn(table) {
  const corner = table.getBoundingClientRect();
  return [...table.querySelectorAll(".zeck-column")].map((column) =>
    [.../** @type {NodeListOf<SVGGraphicsElement>} */ (column.querySelectorAll("[data-piece]"))].map((node) => {
      const { left, top, width } = node.getBoundingClientRect();
      const [x, y] = [left - corner.left + table.scrollLeft, top - corner.top];
      return { node, kind: node.dataset.piece ?? "", shape: node.getBBox(), x, y, size: width };
    }),
  );
}

/** @param {Piece[][]} before @param {Piece[][]} after @returns {[Piece, Piece | undefined][]} */
function flights(before, after) {
  // Where a move closes or opens a column, line up the columns after it from the right.
  const changed = before.findIndex((column, i) => column[0]?.kind !== after[i]?.[0]?.kind);
  const [shorter, longer] = before.length < after.length ? [before, after] : [after, before];
  shorter.splice(changed + 1, 0, ...Array(longer.length - shorter.length).fill([]));

  /** @type {[Piece, Piece | undefined][]} */
  const found = [];
  /** @type {Piece[][]} */
  const [leaving, arriving] = [[], []];
  before.forEach((old, i) => {
    const kept = old.filter((piece, j) => piece.kind === after[i][j]?.kind).length;
    old
      .slice(0, kept)
      .forEach((piece, j) => Math.abs(piece.x - after[i][j].x) > 1.5 * piece.size && found.push([piece, after[i][j]]));
    leaving.push(...old.slice(kept));
    arriving.push(...after[i].slice(kept));
  });
  for (const pieces of [leaving, arriving]) pieces.sort((a, b) => Number(a.kind) - Number(b.kind));
  for (let i = 0; leaving.length && i < Math.max(leaving.length, arriving.length); i++) {
    found.push([leaving[Math.min(i, leaving.length - 1)], arriving[Math.min(i, arriving.length - 1)]]);
  }
  return found;
}

/** A piece with nowhere to go is lifted off the table. @param {HTMLElement} table @param {Piece} from @param {Piece} [to] */
function fly(table, from, to) {
  const ghost = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const { x, y, width, height } = from.shape;
  ghost.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
  ghost.setAttribute("class", "zeck-flying");
  ghost.style.cssText = `left: ${from.x}px; top: ${from.y}px; width: ${from.size}px`;
  ghost.append(from.node.cloneNode(true));
  table.append(ghost);
  const [dx, dy, scale] = to ? [to.x - from.x, to.y - from.y, to.size / from.size] : [0, -50, 1];
  const lift = Math.max(Math.min(0, dy) - 26, -from.y);
  const path = [
    { transform: "none" },
    { transform: `translate(${dx / 2}px, ${lift}px) scale(${(1 + scale) / 2})`, opacity: 1 },
    { transform: `translate(${dx}px, ${dy}px) scale(${scale})`, opacity: to ? 0.6 : 0 },
  ];
  ghost.animate(path, { duration: FLIGHT, easing: "ease-in-out" }).onfinish = () => ghost.remove();
  to?.node.animate([{ opacity: 0 }, { opacity: 0, offset: 0.8 }, { opacity: 1 }], FLIGHT);
}
