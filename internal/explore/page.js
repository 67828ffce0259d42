// The explorer. All of its state is in the address, after the #: the model, the
// run's numbers, the step in view, and the property and loop if the run is evidence.
// Text from the model reaches the page only as text nodes.
(() => {
  const make = mcheckElement;
  /** @param {string} id */
  const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  /** @param {string} id */
  const button = (id) => /** @type {HTMLButtonElement} */ ($(id));
  const downloads = /** @type {HTMLDetailsElement} */ ($("download"));

  /** @param {Record<string, string | number | undefined>} values */
  const encode = (values) => new URLSearchParams(Object.entries(values).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]])));

  class Unanswered extends Error {}

  /**
   * @param {string} path
   * @param {Record<string, string | number | undefined>} query
   */
  async function request(path, query, method = "GET") {
    const response = await fetch(`${path}?${encode(query)}`, { method }).catch(() => {
      throw new Unanswered("The server does not answer. Is mcheck explore still running?");
    });
    if (!response.ok && !response.headers.get("Content-Type")?.includes("json")) throw new Error(await response.text());
    return response;
  }

  /**
   * @template Answer
   * @param {string} what
   * @returns {Promise<Answer>}
   */
  async function ask(what, query = {}, method = "GET") {
    const answer = await (await request("api/" + what, query, method)).json();
    if (answer.error) throw new Error(answer.error);
    return answer;
  }

  /**
   * @param {string} id of the line for problems or for notices
   * @param {string} text
   * @param {[label: string, action: () => unknown]} [offer]
   */
  function tell(id, text, offer) {
    $(id).hidden = false;
    $(id).replaceChildren(make("span", "", text));
    if (offer) $(id).append(make("button", { type: "button", onclick: () => act(offer[1]) }, offer[0]));
  }

  // Actions run one after another, so that quick keys act on what the earlier ones led to.
  let queue = Promise.resolve();
  let waiting = 0;
  /** @param {() => unknown} action */
  function act(action) {
    waiting++;
    document.body.ariaBusy = "true";
    queue = queue.then(async () => {
      $("problem").hidden = true;
      try {
        await action();
        if (here.fault && $("problem").hidden) tell("problem", here.fault);
      } catch (error) {
        tell("problem", /** @type {Error} */ (error).message, error instanceof Unanswered ? ["Try again", action] : undefined);
      }
      waiting--;
      document.body.ariaBusy = String(waiting > 0);
    });
  }

  /** @type {Map<string, Finding>} by property */
  const findings = new Map();
  /** @type {Model} */
  let model;
  /** @type {number[]} the run to start with: empty if there is a choice of initial states */
  let first = [];
  /** @type {number[]} */
  let run = [];
  /** @type {Evidence | undefined} It is kept while the run goes on past its end, for Undo. */
  let evidence;
  /** @type {Prospect} */
  let here = { moves: [], truths: {} };
  let shown = 0; // the position that here describes

  const viewer = mcheckViewer($("viewer"), { onMove: () => act(follow), growing: true });
  const position = () => (run.length ? viewer.position : -1);

  /**
   * Names a run to the server.
   * @param {number[]} numbers
   * @param {Evidence | undefined} claim
   */
  function query(numbers, claim) {
    const applies = claim?.end === numbers.length - 1 ? claim : undefined;
    return { run: numbers.join("."), property: applies?.property, loop: applies?.loop };
  }

  /** @param {"pushState" | "replaceState"} how */
  function remember(how) {
    const step = position() < run.length - 1 ? position() : undefined;
    const hash = "#" + encode({ run: run.join("."), ...evidence, step, model: model.name, set: model.setup });
    if (hash !== location.hash) history[how](null, "", hash);
  }

  /**
   * Shows a run. Nothing changes unless the server answers.
   * @param {number[]} newRun
   * @param {Evidence} [claim]
   * @param {"pushState" | "replaceState"} how
   */
  async function open(newRun, claim, step = Infinity, how = "pushState") {
    const at = Math.min(step, newRun.length - 1);
    /** @type {[View | undefined, Prospect]} */
    const [view, prospect] = await Promise.all([
      newRun.length ? ask("view", query(newRun, claim)) : undefined,
      ask("position", { run: newRun.slice(0, at + 1).join(".") }),
    ]);
    [run, evidence, here, shown] = [newRun, claim, prospect, at];
    $("viewer").hidden = downloads.hidden = !view;
    document.body.classList.toggle("choosing", !view);
    $("caption").textContent = view && view.outcome !== "walk" ? view.caption : "";
    if (view) viewer.show(view, at);
    remember(how);
    showPanels();
  }

  async function follow() {
    const at = position();
    if (at === shown) return;
    remember("replaceState");
    here = await ask("position", { run: run.slice(0, at + 1).join(".") });
    shown = at;
    showPanels();
  }

  /**
   * Keeps the run up to a position, and goes on with other moves.
   * @param {number} kept
   * @param {number[]} moves
   */
  const branch = (kept, ...moves) => open([...run.slice(0, kept + 1), ...moves], evidence && evidence.end <= kept ? evidence : undefined);

  /** @param {number} move */
  async function take(move) {
    if (!here.moves[move]) return;
    if (run[shown + 1] !== move) return branch(shown, move);
    viewer.go(shown + 1);
    await follow();
  }

  const commands = {
    undo: () => shown >= first.length && branch(shown - 1),
    random: () => take(Math.floor(Math.random() * here.moves.length)),
    restart: () => open(first),
  };

  function showPanels() {
    $("choose").textContent = run.length ? `Choose step ${shown + 1}` : "Choose an initial state";
    button("undo").disabled = shown < first.length;
    button("restart").disabled = run.length <= first.length;
    button("random").disabled = here.moves.length === 0;
    $("advice").textContent = [
      here.rests && (here.moves.length ? "Only optional steps (dashed) are enabled, so a run may stop here." : "No step is enabled."),
      shown < run.length - 1 && "Undo, or another step than the marked one, drops the rest of the run.",
      here.beyond && "This state is past the model's bound, where a check stops.",
      here.choices && "Only the variables that differ are shown.",
      here.hidden && `${here.hidden} more are not listed.`,
    ].filter(Boolean).join(" ");
    showMoves($("moves"), $("filters"), here, run[shown + 1], (move) => act(() => take(move)));
    showFindings();
  }

  const showFindings = () => showProperties($("properties"), model.properties, here, findings, query(run, evidence).property, check);

  /**
   * Does not hold up the queue, since a check may take seconds.
   * @param {string} property
   */
  async function check(property) {
    const before = run;
    if (!findings.has(property)) {
      findings.set(property, {});
      showFindings();
      try {
        findings.set(property, await ask("check", { property }, "POST"));
      } catch (error) {
        findings.delete(property);
        tell("problem", /** @type {Error} */ (error).message, ["Try again", () => void check(property)]);
      }
      showFindings();
    }
    const { run: found, loop, verdict, reason } = findings.get(property) ?? {};
    if (!found) return;
    const jump = async () => {
      await open(found, verdict === "fault" ? undefined : { property, end: found.length - 1, loop });
      $("notice").hidden = true;
      if (verdict === "fault") tell("problem", reason ?? "");
    };
    act(() => (run === before ? jump() : tell("notice", `The check of ${property} has found a run.`, ["Show it in place of this one", jump])));
  }

  /** @param {string} ending */
  async function download(ending) {
    const content = await (await request("download", { ...query(run, evidence), ending })).blob();
    const href = URL.createObjectURL(content);
    make("a", { href, download: model.name + ending }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** @param {Record<string, string | undefined>} link */
  async function openLink({ run: text, step, property, loop, end, model: name = model.name, set = model.setup }) {
    /** @type {(name: string, setup: string) => string} */
    const describe = (name, setup) => (setup ? `${name} (${setup})` : name);
    if (name !== model.name) throw new Error(`it is for another model, ${describe(name, set)}`);
    if (set !== model.setup) throw new Error(`it is for other settings, ${describe(name, set)}`);
    if (text && !/^\d+(\.\d+)*$/.test(text)) throw new Error("it does not hold a run");
    const numbers = text ? text.split(".").map(Number) : first;
    const claim = text && property ? { property, end: Number(end ?? numbers.length - 1), loop: loop ? Number(loop) : undefined } : undefined;
    await open(numbers, claim, /^\d+$/.test(step ?? "") ? Number(step) : Infinity, "replaceState");
  }

  async function openAddress() {
    try {
      await openLink(Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
    } catch (error) {
      if (error instanceof Unanswered) throw error;
      await open(first, undefined, 0, "replaceState");
      throw new Error(`That link does not fit this explorer: ${/** @type {Error} */ (error).message}.`, { cause: error });
    }
  }

  /** @param {string} selector */
  const focus = (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus();

  /** @param {KeyboardEvent} press */
  function onKey(press) {
    const { key, target } = press;
    if (press.altKey || press.ctrlKey || press.metaKey || press.defaultPrevented || target instanceof HTMLSelectElement) return;
    if (/^[1-9]$/.test(key)) act(() => take(Number(key) - 1));
    else if (/^(u|backspace)$/i.test(key)) act(commands.undo);
    else if (/^r$/i.test(key)) act(commands.random);
    else if (/^m$/i.test(key)) focus('#moves [tabindex="0"]');
    else if (/^p$/i.test(key)) focus("#properties :is(button, .checked)");
    else if (key === "Escape" && downloads.open) closeDownloads();
  }

  function closeDownloads() {
    downloads.open = false;
    focus("#download summary");
  }

  for (const [name, command] of Object.entries(commands)) $(name).onclick = () => act(command);
  $("share").onclick = async () => {
    const copied = await navigator.clipboard.writeText(location.href).then(() => true, () => false);
    $("share").textContent = copied ? "Copied" : "Copy the address bar";
    setTimeout(() => ($("share").textContent = "Copy link"), 1500);
  };
  addEventListener("click", ({ target }) => {
    downloads.open &&= target instanceof Node && downloads.contains(target);
  });
  addEventListener("hashchange", () => act(openAddress));
  addEventListener("keydown", onKey);

  act(async () => {
    model = await ask("model");
    document.title = model.name + " · mcheck explore";
    $("title").replaceChildren(model.name, make("small", "", model.summary));
    $("setup").textContent = model.setup;
    $("judged").hidden = model.properties.length === 0;
    $("formats").replaceChildren(...model.formats.map(([name, ending]) => {
      const onclick = () => {
        closeDownloads();
        act(() => download(ending));
      };
      return make("li", "", make("button", { type: "button", value: ending, onclick }, name, make("span", "", ending)));
    }));
    /** @type {Prospect} */
    const start = await ask("position");
    first = start.moves.length === 1 ? [0] : [];
    await openAddress();
  });
})();
