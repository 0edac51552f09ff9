// Sends the open page to the desk as a form, which a forum's rules for scripts seldom forbid.
// It becomes one line, so each comment has a line of its own and each statement ends in a semicolon.
desk => {
  // Half a page would pass for a whole one, as the browser closes its tags.
  if (document.readyState === "loading") return alert("The page is still loading. Click again when it has finished.");
  // A page from the browser's cache, as after Back, is older than its loading. A service worker hides any transfer.
  const [load] = performance.getEntriesByType("navigation");
  const isCached = load?.type === "back_forward" || (load?.type === "navigate" && load.transferSize === 0 && !load.workerStart);
  if (isCached) return alert("Your browser may be showing an old copy of this page. Reload it, and click again.");
  const make = (tag, keys) => Object.assign(document.createElement(tag), keys);
  const form = make("form", { method: "post", action: desk, enctype: "multipart/form-data", target: "_blank", hidden: true });
  const from = "<!-- saved from url=(0000)" + location.href.split("#")[0] + " -->";
  // The byte order mark beats any other character set that the page declares.
  const page = new File(["\ufeff<!doctype html>", from, document.documentElement.outerHTML], "The page");
  const carried = new DataTransfer();
  carried.items.add(page);
  // The page is as old as its loading, however long its tab has been open.
  const saved = make("input", { name: "saved", value: Math.floor(performance.timeOrigin) });
  form.append(make("input", { type: "file", name: "page", files: carried.files }), saved);
  document.body.append(form);
  form.submit();
  setTimeout(() => form.remove(), 0);
}
