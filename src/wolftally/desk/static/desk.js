// Sends the forms, keeps the page up to date, and copies. Every rule and every word of a result is the server's.
"use strict";

const all = (what, within = document) => [...within.querySelectorAll(what)];
const page = () => document.getElementById("page");
const make = (tag, keys) => Object.assign(document.createElement(tag), keys);
const toast = document.getElementById("toast");
const offline = document.getElementById("offline");
const TOAST_MS = 9000, POLL_MS = 1000, BUSY_POLL_MS = 250, TICK_MS = 5000, LATER_MS = 30000, PATIENCE_MS = 8000;
const NOT_RUNNING = "The desk is not running. All that you saved is safe. Start the desk again, and this page goes on.";
const copied = new Set(), laterHtml = new WeakMap();
let sending = 0, loads = 0, toastTimer, pollTimer, pressed = false, closed = false, heldSince = 0;

// Talking to the desk

async function post(address, body) {
  try {
    const response = await fetch(address, { method: "POST", body, headers: { Accept: "application/json" } });
    if (response.status === 413) return { problem: "That is too big for the desk." };
    if (await tookNewKey(response)) return { problem: "The desk has been restarted, so that was not saved. Try it again." };
    const answer = await response.json();
    if (!answer.consent) return answer;
    const query = await askForConsent(answer.consent);
    return query ? await post(`${address.split("&consent=")[0]}&${query}`, body) : { said: "Nothing was changed.", declined: true };
  } catch {
    return { problem: "The desk didn't answer, so this may not have been saved. What you typed is still here." };
  }
}

// After a restart the desk has a new key, which this page can work out: see key_for in guard.py.
async function tookNewKey(response) {
  const start = response.status === 403 && response.headers.get("Desk-Start");
  if (!start) return false;
  const bytes = text => new TextEncoder().encode(text);
  const secret = bytes(document.querySelector("meta[name=key-secret]").content);
  const signer = await crypto.subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signed = new Uint8Array(await crypto.subtle.sign("HMAC", signer, bytes(start)));
  const key = [...signed.slice(0, 16)].map(byte => byte.toString(16).padStart(2, "0")).join("");
  const old = new URLSearchParams(location.search).get("key");
  if (key === old) return false;
  history.replaceState(null, "", location.href.replace(old, key));
  for (const { attributes } of all("body *")) {
    for (const each of attributes) if (each.value.includes(old)) each.value = each.value.replace(old, key);
  }
  page().dataset.version = "";
  return true;
}

// Resolves to the query of the button that the GM chose, or to nothing if they declined.
function askForConsent(html) {
  const dialog = Object.assign(document.getElementById("consent"), { innerHTML: html, returnValue: "" });
  dialog.showModal();
  return new Promise(resolve => dialog.onclose = () => resolve(dialog.returnValue));
}

async function send(form, request) {
  if (form?.ariaBusy === "true") return;
  sending++;
  document.body.ariaBusy = "true";
  if (form) form.ariaBusy = "true";
  try {
    clearProblems();
    const answer = await request();
    if (!answer.declined) clearResult(form);
    await follow(answer, form);
  } finally {
    if (form) form.ariaBusy = "false";
    document.body.ariaBusy = String(--sending > 0);
  }
}

async function follow(answer, form) {
  if (answer.problem && !answer.go) return showProblem(answer, form);
  if (answer.declined) return say(answer);
  if (answer.closed) return showClosed();
  if (answer.result !== undefined) {
    const place = document.getElementById(form.dataset.result);
    place.innerHTML = answer.result;
    return decorate(place);
  }
  if (form && !answer.again) delete form.dataset.typed;
  delete document.getElementById(form?.dataset.with)?.dataset.typed;
  all("form[data-stale-after-a-change]").forEach(clearResult);
  if (answer.go) {
    sessionStorage.answer = JSON.stringify(answer);
    location.assign(answer.go);
    return new Promise(() => {});
  }
  await reload(true);
  if (answer.again && form.isConnected) await follow(await post(form.getAttribute("action"), new FormData(form)), form);
  say(answer);
}

function clearResult(form) {
  document.getElementById(form?.dataset.result)?.replaceChildren();
}

async function upload(address, files) {
  const problems = [];
  let last = {}, go, taken = 0, secret = false;
  const askBeforeLeaving = event => event.preventDefault(); // leaving the page would drop the other files
  if (files.length > 1) addEventListener("beforeunload", askBeforeLeaving);
  for (const [index, file] of files.entries()) {
    if (files.length > 1) say({ said: `Taking page ${index + 1} of ${files.length}…` });
    const body = new FormData();
    body.set("page", file);
    body.set("saved", file.lastModified);
    body.set("more", index < files.length - 1 ? "yes" : "");
    const answer = await post(address, body);
    secret ||= answer.secret;
    if (answer.problem) problems.push(answer.problem);
    else [last, go, address, taken] = [answer, go ?? answer.go, answer.rest ?? address, taken + 1];
  }
  removeEventListener("beforeunload", askBeforeLeaving);
  const said = taken > 1 ? `${taken} pages are in.` : last.said;
  if (problems.length) say({ said });
  return { said, go, secret, field: "page", problem: problems.slice(0, 3).join(" ") };
}

// By the second click of a double click, another button may lie under the pointer.
document.addEventListener("click", event => {
  if (event.detail < 2 || !event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

// A key that is held down repeats, and would press whichever button gets the focus next.
document.addEventListener("keydown", event => {
  if (event.repeat && event.key === "Enter" && !event.target.matches("textarea")) event.preventDefault();
});

document.addEventListener("submit", event => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  const body = new FormData(form, event.submitter);
  // What has been typed in the other form is saved along with this one.
  for (const pair of new FormData(document.getElementById(form.dataset.with) ?? undefined)) body.append(...pair);
  send(form, () => post(event.submitter?.getAttribute("formaction") ?? form.getAttribute("action"), body));
});

document.addEventListener("paste", ({ target }) => {
  if (target.matches("[data-send-on-paste]")) setTimeout(() => target.form.requestSubmit());
});

// The time of one player's message must not pass for that of the next player's.
document.addEventListener("change", ({ target }) => {
  if (target.name === "sender" && target.form.elements.sent) target.form.elements.sent.value = "";
});

document.addEventListener("change", ({ target }) => {
  if (target.type !== "file" || !target.files.length) return;
  const files = [...target.files];
  target.value = "";
  send(target.form, () => upload(target.form.getAttribute("action"), files));
});

const carriesFiles = event => event.dataTransfer.types.includes("Files");
document.addEventListener("dragover", event => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
document.addEventListener("drop", event => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  const form = document.querySelector("[data-upload]"), files = [...event.dataTransfer.files];
  send(form, () => upload(form?.getAttribute("action") ?? page().dataset.pages, files));
});

// Saying what happened

// While secrets are hidden, the GM still learns whether the click worked.
function worded({ said, problem, secret }) {
  const words = make("span", { textContent: problem || said, className: secret ? "secret" : "" });
  const instead = problem ? "That didn't work. Show the secrets to see why." : "Done.";
  return secret ? [words, make("span", { textContent: instead, className: "when-hidden" })] : [words];
}

function say(answer) {
  const { said, problem, secret, undo, redo, stays } = answer;
  clearTimeout(toastTimer);
  toast.replaceChildren();
  if (!said && !problem) return;
  const line = make("div", { className: problem ? "failed" : secret ? "sealed" : "" });
  line.append(...worded(answer));
  if (undo || redo) {
    const onclick = () => send(null, () => post(undo ?? redo));
    line.append(make("button", { textContent: undo ? "Undo" : "Redo", className: "link", onclick }));
  }
  toast.append(line);
  if (stays) line.append(make("button", { textContent: "Close", className: "link", onclick: () => say({}) }));
  else toastTimer = setTimeout(() => toast.matches(":hover, :focus-within") || toast.replaceChildren(), TOAST_MS);
}

function showProblem(answer, form) {
  answer.secret ||= Boolean(form?.closest(".secret"));
  if (!form?.isConnected || form.matches(".inline, header *")) return say(answer);
  const named = name => all("[name]", form).find(each => each.name === name);
  const field = named(answer.field), note = make("p", { id: "problem", className: "problem", role: "alert" });
  note.append(...worded(answer));
  if (answer.now !== undefined) named(`was:${answer.field}`).value = answer.now;
  if (field?.closest(".field")) {
    const fold = field.closest("details");
    if (fold) fold.open = true;
    field.closest(".field").append(note);
    field.ariaInvalid = "true";
    field.focus();
  } else {
    (form.querySelector(".save") ?? form).append(note);
  }
  note.scrollIntoView({ block: "nearest" });
}

function clearProblems() {
  all(".problem").forEach(note => note.remove());
  all("[aria-invalid]").forEach(field => field.removeAttribute("aria-invalid"));
}

function showClosed() {
  closed = true;
  const words = make("p", { className: "lead", textContent: "Everything is saved. You can close this tab." });
  page().replaceChildren(make("h1", { textContent: "The desk is closed" }), words);
}

// Keeping the page up to date, without losing what the GM is in the middle of

document.addEventListener("input", ({ target }) => {
  if (target.dataset.keep) localStorage[target.dataset.keep] = target.value;
  if (target.form && target.type !== "file") target.form.dataset.typed = "yes";
  clearResult(target.form);
});
addEventListener("storage", ({ key, newValue }) => { // the draft has changed in another tab
  for (const field of all("[data-keep]")) if (field.dataset.keep === key) field.value = newValue ?? "";
});
// A long form has a Save button, which is easily forgotten.
addEventListener("beforeunload", event => {
  if (document.querySelector("form[data-typed] .save")) event.preventDefault();
});
document.addEventListener("pointerdown", () => pressed = true);
for (const name of ["pointerup", "pointercancel"]) document.addEventListener(name, () => setTimeout(() => pressed = false));

// Selected text or an open list holds the news back, but only for a moment, as the GM may have walked away.
function inTheMiddle() {
  heldSince ||= Date.now();
  const isPicking = pressed || document.activeElement.matches("select") || !getSelection().isCollapsed;
  return sending || (isPicking && Date.now() - heldSince < PATIENCE_MS);
}

const CONTROLS = "a, button, input, select, textarea, summary";
const signature = it => [it.tagName, it.id, it.name, it.getAttribute("href"), it.form?.id, it.matches("button, summary") && it.textContent].join();
// Once the next day has opened, yesterday's form would still write to yesterday.
const purpose = form => `${form.getAttribute("id")} ${form.getAttribute("action")}`;

async function reload(asked) {
  const turn = ++loads;
  const response = await fetch(location.href);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const next = fresh.getElementById("page");
  if (turn !== loads || !next || (!asked && inTheMiddle())) return;
  heldSince = 0;
  if (response.redirected) history.replaceState(null, "", response.url);
  const old = page(), focused = document.activeElement, hadFocus = old.contains(focused);
  const caret = [focused.selectionStart, focused.selectionEnd];
  const place = hadFocus && focused.closest("details[id], section[id]")?.id;
  const same = !response.redirected;
  for (const fold of same ? all("details[id]", old) : []) fresh.getElementById(fold.id)?.toggleAttribute("open", fold.open);
  const kept = all("form[id][data-typed], form[id]:has(.problem), form[id]:has([role=status] > *)", old)
    .filter(form => !form.querySelector("[data-keep]")); // such a field is kept by itself, while it is for the same post
  for (const field of all("[data-keep]", old)) all("[data-keep]", next).find(each => each.dataset.keep === field.dataset.keep)?.replaceWith(field);
  // A part that loads later keeps its old look until then, but can't be used.
  for (const part of all("[data-later]", next)) {
    const before = all("[data-later]", old).find(each => each.id === part.id);
    if (before) part.replaceWith(Object.assign(before, { inert: true }));
  }
  for (const form of kept) all("form[id]", next).find(each => purpose(each) === purpose(form))?.replaceWith(form);
  // A refusal must outlast its form, or the GM would take the click to have worked.
  const refusal = old.querySelector("#problem");
  old.replaceWith(next);
  if (refusal) say({ problem: refusal.firstChild.textContent, secret: Boolean(refusal.querySelector(".secret")), stays: true });
  document.title = fresh.title;
  decorate(next);
  loadLaterParts();
  pollLater();
  if (!hadFocus) return;
  const again = focused.isConnected ? focused : all(CONTROLS, next).find(each => signature(each) === signature(focused));
  const target = again ?? document.getElementById(place) ?? document.getElementById("main");
  if (!again) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  if (again && caret[0] != null) again.setSelectionRange?.(...caret);
}

function loadLaterParts() {
  const turn = loads;
  all("[data-later]").forEach(async part => {
    const response = await fetch(part.dataset.later, { headers: { Accept: "application/json" } }).catch(() => null);
    const html = await response?.text();
    if (turn !== loads || !response) return;
    if (!response.ok) part.replaceChildren(make("p", { className: "notice alarm", textContent: JSON.parse(html).problem }));
    else if (laterHtml.get(part) !== html) part.innerHTML = html;
    laterHtml.set(part, html);
    part.inert = false;
    decorate(part);
  });
}

async function poll() {
  const { state, version, staleAt } = page().dataset;
  if (state && !closed) {
    try {
      const hidings = secretsSwitched, response = await fetch(state, { headers: { Accept: "application/json" } });
      if (await tookNewKey(response)) return poll();
      const now = await response.json();
      Object.assign(offline, { hidden: !now.problem, textContent: now.problem ?? "" });
      if (!now.problem && hidings === secretsSwitched && !switching) document.documentElement.classList.toggle("no-secrets", now.hidden);
      const isStale = String(now.version) !== version || (staleAt && new Date(staleAt) <= Date.now());
      if (!now.problem && isStale && !inTheMiddle()) await reload(false);
    } catch {
      Object.assign(offline, { hidden: closed, textContent: NOT_RUNNING });
    }
  }
  pollLater();
}

function pollLater() {
  clearTimeout(pollTimer);
  pollTimer = setTimeout(poll, page().dataset.busy ? BUSY_POLL_MS : POLL_MS);
}

// A browser slows the timers of a tab that is behind the forum's.
document.addEventListener("visibilitychange", () => document.hidden || poll());

// Secrets, copying and clocks

let secretsSwitched = 0, switching = 0;
const otherTabs = new BroadcastChannel("secrets");
otherTabs.onmessage = ({ data }) => {
  secretsSwitched++;
  document.documentElement.classList.toggle("no-secrets", data);
};

async function hideSecrets(hidden) {
  const button = document.getElementById("secrets");
  if (!button) return;
  document.documentElement.classList.toggle("no-secrets", hidden);
  switching++;
  await post(button.dataset.action, new URLSearchParams({ hidden: hidden ? "yes" : "no" }));
  otherTabs.postMessage(hidden);
  secretsSwitched++;
  switching--;
}

async function copy(button) {
  const { copy: text, gap } = button.dataset;
  try {
    const story = button.dataset.story && (document.getElementById(button.dataset.story).value.trim() || button.dataset.kept);
    await navigator.clipboard.writeText(story ? text.replace(gap, () => story) : gap ? text.replace(`${gap}\n\n`, "") : text);
  } catch {
    return say({ problem: "Nothing was copied. Allow this page to use the clipboard, and try again." });
  }
  copied.add(button.id + text);
  button.classList.add("copied");
  const { to, tick } = button.dataset;
  if (tick) post(page().dataset.copied, new URLSearchParams({ ids: tick }));
  say(to ? { said: `Copied. Send it to ${to} alone.`, secret: true } : { said: "Copied. Paste it in the thread." });
}

document.addEventListener("click", event => {
  const clicked = what => event.target.closest(what);
  if (clicked("#secrets")) hideSecrets(!document.documentElement.classList.contains("no-secrets"));
  if (clicked("[data-copy]")) copy(clicked("[data-copy]"));
  if (clicked("a[href^='#']")) document.querySelector(`details${clicked("a").hash}`)?.toggleAttribute("open", true);
  if (clicked("#bookmarklet")) {
    event.preventDefault();
    say({ said: "Drag it to your bookmarks bar, or right-click it and bookmark it. Then click it on the forum." });
  }
});
document.addEventListener("keydown", event => event.key === "Escape" && !document.querySelector("dialog[open]") && hideSecrets(true));

function tick() {
  for (const clock of all("[data-until]")) {
    const minutes = Math.floor((new Date(clock.dataset.until) - Date.now()) / 60000);
    const parts = [[Math.floor(minutes / 1440), "d"], [Math.floor(minutes / 60) % 24, "h"], [minutes % 60, "min"]];
    const left = parts.filter(([amount]) => amount).map(part => part.join(" ")).join(" ") || "Under a minute";
    clock.textContent = minutes < 0 ? "The deadline has passed" : `${left} left`;
    clock.classList.toggle("soon", minutes < 60);
  }
}

const LOCAL_TIME = new Intl.DateTimeFormat("en-GB", {
  weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", timeZoneName: "short",
});

function decorate(part) {
  for (const time of all("time[data-local]", part)) time.textContent = LOCAL_TIME.format(new Date(time.dateTime));
  for (const field of all("[data-own-zone]", part)) field.value ||= LOCAL_TIME.resolvedOptions().timeZone;
  for (const field of all("[data-keep]", part)) field.value ||= localStorage[field.dataset.keep] ?? "";
  for (const button of all("[data-copy]", part)) button.classList.toggle("copied", "ticked" in button.dataset || copied.has(button.id + button.dataset.copy));
  tick();
}

decorate(document);
say(JSON.parse(sessionStorage.answer ?? "{}"));
sessionStorage.removeItem("answer");
loadLaterParts();
setInterval(tick, TICK_MS);
setInterval(loadLaterParts, LATER_MS);
setTimeout(poll, BUSY_POLL_MS);
