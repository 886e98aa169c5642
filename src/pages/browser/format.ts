const whole = new Intl.NumberFormat("en-US");
const short = new Intl.NumberFormat("en-US", {
  maximumFractionDigits: 3,
  maximumSignificantDigits: 3,
  roundingPriority: "morePrecision",
});

export function formatCount(count: number): string {
  return whole.format(count);
}

/** Three decimals at most, or as many as a small number needs. */
export function formatNumber(value: number): string {
  return short.format(value);
}

export function formatMean(mean: number): string {
  return mean !== 0 && Math.abs(mean) < 0.001 ? mean.toPrecision(3) : mean.toFixed(3);
}

/** An outcome or a status in words. */
export function inWords(name: string): string {
  return name.replaceAll("_", " ");
}
