
// The explorer. All of its state is in the address, after the #: the run's
// numbers, the step in view, and the property and loop if the run is evidence.
// Text from the model reaches the page only as text nodes.
(() => {
  const $ = (id) => document.getElementById(id);
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };

  async function ask(what, query = {}, method = "GET") {
    const response = await fetch(`api/${what}?${new URLSearchParams(query)}`, { method }).catch(() => {
      throw new Error("The server does not answer. Is mcheck explore still running?");
    });
    const answer = await response.json();
    if (answer.error) throw new Error(answer.error);
    return answer;
  }

  // Actions run one after another, so that quick keys act on what the earlier ones led to.
  let queue = Promise.resolve();
  let waiting = 0;
  function act(action) {
    document.body.ariaBusy = ++waiting > 0;
    queue = queue
      .then(() => {
        $("problem").hidden = true;
        return action();
      })
      .catch((error) => Object.assign($("problem"), { hidden: false, textContent: error.message }))
      .then(() => (document.body.ariaBusy = --waiting > 0));
  }

  const nowhere = { moves: [], truths: {} };
  const verdicts = new Map(); // by property
  let model = { properties: [] };
  let first = []; // the run to start with: empty if there is a choice of initial states
  let run = [];
  let evidence = {};
  let here = nowhere;
  let shown = 0; // the position that here describes

  const viewer = mcheckViewer($("viewer"), { onMove: () => act(follow) });
  const position = () => (run.length ? viewer.position : -1);
  const prefix = () => run.slice(0, position() + 1);
  const query = () => ({ run: run.join("."), ...evidence });

  function remember(how) {
    const step = position() < run.length - 1 ? { step: position() } : {};
    const hash = "#" + new URLSearchParams({ ...query(), ...step });
    if (hash !== location.hash) history[how](null, "", hash);
  }

  async function open(newRun, newEvidence = {}, step = Infinity, how = "pushState") {
    const view = newRun.length ? await ask("view", { run: newRun.join("."), ...newEvidence }) : null;
    [run, evidence] = [newRun, newEvidence];
    $("viewer").hidden = $("download").hidden = !view;
    $("caption").textContent = view && view.outcome !== "walk" ? view.caption : "";
    if (view) viewer.show(view, step);
    for (const link of $("download").querySelectorAll("a")) {
      link.href = "download?" + new URLSearchParams({ ...query(), ending: link.dataset.ending });
    }
    remember(how);
    await look();
  }

  async function follow() {
    if (position() === shown) return;
    remember("replaceState");
    await look();
  }

  async function look() {
    [here, shown] = [nowhere, position()];
    try {
      here = await ask("position", { run: prefix().join(".") });
    } finally {
      showMoves();
      showProperties();
    }
  }

  async function take(move) {
    if (!here.moves[move]) return;
    if (run[shown + 1] !== move) return open([...run.slice(0, shown + 1), move]);
    viewer.go(shown + 1);
    await follow();
  }

  const commands = {
    undo: () => run.length > first.length && open(run.slice(0, -1)),
    random: () => take(Math.floor(Math.random() * here.moves.length)),
    restart: () => open(first),
  };

  function showMoves() {
    const focused = $("moves").contains(document.activeElement);
    $("choose").textContent = run.length ? `Choose step ${shown + 1}` : "Choose an initial state";
    $("undo").disabled = $("restart").disabled = run.length <= first.length;
    $("random").disabled = here.moves.length === 0;
    $("advice").textContent = [
      here.rests && (here.moves.length ? "Only optional steps (dashed) are enabled, so a run may stop here." : "No step is enabled."),
      shown < run.length - 1 && "Another step than the marked one replaces the rest of the run.",
      here.beyond && "This state is past the model's bound, where a check stops.",
      here.hidden && `${here.hidden} more are not listed.`,
    ].filter(Boolean).join(" ");
    $("moves").replaceChildren(...here.moves.map((move, i) => {
      const className = [move.optional && "optional", run[shown + 1] === i && "taken"].filter(Boolean).join(" ");
      const title = move.optional ? "Optional: it need never happen" : "";
      return make("button", { type: "button", className, title, onclick: () => act(() => take(i)) },
        make("kbd", {}, i < 9 ? i + 1 : ""),
        make("span", { className: "label" }, ...(move.process ? [make("b", {}, move.process), " "] : []), move.label),
        make("small", {}, move.details.join("; ")));
    }));
    if (focused) $("moves").firstElementChild?.focus({ preventScroll: true });
  }

  // standing returns a property's class, its sign and a few words, for the position in view.
  function standing({ name, kind }) {
    const truth = Object.hasOwn(here.truths, name) ? here.truths[name] : null;
    if (kind === "liveness") return evidence.property === name ? ["bad", "✗", "broken by this run"] : ["", "∞", "about whole runs"];
    if (!truth) return ["", "·", kind];
    if (truth.doubt) return ["", "?", truth.doubt];
    if (kind === "reachability") return truth.holds ? ["good", "✓", "reached here"] : ["", "·", "not reached here"];
    return truth.holds ? ["good", "✓", "true here"] : ["bad", "✗", "false here"];
  }

  function showProperties() {
    $("properties").replaceChildren(...model.properties.map((property) => {
      const [className, sign, words] = standing(property);
      const found = verdicts.get(property.name);
      const row = make("li", { className, title: property.doc },
        make("span", { className: "sign", ariaHidden: true }, sign),
        make("b", {}, property.name),
        make("small", { className: "truth" }, words));
      if (found?.verdict && !found.run) {
        row.append(make("small", { className: "checked" }, ["Checked: " + found.verdict, found.reason].filter(Boolean).join(", ")));
        return row;
      }
      const wanted = property.kind === "reachability" ? "witness" : "counterexample";
      const label = found?.run ? "Show " + wanted : found ? "Checking…" : "Check";
      row.append(make("button", { type: "button", title: "Jump to a " + wanted, disabled: !!found && !found.run, onclick: () => jump(property.name) }, label));
      return row;
    }));
  }

  // jump does not hold up the queue, since a check may take seconds.
  async function jump(property) {
    try {
      if (!verdicts.has(property)) {
        verdicts.set(property, {});
        showProperties();
        verdicts.set(property, await ask("check", { property }, "POST"));
      }
      const { run, loop } = verdicts.get(property);
      act(() => (run ? open(run, loop === undefined ? { property } : { property, loop }) : showProperties()));
    } catch (error) {
      verdicts.delete(property);
      showProperties();
      act(() => Promise.reject(error));
    }
  }

  async function openAddress() {
    const { run: numbers, step, ...rest } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    try {
      if (numbers && !/^\d+(\.\d+)*$/.test(numbers)) throw new Error("it does not hold a run");
      await open(numbers ? numbers.split(".").map(Number) : first, numbers ? rest : {}, /^\d+$/.test(step) ? Number(step) : Infinity, "replaceState");
    } catch (error) {
      if (run.join(".") === numbers) throw error; // the run is right, and the model fails at its end
      await open(first, {}, 0, "replaceState");
      throw new Error(`That link does not fit this model and its settings: ${error.message}.`);
    }
  }

  for (const [name, command] of Object.entries(commands)) $(name).onclick = () => act(command);
  $("share").onclick = async () => {
    const copied = await navigator.clipboard.writeText(location.href).then(() => true, () => false);
    $("share").textContent = copied ? "Copied" : "Copy the address bar";
    setTimeout(() => ($("share").textContent = "Copy link"), 1500);
  };
  addEventListener("click", (click) => click.target.closest("summary") || ($("download").open = false));
  addEventListener("hashchange", () => act(openAddress));
  addEventListener("keydown", ({ key, altKey, ctrlKey, metaKey }) => {
    if (altKey || ctrlKey || metaKey) return;
    if (/^[1-9]$/.test(key)) act(() => take(key - 1));
    else if (/^(u|backspace)$/i.test(key)) act(commands.undo);
    else if (/^r$/i.test(key)) act(commands.random);
  });

  act(async () => {
    model = await ask("model");
    document.title = model.name + " · mcheck explore";
    document.querySelector("h1").replaceChildren(model.name, make("small", {}, model.summary));
    $("setup").textContent = model.setup;
    $("judged").hidden = model.properties.length === 0;
    $("download").querySelector("ul").append(...model.formats.map(([name, ending]) => {
      const link = make("a", { download: "" }, name, make("span", {}, ending));
      link.dataset.ending = ending;
      return make("li", {}, link);
    }));
    first = (await ask("position")).moves.length === 1 ? [0] : [];
    await openAddress();
  });
})();
