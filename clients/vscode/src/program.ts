/** Finds the server. */

import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";

const NAME = process.platform === "win32" ? "foretype.exe" : "foretype";

export function findProgram(setting: string | undefined): string {
  // An editor started from the desktop often lacks ~/.local/bin on its PATH.
  const folders = [...(process.env.PATH ?? "").split(delimiter), join(homedir(), ".local", "bin")];
  const candidates = setting ? [setting.replace(/^~(?=[/\\])/, homedir)] : folders.map((folder) => join(folder, NAME));
  // A relative path could lead into the workspace.
  const found = candidates.filter(isAbsolute).find(isProgram);
  if (found) return found;
  throw new Error(
    setting
      ? `foretype.path is not the full path of a program: ${setting}. Correct it, or clear it to search PATH.`
      : 'The server is not installed. Run "make install" in your clone of Foretype, then restart it here. ' +
          "If it is installed outside PATH, set foretype.path.",
  );
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
