/* exported mcheckState */

/**
 * Makes a card for each process, with its variables and the messages on their way
 * to it, and marks what the step to this position changed.
 * @param {View} view
 * @param {number} position
 * @returns {HTMLElement[]}
 */
function mcheckState(view, position) {
  const make = mcheckElement;
  const here = view.positions[position];
  const before = view.positions[Math.max(0, position - 1)];

  /** @param {Card | undefined} card */
  function pairs(card) {
    const texts = card?.texts ?? [];
    return texts.flatMap((text, i) => (i % 2 ? [] : [/** @type {[string, string]} */ ([text, texts[i + 1]])]));
  }

  /**
   * @param {Card} card
   * @param {Card | undefined} earlier
   */
  function variables(card, earlier) {
    const old = new Map(pairs(earlier));
    return pairs(card).map(([name, value]) => {
      const was = old.get(name);
      if (card === earlier || was === value) return make("li", "", make("span", "name", name), " ", value);
      return make("li", "changed", make("span", "name", name), " ", was !== undefined && make("span", "was", was + " → "), make("mark", "", value));
    });
  }

  /**
   * Lists the messages to a process, by sender.
   * @param {number[] | undefined} channels
   * @param {number} process
   */
  function bySender(channels, process) {
    /** @type {Map<string, string[]>} */
    const messages = new Map();
    for (const { name, to = 0, texts = [] } of (channels ?? []).map((n) => view.cards[n])) {
      if (to === process) messages.set(name, (messages.get(name) ?? []).concat(texts));
    }
    return messages;
  }

  /**
   * Removes one copy of a text from a list, and reports whether there was any.
   * @param {string[]} texts
   * @param {string} text
   */
  const take = (texts, text) => texts.includes(text) && texts.splice(texts.indexOf(text), 1).length > 0;

  /**
   * Shows a channel, with what has just left it struck out and what has just entered it marked.
   * @param {string[]} old
   * @param {string[]} now
   * @param {string[]} sent
   */
  function chips(old, now, sent) {
    const gone = [...old];
    const fresh = [...sent];
    const present = now.toReversed().map((text) => make(take(fresh, text) || !take(gone, text) ? "mark" : "span", "message", text));
    return [...gone.map((text) => make("del", "message", text)), ...present.reverse()];
  }

  /** @param {number} process */
  function inbox(process) {
    const [old, now, sent] = [before.channels, here.channels, here.sent].map((channels) => bySender(channels, process));
    const senders = [...new Set([...now.keys(), ...old.keys()])].sort(new Intl.Collator("en", { numeric: true }).compare);
    const lines = senders.map((name) =>
      make("li", "", make("span", "name", "from " + name), " ", ...chips(old.get(name) ?? [], now.get(name) ?? [], sent.get(name) ?? [])));
    return lines.length > 0 && make("ul", { className: "channels", ariaLabel: "In transit to it" }, ...lines);
  }

  return here.state.map((number, i) => {
    const card = view.cards[number];
    const badge = card.down ? make("span", "badge down", "down") : card.badge && make("span", card.strong ? "badge strong" : "badge", card.badge);
    const classes = ["card", i === here.actor && "acting", card.down && "down"].filter(Boolean).join(" ");
    return make("section", classes, make("h2", "", card.name, badge), make("ul", "variables", ...variables(card, view.cards[before.state[i]])), inbox(i));
  });
}
