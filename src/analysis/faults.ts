import { InputError, type Place, quoted } from "../../data/model/error.js";
import { suggest } from "../../data/model/nearest.js";
import type { Keys, Study } from "../../data/model/study.js";

/** Makes the errors that point at a key of the study. */
export class Faults {
  constructor(private readonly lineOf: Study["lineOf"] = () => undefined) {}

  place(keys: Keys): Place {
    return { file: "study.yaml", line: this.lineOf(keys) };
  }

  at(keys: Keys, problem: string, remedy: string): InputError {
    return new InputError(this.place(keys), problem, remedy);
  }

  /** Refuses a name that the data does not have. */
  check(keys: Keys, kind: string, name: string, known: Iterable<string>): void {
    const names = [...new Set(known)];
    if (!names.includes(name)) throw this.at(keys, `there is no ${kind} ${quoted(name)}.`, suggest(name, names));
  }
}
