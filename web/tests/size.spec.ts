import { expect, test } from "@playwright/test";
import { readFileSync } from "node:fs";
import { brotliCompressSync, constants } from "node:zlib";

test("the WebAssembly is under 1.5 MB compressed", () => {
  const module = readFileSync(new URL("../wasm/pkg/llconv_wasm_bg.wasm", import.meta.url));
  const compressed = brotliCompressSync(module, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } });
  expect(compressed.length).toBeLessThan(1_500_000);
});
