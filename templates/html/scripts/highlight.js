// Colours comments, strings, numbers and keywords. It knows families of languages and no grammar,
// which is enough to read by. A file of an unknown kind stays plain.

/** @typedef {{ text: string, kind?: string }} Token */

const SLASH_COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const HASH_COMMENT = String.raw`(?<![$\w])#(?![{\[]).*`;
const DASH_COMMENT = "--.*";
const TRIPLE_QUOTED = `"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)`;
const DOUBLE_QUOTED = String.raw`"(?:\\.|[^"\\\n])*"`;
const SINGLE_QUOTED = String.raw`'(?:\\.|[^'\\\n])*'`;
const CHARACTER = String.raw`'(?:\\.|[^'\\\n])'`;
const BACK_QUOTED = "`(?:\\\\[^]|[^`\\\\])*`";

const LANGUAGE_FAMILIES = [
  {
    extensions: "js jsx mjs cjs ts tsx mts cts vue svelte go",
    comments: [SLASH_COMMENT],
    strings: [BACK_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED],
  },
  {
    extensions: "c h cc cpp cxx hh hpp m mm cs java kt kts scala swift rs zig",
    comments: [SLASH_COMMENT],
    strings: [TRIPLE_QUOTED, DOUBLE_QUOTED, CHARACTER],
  },
  {
    extensions: "dart groovy php sol",
    comments: [SLASH_COMMENT],
    strings: [TRIPLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED],
  },
  {
    extensions: "py pyi pyx rb rake ex exs pl pm t sh bash r jl",
    comments: [HASH_COMMENT],
    strings: [TRIPLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED],
  },
  { extensions: "lua sql", comments: [DASH_COMMENT], strings: [DOUBLE_QUOTED, SINGLE_QUOTED] },
];

const KEYWORDS = new Set(
  `abstract and as assert async await begin break case catch class const continue def default defer
  defmodule defp do elif else elsif end enum except export extends false False final finally fn for
  foreach from fun func function guard if impl implements import in instanceof interface is lambda
  let loop match mod mut namespace new nil None not null or override package pass private protected
  pub public raise rescue return self static struct super switch then this throw throws trait true
  True try typeof undefined unless use using val var void when where while with yield`.split(/\s+/),
);

/**
 * The tokens of each line.
 * @param {string} path
 * @param {string[]} lines
 * @returns {Token[][]}
 */
export function highlight(path, lines) {
  const extension = path.slice(path.lastIndexOf(".") + 1).toLowerCase();
  const family = LANGUAGE_FAMILIES.find(({ extensions }) =>
    extensions.split(" ").includes(extension),
  );
  if (!family) {
    return lines.map((text) => [{ text }]);
  }
  const comments = family.comments.join("|");
  const strings = family.strings.join("|");
  const pattern = new RegExp(String.raw`(${comments})|(${strings})|(\d[\w.]*)|\.?\w+`, "g");
  const source = lines.join("\n");
  /** @type {Token[][]} */
  const tokens = [[]];
  let done = 0;

  /**
   * @param {number} end
   * @param {string} [kind]
   */
  function takeUpTo(end, kind) {
    const [first, ...later] = source.slice(done, end).split("\n");
    tokens[tokens.length - 1].push({ text: first, kind });
    for (const text of later) {
      tokens.push([{ text, kind }]);
    }
    done = end;
  }

  for (const found of source.matchAll(pattern)) {
    const kind = kindOfToken(found);
    if (kind) {
      takeUpTo(found.index);
      takeUpTo(found.index + found[0].length, kind);
    }
  }
  takeUpTo(source.length);
  return tokens;
}

/** @param {string[]} found */
function kindOfToken([text, comment, string, number]) {
  if (comment) {
    return "comment";
  }
  if (string) {
    return "string";
  }
  if (number) {
    return "number";
  }
  return KEYWORDS.has(text) ? "keyword" : undefined;
}
