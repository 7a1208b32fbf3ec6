/** The page, and beside it the command with a folder to work in. `LLCONV` names the command. */

import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

const root = resolve(import.meta.dirname, "../..");
const command = resolve(process.env.LLCONV ?? join(root, "target/debug/llconv"));

export function fixture(name: string): Buffer {
  return readFileSync(join(root, "crates/llconv/tests/fixtures", name));
}

export class Bench {
  constructor(
    readonly page: Page,
    readonly folder: string,
  ) {
    mkdirSync(folder, { recursive: true });
  }

  write(name: string, content: Uint8Array | string): void {
    writeFileSync(join(this.folder, name), content);
  }

  async open(name: string, content?: Uint8Array | string): Promise<void> {
    if (content !== undefined) this.write(name, content);
    await this.page.getByLabel("Choose a file").setInputFiles(join(this.folder, name));
    await expect(this.page.getByRole("heading", { name, exact: true })).toBeVisible();
  }

  shell(line: string): { status: number | null; stdout: string; stderr: string } {
    const env = { ...process.env, PATH: `${dirname(command)}:${process.env.PATH ?? ""}` };
    return spawnSync("sh", ["-c", line], { cwd: this.folder, env, encoding: "utf8" });
  }

  async choose(label: string, value: string): Promise<void> {
    await this.page.getByRole("combobox", { name: label, exact: true }).selectOption(value);
  }

  pane(side: "before" | "after"): Locator {
    return this.page.locator(`.${side} .cm-content`);
  }

  async shownCommand(): Promise<string> {
    return (await this.page.locator(".download code").textContent()) ?? "";
  }

  /** The download must be, byte for byte, what the command that the page shows writes. */
  async download(): Promise<Buffer> {
    const started = this.page.waitForEvent("download");
    await this.page.getByRole("button", { name: /^Download/ }).click();
    const download = await started;
    const [bytes, line] = [readFileSync(await download.path()), await this.shownCommand()];
    const finished = this.shell(line);
    expect(finished.status, finished.stderr).toBe(0);
    const written = spawnSync("sh", ["-c", `set -- ${line}; shift $(($# - 1)); cat "$1"`], {
      cwd: this.folder,
      maxBuffer: Infinity,
    });
    expect(bytes.length).toBeGreaterThan(0);
    expect(bytes.equals(written.stdout), line).toBe(true);
    return bytes;
  }
}

/** Each test also shows that the page throws nothing, and asks only for its own files. */
export const test = base.extend<{ bench: Bench }>({
  bench: async ({ page, context, baseURL }, use, info) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      const isOwn =
        request.method() === "GET" && request.url().startsWith(baseURL ?? "?") && !request.url().includes("?");
      if (!isOwn && !request.url().startsWith("blob:")) faults.push(`${request.method()} ${request.url()}`);
    });
    await page.goto(".");
    await use(new Bench(page, info.outputPath("files")));
    expect(faults).toEqual([]);
  },
});
