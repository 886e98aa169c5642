import { execSync } from "node:child_process";

/**
 * Tests import the source, but the command line, the workers and the browser's scripts run from `dist/`. So every run
 * of vitest compiles first, however it was started. Types are checked by `tsc --noEmit`, in CI.
 */
export default function setup(project) {
  const build = "npm run --silent compile -- --noCheck && npm run --silent bundle-clients";
  const compile = () => void execSync(build, { cwd: project.config.root, stdio: "inherit" });
  compile();
  project.onTestsRerun(compile);
}
