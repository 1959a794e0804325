// What there is to test, read from the project's own data.
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";

const root = path.resolve(import.meta.dirname, "../..");
const read = (file: string) => readFileSync(path.join(root, file), "utf8");
const captures = (text: string, pattern: RegExp) =>
  Array.from(text.matchAll(pattern), (match) => match[1] ?? "");

export const LANGUAGES = readdirSync(path.join(root, "story/text")).map(
  (file) => path.parse(file).name,
);

export const TRACKS = read("lessons/course.toml")
  .split(/^\[/m)
  .slice(1)
  .map((part) => ({
    id: part.slice(0, part.indexOf("]")),
    lessons: captures(/^lessons = \[[^\]]*/m.exec(part)?.[0] ?? "", /"(.+?)"/g),
  }));

export const LESSONS = TRACKS.flatMap((track) => track.lessons);

export const SHOWCASES = ["eager-protocol", "eager-vs-cooperative", "dynamic-vs-static"];

/** A lesson's words, without their marks for code and emphasis. */
export function prose(lesson: string, language = "en") {
  const text = read(`lessons/${lesson}/${language}.md`).replace(/`|\*\*/g, "");
  const [head = "", ...sections] = text.split(/^## /m);
  const steps = sections
    .filter((section) => !section.startsWith("labels\n"))
    .map((section) => {
      const [, id = "", heading = ""] = /^(.+?): (.+)/.exec(section) ?? [];
      return { id, heading, asks: /^- /m.test(section) };
    });
  const [title = ""] = captures(head, /^# (.+)/gm);
  const [takeaway = ""] = captures(head, /^> (.+)/gm);
  return { title, takeaway, steps };
}

/** One of the page's own phrases. */
export function phrase(language: string, table: string, key: string, part = "core") {
  const lines = read(`story/text/${language}/${part}.toml`).split(`\n[${table}]\n`)[1] ?? "";
  const [found] = captures(lines, new RegExp(`^${key} = "(.+)"$`, "gm"));
  if (!found) throw new Error(`${language}/${part}.toml has no ${table}.${key}`);
  return found;
}

/** For each kind of panel, the last step that shows it in the first lesson that has it. */
export function stepsWithEachPanel() {
  const shown = (toml: string) => captures(/^show = .*/m.exec(toml)?.[0] ?? "", /"(.+?)"/g);
  const seen = new Set<string>();
  return LESSONS.flatMap((lesson) => {
    const [head = "", ...steps] = read(`lessons/${lesson}/lesson.toml`).split("[[steps]]");
    return steps.reverse().flatMap((toml) => {
      const panels = shown(/^show = /m.test(toml) ? toml : head).filter((panel) => !seen.has(panel));
      for (const panel of panels) seen.add(panel);
      const [step = ""] = captures(toml, /^id = "(.+)"/gm);
      return panels.length > 0 ? [{ lesson, step, panels }] : [];
    });
  });
}
