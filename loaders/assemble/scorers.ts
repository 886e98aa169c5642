import { correctedName } from "../../data/model/corrected.js";
import { InputError, quoted } from "../../data/model/error.js";
import { suggest } from "../../data/model/nearest.js";
import { isRecorded, type Scorer, scorerSchema } from "../../data/model/scorer.js";
import { literal } from "../database.js";
import type { ImportedScorer } from "../importer.js";
import type { Loading } from "../loading.js";
import { checkCorrects } from "./corrects.js";
import type { MappedSource } from "./mapped-source.js";
import { gradeGroupsOf, type RecordedScores, type ScoreGroup } from "./recorded.js";
import { checkScores, firstGrade } from "./score-checks.js";
import { warnOfSimilarNames } from "./similar-names.js";

/** A declared scorer, with what its log says where the study is silent. */
function withLoggedSettings(scorer: Scorer, logged: ImportedScorer | undefined): Scorer {
  return {
    ...scorer,
    rater: scorer.rater ?? logged?.rater,
    rater_model: scorer.rater_model ?? logged?.rater_model,
    count_as_zero: scorer.count_as_zero ?? logged?.count_as_zero,
  };
}

/** A scorer that the study does not declare, as its scores and its log suggest. */
function inferScorer(loading: Loading, { name, ...logged }: ImportedScorer, groups: ScoreGroup[]): Scorer {
  if (logged.range) return scorerSchema.parse({ ...logged, kind: "continuous" });
  const isFrom0To1 = groups.every(({ low, high }) => (low ?? 0) >= 0 && (high ?? 0) <= 1);
  const isBinary = isFrom0To1 && !groups.some(({ has_fractions }) => has_fractions);
  const what = isBinary ? "binary" : isFrom0To1 ? "continuous, from 0 to 1" : "continuous and unbounded";
  loading.guesses.push(`The scorer ${quoted(name)} was taken to be ${what}, going by its scores.`);
  return scorerSchema.parse({
    ...logged,
    kind: isBinary ? "binary" : "continuous",
    range: isFrom0To1 ? [0, 1] : "none",
  });
}

function noScoresFor(loading: Loading, name: string, namesInSources: string[]): InputError {
  const remedy = namesInSources.includes(name)
    ? "Its rows are verdicts on criteria: set `method: rubric`."
    : `Name its column under a source's \`scores\`, or give it a \`method\`. ${namesInSources.length > 0 ? suggest(name, namesInSources) : ""}`;
  return new InputError(
    loading.setting(["scorers", name]),
    `no source has a score for the scorer ${quoted(name)}.`,
    remedy.trim(),
  );
}

/** The scorers in the sources: those that `columns` names, in its order; then those of logs; then the rest. */
function scorerNamesIn(sources: MappedSource[], groups: ScoreGroup[], loggedNames: Iterable<string>): string[] {
  const found = new Set(groups.map(({ scorer }) => scorer));
  const byLiteral = new Map([...found].map((name) => [literal(name), name]));
  const named = sources.flatMap(({ grades }) => grades.flatMap(({ values }) => byLiteral.get(values.scorer) ?? []));
  return [...new Set([...named, ...loggedNames, ...found])].filter((name) => found.has(name));
}

/** Where the headline is a corrected score, its judge goes first. */
function withNamedHeadlineFirst(loading: Loading, scorers: Map<string, Scorer>): Map<string, Scorer> {
  const judges = checkCorrects(loading, scorers);
  const named = loading.study.settings.headline.scorer;
  if (named === undefined) return scorers;
  const name = judges.get(named) ?? named;
  const headline = scorers.get(name);
  if (headline) return new Map([[name, headline], ...scorers]);
  const judge = [...scorers.keys()].find((each) => correctedName(each) === name);
  const remedy =
    judge === undefined
      ? suggest(name, [...scorers.keys(), ...judges.keys()])
      : `Add \`corrects: ${judge}\` to the scorer that has the trusted labels.`;
  throw new InputError(loading.setting(["headline", "scorer"]), `there is no scorer ${quoted(name)}.`, remedy);
}

/** The study's scorers, and then the others that the sources have. The recorded scores are checked against them. */
export async function resolveScorers(
  loading: Loading,
  sources: MappedSource[],
  { recorded, scoreGroups }: RecordedScores,
  logged: Map<string, ImportedScorer>,
): Promise<Map<string, Scorer>> {
  const namesInSources = scorerNamesIn(sources, scoreGroups, logged.keys());
  const scorers = new Map<string, Scorer>();
  for (const [name, scorer] of Object.entries(loading.study.settings.scorers)) {
    if (isRecorded(scorer) && sources.length > 0 && gradeGroupsOf(name, scoreGroups).length === 0)
      throw noScoresFor(loading, name, namesInSources);
    scorers.set(name, withLoggedSettings(scorer, logged.get(name)));
  }
  for (const name of namesInSources.filter((name) => !scorers.has(name))) {
    const groups = gradeGroupsOf(name, scoreGroups);
    if (groups.length === 0)
      throw new InputError(
        loading.placeOf(await firstGrade(loading, recorded, name)),
        `the scorer ${quoted(name)} has verdicts on criteria, but no score.`,
        "Declare it under `scorers` with `method: rubric`, or set `criterion: null` under `columns`.",
      );
    scorers.set(name, inferScorer(loading, logged.get(name) ?? { name }, groups));
  }
  if (scorers.size === 0)
    throw new InputError(
      null,
      "the study has no scores.",
      "Give a source with a score, or declare a scorer under `scorers`.",
    );
  for (const group of scoreGroups) {
    const scorer = scorers.get(group.scorer);
    if (scorer) await checkScores(loading, recorded, group, scorer);
  }
  if (scorers.size > 1)
    await warnOfSimilarNames(loading, "scorers", `select unnest([${[...scorers.keys()].map(literal)}]) as name`);
  return withNamedHeadlineFirst(loading, scorers);
}
