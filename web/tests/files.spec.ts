/** The page gives the command's bytes and the command's words. */

import { expect } from "@playwright/test";
import { zipSync } from "fflate";

import { fixture, test } from "./bench";

const scalable = `define <vscale x 2 x i64> @widen(<vscale x 2 x i32> %v) {
  %wide = zext nneg <vscale x 2 x i32> %v to <vscale x 2 x i64>
  ret <vscale x 2 x i64> %wide
}`;

test("bitcode is downloaded as bitcode and as text", async ({ bench, page }) => {
  await bench.open("runtime.bc", fixture("programs/cxx_runtime.O2g@23.bc"));
  await expect(page.getByText("LLVM 23, as bitcode")).toBeVisible();
  expect((await bench.download()).subarray(0, 2).toString()).toBe("BC");
  await bench.choose("Target", "7");
  await bench.choose("Output", "text");
  expect((await bench.download()).toString()).toContain("!dbg");
  await page.getByLabel("Strip debug info").check();
  expect((await bench.download()).toString()).not.toContain("!dbg");
});

test("text as Windows saves it is downloaded, under an awkward name", async ({ bench }) => {
  await bench.open("-grüße $(exit 9) 'x'.ll", "\ufeffdefine ptr @f(ptr %p) {\r\n  ret ptr %p\r\n}");
  await bench.download();
  await bench.choose("Output", "text");
  expect((await bench.download()).toString()).toContain("define i8* @f");
  await bench.choose("Pointers", "opaque");
  expect((await bench.download()).toString()).toContain("define ptr @f");
});

test("an archive is downloaded whole, or one member of it", async ({ bench, page }) => {
  bench.write("c.o", fixture("programs/c_features.O2g@23.bc"));
  bench.write("old.o", fixture("programs/llvm_2_7@2.7.bc"));
  expect(bench.shell("ar rcS both.a c.o old.o").status).toBe(0);
  await bench.open("both.a");
  await page.getByRole("listbox").selectOption("old.o");
  await expect(page.getByText("LLVM 2.7, as bitcode")).toBeVisible();
  expect((await bench.download()).subarray(0, 2).toString()).toBe("BC");
  await bench.choose("Output", "container");
  expect((await bench.download()).subarray(0, 7).toString()).toBe("!<arch>");
});

test("a script is downloaded from an APK", async ({ bench, page }) => {
  const members = {
    "res/raw/a.bc": fixture("programs/llvm_2_7@3.0.bc"),
    "res/raw/b.bc": fixture("programs/llvm_2_7@3.2.bc"),
  };
  await bench.open("app.apk", zipSync({ ...members, "classes.dex": new Uint8Array(64) }));
  await expect(page.getByRole("listbox").getByRole("option")).toHaveCount(2);
  await page.getByRole("listbox").selectOption("res/raw/b.bc");
  await bench.choose("Target", "android-16");
  await bench.download();
  await expect(page.getByRole("option", { name: "The whole file" })).toHaveCount(0);
});

test("the strip says what the command says", async ({ bench, page }) => {
  await bench.open("scalable.ll", scalable);
  const survey = JSON.parse(bench.shell("llconv check scalable.ll --to all --json").stdout) as {
    rows: { releases: string[]; verdict: string }[];
  };
  const expected = survey.rows.flatMap(({ releases, verdict }) => releases.map((name) => `LLVM ${name}: ${verdict}`));
  await expect(page.getByRole("radio")).toHaveCount(expected.length);
  const labels = await page.getByRole("radio").evaluateAll((all) => all.map((radio) => radio.ariaLabel?.split(",")[0]));
  expect(labels).toEqual(expected);
  expect(new Set(survey.rows.map(({ verdict }) => verdict)).size).toBeGreaterThan(2);
});

for (const [name, content, place] of [
  ["cut.bc", fixture("programs/c_features.O2g@23.bc").subarray(0, 9000), /at bit \d+/],
  ["typo.ll", "define void @f() {\n  ret viod\n}\n", /typo\.ll:2:/],
] as const) {
  test(`${name} shows the command's message, and the next file opens`, async ({ bench, page }) => {
    await bench.open(name, content);
    const { status, stderr } = bench.shell(`llconv info ${name}`);
    expect([status, place.test(stderr)]).toEqual([1, true]);
    expect(await page.getByRole("alert").textContent()).toBe(stderr.trimEnd());
    await page.getByRole("button", { name: "Bitcode of LLVM 2.7" }).click();
    await expect(bench.pane("after")).toContainText("ModuleID");
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
}

test("a refusal shows the command's message, and another target works", async ({ bench, page }) => {
  await bench.open("scalable.ll", scalable);
  await page.getByRole("radio", { name: "LLVM 7: refused" }).check();
  await expect(page.locator(".verdict")).toContainText("scalable");
  const { status, stderr } = bench.shell(await bench.shownCommand());
  expect(status).toBe(3);
  expect(await page.getByRole("alert").textContent()).toBe(stderr.trimEnd());
  await expect(bench.pane("before")).toContainText("@widen");
  await bench.choose("Target", "17");
  await bench.download();
  await expect(page.getByRole("alert")).toHaveCount(0);
});
