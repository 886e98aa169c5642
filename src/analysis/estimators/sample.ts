/** Values summed by cluster: all that the estimators need to know of them. No cluster is empty. */
export interface Sample {
  /** Each cluster's index in the study, its values' total weight, and their weighted sum. Unweighted values weigh 1. */
  clusters: readonly number[];
  weights: readonly number[];
  sums: readonly number[];
  count: number;
  totalWeight: number;
  /** Kish's effective number of values, which is `count` for equal weights. */
  effectiveCount: number;
  /** NaN when there is no value. */
  mean: number;
  /** The variance of the mean if the values were independent. NaN with fewer than two. */
  independentVariance: number;
  /** The largest size of any score behind the values. Rounding error is judged against it, so units do not matter. */
  magnitude: number;
  /** Set where the values are a judge's, corrected by a sample of labels. */
  labels?: Labels;
}

export interface Labels {
  /** False where a configuration has too few for an estimate. The sample then has no mean. */
  enough: boolean;
  /** What is added to the variance of the mean. */
  guard: number;
}

/** Each task's value by its index, or NaN where it has none. */
export type Values = Float64Array;

/** The clusters of some tasks in order, and the number of tasks in each. */
interface Grouping {
  tasks: Int32Array;
  clusterOf: Int32Array;
  clusters: number[];
  sizes: number[];
  /** For each of the tasks, the index of its cluster among these. */
  places: Int32Array;
}

/** Kept, since all the pairs of a leaderboard are on the same tasks. */
let latestGrouping: Grouping | undefined;

function groupingOf(tasks: Int32Array, clusterOf: Int32Array): Grouping {
  if (latestGrouping?.tasks === tasks && latestGrouping.clusterOf === clusterOf) return latestGrouping;
  const clusters: number[] = [];
  const sizes: number[] = [];
  const places = new Int32Array(tasks.length);
  for (let at = 0; at < tasks.length; at++) {
    const cluster = clusterOf[tasks[at] as number] as number;
    if (cluster === clusters.at(-1)) (sizes[sizes.length - 1] as number)++;
    else {
      clusters.push(cluster);
      sizes.push(1);
    }
    places[at] = clusters.length - 1;
  }
  latestGrouping = { tasks, clusterOf, clusters, sizes, places };
  return latestGrouping;
}

/**
 * The tasks' values, or with `minus` their paired differences: a task that either side lacks has none.
 * `tasks` must be ordered by cluster, and always in the same way, so that the sums repeat to the last bit.
 */
export function sampleOf(values: Values, tasks: Int32Array, clusterOf: Int32Array, minus?: Values): Sample {
  const all = groupingOf(tasks, clusterOf);
  const { places } = all;
  let { clusters, sizes } = all;
  let sums = new Array<number>(sizes.length);
  let count = 0;
  let sum = 0;
  let latestPlace = -1;
  let magnitude = 0;
  // Squares are taken about the first value, so that a large common offset does not cancel their digits.
  let origin = 0;
  let squares = 0;
  for (let at = 0; at < tasks.length; at++) {
    const task = tasks[at] as number;
    const place = places[at] as number;
    const own = values[task] as number;
    const other = minus === undefined ? 0 : (minus[task] as number);
    const value = own - other;
    if (Number.isNaN(value)) {
      if (sizes === all.sizes) sizes = sizes.slice();
      (sizes[place] as number)--;
      continue;
    }
    if (count++ === 0) origin = value;
    sum = (place === latestPlace ? sum : 0) + value;
    sums[place] = sum;
    latestPlace = place;
    squares += (value - origin) * (value - origin);
    // Comparing the result of `Math.abs` is slower for whole scores, which V8 then converts to integers.
    if (own > magnitude || -own > magnitude) magnitude = Math.abs(own);
    if (other > magnitude || -other > magnitude) magnitude = Math.abs(other);
  }
  if (count < tasks.length && sizes.includes(0)) {
    const hasValues = (_: number, index: number): boolean => sizes[index] !== 0;
    [clusters, sums, sizes] = [clusters.filter(hasValues), sums.filter(hasValues), sizes.filter(hasValues)];
  }
  let total = 0;
  for (let index = 0; index < sums.length; index++) total += sums[index] as number;
  const mean = total / count;
  squares = squares === 0 ? 0 : Math.max(0, squares - count * (mean - origin) ** 2);
  return equallyWeighted({ clusters, weights: sizes, sums, count, mean, magnitude }, squares);
}

/** Completes a sample whose values weigh 1 each. `squares` is the sum of their squared deviations from the mean. */
export function equallyWeighted(
  {
    clusters,
    weights,
    sums,
    count,
    mean,
    magnitude,
  }: Omit<Sample, "totalWeight" | "effectiveCount" | "independentVariance">,
  squares: number,
): Sample {
  const independentVariance = squares / (count - 1) / count;
  return {
    clusters,
    weights,
    sums,
    count,
    mean,
    magnitude,
    totalWeight: count,
    effectiveCount: count,
    independentVariance,
  };
}

/** Whether a value is so small that it is only the rounding error of summing equal scores in different orders. */
export const isRoundingError = (value: number, magnitude: number): boolean => Math.abs(value) <= 1e-12 * magnitude;

export function withoutRoundingError(value: number, magnitude: number): number {
  return isRoundingError(value, magnitude) ? 0 : value;
}

/** The mean without each cluster in turn, in the order of `sample.clusters`. Empty with fewer than two clusters. */
export function leaveOneClusterOut({ weights, sums, totalWeight, mean, magnitude }: Sample): number[] {
  if (sums.length < 2) return [];
  return sums.map((sum, index) =>
    withoutRoundingError((totalWeight * mean - sum) / (totalWeight - (weights[index] as number)), magnitude),
  );
}
