import { PassThrough, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { V1Status } from "@kubernetes/client-node";
import { TrialbookError } from "../../../data/model/error.js";
import { Exec } from "../../bundled/kubernetes.js";
import type { Bytes } from "../../workspace/entries.js";
import { InfraError } from "../engine.js";
import { apiErrorOf, maxWaitMs, throwIfPermanent, withTimeout } from "./cluster.js";
import { endReasonOf, type Jobs, podLost } from "./jobs.js";
import { containerName } from "./manifests.js";

const maxSilenceMs = 120_000;

/** A script ran, and ended with an exit code other than 0. */
export class ScriptFailed extends Error {
  readonly exitCode: number;

  constructor({ message, details }: V1Status, stderr: string) {
    super(stderr.trim() || message);
    this.exitCode = Number(details?.causes?.find(({ reason }) => reason === "ExitCode")?.message);
  }
}

/** Runs shell scripts in one of our pods, through the API server. */
export class Pod {
  constructor(
    private readonly jobs: Jobs,
    private readonly name: string,
    private readonly signal: AbortSignal,
  ) {}

  /** Why the pod has ended, or undefined if it has not. */
  endReason(): string | undefined {
    return endReasonOf(this.jobs.watcher.pods.get(this.name));
  }

  private requireAlive(): void {
    this.signal.throwIfAborted();
    if (this.endReason()) throw podLost(this.jobs.watcher.pods.get(this.name));
  }

  /** A script's output, over one connection. The client library would buffer both directions without limit. */
  async *runOnce(script: string, args: string[], input?: Bytes): AsyncIterable<Buffer> {
    this.requireAlive();
    const { config, namespace } = this.jobs.cluster;
    const output = new PassThrough({ highWaterMark: 1 << 20 }).on("error", () => {});
    let [status, errors, lastActivity]: [V1Status | undefined, string, number] = [undefined, "", Date.now()];
    let socket: Awaited<ReturnType<Exec["exec"]>> | undefined;
    const sink = (write: (chunk: Buffer) => unknown): Writable =>
      new Writable({
        write(chunk, _, done) {
          lastActivity = Date.now();
          write(chunk);
          done();
        },
      });
    const stdout = sink((chunk) => output.write(chunk) || socket?.pause());
    const stderr = sink((chunk) => (errors = (errors + chunk).slice(-500)));
    const stdin = input && new PassThrough();
    const command = ["sh", "-c", script, "sh", ...args];
    const opening = new Exec(config).exec(
      namespace,
      this.name,
      containerName,
      command,
      stdout,
      stderr,
      stdin ?? null,
      false,
      (final) => {
        status = final;
        output.end();
      },
    );
    const open = await withTimeout(opening);
    socket = open;
    output.on("drain", () => open.resume());
    open.on("close", () => output.end());
    const watchdog = setInterval(() => {
      if (open.isPaused) lastActivity = Date.now();
      if (this.signal.aborted || this.endReason() || Date.now() - lastActivity > maxSilenceMs) open.terminate();
    }, 500);
    const feed = async (bytes: Bytes): Promise<void> => {
      if (open.protocol !== "v5.channel.k8s.io") {
        throw new TrialbookError(
          "this cluster cannot be sent files.\nUse Kubernetes 1.30 or later, with no proxy that alters WebSockets.",
          1,
        );
      }
      for await (const chunk of bytes) {
        // The first byte names the channel, and standard input is 0.
        if (await new Promise((sent) => open.send(Buffer.concat([Buffer.of(0), chunk]), sent))) return;
        lastActivity = Date.now();
      }
      stdin?.end();
    };
    try {
      if (input) feed(input).catch((error) => output.destroy(error));
      yield* output;
    } finally {
      clearInterval(watchdog);
      open.terminate();
    }
    const ending = status as V1Status | undefined;
    if (ending?.reason === "NonZeroExitCode") throw new ScriptFailed(ending, errors);
    if (ending?.status !== "Success") throw new Error(ending?.message ?? "the connection was dropped");
  }

  /** A script's output. After a dropped connection the script is run again, and told how many bytes were received. */
  async *runWithReconnects(
    script: string,
    args: (received: number) => string[],
    input?: Buffer,
  ): AsyncIterable<Buffer> {
    let [received, deadline] = [0, Date.now() + maxWaitMs];
    for (let pause = 100; ; pause = Math.min(2 * pause, 5000)) {
      try {
        for await (const chunk of this.runOnce(script, args(received), input && [input])) {
          received += chunk.length;
          [deadline, pause] = [Date.now() + maxWaitMs, 100];
          yield chunk;
        }
        return;
      } catch (error) {
        this.requireAlive();
        throwIfPermanent(error);
        if (Date.now() > deadline)
          throw new InfraError("the pod could not be reached", { cause: apiErrorOf(error).message });
      }
      await sleep(pause, undefined, { signal: this.signal });
    }
  }

  /** What a script prints, from where a dropped connection left off. */
  download(script: string, args: string[]): AsyncIterable<Buffer> {
    return this.runWithReconnects(`from=$1; shift; { ${script}\n} | tail -c "+$from"`, (received) => [
      String(received + 1),
      ...args,
    ]);
  }
}
