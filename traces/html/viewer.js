/* exported mcheckViewer */

/**
 * Fills root with a trace's diagram, controls for stepping through it, and the
 * state at the chosen position. Text from the model reaches the page only as
 * text nodes, and in the diagram, which comes already escaped.
 * @param {HTMLElement} root
 * @param {object} options
 * @param {(position: number) => void} [options.onMove] is told of each position that the reader moves to
 * @param {boolean} [options.growing] keeps the arrangement and the scale steady, for a run that gains steps
 */
function mcheckViewer(root, { onMove = () => {}, growing = false } = {}) {
  const make = mcheckElement;
  const sideWidth = 256;
  const widestDiagram = 980; // of up to seven processes
  /** @type {View} */
  let view;
  let position = 0;
  const last = () => view.positions.length - 1;
  // Stepping on from the end of a cycle goes round it again.
  const following = () => (position === last() && view.loop !== undefined ? view.loop + 1 : position + 1);

  const diagram = mcheckDiagram(root.querySelector("svg"), growing ? 1.15 : 2.5, move);
  const event = make("div", { className: "event", ariaLive: "polite" });
  const cards = make("div", { className: "cards", tabIndex: 0, role: "group", ariaLabel: "State. Key: S" });
  const side = make("div", "side", event, cards);

  /** @type {Map<string, () => void>} */
  const keys = new Map([["s", () => cards.focus()]]);
  /**
   * @param {string} className
   * @param {string} label
   * @param {string} title
   * @param {string[]} shortcuts
   * @param {() => void} action
   */
  function button(className, label, title, shortcuts, action) {
    for (const key of shortcuts) keys.set(key, action);
    return make("button", { type: "button", className, title, onclick: action }, label);
  }
  const first = button("first", "Start", "Key: Home", ["Home"], () => move(0));
  const back = button("back", "← Back", "Key: left arrow", ["ArrowLeft", "k"], () => move(position - 1));
  const next = button("next", "Next →", "Key: right arrow", ["ArrowRight", "j"], () => move(following()));
  const end = button("last", "End", "Key: End", ["End"], () => move(last()));
  const zooms = make("span", "zooms",
    button("smaller", "−", "Zoom out. Key: −", ["-"], () => diagram.zoomBy(1 / 1.2)),
    button("fit", "Fit", "Show the whole diagram, or go back. Key: F", ["f"], diagram.fit),
    button("larger", "+", "Zoom in. Key: +", ["+", "="], () => diagram.zoomBy(1.2)));
  const slider = make("input", { type: "range", min: "0", ariaLabel: "Step", oninput: () => move(Number(slider.value)) });
  const counter = make("span", "counter");
  root.classList.add("mcheck-viewer");
  root.replaceChildren(make("div", "controls", first, back, next, end, slider, counter, zooms), diagram.pane, side);

  document.addEventListener("keydown", (press) => {
    const action = keys.get(press.key);
    const typing = press.target instanceof Element && press.target !== slider && press.target.matches("input, select, textarea");
    if (!view || !action || typing || press.altKey || press.ctrlKey || press.metaKey) return;
    press.preventDefault();
    action();
  });

  // The state goes beside the diagram only where the diagram keeps its whole width.
  function arrange() {
    if (!view) return;
    const width = Math.max(view.pictures[0].width, growing ? widestDiagram : 0) + 4;
    root.classList.toggle("beside", root.clientWidth >= width + sideWidth + 8);
    root.style.setProperty("--diagram", width + "px");
  }
  new ResizeObserver(() => requestAnimationFrame(arrange)).observe(root);

  /** @param {number} target */
  function move(target) {
    const before = position;
    go(target);
    if (position !== before) onMove(position);
  }

  /** @param {number} target */
  function go(target) {
    position = Math.max(0, Math.min(last(), target));
    slider.value = String(position);
    counter.textContent = `step ${position} of ${last()}`;
    first.disabled = back.disabled = position === 0;
    next.disabled = following() > last();
    end.disabled = position === last();
    event.replaceChildren(...eventLines());
    cards.replaceChildren(...mcheckState(view, position), ...fairness());
    diagram.go(position);
    revealActor();
  }

  // revealActor scrolls the cards alone, where scrollIntoView would move the page too.
  function revealActor() {
    const card = cards.querySelector(".acting")?.getBoundingClientRect();
    const frame = cards.getBoundingClientRect();
    if (card) cards.scrollTop += Math.min(card.top - frame.top, Math.max(0, card.bottom - frame.bottom));
  }

  function eventLines() {
    const here = view.positions[position];
    const notes = [here.note, ...(here.marks ?? []), position > (view.loop ?? Infinity) && "This step is part of the cycle."];
    const lines = [make("p", "sentence", here.event), ...notes.filter(Boolean).map((note) => make("p", "note", note))];
    if (view.verdict && position >= view.decisive) {
      lines.push(make("p", "verdict " + view.outcome, make("b", "", view.verdict + ". "), view.ending));
    }
    return lines;
  }

  function fairness() {
    if (!view.fairness) return [];
    const reasons = view.fairness.map((line) => make("li", "", line));
    return [make("section", "card fairness", make("h2", "", "Why the cycle is fair"), make("ul", "", ...reasons))];
  }

  /**
   * @param {View} newView
   * @param {number} at by default the position that the verdict is about
   */
  function show(newView, at = newView.decisive) {
    view = newView;
    slider.max = String(last());
    arrange();
    diagram.show(view);
    go(at);
  }

  return { show, go, get position() { return position; } };
}
