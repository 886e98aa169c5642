import { z } from "zod";
import { anything, id, jsonObject, listOf, mapOf, maybe, maybeNumber, maybeText, section } from "../json/fields.js";

const metrics = mapOf(z.object({ value: anything, params: jsonObject, options: jsonObject }));

const resultEntry = z.object({
  name: z.string(),
  scorer: maybeText,
  reducer: maybeText,
  scored_samples: maybeNumber,
  params: jsonObject,
  metrics,
});
export type ResultEntry = z.infer<typeof resultEntry>;

/** Each sample's value after its epochs were reduced, for each scorer and reducer. */
export const reductionsSchema = listOf(
  z.object({
    scorer: z.string(),
    reducer: maybeText,
    samples: listOf(z.object({ sample_id: maybe(id), value: anything })),
  }),
);
export type Reductions = z.infer<typeof reductionsSchema>;

const argumentNames = maybe(jsonObject.transform((given) => Object.keys(given)));
const typedId = z.union([z.string(), z.number()]);

const results = z
  .object({
    total_samples: maybeNumber,
    completed_samples: maybeNumber,
    scores: listOf(resultEntry),
    // The first logs had one scorer.
    scorer: maybe(z.object({ name: z.string(), params: jsonObject })),
    metrics,
  })
  .transform(({ scorer, metrics, scores, ...counts }) => ({
    ...counts,
    scores:
      scorer && scores.length === 0
        ? [{ ...scorer, scorer: scorer.name, reducer: undefined, scored_samples: undefined, metrics }]
        : scores,
  }));

export const headerSchema = z.object({
  version: maybeNumber,
  status: maybeText,
  eval: z.object({
    task: z.string(),
    task_id: maybeText,
    run_id: maybeText,
    created: maybeText,
    task_version: maybe(id),
    task_args: jsonObject,
    task_args_passed: argumentNames,
    model: z.string(),
    model_args: jsonObject,
    model_base_url: maybeText,
    model_generate_config: jsonObject,
    model_roles: mapOf(z.unknown()),
    sandbox: anything,
    dataset: section({
      name: maybeText,
      shuffled: maybe(z.boolean()),
      samples: maybeNumber,
      sample_ids: maybe(z.array(typedId)),
    }),
    config: section({
      epochs: maybeNumber,
      epochs_reducer: maybe(z.array(z.string())),
      limit: maybe(z.union([z.number(), z.tuple([z.number(), z.number()])])),
      max_messages: anything,
      message_limit: anything,
      token_limit: anything,
      turn_limit: anything,
      time_limit: anything,
      working_limit: anything,
      cost_limit: anything,
    }),
    scorers: listOf(z.object({ name: z.string(), options: jsonObject })),
    packages: section({ inspect_ai: maybeText }),
  }),
  plan: section({
    steps: listOf(z.object({ solver: z.string(), params: jsonObject, params_passed: argumentNames })),
    config: jsonObject,
  }),
  results: maybe(results),
  config_updates: listOf(z.unknown()),
});
export type Header = z.infer<typeof headerSchema>;

const content = maybe(z.union([z.string(), z.array(z.object({ type: maybeText, text: maybeText, image: maybeText }))]));
export type Content = z.infer<typeof content>;

const usage = z.object({
  input_tokens: maybeNumber,
  input_tokens_cache_read: maybeNumber,
  input_tokens_cache_write: maybeNumber,
  output_tokens: maybeNumber,
  total_cost: maybeNumber,
});
export type Usage = z.infer<typeof usage>;

const score = z.object({
  value: anything,
  explanation: maybeText,
  reason: maybeText,
  metadata: section({ unscored_reason: maybeText }),
  history: listOf(z.unknown()),
});
export type Score = z.infer<typeof score>;

export const sampleKeySchema = z.object({ id: typedId, epoch: z.number().int().positive().default(1) });

const sample = sampleKeySchema.extend({
  id,
  uuid: maybeText,
  input: maybe(z.union([z.string(), z.array(z.object({ content }))])),
  choices: listOf(z.string()),
  target: maybe(z.union([id, z.array(id)])),
  metadata: jsonObject,
  output: section({
    completion: maybeText,
    choices: listOf(z.object({ message: section({ content }), stop_reason: maybeText })),
  }),
  scores: mapOf(score),
  score: maybe(score),
  error: maybe(z.object({ message: z.string(), traceback: maybeText })),
  limit: maybe(z.object({ type: z.string() })),
  model_usage: mapOf(usage),
  role_usage: mapOf(usage),
  model_fallbacks: listOf(z.unknown()),
  total_time: maybeNumber,
  working_time: maybeNumber,
  invalidation: anything,
  attachments: jsonObject,
  transcript: section({ content: jsonObject }),
});
/** Compiled, since it is applied to every sample. */
export const sampleSchema = z.compile(sample);
export type Sample = z.infer<typeof sampleSchema>;
