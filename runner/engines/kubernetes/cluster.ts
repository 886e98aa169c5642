import { statSync } from "node:fs";
import { delimiter } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { messageOf, quoted, TrialbookError } from "../../../data/model/error.js";
import { suggest } from "../../../data/model/nearest.js";
import type { Study } from "../../../data/model/study.js";
import { BatchV1Api, CoreV1Api, KubeConfig, NetworkingV1Api } from "../../bundled/kubernetes.js";
import { parseIfJson } from "../../parse-json.js";
import { settingError } from "../../plan/study-path.js";
import { InfraError } from "../engine.js";
import { ownerLabel } from "../owner.js";
import { abortable } from "../sandbox.js";

export interface Cluster {
  config: KubeConfig;
  namespace: string;
  core: CoreV1Api;
  batch: BatchV1Api;
  networking: NetworkingV1Api;
  owner: string;
  /** Selects the resources that this command created for this study. */
  labelSelector: string;
}

/** How long to wait for a cluster that does not answer, or has no free capacity. */
export const maxWaitMs = 10 * 60_000;

/** As in kubectl, the first file to give a name or the current context wins. The client library lets the last one win. */
function mergeFiles(config: KubeConfig, files: string[]): void {
  const loaded = files.map((file) => {
    const each = new KubeConfig();
    each.loadFromFile(file);
    return each;
  });
  const firstOfEach = <T extends { name: string }>(items: T[]): T[] =>
    items.filter((item) => item === items.find(({ name }) => name === item.name));
  config.loadFromOptions({
    clusters: firstOfEach(loaded.flatMap((each) => each.clusters)),
    users: firstOfEach(loaded.flatMap((each) => each.users)),
    contexts: firstOfEach(loaded.flatMap((each) => each.contexts)),
    currentContext: loaded.find((each) => each.currentContext)?.currentContext,
  });
}

function loadConfig(): KubeConfig {
  const config = new KubeConfig();
  try {
    const files = (process.env.KUBECONFIG ?? "")
      .split(delimiter)
      .filter((file) => statSync(file, { throwIfNoEntry: false })?.size);
    if (files.length > 0) mergeFiles(config, files);
    else config.loadFromDefault();
    // With no kubeconfig at all, the client makes up one for localhost:8080.
    if (config.getCurrentContext() === "loaded-context") throw new Error("there is none");
    return config;
  } catch (error) {
    const remedy = "Set KUBECONFIG to your cluster's file, or run with --engine docker.";
    throw new TrialbookError(`no kubeconfig could be read (${messageOf(error).split("\n")[0]}).\n${remedy}`, 1);
  }
}

export function clusterOf(study: Study, owner: string): Cluster {
  const config = loadConfig();
  const { context = config.getCurrentContext() ?? "", namespace } = study.settings.run?.kubernetes ?? {};
  config.setCurrentContext(context);
  if (!config.getCurrentCluster()) {
    const names = config.getContexts().map(({ name }) => name);
    throw settingError(
      study,
      ["kubernetes", "context"],
      `your kubeconfig has no context ${quoted(context)}.`,
      suggest(context, names),
    );
  }
  return {
    config,
    namespace: namespace ?? config.getContextObject(context)?.namespace ?? "default",
    core: config.makeApiClient(CoreV1Api),
    batch: config.makeApiClient(BatchV1Api),
    networking: config.makeApiClient(NetworkingV1Api),
    owner,
    labelSelector: `${ownerLabel}=${owner}`,
  };
}

const thrownSchema = z.object({ code: z.number().optional().catch(undefined), body: z.string().catch("") });
const statusSchema = z.object({ message: z.string(), details: z.object({ kind: z.string().optional() }).nullish() });

interface ApiError {
  status: number | undefined;
  /** The server's own message, if it sent one. */
  message: string;
  /** The kind of resource that the error is about, such as `namespaces`. */
  kind: string | undefined;
}

export function apiErrorOf(error: unknown): ApiError {
  const { code, body = "" } = thrownSchema.safeParse(error).data ?? {};
  // A refused WebSocket throws an event, not an Error, and has its status only in its message.
  const own = statusSchema.safeParse(error).data?.message ?? String(error);
  const status = code ?? (Number(own.match(/server response: (\d+)/)?.[1]) || undefined);
  const { message = own, details } = statusSchema.safeParse(parseIfJson(body)).data ?? {};
  return { status, message, kind: details?.kind };
}

/** Throws for an error that would be the same if the request were sent again. */
export function throwIfPermanent(error: unknown): void {
  if (error instanceof InfraError || error instanceof TrialbookError) throw error;
  const { status, message, kind } = apiErrorOf(error);
  // A full quota has the same status and reason as a missing permission, so only the message tells them apart.
  if (/exceeded quota/.test(message)) return;
  if (status === 401 || status === 403 || (status === 404 && kind === "namespaces")) {
    const remedy = "Check your login and the namespace. docs/kubernetes.md has the role that is needed.";
    throw new TrialbookError(`the cluster refused a request: ${message}.\n${remedy}`, 1);
  }
  if (status === 422) throw new InfraError("the cluster refused the trial's settings", { cause: message, final: true });
}

export function withTimeout<T>(request: Promise<T>): Promise<T> {
  return abortable(request, AbortSignal.timeout(30_000));
}

/** Makes a request, and sends it again after a dropped connection, a busy server or a full quota. */
export async function withRetries<T>(request: () => Promise<T>, signal: AbortSignal): Promise<T> {
  const deadline = Date.now() + maxWaitMs;
  for (let pause = 250; ; pause = Math.min(2 * pause, 10_000)) {
    try {
      return await withTimeout(request());
    } catch (error) {
      throwIfPermanent(error);
      if (Date.now() > deadline)
        throw new InfraError("the cluster did not take a request", { cause: apiErrorOf(error).message });
    }
    await sleep(pause, undefined, { signal });
  }
}

/** For a request's `catch`, where this status means that the work is done already. */
export function ignoreStatus(status: 404 | 409): (error: unknown) => undefined {
  return (error) => {
    const found = apiErrorOf(error);
    if (found.status !== status || /quota/.test(found.message)) throw error;
  };
}
