// The search page. It looks for the query in every passage of the site, as a phrase and then word by word.

/** @typedef {[address: string, page: string, section: string, text: string, isTitle: boolean]} Passage */

const MOST_RESULTS = 60;
const LONGEST_TITLE = 50; // characters; past that, a theorem is ordinary text

/** A word is matched from its start, and "1.1" does not match "1.10". @param {string} phrase */
function pattern(phrase) {
  const escaped = phrase
    .replace(/[.*+?^${}()|[\]\\]/g, "\\$&")
    .replace(/(theorem|chapter|figure) /gi, "$1s? ([\\d.]+ and )?");
  const numbered = /[a-z] \w+(\.\d+)?$/i.test(phrase) && /\d$/.test(phrase);
  return new RegExp(`${/^\w/.test(phrase) ? "(?<![a-z\\d])" : ""}${escaped}${numbered ? "(?!\\d)" : ""}`, "i");
}

/**
 * The higher, the earlier: a title that the phrase opens, any title, the phrase in the paper, the phrase in the
 * manual, then all its words. A title in the manual counts as one only for a name such as length_law.
 * @param {Passage} passage @param {RegExp} phrase @param {RegExp[]} words
 */
function rank([address, , , text, isTitle], phrase, words) {
  const at = text.search(phrase);
  if (at < 0) return words.every((word) => word.test(text)) ? 1 : 0;
  const inPaper = /^(index|\w-)/.test(address);
  const titlesCount = /_/.test(phrase.source) || inPaper;
  if (!isTitle || !titlesCount || at > LONGEST_TITLE) return inPaper ? 3 : 2;
  if (/^(class )?(zeck\.|\w\. )?$/.test(text.slice(0, at))) return 5;
  return text.startsWith("Figure ") ? 3 : 4; // a caption mentions a thing, and does not introduce it
}

/** @param {Passage} passage @param {RegExp[]} patterns */
function result([address, page, section, text], patterns) {
  const match = patterns.map((one) => one.exec(text)).find(Boolean);
  const [from, to] = match ? [match.index, match.index + match[0].length] : [0, 0];
  const before = text.slice(0, from).replace(/^.*\s(.{70,})$/, "… $1");
  const after = text.slice(to).replace(/^(.{130}\S*)\s.*$/, "$1 …");
  const link = make("a", { href: address }, section ? `${page} › ${section}` : page);
  return make("li", {}, link, make("p", {}, before, make("mark", {}, text.slice(from, to)), after));
}

load("passages.js").then((/** @type {Passage[]} */ passages) => {
  const box = /** @type {HTMLInputElement} */ (document.getElementById("zeck-query"));
  function search() {
    const query = box.value.normalize("NFKC").replace(/["“”]/g, "").trim().replace(/\s+/g, " ");
    const [phrase, words] = [pattern(query), query.split(" ").map(pattern)];
    const ranked = passages.map((passage) => ({ passage, rank: query ? rank(passage, phrase, words) : 0 }));
    const found = ranked.filter((hit) => hit.rank).sort((a, b) => b.rank - a.rank);
    const more = found.length > MOST_RESULTS ? `; these are the first ${MOST_RESULTS}` : "";
    const count = found.length
      ? `Found in ${found.length} place${found.length > 1 ? "s" : ""}${more}.`
      : "Nothing was found.";
    document.getElementById("zeck-found")?.replaceChildren(query && count);
    const shown = found.slice(0, MOST_RESULTS).map((hit) => result(hit.passage, [phrase, ...words]));
    document.getElementById("search-results")?.replaceChildren(...shown);
    history.replaceState(null, "", `?q=${encodeURIComponent(box.value)}`);
  }
  box.value = new URLSearchParams(location.search).get("q") ?? "";
  box.addEventListener("input", search);
  box.focus();
  search();
});
