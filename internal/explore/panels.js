/* exported showMoves, showProperties */

/**
 * Lists the moves. The list is one stop for Tab, and the arrow keys go up and down in it.
 * @param {HTMLElement} list
 * @param {HTMLElement} filters is filled with a menu for each variable in which initial states differ
 * @param {Prospect} here
 * @param {number | undefined} taken the move that the run takes from here
 * @param {(move: number) => void} take
 */
function showMoves(list, filters, here, taken, take) {
  const make = mcheckElement;
  const mostMenus = 12;
  const focused = list.contains(document.activeElement) || filters.contains(document.activeElement);
  const buttons = here.moves.map((move, i) => make("button", {
    type: "button",
    className: [move.optional && "optional", taken === i && "taken"].filter(Boolean).join(" "),
    title: move.optional ? "Optional: it need never happen" : "",
    onclick: (click) => click.detail > 1 || take(i), // the second click of a double one would take another move
  },
  make("kbd", "", i < 9 && String(i + 1)),
  make("span", "label", move.process && make("b", "", move.process), move.process && " ", move.label),
  make("small", "", move.details?.join("; "))));

  const shown = () => buttons.filter((button) => !button.hidden);
  /** @param {HTMLButtonElement | undefined} current */
  const makeStop = (current) => buttons.forEach((button) => (button.tabIndex = button === current ? 0 : -1));
  const menus = (buttons.length > 4 ? here.choices ?? [] : []).slice(0, mostMenus).map(({ name, values }) =>
    make("select", { ariaLabel: name, onchange: filter },
      make("option", { value: "" }, name + ": any"), ...values.map((value) => make("option", { value }, value))));
  function filter() {
    buttons.forEach((button, i) => (button.hidden = !menus.every(({ value }) => !value || here.moves[i].details?.includes(value))));
    makeStop(shown()[0]);
  }

  list.onkeydown = (press) => {
    const by = { ArrowDown: 1, ArrowUp: -1, PageDown: 5, PageUp: -5 }[press.key];
    if (!by) return;
    press.preventDefault();
    const all = shown();
    const next = all.at((all.findIndex((button) => button === document.activeElement) + by) % all.length);
    makeStop(next);
    next?.focus();
  };
  filters.replaceChildren(...menus);
  list.replaceChildren(...buttons);
  list.scrollTop = 0;
  makeStop(buttons[0]);
  if (focused) buttons[0]?.focus();
}

/**
 * Lists the properties, each with how it stands and a button to check it.
 * @param {HTMLElement} list
 * @param {Property[]} properties
 * @param {Prospect} here
 * @param {Map<string, Finding>} findings
 * @param {string | undefined} evidenced the property that the run is evidence on
 * @param {(property: string) => void} check
 */
function showProperties(list, properties, here, findings, evidenced, check) {
  const make = mcheckElement;

  /**
   * Returns a property's class, its sign and a few words.
   * @param {Property} property
   */
  function standing({ name, kind }) {
    const truth = Object.hasOwn(here.truths, name) ? here.truths[name] : undefined;
    if (kind === "liveness") return evidenced === name ? ["bad", "✗", "broken by this run"] : ["", "∞", "about whole runs"];
    if (!truth) return ["", "·", kind];
    const earlier = truth.decided === 0 ? "at the start" : `at step ${truth.decided}`;
    if (kind === "reachability" && truth.decided >= 0) return ["good", "✓", "reached " + (truth.holds ? "here" : earlier)];
    if (truth.decided >= 0) return ["bad", "✗", truth.holds || truth.doubt ? "broken " + earlier : "false here"];
    if (truth.doubt) return ["", "?", truth.doubt];
    return kind === "reachability" ? ["", "·", "not reached here"] : ["good", "✓", "true so far"];
  }

  /** @param {Property} property */
  function control({ name, kind }) {
    const found = findings.get(name);
    if (found?.verdict && !found.run) {
      return make("small", { className: "checked", tabIndex: -1 }, ["Checked: " + found.verdict, found.reason].filter(Boolean).join(", "));
    }
    const wanted = found?.verdict === "fault" ? "fault" : kind === "reachability" ? "witness" : "counterexample";
    const waits = found !== undefined && !found.run;
    const label = waits ? "Checking…" : found ? "Show " + wanted : "Check";
    return make("button", { type: "button", title: "Jump to a " + wanted, ariaDisabled: String(waits), onclick: () => waits || check(name) }, label);
  }

  const focused = [...list.children].findIndex((row) => row.contains(document.activeElement));
  const controls = properties.map(control);
  list.replaceChildren(...properties.map((property, i) => {
    const [className, sign, words] = standing(property);
    return make("li", { className, title: property.doc },
      make("span", { className: "sign", ariaHidden: "true" }, sign), make("b", "", property.name), make("small", "truth", words), controls[i]);
  }));
  controls[focused]?.focus();
}
