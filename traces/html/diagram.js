/* exported mcheckDiagram */

/**
 * The pane that holds the diagram. It shows the widest layout that fits, zooms, and keeps a step and its process in sight.
 * @param {Element | null} markup the widest layout, if the page came with it
 * @param {number} mostLegible the most that it is enlarged unasked
 * @param {(position: number) => void} onPick is told of a row that is clicked
 */
function mcheckDiagram(markup, mostLegible, onPick) {
  const make = mcheckElement;
  const leastScale = 0.25;
  const mostScale = 4;
  const phoneWidth = 480;
  const paperWidth = 718; // what upright A4 has between its margins
  const drawing = make("div", "drawing");
  const upright = make("div", "upright");
  const cursor = make("div", "cursor");
  const future = make("div", "future");
  const sheet = make("div", "sheet", drawing, future, cursor);
  const heads = make("div", "heads");
  const pane = make("div", { className: "diagram", tabIndex: 0, role: "group", ariaLabel: "Diagram" }, heads, sheet, upright);

  /** @type {View | undefined} */
  let view;
  /** @type {Picture | undefined} the one in the pane */
  let layout;
  /** @type {SVGGElement[]} */
  let packed = [];
  /** @type {number | "legible" | "fit"} */
  let zoom = "legible";
  let scale = 1;
  let position = 0;

  const picture = () => /** @type {SVGSVGElement} */ (drawing.firstElementChild);
  const size = () => picture().viewBox.baseVal;

  /** @param {MouseEvent} event */
  function rowUnder(event) {
    const rows = layout?.rows ?? [];
    const y = (event.clientY - sheet.getBoundingClientRect().top) / scale;
    const below = rows.findIndex((edge) => edge > y);
    return below < 0 ? rows.length - 2 : Math.max(0, below - 1);
  }

  /**
   * Returns the widest layout within a width, or else the narrowest.
   * @param {Picture[]} pictures
   * @param {number} room
   */
  const within = (pictures, room) => pictures.find(({ width }) => width <= room) ?? pictures[pictures.length - 1];

  /** @param {Picture} wanted */
  function draw(wanted) {
    if (wanted === layout) return;
    layout = wanted;
    if (layout.markup) drawing.innerHTML = layout.markup;
    else if (markup) drawing.replaceChildren(markup);
    packed = [...drawing.querySelectorAll("g")];
    pinHeads(layout.rows[0]);
  }

  // A legible diagram fills the pane, but its text never shrinks. On a phone, or if it is too long to fit whole, it fits its width.
  function wantedScale() {
    if (typeof zoom === "number") return zoom;
    const frame = pane.getBoundingClientRect();
    const room = Math.max(frame.height, parseFloat(getComputedStyle(pane).maxHeight) || 0);
    const across = (frame.width - 3) / size().width;
    const whole = Math.min(across, (room - 3) / size().height);
    const filled = (pane.clientWidth - 1) / size().width;
    if (zoom === "legible" && frame.width < phoneWidth) return Math.max(1, Math.min(filled, mostLegible));
    if (zoom === "legible") return Math.max(1, Math.min(whole, mostLegible));
    return whole >= leastScale ? whole : filled;
  }

  function resize() {
    if (!view) return;
    draw(within(view.pictures, pane.offsetWidth - 2));
    scale = wantedScale();
    pane.style.setProperty("--width", String(size().width));
    pane.style.setProperty("--scale", String(scale));
    follow();
  }

  /** @param {number} factor */
  function zoomBy(factor) {
    zoom = Math.max(leastScale, Math.min(mostScale, scale * factor));
    resize();
  }

  // fit shows the whole diagram or, if it does already, goes back to the size at which it opened.
  function fit() {
    zoom = zoom === "fit" ? "legible" : "fit";
    resize();
  }

  /**
   * Returns the offset nearest to the present one at which a stretch is in sight.
   * @param {number} offset
   * @param {number} room
   * @param {number} from
   * @param {number} to
   */
  const reveal = (offset, room, from, to) => Math.min(from, Math.max(offset, to - room));

  function follow() {
    if (!view || !layout) return;
    const { positions } = view;
    const { rows, lanes } = layout;
    const last = position === positions.length - 1;
    const [top, bottom] = [rows[position] * scale, rows[position + 1] * scale];
    cursor.style.top = `${top}px`;
    cursor.style.height = `${bottom - top}px`;
    future.style.top = `${bottom}px`;
    future.style.height = `${rows[positions.length] * scale - bottom}px`;
    const slack = Math.min(90, pane.clientHeight / 5);
    pane.scrollTop = reveal(pane.scrollTop, pane.clientHeight, top - rows[0] * scale - slack / 2, last ? size().height * scale : bottom + slack);
    const lane = lanes?.[positions[position].actor];
    const around = Math.min(70 * scale, pane.clientWidth / 2);
    if (lane !== undefined) pane.scrollLeft = reveal(pane.scrollLeft, pane.clientWidth, lane * scale - around, lane * scale + around);
    unpackNear();
  }

  /** @param {SVGGElement} group */
  function unpack(group) {
    if (!group.firstElementChild) group.innerHTML = group.firstChild?.nodeValue ?? "";
  }

  // unpackNear draws the details of a long diagram near the part in sight.
  function unpackNear() {
    const reach = 5000 + pane.clientHeight / scale;
    packed.filter((group) => Math.abs(Number(group.dataset.top) - pane.scrollTop / scale) < reach).forEach(unpack);
  }

  // The style sheet picks between the two layouts, by how the paper lies.
  function preparePrint() {
    if (!view) return;
    const chosen = within(view.pictures, paperWidth);
    if (chosen.markup) upright.innerHTML = chosen.markup;
    else if (markup && chosen !== layout) upright.replaceChildren(markup.cloneNode(true));
    pane.querySelectorAll("g").forEach(unpack);
  }

  /**
   * Keeps a copy of the columns' names in sight while the diagram scrolls.
   * @param {number} height
   */
  function pinHeads(height) {
    const copy = /** @type {SVGSVGElement} */ (picture().cloneNode(false));
    copy.setAttribute("viewBox", `0 0 ${size().width} ${height}`);
    copy.setAttribute("height", String(height));
    copy.setAttribute("aria-hidden", "true");
    for (const text of picture().querySelectorAll("text[font-weight]")) {
      if (Number(text.getAttribute("y")) < height) copy.append(text.cloneNode(true));
    }
    heads.replaceChildren(copy);
  }

  /** @param {View} newView */
  function show(newView) {
    view = newView;
    position = 0;
    resize();
  }

  /** @param {number} target */
  function go(target) {
    position = target;
    follow();
  }

  sheet.addEventListener("click", (click) => onPick(rowUnder(click)));
  sheet.addEventListener("mousemove", (move) => (sheet.title = view?.positions[rowUnder(move)].event ?? ""));
  pane.addEventListener("scroll", () => {
    heads.classList.toggle("pinned", pane.scrollTop > 0);
    unpackNear();
  });
  addEventListener("beforeprint", preparePrint);
  addEventListener("afterprint", () => upright.replaceChildren());
  new ResizeObserver(() => requestAnimationFrame(resize)).observe(pane, { box: "border-box" });

  return { pane, show, go, zoomBy, fit };
}
