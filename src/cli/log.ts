import type { Log } from "../../data/model/study.js";

const { stderr } = process;
const quietMs = 2000;
let lastLineAt = Date.now();
let waiting: NodeJS.Timeout | undefined;

function line(message: string): void {
  log.progress(null);
  stderr.write(`${message}\n`);
  lastLineAt = Date.now();
}

/** Progress is one line that redraws on a terminal. In a pipe it is a plain line, at most every two seconds. */
export const log: Log = {
  info: line,
  warn: (message) => line(`warning: ${message}`),
  progress(message) {
    clearTimeout(waiting);
    if (stderr.isTTY) stderr.write(`\r\x1b[K${message?.slice(0, (stderr.columns || 80) - 1) ?? ""}`);
    else if (message === null) return;
    else if (Date.now() - lastLineAt >= quietMs) line(message);
    else waiting = setTimeout(line, lastLineAt + quietMs - Date.now(), message).unref();
  },
};
