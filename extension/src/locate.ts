/** Finding the ctxsim program. In an untrusted workspace, nothing that lies in the workspace counts. */

import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";

const WINDOWS = process.platform === "win32";
const ENVIRONMENTS = [".venv", "venv", "env"];
/** The server runs git and Python modules, which it finds by these. */
const SEARCH_VARIABLES = ["PATH", "PYTHONPATH"];

export interface Site {
  folders: string[];
  trusted: boolean;
}

export interface Search {
  tried: string[];
  found?: string;
}

export function locate(setting: string, site: Site): Search {
  const tried = candidates(setting, site).map((name) => (WINDOWS && !path.extname(name) ? `${name}.exe` : name));
  return { tried, found: tried.find((name) => isProgram(name) && isAllowed(name, site)) };
}

export function environment(site: Site): NodeJS.ProcessEnv {
  const entries = Object.entries(process.env).map(([name, value]) =>
    SEARCH_VARIABLES.includes(name.toUpperCase()) ? [name, allowed(value, site).join(path.delimiter)] : [name, value],
  );
  return Object.fromEntries(entries) as NodeJS.ProcessEnv;
}

function candidates(setting: string, site: Site): string[] {
  const onPath = (name: string) => allowed(process.env.PATH, site).map((folder) => path.resolve(folder, name));
  if (!setting) {
    const program = path.join(WINDOWS ? "Scripts" : "bin", "ctxsim");
    const own = site.folders.flatMap((folder) => ENVIRONMENTS.map((name) => path.join(folder, name, program)));
    return [...own, ...onPath("ctxsim")];
  }
  const named = setting.replace(/^~(?=[/\\])/, () => homedir()).replace(/^\$\{workspaceFolder\}/, ".");
  if (path.isAbsolute(named)) return [named];
  return path.basename(named) === named ? onPath(named) : site.folders.map((folder) => path.join(folder, named));
}

function allowed(searchPath: string | undefined, site: Site): string[] {
  return (searchPath ?? "").split(path.delimiter).filter((folder) => folder && isAllowed(folder, site));
}

function isAllowed(name: string, site: Site): boolean {
  if (site.trusted) return true;
  const folders = site.folders.flatMap((folder) => [folder, real(folder)]);
  const spellings = [name, real(path.dirname(name)), real(name)];
  return path.isAbsolute(name) && !spellings.some((one) => folders.some((folder) => isWithin(one, folder)));
}

function isWithin(name: string, folder: string): boolean {
  const relative = path.relative(folder, name);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

function real(name: string): string {
  try {
    return realpathSync.native(name);
  } catch {
    return name;
  }
}

function isProgram(name: string): boolean {
  try {
    accessSync(name, constants.X_OK);
    return statSync(name).isFile();
  } catch {
    return false;
  }
}
