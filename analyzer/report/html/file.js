// The view of one file: its source beside the chosen predicate.

const LEGEND = {
  met: "met",
  partial: "partly met",
  unmet: "unmet",
  planned: "needs tests",
  infeasible: "infeasible",
  excused: "excused",
};

function legend() {
  const unused = report.measured ? ["planned"] : ["met", "partial", "unmet"];
  return element(
    "div.legend",
    Object.entries(LEGEND)
      .filter(([state]) => !unused.includes(state))
      .map(([state, text]) => element(`span.clause.${state}`, { "data-letters": "" }, text)),
  );
}

// The predicate that an address names: one that starts on the line, or else one that reaches it.
function predicateAt(file, line, nth) {
  if (!line) return file.predicates.find(isGap) ?? file.predicates[0];
  const starting = file.predicates.filter((predicate) => predicate.line === line);
  return starting[nth - 1] ?? file.predicates.find((p) => p.line <= line && line <= p.endLine);
}

// Without its source, a file is shown as a list of its predicates.
function sourcelessListing(file) {
  return element(
    "div.listing",
    element(
      "div.sheet",
      note(
        "unknown",
        "No source",
        "This file has changed since it was read, or is gone, so its marks would be wrong.",
      ),
      table(predicateColumns(), file.predicates),
    ),
  );
}

class FileView {
  constructor(file) {
    this.file = file;
    const text = embedded(`source-${file.index}`);
    this.listing = text === undefined ? null : new Listing(file, text);
    this.title = element("span");
    this.position = element("span.faint", { role: "status" });
    this.aside = element("aside");
    this.node = element(
      "div.split",
      element(
        "div.tools",
        this.title,
        element("span.spacer"),
        this.listing && this.finder(),
        this.position,
        gapButton(-1, "Previous gap", "p"),
        gapButton(1, "Next gap", "n"),
      ),
      this.listing?.node ?? element("div.listing"),
      this.aside,
      legend(),
    );
  }

  finder() {
    const find = (input, skip) => {
      const number = /^:\d+$/.test(input.value) && Number(input.value.slice(1));
      const line = number || this.listing.find(input.value, skip);
      if (line && input.value) go({ file: this.file.path, line }, true);
      else this.listing.redraw();
    };
    return element("input", {
      type: "search",
      placeholder: "Find text or :line  /",
      "aria-label": "Find in this file",
      oninput: (event) => find(event.target, 0),
      onkeydown: (event) => event.key === "Enter" && find(event.target, 1),
    });
  }

  show(parameters) {
    const { file } = this;
    const asked = Math.max(Number.parseInt(parameters.line, 10) || 0, 0);
    this.chosen = predicateAt(file, asked, Number(parameters.nth) || 1);
    this.line = asked || (this.chosen?.line ?? 1);
    const tally = coverageOf(file.predicates)[criterion];
    this.title.replaceChildren(
      element(
        "span",
        element("b.mono", file.path),
        element(
          "span.faint",
          `  ${report.measured ? `${percent(tally)}, ` : ""}${tallyInWords(tally)}`,
        ),
      ),
    );
    const gaps = file.predicates.filter(isGap);
    const rank = gaps.indexOf(this.chosen) + 1;
    this.position.textContent = rank
      ? `Gap ${count(rank)} of ${count(gaps.length)}`
      : counted(gaps.length, "gap");
    this.aside.replaceChildren(
      element(
        "div",
        this.unmeasuredNotes(),
        this.chosen
          ? predicateDetail(this.chosen)
          : element(
              "p.faint",
              `No predicate ${report.partial ? "of this report " : ""}is on this line.`,
            ),
      ),
    );
    this.aside.scrollTop = 0;
    if (this.listing)
      this.listing.show(Math.min(this.line, this.listing.source.lineCount), this.chosen);
    else this.node.querySelector(".listing").replaceWith(sourcelessListing(file));
  }

  unmeasuredNotes() {
    return report.unmeasured
      .filter(
        (code) =>
          code.file === this.file.path &&
          (!code.last_line || (code.first_line <= this.line && this.line <= code.last_line)),
      )
      .map((code) =>
        note("unknown", "Unmeasured", code.function && `${code.function}: `, code.reason),
      );
  }
}
