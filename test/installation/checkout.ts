/** A repository with the files of this one as they are now, and the tools that users have. */
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const root = join(import.meta.dirname, "../..");

/** npm tells its scripts of this project, which the user's own npm would not know. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^npm_(?:package|lifecycle|config_(?:local_)?prefix)/i.test(name),
  ),
);

function execute(cwd, command, words) {
  return execFileSync(command, words, {
    cwd,
    env,
    encoding: "utf8",
    stdio: "pipe",
  });
}

export const node = (cwd, ...words) => execute(cwd, process.execPath, words);
const git = (cwd, ...words) => execute(cwd, "git", words);

/** By its script, because on Windows `npm` is a file that only a shell can run. */
export function npm(cwd, ...words) {
  const script = env.npm_execpath;
  if (!script) throw new Error("run this with `npm run test:install`");
  return node(cwd, script, "--no-audit", "--no-fund", ...words);
}

export function checkOut(folder) {
  const listed = git(root, "ls-files", "-zco", "--exclude-standard");
  for (const file of listed.split("\0"))
    if (file && existsSync(join(root, file)))
      cpSync(join(root, file), join(folder, file));

  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  git(folder, "init", "--initial-branch=main");
  git(folder, "add", "--all");
  git(folder, ...author, "commit", "--no-gpg-sign", "--message=Copy");
}

export function newProject(folder) {
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
}
