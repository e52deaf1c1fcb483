// Files as a tree of folders, each with the sum of its coverage.
//
// A folder that holds only another folder shares its row: `src/main/java` is one step, not three.

/** @import { FileEntry, Ratio } from "./types.js" */

/**
 * @typedef {object} TreeNode
 * @property {string} name
 * @property {string} path
 * @property {Ratio} lines
 * @property {Ratio} patch
 * @property {Map<string, TreeNode>} children
 * @property {FileEntry} [file]
 */

/** @typedef {{ node: TreeNode, depth: number, isOpen: boolean }} TreeRow */

/** @param {FileEntry[]} files */
export function buildTree(files) {
  const root = emptyNode("", "");
  for (const file of files) {
    const names = file.path.split("/");
    let node = root;
    for (const [depth, name] of names.entries()) {
      // The slash keeps a folder apart from a file of the same name.
      const key = depth < names.length - 1 ? `${name}/` : name;
      const child = node.children.get(key) ?? emptyNode(key, node.path + key);
      node.children.set(key, child);
      addRatio(child.lines, file.lines);
      addRatio(child.patch, file.patch);
      node = child;
    }
    node.file = file;
  }
  return root;
}

/**
 * The rows in sight: within a folder, its folders and then its files.
 * @param {TreeNode} root
 * @param {(folder: TreeNode, depth: number) => boolean} isOpen
 */
export function treeRows(root, isOpen) {
  /** @type {TreeRow[]} */
  const rows = [];
  /** @type {(parent: TreeNode, depth: number) => void} */
  const addChildren = (parent, depth) => {
    const children = [...parent.children.values()].map(joinLoneFolders);
    children.sort((a, b) => Number(Boolean(a.file)) - Number(Boolean(b.file)));
    for (const node of children) {
      const row = { node, depth, isOpen: !node.file && isOpen(node, depth) };
      rows.push(row);
      if (row.isOpen) {
        addChildren(node, depth + 1);
      }
    }
  };
  addChildren(root, 0);
  return rows;
}

/** @param {TreeNode} folder */
function joinLoneFolders(folder) {
  let node = folder;
  while (node.children.size === 1) {
    const [only] = node.children.values();
    if (only.file) {
      break;
    }
    node = { ...only, name: node.name + only.name };
  }
  return node;
}

/**
 * @param {string} name
 * @param {string} path
 * @returns {TreeNode}
 */
function emptyNode(name, path) {
  const none = { covered: 0, total: 0 };
  return { name, path, lines: { ...none }, patch: { ...none }, children: new Map() };
}

/**
 * @param {Ratio} sum
 * @param {Ratio | undefined} ratio
 */
function addRatio(sum, ratio) {
  sum.covered += ratio?.covered ?? 0;
  sum.total += ratio?.total ?? 0;
}
