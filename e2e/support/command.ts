// The `partiscope` command, which runs the page's simulator natively.
import { execFile } from "node:child_process";
import { promisify } from "node:util";

interface Step {
  at: string;
  heading: string;
  caption: string;
  figures: Record<string, string[]>;
}

const run = promisify(execFile);

/** Builds the command, and gives its path. */
export async function buildCommand() {
  const build = ["build", "--locked", "--package=partiscope-cli", "--message-format=json-render-diagnostics"];
  const { stdout } = await run("cargo", build, { cwd: import.meta.dirname, maxBuffer: Infinity });
  const reports = stdout.trim().split("\n").map((line) => JSON.parse(line) as { executable?: string | null });
  const command = reports.find((report) => report.executable)?.executable;
  if (!command) throw new Error("cargo built no command");
  return command;
}

/** A lesson's steps, in the form that `Player.look` gives. */
export async function nativeSteps(command: string, lesson: string, language: string) {
  const options = ["run", "--lesson", lesson, "--steps", "--json", "--lang", language];
  const { stdout } = await run(command, options);
  return (JSON.parse(stdout) as Step[]).map(({ at, heading, caption, figures }) => ({
    clock: at,
    caption: `${heading}. ${caption}`,
    figures,
  }));
}
