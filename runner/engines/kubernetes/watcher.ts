import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { KubernetesListObject, KubernetesObject, V1Job, V1Pod } from "@kubernetes/client-node";
import { Watch } from "../../bundled/kubernetes.js";
import { abortable } from "../sandbox.js";
import { type Cluster, withTimeout } from "./cluster.js";

/** Our Jobs and their pods as they are now, from one watch on each kind, however many there are. */
export class Watcher {
  readonly jobs = new Map<string, V1Job>();
  readonly pods = new Map<string, V1Pod>();
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly closing = new AbortController();

  private constructor(private readonly cluster: Cluster) {}

  static async open(cluster: Cluster): Promise<Watcher> {
    const watcher = new Watcher(cluster);
    const { namespace, labelSelector, batch, core } = cluster;
    const ours = { namespace, labelSelector };
    try {
      await watcher.follow(`/apis/batch/v1/namespaces/${namespace}/jobs`, watcher.jobs, () =>
        batch.listNamespacedJob(ours),
      );
      await watcher.follow(`/api/v1/namespaces/${namespace}/pods`, watcher.pods, () => core.listNamespacedPod(ours));
    } catch (error) {
      watcher.close();
      throw error;
    }
    return watcher;
  }

  /** Calls `check` after every change, and every second, until it returns a value. */
  async until<T>(check: () => T | undefined | false | Promise<T | undefined>, signal: AbortSignal): Promise<T> {
    for (;;) {
      signal.throwIfAborted();
      this.closing.signal.throwIfAborted();
      const result = await check();
      if (result) return result;
      const tick = setTimeout(() => this.changes.emit("change"), 1000);
      await once(this.changes, "change", { signal }).finally(() => clearTimeout(tick));
    }
  }

  close(): void {
    this.closing.abort();
  }

  /** Resolves after the first listing. Whenever the watch ends, for whatever reason, it lists and watches again. */
  private async follow<T extends KubernetesObject>(
    path: string,
    known: Map<string, T>,
    list: () => Promise<KubernetesListObject<T>>,
  ): Promise<void> {
    const { signal } = this.closing;
    const apply = (type: string, item: T): void => {
      if (type === "DELETED") known.delete(item.metadata?.name ?? "");
      else if (type === "ADDED" || type === "MODIFIED") known.set(item.metadata?.name ?? "", item);
      this.changes.emit("change");
    };
    const refresh = async (): Promise<string | undefined> => {
      const { items, metadata } = await withTimeout(list());
      known.clear();
      for (const item of items) apply("ADDED", item);
      return metadata?.resourceVersion;
    };
    const watch = async (resourceVersion: string | undefined): Promise<void> => {
      const query = { resourceVersion, labelSelector: this.cluster.labelSelector, timeoutSeconds: 300 };
      let request: Promise<AbortController> | undefined;
      const ended = new Promise((done) => {
        request = new Watch(this.cluster.config).watch(path, query, apply, done).catch(() => new AbortController());
      });
      // A connection can drop without an error, so we set a time limit too, a little after the server's.
      await abortable(abortable(ended, signal), AbortSignal.timeout(330_000)).finally(() =>
        request?.then((each) => each.abort()),
      );
    };
    const loop = async (first: string | undefined): Promise<void> => {
      await watch(first).catch(() => {});
      while (!signal.aborted)
        await sleep(1000, undefined, { signal })
          .then(refresh)
          .then(watch)
          .catch(() => {});
    };
    void loop(await refresh());
  }
}
