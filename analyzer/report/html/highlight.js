// C source as lines of highlighted text. Only comments and strings are found for the whole file,
// since they may span lines; the rest is done for a line when it is shown.

const KEYWORDS = new Set(
  `alignas alignof asm auto bool break case char const constexpr continue
  default do double else enum extern false float for goto if inline int long nullptr register
  restrict return short signed sizeof static static_assert struct switch thread_local true typedef
  typeof union unsigned void volatile while _Alignas _Alignof _Atomic _Bool _Complex _Generic
  _Noreturn _Static_assert _Thread_local`.split(/\s+/),
);
const COMMENT_OR_STRING =
  /\/\*[^]*?(?:\*\/|$)|\/\/(?:[^\\\n]+|\\[^]?)*|"(?:[^"\\\n]+|\\[^])*"?|'(?:[^'\\\n]|\\.){1,10}'/g;
const WORD = /^\s*#\s*\w+|\.?\d[\w.]*|[A-Za-z_$][\w$]*/g;

// The index of the first item for which `isPast` holds, which it then does for all the rest.
function firstWhere(items, isPast) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

class SourceText {
  constructor(text) {
    this.text = text;
    this.starts = [0];
    for (let at = 0; (at = text.indexOf("\n", at) + 1) > 0;) this.starts.push(at);
    if (this.starts.at(-1) < text.length) this.starts.push(text.length + 1);
    this.lineCount = this.starts.length - 1;
    this.stretches = [];
    for (const match of text.matchAll(COMMENT_OR_STRING)) {
      this.stretches.push([match.index, match.index + match[0].length]);
    }
  }

  line(number) {
    return this.text.slice(this.starts[number - 1], this.starts[number] - 1);
  }

  lineAt(offset) {
    return firstWhere(this.starts, (start) => start > offset);
  }

  // The class of each UTF-16 unit of the line.
  classes(number) {
    const text = this.line(number);
    const start = this.starts[number - 1];
    const classes = new Array(text.length).fill("");
    for (const { 0: word, index } of text.matchAll(WORD)) {
      const kind =
        KEYWORDS.has(word) || word.includes("#") ? "keyword" : /^[.\d]/.test(word) ? "literal" : "";
      classes.fill(kind, index, index + word.length);
    }
    let next = firstWhere(this.stretches, ([, end]) => end > start);
    for (; this.stretches[next]?.[0] < start + text.length; next++) {
      const [from, to] = this.stretches[next];
      classes.fill(
        this.text[from] === "/" ? "comment" : "literal",
        Math.max(from - start, 0),
        to - start,
      );
    }
    for (const { index } of text.matchAll(CONTROLS)) classes[index] = "control";
    return classes;
  }
}

// Columns count characters, and JavaScript counts some characters twice.
function offsetOfColumn(text, column) {
  if (!/[\ud800-\udbff]/.test(text)) return column - 1;
  return [...text].slice(0, column - 1).join("").length;
}

// Calls `make(value, from, to)` for each run of equal values, and returns the results.
function mapRuns(values, from, to, make) {
  const made = [];
  while (from < to) {
    let end = from + 1;
    while (end < to && values[end] === values[from]) end++;
    made.push(make(values[from], from, end));
    from = end;
  }
  return made;
}
