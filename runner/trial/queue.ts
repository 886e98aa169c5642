import { setTimeout as sleep } from "node:timers/promises";
import { quoted, TrialbookError } from "../../data/model/error.js";
import { plural } from "../../data/model/plural.js";
import type { StoredRun } from "../../data/model/stored-run.js";
import type { PlannedTrial } from "../plan/trials.js";
import type { Tally } from "../progress.js";
import { Attempt } from "./attempt.js";
import type { Bench } from "./bench.js";

/** The pause before each further attempt, in seconds. */
const pauses = [1, 4];
const maxFailuresInARow = 10;

async function requireEngine({ engine, signal, study }: Bench): Promise<void> {
  for (let tries = 0; tries < 15; tries++) {
    if (await engine.alive()) return;
    study.log.progress("Waiting for the engine to answer again");
    await sleep(1000, undefined, { signal });
  }
  throw new TrialbookError(
    "the engine no longer answers.\nStart it, and run again: every finished trial is stored.",
    1,
  );
}

/** Tries a trial until it ends in anything but an infrastructure error, or there is no point in trying again. */
async function settle(bench: Bench, trial: PlannedTrial): Promise<StoredRun> {
  const { log } = bench.study;
  const name = `${trial.configuration.name} on ${quoted(trial.task.task)}, repeat ${trial.repeat}`;
  for (let tries = 0; ; tries++) {
    const { run, folder, retry } = await new Attempt(bench, trial).run();
    const pause = retry ? pauses[tries] : undefined;
    if (run.outcome === "agent_error") log.warn(`${name}: ${run.detail}. See ${folder}`);
    if (run.outcome === "infra_error") {
      log.warn(`${name}: ${run.detail}${run.cause ? ` (${run.cause})` : ""}.${pause ? " Trying again." : ""}`);
    }
    if (run.after && run.after.exit_code !== 0) log.warn(`${name}: the step after the agent failed. See ${folder}`);
    if (run.left_out.length > 0)
      log.warn(`${name}: ${plural(run.left_out.length, "artifact")} not kept. See ${folder}`);
    if (run.blocked.length > 0)
      log.info(
        `${name}: blocked ${run.blocked
          .slice(0, 5)
          .map(({ host }) => host)
          .join(", ")}`,
      );
    if (!pause) return run;
    await requireEngine(bench);
    await sleep(pause * 1000, undefined, { signal: bench.signal });
  }
}

/** Runs trials in their order, so many at once. An error that is not one trial's own goes to `abort`, and ends all. */
export async function runQueue(
  bench: Bench,
  trials: PlannedTrial[],
  { concurrency, tally, abort }: { concurrency: number; tally: Tally; abort(reason: unknown): void },
): Promise<void> {
  const started = performance.now();
  const seconds = (): number => (performance.now() - started) / 1000;
  const terminal = process.stderr.isTTY === true;
  const show = (): void => bench.study.log.progress(tally.line(seconds(), terminal));
  const ticker = setInterval(show, terminal ? 1000 : 60_000);
  const queue = trials.values();
  let failuresInARow = 0;
  const work = async (): Promise<void> => {
    for (const trial of queue) {
      // Trials that are under way may be hours into their work, so they are left to finish.
      if (bench.signal.aborted || failuresInARow >= maxFailuresInARow) return;
      tally.running++;
      show();
      const run = await settle(bench, trial).finally(() => tally.running--);
      tally.add(run.outcome, seconds());
      failuresInARow = run.outcome === "infra_error" && run.key_check?.result !== "found" ? failuresInARow + 1 : 0;
      show();
    }
  };
  await Promise.all(Array.from({ length: Math.min(concurrency, trials.length) }, () => work().catch(abort)));
  clearInterval(ticker);
  bench.study.log.progress(null);
  if (!bench.signal.aborted && tally.done < tally.total) {
    bench.study.log.warn(`stopped, because ${maxFailuresInARow} trials in a row ended in an infrastructure error.`);
  }
}
