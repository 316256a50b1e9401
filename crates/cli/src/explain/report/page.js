// Shows the data that `data.rs` puts into the page. Text from the traced program only ever
// becomes text nodes, and only the rows in view become elements.

/**
 * @typedef {[name: string, kind: number, source: number, api: number, thread: number,
 *   node: number, truncated: number, failed: number]} Row
 * @typedef {[text: string, container: number, owner: "user" | "library" | "jdk"]} Frame
 * @typedef {{ caption: string, columns: string[], rows: string[][] }} Table
 * @typedef {{ title: string, notes: string[], meter: [number, number] | null,
 *   tables: Table[] }} Section
 * @typedef {{ command: string, labels: string[], frames: Frame[],
 *   nodes: [caller: number, frame: number][], facts: Row[], dropped: Row[], traces: Row[],
 *   sections: Section[] }} Data
 * @typedef {{ words: string[], inContext: ((row: Row) => boolean)[] }} Search
 * @typedef {{ title: string, element: HTMLElement, update: (search: Search) => void }} View
 */

const FIRST_ROWS = 15;
const MORE_ROWS = 200;
const FIRST_BARS = 8;
const KIND = 1;
const SOURCE = 2;
const API = 3;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");

/** @param {number} count */
const number = (count) => count.toLocaleString("en");

/** @param {string} title */
const anchor = (title) => title.toLowerCase().replaceAll(" ", "-");

/**
 * Spells out the characters that would hide or reorder a name.
 * @param {string} text
 */
const visible = (text) =>
  text.replace(
    /[\p{Cc}\p{Bidi_Control}]/gu,
    (hidden) => `\\u{${hidden.charCodeAt(0).toString(16)}}`,
  );

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string | false)[]} children
 */
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) {
    if (child) element.append(typeof child === "string" ? visible(child) : child);
  }
  return element;
}

/**
 * Fills `list` a page at a time.
 * @template Item
 * @param {HTMLElement} list
 * @param {(item: Item) => HTMLElement} render
 * @param {number} first how many to show at the start
 */
function pager(list, render, first) {
  /** @type {Item[]} */
  let items = [];
  const button = make("button", { className: "more", onclick: () => extend(MORE_ROWS) });
  /** @param {number} count */
  function extend(count) {
    const shown = list.childElementCount;
    list.append(...items.slice(shown, shown + count).map(render));
    const left = items.length - list.childElementCount;
    button.hidden = left === 0;
    button.textContent =
      left > MORE_ROWS ? `Show ${MORE_ROWS} more of ${number(left)}` : `Show ${left} more`;
  }
  /** @param {Item[]} all */
  function show(all) {
    items = all;
    list.replaceChildren();
    extend(all.length <= first + 2 ? all.length : first);
  }
  return { button, show };
}

/**
 * A row matches a word by its name, its labels or any frame of its stack.
 * @param {string} text
 * @returns {Search}
 */
function parseSearch(text) {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const inContext = words.map((word) => {
    const labels = data.labels.map((label) => label.toLowerCase().includes(word));
    const frames = data.frames.map(([frame]) => frame.toLowerCase().includes(word));
    const stacks = new Uint8Array(data.nodes.length + 1);
    // A caller's node always comes before its callees'.
    data.nodes.forEach(([caller, frame], at) => {
      stacks[at + 1] = stacks[caller] || Number(frames[frame]);
    });
    /** @param {Row} row */
    return ([, kind, source, api, thread, node]) =>
      labels[kind] || labels[source] || labels[api] || labels[thread] || stacks[node] === 1;
  });
  return { words, inContext };
}

/**
 * The rows that match every word, first those that do by name alone.
 * @param {Row[]} rows
 * @param {Search} search
 */
function searchRows(rows, { words, inContext }) {
  /** @type {Row[]} */
  const byName = [];
  /** @type {Row[]} */
  const byContext = [];
  for (const row of rows) {
    const name = row[0].toLowerCase();
    if (words.every((word) => name.includes(word))) byName.push(row);
    else if (words.every((word, at) => name.includes(word) || inContext[at](row)))
      byContext.push(row);
  }
  return byName.concat(byContext);
}

/** @param {Row} row */
function renderStack([, , , api, thread, innermost, truncated]) {
  const stack = make("ol", { className: "stack" });
  for (let node = innermost; node !== 0; node = data.nodes[node - 1][0]) {
    const [text, container, owner] = data.frames[data.nodes[node - 1][1]];
    const frame = make(owner === "user" ? "strong" : "span", {}, ...splitPackage(text));
    stack.append(
      make("li", { className: owner }, frame, make("small", {}, data.labels[container])),
    );
  }
  if (truncated) stack.append(make("li", { className: "jdk" }, "Outer frames were not recorded."));
  const call = [data.labels[api], data.labels[thread] && `on thread “${data.labels[thread]}”`];
  return make("div", { className: "origin" }, make("p", {}, call.join(" ").trim()), stack);
}

/**
 * The package steps back, so that the eye finds `B.c` in `a.B.c`.
 * @param {string} text
 */
function splitPackage(text) {
  const [packages = ""] = /^(?:[a-z_]\w*\.)+(?=[A-Z])/.exec(text) ?? [];
  return [make("span", { className: "package" }, packages), text.slice(packages.length)];
}

/** @param {string} text such as "field a.B.c" */
function renderName(text) {
  const [words = ""] = /^(?:[A-Za-z]+ )*/.exec(text) ?? [];
  const noun = make("span", { className: "noun" }, words);
  return make("span", { className: "name" }, noun, ...splitPackage(text.slice(words.length)));
}

/**
 * @param {Row} row
 * @param {1 | 2 | 3} aside the column to show beside the name
 */
function renderRow(row, aside) {
  const [name, , , , , , , failed] = row;
  const badge = failed === 1 && make("span", { className: "badge" }, "failed");
  const summary = make(
    "summary",
    {},
    renderName(name),
    badge,
    make("small", {}, data.labels[row[aside]]),
  );
  const details = make("details", {}, summary);
  details.addEventListener("toggle", () => details.append(renderStack(row)), { once: true });
  return make("li", {}, details);
}

/**
 * A bar for each value of a column. Pressing one narrows the rows to that value.
 * @param {string} title
 * @param {1 | 2} column
 * @param {() => void} changed
 */
function chart(title, column, changed) {
  /** @type {number | null} */
  let chosen = null;
  let largest = 1;
  const list = make("ul", { className: "bars" });
  /** @param {[label: number, count: number]} bar */
  function renderBar([label, count]) {
    const fill = make("i");
    fill.style.width = `${(100 * count) / largest}%`;
    const text = data.labels[label];
    const parts = [
      make("span", { title: visible(text) }, text),
      make("div", {}, fill),
      make("b", {}, number(count)),
    ];
    const button = make(
      "button",
      { ariaPressed: String(label === chosen), value: String(label) },
      ...parts,
    );
    button.onclick = () => {
      chosen = label === chosen ? null : label;
      changed();
      /** @type {HTMLElement | null} */ (list.querySelector(`[value="${label}"]`))?.focus();
    };
    return make("li", {}, button);
  }
  const pages = pager(list, renderBar, FIRST_BARS);
  return {
    element: make(
      "figure",
      { className: "card" },
      make("figcaption", {}, title),
      list,
      pages.button,
    ),
    /** @param {Row} row */
    admits: (row) => chosen === null || row[column] === chosen,
    /** @param {Row[]} rows */
    show(rows) {
      /** @type {Map<number, number>} */
      const counts = new Map(chosen === null ? [] : [[chosen, 0]]);
      for (const row of rows) counts.set(row[column], (counts.get(row[column]) ?? 0) + 1);
      const bars = [...counts].sort((a, b) => b[1] - a[1]);
      largest = bars[0]?.[1] || 1;
      // The chosen bar must stay in sight, or it could not be released.
      const at = bars.findIndex(([label]) => label === chosen);
      if (at >= FIRST_BARS) bars.splice(FIRST_BARS - 1, 0, ...bars.splice(at, 1));
      pages.show(bars);
    },
  };
}

/**
 * @param {string} title
 * @param {(Node | false)[]} content
 */
function renderSection(title, ...content) {
  return make(
    "section",
    { id: anchor(title), ariaLabel: title },
    make("h2", {}, title),
    ...content,
  );
}

/**
 * A list of rows that unfold into stacks, below its charts.
 * @param {string} title
 * @param {string} note
 * @param {Row[]} rows
 * @param {1 | 2 | 3} aside
 * @param {[title: string, column: 1 | 2][]} charted
 * @returns {View}
 */
function rowsView(title, note, rows, aside, charted = []) {
  let found = rows;
  const list = make("ul", { className: "rows" });
  const pages = pager(list, (/** @type {Row} */ row) => renderRow(row, aside), FIRST_ROWS);
  const status = make("p", { className: "status", role: "status" });
  const charts = charted.map(([caption, column]) => chart(caption, column, refresh));
  function refresh() {
    for (const one of charts) {
      one.show(found.filter((row) => charts.every((other) => other === one || other.admits(row))));
    }
    const shown = found.filter((row) => charts.every((one) => one.admits(row)));
    const total = number(rows.length);
    status.textContent =
      shown.length === rows.length
        ? `${total} in all`
        : `${number(shown.length)} of ${total} match`;
    pages.show(shown);
  }
  const element = renderSection(
    title,
    make("p", { className: "note" }, note),
    charts.length > 0 &&
      rows.length > 0 &&
      make("div", { className: "charts" }, ...charts.map((one) => one.element)),
    make("div", { className: "card" }, status, list, pages.button),
  );
  /** @param {Search} search */
  function update(search) {
    found = searchRows(rows, search);
    refresh();
  }
  return { title, element, update };
}

/** @param {Table} table */
function tableView({ caption, columns, rows }) {
  const used = [...columns.keys()].filter((column) => rows.some((row) => row[column]));
  const head = make(
    "tr",
    {},
    ...used.map((column) => make("th", { scope: "col" }, columns[column])),
  );
  const body = make("tbody");
  /** @param {string} cell */
  const renderCell = (cell = "") =>
    make("td", { className: cell.length < 40 ? "short" : "" }, cell);
  /** @param {string[]} row */
  const renderCells = (row) => make("tr", {}, ...used.map((column) => renderCell(row[column])));
  const pages = pager(body, renderCells, FIRST_ROWS);
  const table = make(
    "table",
    {},
    caption !== "" && make("caption", {}, caption),
    make("thead", {}, head),
    body,
  );
  return {
    element: make("div", { className: "card" }, table, pages.button),
    /** @param {Search} search */
    update({ words }) {
      pages.show(
        rows.filter((row) =>
          words.every((word) => row.some((cell) => cell.toLowerCase().includes(word))),
        ),
      );
    },
  };
}

/**
 * @param {Section} section
 * @returns {View}
 */
function sectionView({ title, notes, meter, tables }) {
  const views = tables.filter((table) => table.rows.length > 0).map(tableView);
  const element = renderSection(
    title,
    ...notes.map((note) => make("p", { className: "note" }, note)),
    meter !== null && make("progress", { max: meter[1] || 1, value: meter[0], ariaLabel: title }),
    ...views.map((view) => view.element),
  );
  return { title, element, update: (search) => views.forEach((view) => view.update(search)) };
}

/**
 * A figure at the top, which leads to its section if there is one.
 * @param {string} title
 * @param {number} count
 * @param {boolean} alarming whether any at all deserve attention
 */
function renderTile(title, count, alarming = false) {
  const parts = [make("b", {}, number(count)), make("span", {}, title)];
  const className = alarming && count > 0 ? "card alarming" : "card";
  return count > 0
    ? make("a", { className, href: `#${anchor(title)}` }, ...parts)
    : make("div", { className }, ...parts);
}

function start() {
  const failed = data.facts.filter(([, , , , , , , failed]) => failed);
  const warnings = data.sections.find((section) => section.title === "Warnings");
  const facts =
    "What the program needed, each with the first stack that needed it. Press a bar to narrow the list.";
  const views = [
    rowsView("Facts", facts, data.facts, SOURCE, [
      ["By kind", KIND],
      ["By originating jar", SOURCE],
    ]),
  ];
  if (warnings) views.push(sectionView(warnings));
  if (failed.length > 0) {
    const note =
      "The class, member or resource did not exist. Its entry lets the image fail in the same way.";
    views.push(rowsView("Failed lookups", note, failed, API));
  }
  if (data.dropped.length > 0) {
    const note = "Accesses that a rule kept out of the metadata, and that nothing else needed.";
    views.push(rowsView("Left out", note, data.dropped, KIND, [["By rule", KIND]]));
  }
  if (data.traces.length > 0) {
    views.push(
      rowsView(
        "Traced classes",
        "Who initialized or instantiated the classes that you named.",
        data.traces,
        KIND,
      ),
    );
  }
  views.push(...data.sections.filter((section) => section !== warnings).map(sectionView));

  const tiles = [
    renderTile("Facts", data.facts.length),
    renderTile("Failed lookups", failed.length),
    renderTile("Left out", data.dropped.length),
    renderTile("Warnings", warnings?.tables[0].rows.length ?? 0, true),
  ];
  byId("contents").append(
    ...views.map(({ title }) => make("a", { href: `#${anchor(title)}` }, title)),
  );
  byId("main").append(
    make("p", { className: "command", title: visible(data.command) }, data.command),
    make("div", { className: "tiles" }, ...tiles),
    ...views.map((view) => view.element),
  );

  const box = /** @type {HTMLInputElement} */ (byId("search"));
  function update() {
    const search = parseSearch(box.value);
    views.forEach((view) => view.update(search));
  }
  box.addEventListener("input", update);
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== box) {
      event.preventDefault();
      box.focus();
    }
  });
  update();
}

start();
