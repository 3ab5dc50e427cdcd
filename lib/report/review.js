// The review of the missed names. Users' text reaches the page through textContent and value alone.
(() => {
  const { version, rows, decided } = JSON.parse(document.getElementById("review-data").textContent);
  const lines = [...document.querySelectorAll("#review tbody tr")];
  const store = `entaug-review-${version}`;
  const changes = stored(() => JSON.parse(localStorage.getItem(store))) || {};  // By row: [decision, target].
  let current = 0, isSaved = !Object.keys(changes).length;

  // A notebook's frame has no storage.
  function stored(action) {
    try { return action(); } catch { return null; }
  }

  const stateOf = (at) => changes[at] || [rows[at][3], rows[at][1]];
  const isDecided = (decision) => ["accepted", "rejected", "corrected"].includes(decision);

  function paint(at) {
    const [decision, target] = stateOf(at);
    lines[at].className = decision;
    lines[at].querySelector(".target").textContent = target;
    lines[at].querySelector(".decision").textContent = decision === "undecided" ? "" : decision;
  }

  function count() {
    const done = rows.filter((_, at) => isDecided(stateOf(at)[0])).length;
    document.getElementById("review-count").textContent = `${done} of ${rows.length} decided${isSaved ? "" : ", not saved"}`;
  }

  function go(at, options) {
    lines[current].tabIndex = -1;
    current = Math.max(0, Math.min(at, lines.length - 1));
    lines[current].tabIndex = 0;
    lines[current].focus(options);
  }

  function change(state, step) {
    if (state) changes[current] = state; else delete changes[current];
    stored(() => localStorage.setItem(store, JSON.stringify(changes)));
    isSaved = false;
    paint(current);
    count();
    go(current + step);
  }

  function correct() {
    const at = current, input = document.createElement("input");
    Object.assign(input, { value: stateOf(at)[1], maxLength: 500, ariaLabel: `The translation of ${rows[at][0]}` });
    lines[at].querySelector(".target").replaceChildren(input);
    const end = (text) => {
      input.onblur = null;
      current = at;
      if (text) change([text === rows[at][1] ? "accepted" : "corrected", text], 1);
      else { paint(at); go(at); }
    };
    const typed = () => input.value.trim().replace(/\s+/g, (space) => (space === "\u00a0" || space === "\u202f" ? space : " "));
    input.onblur = () => { if (document.hasFocus()) end(typed() === stateOf(at)[1] ? "" : typed()); };
    input.onkeydown = (event) => {
      if (!event.isComposing && ["Enter", "Escape"].includes(event.key)) {
        event.stopPropagation();
        end(event.key === "Enter" ? typed() : "");
      }
    };
    input.focus();
    input.select();
  }

  // With all earlier decisions too, so that it may also replace the output folder's own review.tsv.
  function file() {
    const all = new Map(decided.map((row) => [`${row[0]}\t${row[1]}`, row]));
    rows.forEach(([source, proposed, tag, before], at) => {
      const [decision, target] = stateOf(at), put = (text, own) => all.set(`${source}\t${text}`, [source, text, tag, own]);
      if (target !== proposed) put(proposed, "rejected");
      // Taking a correction back lets the corpus's translation in again.
      if (decision === "undecided" && before === "corrected") decided.filter((row) => row[0] === source && row[3] === "rejected").forEach((row) => put(row[1], decision));
      put(target, decision === "new" ? "" : decision === "accepted" && before === "corrected" ? before : decision);
    });
    const cell = (text) => text.replace(/[\t\r\n]+/g, " ").replace(/^(?='*[=+\-@"])/, "'");  // No formula for a spreadsheet.
    return [["source", "target", "tag", "decision"], ...all.values()].map((row) => `${row.map(cell).join("\t")}\n`).join("");
  }

  function save() {
    const href = URL.createObjectURL(new Blob([file()], { type: "text/tab-separated-values" }));
    Object.assign(document.createElement("a"), { href, download: "review.tsv" }).click();
    isSaved = true;
    count();
  }

  const down = () => go(current + 1), up = () => go(current - 1);
  const keys = {
    j: down, k: up, c: correct, s: save,
    a: () => change([stateOf(current)[1] === rows[current][1] ? "accepted" : "corrected", stateOf(current)[1]], 1),
    r: () => change(["rejected", rows[current][1]], 1),
    u: () => {
      // Deciding moves on, so on a row with no decision it is the one before that is meant.
      if (!isDecided(stateOf(current)[0]) && changes[current - 1]) go(current - 1);
      change(!changes[current] && isDecided(rows[current][3]) ? ["undecided", rows[current][1]] : null, 0);
    },
  };
  document.addEventListener("keydown", (event) => {
    const inList = event.target.closest("#review") ? { ArrowDown: down, ArrowUp: up, Enter: correct } : {};
    const action = inList[event.key] || (event.key.length === 1 && keys[event.key.toLowerCase()]);
    if (action && !event.target.matches("input") && !(event.ctrlKey || event.metaKey || event.altKey)) {
      event.preventDefault();
      action();
    }
  });
  lines.forEach((line, at) => {
    paint(at);
    line.addEventListener("click", (event) => {
      if (event.target.matches("input")) return;
      go(at, { preventScroll: true });
      keys[event.target.dataset.key]?.();
    });
  });
  document.getElementById("review-save").addEventListener("click", save);
  addEventListener("beforeunload", (event) => { if (!isSaved) event.preventDefault(); });
  go(0, { preventScroll: true });
  count();
})();
