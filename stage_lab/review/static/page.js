// The writer's text only ever enters the page as text nodes.

const PAUSE_MS = 300;
const STYLES = 6;

const byId = (id) => document.getElementById(id);
const words = JSON.parse(byId("words").textContent);
const language = document.documentElement.lang;
const editor = byId("text");

let file = null; // While set, the findings are those of this file.
let wanted = 0; // Counts the changes, so that an answer to an older text is never shown.
let busy = false;
let timer;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function fill(template, values) {
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

function marked(finding) {
  return finding.parts.map(({ text, statements }) => {
    if (!statements.length) return text;
    const numbers = element("sup", { ariaHidden: "true" }, statements.join(","));
    return element("mark", { className: `s${(statements[0] - 1) % STYLES}` }, text, numbers);
  });
}

function select(finding) {
  // The server counts code points, and a text field counts UTF-16 units.
  const characters = [...editor.value];
  const [start, end] = [finding.start, finding.end].map((at) => characters.slice(0, at).join("").length);
  editor.setSelectionRange(start, start); // Browsers scroll to a caret, but not to a selection.
  editor.focus();
  editor.setSelectionRange(start, end);
}

function card(finding, index) {
  const title = `${fill(words.place, finding)}: ${finding.verdict}`;
  const head = element("div", { className: "finding-head" }, element("h3", { id: `finding-${index}` }, title));
  if (!file) {
    const button = element("button", { type: "button", onclick: () => select(finding) }, words.show);
    button.setAttribute("aria-describedby", `finding-${index}`);
    head.append(button);
  }
  const sentence = element("p", { className: "sentence", lang: "de" }, ...marked(finding));
  // A screen reader gets the sentence whole, and then each statement from this list.
  const statements = finding.statement_words.map((text) => element("li", {}, text));
  const list = statements.length ? [element("ol", { lang: "de" }, ...statements)] : [];
  return element("div", { className: "finding" }, head, sentence, ...list);
}

function row(finding) {
  return element(
    "tr",
    { className: finding.flagged ? "flagged" : "" },
    element("td", {}, String(finding.line)),
    element("td", { className: "sentence", lang: "de" }, ...marked(finding)),
    element("td", {}, finding.verdict),
  );
}

function announce(id, text) {
  // Writing the same text again would make a screen reader repeat it.
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function show({ findings = [], summary_line = "", detail = "" }) {
  const cards = findings.filter((finding) => finding.flagged).map(card);
  if (findings.length && !cards.length) cards.push(element("p", {}, words.none_flagged));
  for (const [id, children] of [["findings", cards], ["rows", findings.map(row)]]) {
    byId(id).replaceChildren();
    for (const child of children) byId(id).append(child);
  }
  byId("all").hidden = !findings.length;
  announce("status", file && summary_line ? `${file.name}: ${summary_line}` : summary_line);
  announce("error", detail);
}

async function ask() {
  const settings = { language, max_statements: Number(byId("limit").value) };
  if (file && file.size > Number(byId("file").dataset.maxBytes)) return { detail: words.too_large };
  if (!file && !editor.value) return {};
  let body = JSON.stringify({ text: editor.value, ...settings });
  let url = "api/check";
  let type = "application/json";
  if (file) {
    announce("status", words.checking);
    url = `api/check-file?${new URLSearchParams({ name: file.name, ...settings })}`;
    type = "application/octet-stream";
    body = await file.arrayBuffer().catch(() => null);
    if (!body) return { detail: words.unreadable };
  }
  try {
    const response = await fetch(url, { method: "POST", body, headers: { "Content-Type": type } });
    const isJson = response.headers.get("Content-Type") === "application/json";
    return response.status === 413 && !isJson ? { detail: words.too_large } : await response.json();
  } catch {
    return { detail: words.no_server };
  }
}

// One request at a time, so that quick typing in a long text builds no queue.
async function check() {
  if (busy) return;
  busy = true;
  const asked = wanted;
  const answer = await ask();
  busy = false;
  if (asked === wanted) show(answer);
  else check();
}

function change(newFile, pause) {
  file = newFile;
  wanted += 1;
  clearTimeout(timer);
  timer = setTimeout(check, pause);
}

editor.addEventListener("input", () => change(null, PAUSE_MS));
byId("limit").addEventListener("change", () => change(file, 0));
byId("file").addEventListener("change", ({ target }) => {
  if (target.files.length) change(target.files[0], 0);
  target.value = ""; // So that the same file can be chosen again once it is edited.
});

const holdsFiles = (event) => event.dataTransfer.types.includes("Files");
document.addEventListener("dragover", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  document.documentElement.classList.add("dragging");
});
document.addEventListener("dragleave", () => document.documentElement.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  document.documentElement.classList.remove("dragging");
  const { files } = event.dataTransfer;
  if (files.length === 1) change(files[0], 0);
  else announce("error", words.one_file);
});

if (editor.value) change(null, 0);
