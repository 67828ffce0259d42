"use strict";

// mcheckViewer fills root with a trace's diagram, controls for stepping through
// it, and the state at the chosen position. Text from the model reaches the page
// only as text nodes, and in the diagram, which comes already escaped.
function mcheckViewer(root, { onMove = () => {} } = {}) {
  const make = (tag, className, ...children) => {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children);
    return element;
  };
  let view = null;
  let position = 0;
  let channelNames = [];
  let groups = [];
  const last = () => view.positions.length - 1;

  // Stepping on from the end of a cycle goes round it again.
  const following = () => (position === last() && view.loop !== undefined ? view.loop + 1 : position + 1);
  const moves = {
    first: ["Start", "Home", () => 0],
    back: ["← Back", "Left arrow", () => position - 1],
    next: ["Next →", "Right arrow", following],
    last: ["End", "End", last],
  };
  const keys = { Home: "first", ArrowLeft: "back", k: "back", ArrowRight: "next", j: "next", End: "last" };

  const buttons = {};
  for (const [name, [label, key, target]] of Object.entries(moves)) {
    buttons[name] = Object.assign(make("button", name, label), { type: "button", title: "Key: " + key });
    buttons[name].addEventListener("click", () => move(target()));
  }
  const slider = Object.assign(make("input"), { type: "range", min: 0, ariaLabel: "Step" });
  slider.addEventListener("input", () => move(Number(slider.value)));
  const counter = make("span", "counter");
  const event = Object.assign(make("div", "event"), { ariaLive: "polite" });
  const details = make("div", "details");
  const drawing = make("div", "drawing", ...root.querySelectorAll("svg"));
  const cursor = make("div", "cursor");
  const future = make("div", "future");
  const sheet = make("div", "sheet", drawing, future, cursor);
  const heads = make("div", "heads");
  const diagram = make("div", "diagram", heads, sheet);
  root.classList.add("mcheck-viewer");
  root.replaceChildren(
    make("div", "controls", ...Object.values(buttons), slider, counter),
    diagram,
    make("div", "side", event, details),
  );

  const size = () => drawing.firstElementChild.viewBox.baseVal;
  sheet.addEventListener("click", (click) => {
    const box = sheet.getBoundingClientRect();
    const y = ((click.clientY - box.top) / box.height) * size().height;
    const below = view.rows.findIndex((edge) => edge > y);
    move(below < 0 ? last() : below - 1);
  });
  document.addEventListener("keydown", (press) => {
    const name = keys[press.key];
    const typing = press.target !== slider && press.target.matches?.("input, select, textarea");
    if (!view || !name || typing || press.altKey || press.ctrlKey || press.metaKey) return;
    press.preventDefault();
    move(moves[name][2]());
  });

  function move(target) {
    const before = position;
    go(target);
    if (position !== before) onMove(position);
  }

  function go(target) {
    position = Math.max(0, Math.min(last(), target));
    const here = view.positions[position];
    const before = view.positions[Math.max(0, position - 1)];
    slider.value = position;
    counter.textContent = `step ${position} of ${last()}`;
    buttons.first.disabled = buttons.back.disabled = position === 0;
    buttons.next.disabled = following() > last();
    buttons.last.disabled = position === last();
    event.replaceChildren(...eventLines(here));
    details.replaceChildren(stateCards(here, before), ...channelTable(here, before), ...fairness());
    placeCursor();
  }

  function eventLines(here) {
    const lines = [make("p", "sentence", here.event)];
    if (here.note) lines.push(make("p", "note", here.note));
    if (position === last() && view.verdict) {
      lines.push(make("p", "verdict " + view.outcome, make("b", "", view.verdict + ". "), view.ending ?? ""));
    } else if (position > view.loop) {
      lines.push(make("p", "note", "This step is part of the cycle."));
    }
    return lines;
  }

  const pairs = (texts = []) => texts.flatMap((text, i) => (i % 2 ? [] : [[text, texts[i + 1]]]));

  function stateCards(here, before) {
    const cards = here.state.map((number, i) => {
      const card = view.cards[number];
      const old = new Map(pairs(view.cards[before.state[i]]?.texts));
      const rows = pairs(card.texts).map(([name, value]) => {
        const was = old.get(name);
        const changed = number !== before.state[i] && was !== value;
        const cell = make("td", "", changed ? make("mark", "", value) : value);
        if (changed && was !== undefined) cell.prepend(make("span", "was", was + " → "));
        return make("tr", changed ? "changed" : "", make("th", "", name), cell);
      });
      const title = make("h2", "", card.name);
      if (card.down) title.append(make("span", "badge down", "down"));
      else if (card.badge) title.append(make("span", card.strong ? "badge strong" : "badge", card.badge));
      const classes = ["card", card.name === here.actor && "acting", card.down && "down"];
      return make("section", classes.filter(Boolean).join(" "), title, make("table", "", ...rows));
    });
    return make("div", "cards", ...cards);
  }

  function channelTable(here, before) {
    if (!view.network) return [];
    const contents = (at) => new Map((at.channels ?? []).map((n) => [view.cards[n].name, view.cards[n].texts ?? []]));
    const now = contents(here);
    const old = contents(before);
    const shown = channelNames.length <= 12 ? channelNames : channelNames.filter((name) => now.has(name) || old.has(name));
    const rows = shown.map((name) => {
      const chips = messageChips(old.get(name) ?? [], now.get(name) ?? [], here.sent?.[name] ?? 0);
      const changed = chips.some((chip) => chip.tagName !== "SPAN");
      const cell = make("td", "", ...(chips.length ? chips : [make("i", "", "empty")]));
      return make("tr", changed ? "changed" : "", make("th", "", name), cell);
    });
    const body = rows.length ? make("table", "", ...rows) : make("i", "", "all empty");
    return [make("section", "card channels", make("h2", "", "Channels"), body)];
  }

  // messageChips shows a channel, with what has just left it struck out and what
  // has just entered it marked.
  function messageChips(old, now, sent) {
    const left = old.length + sent - now.length;
    const kept = new Map();
    for (const text of old) kept.set(text, (kept.get(text) ?? 0) + 1);
    const chips = now.map((text) => {
      const isOld = kept.get(text) > 0;
      if (isOld) kept.set(text, kept.get(text) - 1);
      return make(isOld ? "span" : "mark", "message", text);
    });
    const gone = [...kept].filter(([, count]) => count > 0).map(([text]) => make("del", "message", text));
    if (left > gone.length && chips.length) { // the step sent again the very message that it took
      gone.push(make("del", "message", now.at(-1)));
      chips.splice(-1, 1, make("mark", "message", now.at(-1)));
    }
    return [...gone, ...chips];
  }

  function fairness() {
    if (!view.fairness) return [];
    const reasons = view.fairness.map((line) => make("li", "", line));
    return [make("section", "card fairness", make("h2", "", "Why the cycle is fair"), make("ul", "", ...reasons))];
  }

  function placeCursor() {
    const share = (y) => `${(100 * y) / size().height}%`;
    const [top, bottom] = view.rows.slice(position, position + 2);
    cursor.style.top = share(top);
    cursor.style.height = share(bottom - top);
    future.style.top = share(bottom);
    future.hidden = position === last();
    const frame = diagram.getBoundingClientRect();
    const row = cursor.getBoundingClientRect();
    const slack = Math.min(110, frame.height / 4);
    if (row.top < frame.top + slack) diagram.scrollTop -= frame.top + slack - row.top;
    else if (row.bottom > frame.bottom - slack) diagram.scrollTop += row.bottom - frame.bottom + slack;
    unpack();
  }

  // unpack draws the details of a long diagram within some reach of the part in sight.
  function unpack(reach = 5000) {
    const y = (diagram.scrollTop / sheet.offsetHeight) * size().height;
    for (const group of groups) {
      if (!group.firstElementChild && Math.abs(group.dataset.top - y) < reach) group.innerHTML = group.firstChild.data;
    }
  }
  diagram.addEventListener("scroll", () => unpack());
  addEventListener("beforeprint", () => view && unpack(Infinity));

  // pinHeads keeps a copy of the columns' names in sight while the diagram scrolls.
  function pinHeads() {
    const picture = drawing.firstElementChild;
    const copy = picture.cloneNode(false);
    copy.setAttribute("viewBox", `0 0 ${size().width} ${view.rows[0]}`);
    copy.setAttribute("height", view.rows[0]);
    copy.setAttribute("aria-hidden", "true");
    for (const text of picture.querySelectorAll("text[font-weight]")) {
      if (text.getAttribute("y") < view.rows[0]) copy.append(text.cloneNode(true));
    }
    heads.replaceChildren(copy);
    heads.style.width = sheet.style.width = `clamp(${size().width * 0.75}px, 100%, ${size().width * 1.25}px)`;
  }

  function show(newView, at = 0) {
    view = newView;
    if (view.diagram) drawing.innerHTML = view.diagram;
    const names = new Set(view.positions.flatMap((p) => p.channels ?? []).map((n) => view.cards[n].name));
    channelNames = [...names].sort(new Intl.Collator("en", { numeric: true }).compare);
    groups = drawing.querySelectorAll("[data-top]");
    slider.max = last();
    pinHeads();
    go(at);
  }

  return { show, go, get position() { return position; } };
}
