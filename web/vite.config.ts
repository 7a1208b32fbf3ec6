import { defineConfig } from "vite";

export default defineConfig({
  // The folder works under any path of a host.
  base: "./",
  worker: { format: "es" },
  server: { fs: { allow: [".", "../examples"] } },
});
