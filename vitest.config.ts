import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** A test file that needs one of these says so in its name, as in `preview.site.test.ts`. Every other file is quick. */
const slowSuites = ["site", "install", "docker", "cluster"];

const suite = (name: string, include: string, exclude: string[] = []) => ({
  test: {
    name,
    include: [include],
    exclude,
    provide: { suite: name },
    // Importing the product afresh for each file would take longer than many files' tests.
    isolate: name !== "quick",
    restoreMocks: true,
    globalSetup: [
      ...(["site", "docker"].includes(name) ? ["test/support/chromium.ts"] : []),
      ...(name === "site" ? ["test/support/tex.ts"] : []),
    ],
    setupFiles: ["test/support/engines.ts", "test/support/after-each-file.ts"],
    // Guards against a hang, not measures of speed: many tests build a whole site or start containers.
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});

export default defineConfig({
  test: {
    globalSetup: ["test/support/compile.ts", "test/support/scratch.ts"],
    // The default leaves one core idle, which of two is half.
    maxWorkers: availableParallelism(),
    projects: [
      suite("quick", "test/**/*.test.ts", [`**/*.{${slowSuites}}.test.ts`]),
      ...slowSuites.map((name) => suite(name, `test/**/*.${name}.test.ts`)),
    ],
  },
});
