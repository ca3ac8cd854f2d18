/** Makes the README's picture: the real extension and the `tiny` model, in `examples/shop`. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Editor } from "./editor.ts";
import { CONFIG, Machine, ROOT } from "./machine.ts";
import { until } from "./until.ts";

const machine = new Machine({
  "breadcrumbs.enabled": false,
  "editor.fontFamily": "DejaVu Sans Mono, monospace",
  "editor.minimap.enabled": false,
  "editor.cursorBlinking": "solid",
  "editor.stickyScroll.enabled": false,
  "window.commandCenter": false,
  "workbench.activityBar.location": "hidden",
  "workbench.colorTheme": "Dark Modern",
  "workbench.editor.enablePreview": false,
  "workbench.layoutControl.enabled": false,
});
const example = (name: string) => readFileSync(join(ROOT, "examples/shop", name), "utf8");

try {
  machine.install();
  machine.write(CONFIG, 'model = "tiny"\n');
  const page = await machine.start({ viewport: { width: 900, height: 370 }, deviceScaleFactor: 2 });
  const editor = new Editor(machine, page);
  await editor.ready();
  await editor.command("View: Close Primary Side Bar");
  for (const name of ["rates.py", "shipping.py"]) await editor.edit(`▮${example(name)}`, name);
  await editor.edit(`${example("cart.py")}\n\ndef total_quantity(items):▮\n`, "cart.py");
  // Let the server read the place, as it does while a person thinks.
  await page.waitForTimeout(3000);
  await editor.type("\n");
  await until(async () => (await editor.ghostText()).includes("return"));
  await editor.statusIs(/ ms$/);
  const top = (await page.locator(".part.editor").boundingBox())?.y ?? 0;
  await page.screenshot({ path: join(ROOT, "docs/screenshot.png"), clip: { x: 0, y: top, width: 900, height: 370 } });
} finally {
  await machine.stop();
}
