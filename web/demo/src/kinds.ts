// The kinds of file that the page opens, and what to do about those that it does not.

import type { Language } from "namebound";

/** A source is made of files of one kind. */
export interface Kind {
  language: Language;
  /** As it stands in a sentence. */
  name: string;
  /** The names by which the engine knows such a file. */
  names?: RegExp;
  /** How one of another name starts, `among` which names, and the ending that has it read. */
  content?: { start: RegExp; ending: string; among?: RegExp };
  /** Files that are read with it, and mean nothing without it. */
  companions?: RegExp;
  /** `alone` takes no second file, `flat` has no folders within, and `tree` keeps them. */
  layout: "alone" | "flat" | "tree";
}

/** Of two with as many files in a drop, the earlier is opened. */
export const KINDS: Kind[] = [
  {
    language: "python",
    name: "Python files",
    names: /\.pyi?$/,
    companions: /(^|\/)(\.gitignore|pyproject\.toml|setup\.cfg|pyvenv\.cfg)$/,
    layout: "tree",
  },
  {
    language: "sql",
    name: "a SQLite database",
    names: /\.(db3?|sqlite3?)$/i,
    content: { start: /^SQLite format 3/, ending: "" },
    companions: /-wal$/,
    layout: "alone",
  },
  {
    language: "sql",
    name: "SQL scripts",
    names: /\.(sql|ddl|psql|pgsql)$/i,
    content: {
      start: /^[ \t]*CREATE\s+TABLE\b/im,
      ending: ".sql",
      among: /^[^.]*$|\.(txt|dump|bak)$/i,
    },
    layout: "tree",
  },
  { language: "sql", name: "CSV files", names: /\.(csv|tsv|tab)$/i, layout: "flat" },
  {
    language: "shell",
    name: "exported manual pages",
    content: { start: /^\s*\{.*"kind": ?"utility"/, ending: "" },
    layout: "flat",
  },
];

/** Some of it holds for one tab only. */
const ADVICE: [RegExp, string, Language?][] = [
  [/\.(zip|gz|tgz|bz2|xz|zst|7z|rar|tar)$/i, "unpack it, and drop what is inside"],
  [/\.(xlsx?|xlsm|ods|numbers)$/i, "save each sheet as CSV, and drop those", "sql"],
  [/\.ipynb$/i, "export the notebook as a .py file, and drop that"],
  [/\.(json|jsonl|ndjson|parquet)$/i, "save its rows as CSV, and drop that", "sql"],
  [/-wal$/, "drop it with its database"],
];
const MANUAL_PAGE = /\.[1-9][a-z]*(\.gz)?$/;

/** What a visitor can do about a file of no kind, as a clause. */
export function adviceFor(path: string, language: Language): string {
  if (MANUAL_PAGE.test(path) && !/\.7z$/.test(path)) {
    const command = "namebound entities man:./PAGE --json --full > page.jsonl";
    return `a browser cannot read a manual page, so run \`${command}\` and drop that file`;
  }
  const read = KINDS.filter((kind) => kind.language === language).map(({ name }) => name);
  const general = `this tab opens ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(read)}`;
  const advice = ADVICE.find(([names, , tab = language]) => names.test(path) && tab === language);
  return advice?.[1] ?? general;
}

/** A file within a folder goes by its name alone, since a folder can hold thousands. */
export async function kindOf(path: string, file: File): Promise<Kind | undefined> {
  const named = KINDS.find(({ names }) => names?.test(path));
  if (named || (path.includes("/") && !path.endsWith(".jsonl"))) return named;
  const start = await textOf(file.slice(0, 1 << 16));
  return KINDS.find(
    ({ content }) => content?.start.test(start) && content.among?.test(path) !== false,
  );
}

export async function textOf(file: Blob): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  // PowerShell redirects output as UTF-16.
  return new TextDecoder(bytes[0] === 0xff ? "utf-16" : "utf-8").decode(bytes);
}
