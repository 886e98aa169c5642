import { type Bounds, type GapInterval, gapInterval } from "./intervals.js";
import { type Sample, withoutRoundingError } from "./sample.js";
import { isThin } from "./spread.js";

export interface Gap extends GapInterval {
  difference: number | null;
  tasks: number;
  clusters: number;
  thin: boolean;
}

/** All that a table says of a sample of paired differences, but for its test. */
export function gapOf(sample: Sample, bounds: Bounds): Gap {
  const interval = gapInterval(sample, bounds);
  const difference = withoutRoundingError(sample.mean, sample.magnitude);
  // Field by field: a leaderboard makes many thousands of these, and spreading is slow.
  return {
    se_task: interval.se_task,
    se_cr1: interval.se_cr1,
    se_cr2: interval.se_cr2,
    df: interval.df,
    low: interval.low,
    high: interval.high,
    se_guarded: interval.se_guarded,
    mde: interval.mde,
    reason: sample.count === 0 ? "no scored task in common" : interval.reason,
    difference: Number.isFinite(difference) ? difference : null,
    tasks: sample.count,
    clusters: sample.clusters.length,
    thin: isThin(sample, interval.df),
  };
}
