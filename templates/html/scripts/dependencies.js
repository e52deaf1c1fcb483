// The tab of dependencies: vulnerabilities, packages, licences, and what the change brings.

/** @import { Child } from "./dom.js" */
/** @import { Dependencies, Package, Show, Vulnerability } from "./types.js" */
import { addressWith } from "./address.js";
import { unpack, unpackAll } from "./blocks.js";
import { element, link, webLink } from "./dom.js";
import { Explorer } from "./explorer.js";
import { searchBox, searchFor, segments, tally } from "./filters.js";
import { counted, grouped } from "./format.js";
import { fields, linkSection, tags } from "./parts.js";

const NO_LICENSE = "No licence stated";

/**
 * A row of any of the four lists.
 * @typedef {object} Entry
 * @property {string} title
 * @property {string} [subtitle]
 * @property {string} [severity]
 * @property {string[]} [tags]
 * @property {string} [key] Its name in the address, if it has a detail.
 * @property {() => Child[]} [detail]
 */

/**
 * @param {HTMLElement} root
 * @returns {Promise<Show>}
 */
export async function openDependencies(root) {
  /** @type {Dependencies} */
  const data = { ...(await unpack("dependencies")), packages: await unpackAll("packages") };
  const lists = [
    { value: "vulnerabilities", label: "Vulnerabilities", entries: vulnerabilityEntries(data) },
    { value: "packages", label: "Packages", entries: packageEntries(data) },
    { value: "licenses", label: "Licences", entries: licenseEntries(data) },
    { value: "changes", label: "Changes", entries: changeEntries(data) },
  ].filter(({ value, entries }) => entries.length > 0 || value === "packages");
  const choices = lists.map(({ value, label, entries }) => ({
    value,
    label,
    count: entries.length,
  }));
  const picker = segments("list", "List", choices);
  const all = lists.flatMap((list) => list.entries);
  /** @param {string | null} name */
  const listNamed = (name) => lists.find(({ value }) => value === name) ?? lists[0];

  const explorer = new Explorer(root, {
    label: "Dependencies",
    filters: [
      searchBox("Search dependencies"),
      { ...picker, show: (name) => picker.show(listNamed(name).value) },
    ],
    rowRems: 3.25,
    items(query) {
      const matches = searchFor(query);
      return listNamed(query.get("list")).entries.filter((entry) =>
        matches(entry.title, entry.subtitle, entry.severity, ...(entry.tags ?? [])),
      );
    },
    caption: (items) => `${grouped(items.length)} listed · ${data.findings}`,
    row: entryRow,
    isChosen: (entry, query) => entry.key === query.get("open"),
    async detail(query) {
      const key = query.get("open");
      const entry = all.find((entry) => entry.key === key);
      return entry && entryDetail(entry);
    },
    closed: { open: undefined },
  });
  return (query) => explorer.show(query);
}

/** @param {Entry} entry */
function entryRow(entry) {
  const { title, subtitle, key } = entry;
  const cells = [
    element(
      "span",
      "stack",
      element("span", "", title),
      subtitle && element("small", "", subtitle),
    ),
    tags(entry.tags),
    severityBadge(entry.severity),
  ];
  return key ? link(addressWith({ open: key }), "row", ...cells) : element("div", "row", ...cells);
}

/** @param {Entry} entry */
function entryDetail(entry) {
  const heading = element("h2", "", element("span", "", entry.title));
  return element("article", "", heading, tags(entry.tags), ...(entry.detail?.() ?? []));
}

/** @param {string | undefined} severity */
function severityBadge(severity) {
  return severity && element("span", `severity ${severity}`, severity);
}

/** @param {Package} found */
function packageKey({ purl, label }) {
  return purl ?? label;
}

/**
 * @param {string} heading
 * @param {{ key: string, title: string, remark: Child }[]} targets
 */
function entryLinks(heading, targets) {
  return linkSection(heading, targets, ({ key, title, remark }) =>
    link(addressWith({ open: key }), "", element("span", "", title), element("span", "", remark)),
  );
}

/**
 * @param {Dependencies} data
 * @returns {Entry[]}
 */
function vulnerabilityEntries({ vulnerabilities, packages }) {
  return vulnerabilities.map(({ id, severity, title, link: url, tags, affects }) => {
    const affected = affects.map(({ package: at, fix }) => {
      const { label, parent } = packages[at];
      const remarks = [fix && `fixed in ${fix}`, parent && `through ${parent}`];
      const remark = remarks.filter(Boolean).join(", ");
      return { key: packageKey(packages[at]), title: label, remark };
    });
    const labels = affected.map((target) => target.title).join(", ");
    return {
      key: id,
      title: id,
      subtitle: [labels, title].filter(Boolean).join(" · "),
      severity,
      tags,
      detail: () => [
        fields([
          ["Severity", severityBadge(severity)],
          ["Title", title],
          ["Advisory", webLink(url, url ?? "")],
        ]),
        entryLinks("Packages", affected),
      ],
    };
  });
}

/**
 * @param {Dependencies} data
 * @returns {Entry[]}
 */
function packageEntries({ vulnerabilities, packages }) {
  /** @type {Vulnerability[][]} */
  const findings = packages.map(() => []);
  for (const vulnerability of vulnerabilities) {
    for (const affected of vulnerability.affects) {
      findings[affected.package].push(vulnerability);
    }
  }
  return packages.map((found, at) => {
    const licenses = found.licenses?.join(", ") ?? NO_LICENSE;
    return {
      key: packageKey(found),
      title: found.label,
      subtitle: licenses,
      severity: found.severity,
      tags: found.tags,
      detail: () => [
        fields([
          ["Package URL", found.purl && element("code", "", found.purl)],
          ["Licence", licenses],
          ["Brought by", found.parent],
        ]),
        entryLinks(
          "Vulnerabilities",
          findings[at].map(({ id, severity }) => ({
            key: id,
            title: id,
            remark: severityBadge(severity),
          })),
        ),
      ],
    };
  });
}

/**
 * The most common first.
 * @param {Dependencies} data
 * @returns {Entry[]}
 */
function licenseEntries({ packages }) {
  /** @param {Package} found */
  const licensesOf = (found) => found.licenses ?? [NO_LICENSE];
  const licenses = tally(packages, licensesOf).sort((a, b) => (b.count ?? 0) - (a.count ?? 0));
  return licenses.map(({ value, count = 0 }) => ({
    key: `license:${value}`,
    title: value,
    subtitle: counted(count, "package"),
    detail() {
      const users = packages.filter((found) => licensesOf(found).includes(value));
      const targets = users.map((found) => ({
        key: packageKey(found),
        title: found.label,
        remark: tags(found.tags),
      }));
      return [entryLinks("Packages", targets)];
    },
  }));
}

/**
 * @param {Dependencies} data
 * @returns {Entry[]}
 */
function changeEntries({ changes }) {
  return changes.map(({ label, name }) => ({ title: name, tags: [label] }));
}
