import { TrialbookError } from "../../../data/model/error.js";
import type { BuildHandlers, BuildJob, BuildOutcome } from "./build-process.js";
import { FrameworkProcess } from "./process.js";

/** One Framework build. Create it early, since Framework takes seconds to load. */
export class FrameworkBuild {
  private loaderProblem: string | undefined;
  private readonly process = new FrameworkProcess<BuildHandlers>("build-process.js", {
    // The process is too short-lived to gain from the optimising compiler.
    execArgv: ["--no-opt"],
    onProblem: (message) => (this.loaderProblem ??= message),
  });

  async run(job: BuildJob): Promise<BuildOutcome> {
    const outcome = await this.process.call("build", job).finally(() => this.close());
    if (outcome.fault && this.loaderProblem) throw new TrialbookError(this.loaderProblem, 2);
    return outcome;
  }

  close(): Promise<void> {
    return this.process.close();
  }
}
