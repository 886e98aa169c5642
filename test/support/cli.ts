import { execFile } from "node:child_process";
import { join } from "node:path";
import { root } from "./files.js";

export const bin = join(root, "dist/src/cli/main.js");

/** Extra certificates double Node's start-up time, and tests reach only their own servers. */
export const quickStart = { NODE_EXTRA_CA_CERTS: undefined };

/** Runs the compiled command line as a user would. */
export function trialbook(args, { env = {}, cwd = root } = {}) {
  return new Promise((resolve) => {
    const options = { cwd, env: { ...process.env, ...quickStart, ...env }, maxBuffer: 1 << 28 };
    execFile(process.execPath, [bin, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });
}

/** A log that keeps what it is told. */
export function quietLog() {
  const warnings = [];
  const lines = [];
  return { warnings, lines, warn: (text) => warnings.push(text), info: (text) => lines.push(text), progress() {} };
}
