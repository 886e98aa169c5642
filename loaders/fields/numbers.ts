import { oneOf } from "../database.js";
import { type Fields, type Text, trimmed } from "./fields.js";
import { anyValue, isMissing, refuse } from "./values.js";

export const passWords = ["true", "t", "yes", "y", "pass", "passed", "correct", "success", "✓", "✔", "✔️", "✅"];
export const failWords = ["false", "f", "no", "n", "fail", "failed", "incorrect", "wrong", "failure", "✗", "✘", "❌"];

export interface NumberKind {
  /** A score may be a word or a percentage. An amount is never negative, and a count is whole too. */
  kind: "score" | "amount" | "count";
  /** For a score: its scorer's name, as SQL. */
  scorer?: string;
}

/** The digits, sign and marks of a number, without its unit and the spaces that group its digits. */
const bare = (sql: string): string =>
  `regexp_replace(replace(lower(${trimmed(sql)}), '−', '-'), '^(us)?\\$\\s*|\\s*(%|\\$|usd)$|[\u00a0\u202f’'']|(\\d) (\\d{3})', '\\3\\4', 'g')`;

/** `1,234` or `1.234`, where the mark may be either kind. */
const isAmbiguous = (sql: string, mark: string): string =>
  `regexp_full_match(${sql}, '[-+]?[1-9]\\d{0,2}[${mark}]\\d{3}')`;

/** The number that `sql` spells with this decimal mark, as text that casts; else null. */
function spelled(sql: string, decimal: string): string {
  const group = decimal === "." ? "," : ".";
  const pattern = `[-+]?((\\d+|[1-9]\\d{0,2}([${group}]\\d{3})+)([${decimal}]\\d*)?|[${decimal}]\\d+)(e[-+]?\\d+)?`;
  return `case when regexp_full_match(${sql}, '${pattern}') then replace(replace(${sql}, '${group}', ''), ',', '.') end`;
}

/** The column's decimal mark: the one stated, or the one that its unambiguous values use. */
async function decimalOf(fields: Fields, text: Text, kind: NumberKind["kind"]): Promise<string | undefined> {
  if (fields.sheet.decimal) return fields.sheet.decimal;
  const only = (mark: string, other: string): string =>
    `${spelled(bare("v"), mark)} is not null and ${spelled(bare("v"), other)} is null`;
  const found = await anyValue(fields, text.sql, {
    point: only(".", ","),
    comma: only(",", "."),
    unsureComma: isAmbiguous(bare("v"), ","),
    unsurePoint: isAmbiguous(bare("v"), "."),
  });
  if (found.point !== found.comma) return found.point ? "." : ",";
  if (kind === "count" && found.unsureComma !== found.unsurePoint) return found.unsureComma ? "." : ",";
  if (found.unsureComma || (found.unsurePoint && found.comma)) {
    const remedy = (): string =>
      'State the decimal mark beside the source\'s `path`: `decimal: ","` or `decimal: "."`.';
    await refuse(fields, text, isAmbiguous(bare(text.sql), ",."), ", where the mark may group thousands", remedy);
  }
  return undefined;
}

/** A number as people write it: `0,5`, `85%`, `$1,200.50`, `TRUE`, `NA`. */
export async function numberOf(fields: Fields, text: Text | undefined, { kind, scorer }: NumberKind): Promise<string> {
  if (!text) return "null";
  const fits = (sql: string): string =>
    `(isfinite(${sql})${kind === "score" ? "" : ` and ${sql} >= 0`}${kind === "count" ? ` and ${sql} = floor(${sql}) and ${sql} < 1e15` : ""})`;
  const cast = (sql: string): string => `try_cast(${sql} as double)`;
  const pointIsSafe = fields.sheet.decimal !== ",";
  const dotted = kind === "count" ? ` or contains(v, '.') and ${isAmbiguous("v", ".")}` : "";
  // Most costs and times differ, so finding the distinct ones would take longer than checking them all.
  const unusual = await fields.loading.db.hasRows(
    `from (select (${text.sql})::varchar as v from ${fields.from})
    where v is not null and (${fits(cast("v"))} is not true or contains(v, '_')${dotted})`,
  );
  // Adding zero turns -0 into 0.
  if (!unusual && pointIsSafe) return `(${text.sql}::double + 0)`;
  const decimal = await decimalOf(fields, text, kind);
  // On a scale that runs to 100, 85% is 85.
  const hundreds = Object.entries(fields.loading.study.settings.scorers).filter(([, { range }]) => range[1] === 100);
  const outOf100 = oneOf(
    scorer ?? "null",
    hundreds.map(([name]) => name),
  );
  const read = (sql: string): string => {
    const digits = decimal ? spelled("n", decimal) : `coalesce(${spelled("n", ".")}, ${spelled("n", ",")})`;
    const number = `[${digits} for n in [${bare(sql)}]][1]`;
    const word = `lower(${trimmed(sql)})`;
    if (kind !== "score") return `case when not contains(${sql}, '%') then ${cast(number)} end`;
    // The exponent keeps 85.1% exactly 0.851, which a division does not.
    return `case when ${oneOf(word, passWords)} then 1 when ${oneOf(word, failWords)} then 0
      when contains(${sql}, '%') and not (${outOf100}) then ${cast(`${number} || 'e-2'`)}
      else ${cast(number)} end + 0`;
  };
  const isWrong = `not ${isMissing(text.sql)} and ${fits(`(${read(text.sql)})`)} is not true`;
  if (await fields.firstWhere(isWrong)) {
    const expected = { score: "a score", amount: "a number of 0 or more", count: "a whole number of 0 or more" }[kind];
    const remedy = (): string => "Correct it, leave it empty, or translate it with a `map`.";
    await refuse(
      fields,
      text,
      isWrong,
      `, which is not ${expected}${decimal === "," ? " with a decimal comma" : ""}`,
      remedy,
    );
  }
  const isPercentage = `contains(${text.sql}, '%') and not (${outOf100})`;
  const isLarge = `not contains(${text.sql}, '%') and (${read(text.sql)}) > 1`;
  if (scorer && (await fields.firstWhere(isPercentage))) {
    const mixed = `(${scorer}) in (select ${scorer} from ${fields.from} where ${isLarge})`;
    const remedy = (): string => "Write them alike, or declare the scorer with `range: [0, 100]`.";
    if (await fields.firstWhere(`${isPercentage} and ${mixed}`))
      await refuse(fields, text, `${isPercentage} and ${mixed}`, ", among plain numbers above 1", remedy);
  }
  return `(${read(text.sql)})`;
}
