// Appended to a report by `report.rs`: uses the page as a reader would, and leaves what it saw in
// the document.

/** @param {string} selector */
const all = (selector) =>
  [...document.querySelectorAll(selector)].map((found) => /** @type {HTMLElement} */ (found));

/** @param {string} selector */
const texts = (selector) => all(selector).map((found) => found.textContent);

/** @param {string} text */
function search(text) {
  const box = /** @type {HTMLInputElement} */ (document.getElementById("search"));
  box.value = text;
  box.dispatchEvent(new Event("input"));
  return texts("#facts .name");
}

/** @type {Record<string, unknown>} */
const seen = {
  elements: all("*").length,
  tiles: texts(".tiles .card"),
  bars: texts("#facts .bars button"),
  failed: texts("#failed-lookups .name"),
  leftOut: texts("#left-out summary"),
  warnings: texts("#warnings td"),
  natives: texts("#native-code .note"),
};

all("#facts .more").at(-1)?.click();
seen.afterMore = all("#facts summary").length;

all("#facts .bars button")[1].click();
seen.afterBar = texts("#facts .name");
all("#facts [aria-pressed=true]")[0].click();

seen.byName = search("TYPE49999");
seen.byFrame = search("onerror main.java:3");
const [row] = all("#facts details");
await new Promise((unfolded) => {
  row.addEventListener("toggle", unfolded);
  all("#facts summary")[0].click();
});
seen.stack = texts("#facts .stack li > :first-child");
seen.ownFrames = texts("#facts .stack strong");
seen.injected = all("img").length;

const json = JSON.stringify(seen).replace(
  /[<>&]/g,
  (markup) => `\\u00${markup.charCodeAt(0).toString(16)}`,
);
document.body.textContent = `SEEN ${json}`;
