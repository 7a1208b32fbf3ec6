import { expect, test } from "@playwright/test";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

test("the WebAssembly is under 1.5 MB compressed", () => {
  const module = readFileSync(new URL("../wasm/pkg/llconv_wasm_bg.wasm", import.meta.url));
  expect(gzipSync(module).length).toBeLessThan(1_500_000);
});
