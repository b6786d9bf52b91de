// The files that a visitor drops or chooses.

/** By path. */
export type Picked = Map<string, File>;

/** Not worth listing: the engine would pass over them, and they can hold a million files. */
const SKIPPED = /(^|\/)(\.[^/]+|node_modules|__pycache__|site-packages)\//;

export function chosen(files: FileList): Picked {
  const all = Array.from(files, (file) => [file.webkitRelativePath || file.name, file] as const);
  return new Map(all.filter(([path]) => !SKIPPED.test(path.slice(path.indexOf("/") + 1))));
}

/** Must be called during the drop event, after which the browser empties `transfer`. */
export async function dropped(transfer: DataTransfer): Promise<Picked> {
  const entries = Array.from(transfer.items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return chosen(transfer.files);
  const picked: Picked = new Map();
  const visit = async (entry: FileSystemEntry): Promise<void> => {
    if (entry.isFile) {
      const file = new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
      picked.set(entry.fullPath.slice(1), await file);
    } else if (entries.includes(entry) || !SKIPPED.test(`${entry.name}/`)) {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const next = (): Promise<FileSystemEntry[]> =>
        new Promise((...settle) => reader.readEntries(...settle));
      for (let some; (some = await next()).length;) await Promise.all(some.map(visit));
    }
  };
  await Promise.all(entries.map(visit));
  return picked;
}
