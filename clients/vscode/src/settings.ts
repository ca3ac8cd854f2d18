/** The user's own settings. A workspace may only exclude files: a cloned project must not choose a program or a model. */

import { ConfigurationTarget, workspace } from "vscode";
import { contributes } from "../package.json";

const SERVER_NAMES = contributes.configuration
  .filter((group) => group.title === "Server")
  .flatMap((group) => Object.keys(group.properties))
  .map((key) => key.replace("foretype.", ""));

export function read<T>(name: string): T | undefined {
  return workspace.getConfiguration("foretype").inspect<T>(name)?.globalValue;
}

export async function write(name: string, value: unknown): Promise<void> {
  await workspace.getConfiguration("foretype").update(name, value, ConfigurationTarget.Global);
}

/** Only those that the user has set: a default sent from here would override `config.toml`. */
export function forServer(): Record<string, unknown> {
  return Object.fromEntries(SERVER_NAMES.map((name) => [name, read(name)]).filter(([, value]) => value !== undefined));
}

export function disabledLanguages(): string[] {
  return read<string[]>("disabled_languages") ?? [];
}

/** The patterns of the workspace and of each of its folders. The server lets none of them cancel another. */
export function projectExclude(): string[] {
  const patterns = [undefined, ...(workspace.workspaceFolders ?? [])].flatMap((folder) => {
    const values = workspace.getConfiguration("foretype", folder).inspect<unknown>("exclude");
    return [values?.workspaceValue, values?.workspaceFolderValue].flat();
  });
  return [...new Set(patterns.filter((each) => typeof each === "string"))];
}
