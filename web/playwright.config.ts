import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  forbidOnly: true,
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: {
    baseURL: "http://127.0.0.1:4179/under/a/path/",
    launchOptions: {
      // Without it, the browser that `npx playwright install chromium` fetches.
      executablePath: process.env.CHROMIUM,
      args: ["--disable-quic"],
    },
  },
  webServer: { command: "vite preview --host 127.0.0.1 --port 4179 --strictPort --base /under/a/path/", port: 4179 },
});
