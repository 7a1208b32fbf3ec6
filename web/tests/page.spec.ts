/** Using the page. */

import { expect } from "@playwright/test";

import { fixture, test } from "./bench";

/** Only the last function loses something on the way to LLVM 14. */
function manyFunctions(count: number): string {
  const plain = (_: unknown, index: number): string =>
    `define i32 @f${index}(ptr %p) {\n  %v = load i32, ptr %p\n  ret i32 %v\n}\n`;
  return `${Array.from({ length: count }, plain).join("")}define i64 @last(i32 %x) {\n  %y = zext nneg i32 %x to i64\n  ret i64 %y\n}\n`;
}

test("files are dropped, and text is pasted", async ({ bench, page, context }) => {
  const dataTransfer = await page.evaluateHandle(() => {
    const data = new DataTransfer();
    data.items.add(new File(["declare void @dropped(ptr)"], "dropped.ll"));
    return data;
  });
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await expect(bench.pane("after")).toContainText("declare void @dropped(i8*)");

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText("declare void @pasted(ptr)"));
  await page.getByLabel("Paste IR or a file").press("ControlOrMeta+v");
  await expect(bench.pane("after")).toContainText("declare void @pasted(i8*)");

  await page.getByRole("button", { name: "Copy the command" }).click();
  await expect(page.getByText("Copied.")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    "llconv convert pasted.ll --to=14 -o pasted.14.bc",
  );
});

test("changed lines are marked, and functions and losses are gone to", async ({ bench, page }) => {
  await bench.open("many.ll", manyFunctions(500));
  await expect(page.locator(".after .changed", { hasText: "@f0(i32* %p)" })).toBeVisible();
  await expect(page.locator(".after .changed", { hasText: "ret i32" })).toHaveCount(0);
  await expect(page.locator(".after .cm-gutterElement", { hasText: "+" }).first()).toBeVisible();
  await expect(page.locator(".after .tok-className", { hasText: "@f0" })).toBeVisible();

  await page.getByRole("combobox", { name: "Function or variable" }).fill("f250");
  await page.keyboard.press("Enter");
  await expect(bench.pane("after").getByText("@f250", { exact: true })).toBeInViewport();

  await page.locator(".after .cm-scroller").hover();
  await page.mouse.wheel(0, -100_000);
  await expect(bench.pane("before").getByText("@f0", { exact: true })).toBeInViewport();

  await page.locator(".verdict").getByRole("button", { name: "@last" }).click();
  await expect(bench.pane("before").getByText("nneg")).toBeInViewport();
});

test("work shows its progress, is cancelled, and starts again", async ({ bench, page }) => {
  await bench.open("many.ll", manyFunctions(20_000));
  const releases = page.getByRole("region", { name: "Releases" });
  await expect(releases.getByText(/Tried \d+ of 33/)).toBeVisible();
  await releases.getByRole("button", { name: "Cancel" }).click();
  await expect(releases.getByRole("status")).toHaveText("Cancelled.");
  await expect(bench.pane("after")).toContainText("@f0");
  await expect.poll(() => page.workers().length).toBe(0);
  await releases.getByRole("button", { name: "Start again" }).click();
  await expect(releases.getByRole("progressbar")).toBeVisible();
});

test("the keyboard reaches the releases and leaves the editors", async ({ bench, page }) => {
  for (let presses = 0; presses < 3; presses++) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.getByRole("radio", { name: "LLVM 14" }).focus();
  await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("heading", { name: "Translated for LLVM 15" })).toBeVisible();
  await bench.pane("before").focus();
  await page.keyboard.press("Tab");
  await expect(bench.pane("after")).toBeFocused();
});

test("text from a file stays text", async ({ bench, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const module = `source_filename = "${markup}"\ndefine i64 @"${markup}"(i32 %x) {\n  %y = zext nneg i32 %x to i64\n  ret i64 %y\n}\n`;
  await bench.open(`${markup}.ll`, module);
  await page
    .locator(".verdict")
    .getByRole("button", { name: `@${markup}` })
    .click();
  await expect(bench.pane("after")).toContainText(markup);
  await expect(page.locator(".before .cm-activeLineGutter")).toHaveText(/^4\s/);
  await expect(page.locator("img[src=x]")).toHaveCount(0);
});

test("it fits a phone, in light and in dark", async ({ bench, page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await bench.open("runtime.bc", fixture("programs/cxx_runtime.O2g@23.bc"));
  await expect(page.getByRole("radio")).toHaveCount(33);
  await expect(bench.pane("after")).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  const paper = (): Promise<string> => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  const light = await paper();
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await paper()).not.toBe(light);
});
