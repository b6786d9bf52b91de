// The Theme menu. A script in the page's head applies the stored choice before the first paint.

import { byId } from "./dom.ts";

export function connectTheme(): void {
  const menu = byId<HTMLSelectElement>("theme");
  const { dataset } = document.documentElement;
  menu.value = dataset.theme ?? "";
  menu.onchange = (): void => {
    dataset.theme = menu.value;
    try {
      localStorage.setItem("namebound theme", menu.value);
    } catch {
      // Where storage is refused, the choice lasts for this visit.
    }
  };
}
