// The tab of coverage: a tree of files, and the source of the chosen one.

/** @import { SourceView } from "./source.js" */
/** @import { TreeNode, TreeRow } from "./tree.js" */
/** @import { FileEntry, FileLines, Files, Show } from "./types.js" */
import { addressWith, numberIn } from "./address.js";
import { unpack, unpackItem } from "./blocks.js";
import { button, element, icon, link } from "./dom.js";
import { Explorer } from "./explorer.js";
import { menu, searchBox, searchFor, segments } from "./filters.js";
import { counted, fraction, grouped, percent } from "./format.js";
import { bar, tags } from "./parts.js";
import { sourceView } from "./source.js";
import { firstGapButton, gapStepper } from "./stepper.js";
import { buildTree, treeRows } from "./tree.js";

/** With up to this many files, every folder starts open. */
const FEW_FILES = 100;

/**
 * @param {HTMLElement} root
 * @returns {Promise<Show>}
 */
export async function openCoverage(root) {
  /** @type {Files} */
  const { files, perBlock, hasDiff } = await unpack("files");
  /** @type {Map<string, boolean>} Folders that were opened or closed by hand. */
  const toggled = new Map();
  /** @type {{ file: FileEntry, view: SourceView } | undefined} */
  let shown;
  let listed = files;

  /** @type {(file: FileEntry) => Promise<FileLines>} */
  const linesOf = async (file) => (await unpackItem("lines", files.indexOf(file), perBlock)) ?? {};

  /** @type {Explorer<TreeRow>} */
  const explorer = new Explorer(root, {
    label: "Files",
    filters: fileFilters(files),
    action: firstGapButton(files, linesOf),
    head: treeHead(),
    rowRems: 2.125,
    items(query) {
      listed = selectFiles(files, query);
      if (query.get("sort") === "missed") {
        return mostMissedFirst(listed);
      }
      const tree = buildTree(listed);
      return treeRows(tree, (folder, depth) => {
        const isAlone = depth === 0 && tree.children.size === 1;
        return toggled.get(folder.path) ?? (isAlone || listed.length <= FEW_FILES);
      });
    },
    caption: () => counted(listed.length, "file"),
    row: (row) =>
      treeRow(row, () => {
        toggled.set(row.node.path, !row.isOpen);
        explorer.refresh();
      }),
    isChosen: ({ node }) => node.file !== undefined && node.file === shown?.file,
    async detail(query) {
      const path = query.get("file");
      const file = files.find((entry) => entry.path === path);
      if (!file) {
        shown = undefined;
      } else if (file !== shown?.file) {
        const stepper = await gapStepper(files, file, linesOf);
        shown = { file, view: sourceView(file, await linesOf(file), stepper) };
        openFoldersAbove(file);
      }
      return shown?.view.element;
    },
    closed: { file: undefined, line: undefined },
  });

  /** @param {FileEntry} file */
  function openFoldersAbove({ path }) {
    for (const slash of path.matchAll(/\//g)) {
      toggled.set(path.slice(0, slash.index + 1), true);
    }
    explorer.refresh();
  }

  root.classList.toggle("has-diff", hasDiff);
  return async (query) => {
    await explorer.show(query);
    shown?.view.point(numberIn(query, "line"));
  };
}

/** @param {FileEntry[]} files */
function fileFilters(files) {
  const subsets = [
    { value: "", label: "All", count: files.length },
    { value: "changed", label: "Changed", count: files.filter((file) => file.isChanged).length },
    { value: "gaps", label: "To cover", count: files.filter((file) => file.hasGaps).length },
  ];
  const orders = [
    { value: "", label: "By folder" },
    { value: "missed", label: "Most uncovered first" },
  ];
  const offered = subsets.filter(({ count }) => count > 0);
  return [
    searchBox("Search files"),
    segments("only", "Files", offered),
    menu("sort", "Order", orders),
  ];
}

/**
 * @param {FileEntry[]} files
 * @param {URLSearchParams} query
 */
function selectFiles(files, query) {
  const matches = searchFor(query);
  const only = query.get("only");
  return files.filter(
    (file) =>
      matches(file.path) &&
      (only !== "changed" || file.isChanged) &&
      (only !== "gaps" || file.hasGaps),
  );
}

/**
 * @param {FileEntry[]} files
 * @returns {TreeRow[]}
 */
function mostMissedFirst(files) {
  const none = { covered: 0, total: 0 };
  const rows = files.map((file) => {
    const { path, lines = none, patch = none } = file;
    const node = { name: path, path, lines, patch, file, children: new Map() };
    return { node, depth: 0, isOpen: false };
  });
  return rows.sort((a, b) => missedLines(b.node) - missedLines(a.node));
}

/** @param {TreeNode} node */
function missedLines({ lines }) {
  return lines.total - lines.covered;
}

function treeHead() {
  return element(
    "div",
    "row head",
    element("span", "name", "File"),
    element("span", "figure wide patch", "Changed lines"),
    element("span", "figure wide", "Uncovered"),
    element("span", "figure wide", "Lines"),
    element("span", "share", "Coverage"),
  );
}

/**
 * @param {TreeRow} row
 * @param {() => void} toggle
 */
function treeRow({ node, depth, isOpen }, toggle) {
  const { name, path, lines, patch, file } = node;
  const isMeasured = lines.total > 0;
  const label = element(
    "span",
    "name",
    icon(file ? "file" : "chevron"),
    element("span", "", name),
    tags(file?.tags),
  );
  label.style.setProperty("--depth", String(depth));
  const patchClass = patch.covered < patch.total ? "figure wide patch short" : "figure wide patch";
  const cells = [
    label,
    element("span", patchClass, patch.total > 0 && fraction(patch)),
    element("span", "figure wide", isMeasured && grouped(missedLines(node))),
    element("span", "figure wide", isMeasured && grouped(lines.total)),
    element(
      "span",
      "share",
      element("small", "wide", file?.movement),
      isMeasured && bar(lines),
      element("span", "", isMeasured && percent(lines)),
    ),
  ];
  if (file) {
    return link(addressWith({ file: path, line: undefined }), "row", ...cells);
  }
  const folder = button("row", toggle, ...cells);
  folder.ariaExpanded = String(isOpen);
  return folder;
}
