import { addressOf, type Model } from "../../data/model/models.js";
import { OpenAI } from "../bundled/openai.js";
import { parseIfJson } from "../parse-json.js";
import {
  type ContentPart,
  type Ending,
  emptyReply,
  type Message,
  type Reply,
  type SdkOptions,
  type Send,
  type Tokens,
} from "./chat.js";

function contentOf(parts: ContentPart[]): OpenAI.ChatCompletionUserMessageParam["content"] {
  // Every compatible server takes a string; not all take a list.
  if (parts.every((part) => "text" in part)) return parts.map(({ text }) => text).join("\n\n");
  return parts.map((part) =>
    "text" in part
      ? { type: "text", text: part.text }
      : { type: "image_url", image_url: { url: `data:${part.mediaType};base64,${part.image}` } },
  );
}

function paramsOf(message: Message): OpenAI.ChatCompletionMessageParam[] {
  if (message.role === "user") return [{ role: "user", content: contentOf(message.parts) }];
  if (message.role === "assistant") return [message.native as OpenAI.ChatCompletionAssistantMessageParam];
  return message.results.map(({ id, text }) => ({ role: "tool", tool_call_id: id, content: text }));
}

const endings = new Map<string, Ending>([
  ["stop", "complete"],
  ["tool_calls", "complete"],
  ["content_filter", "refused"],
  ["length", "cut_off"],
  // The rest come from compatible servers: Together, Hugging Face's TGI, Mistral, OpenRouter and DeepSeek.
  ["eos", "complete"],
  ["eos_token", "complete"],
  ["stop_sequence", "complete"],
  ["model_length", "cut_off"],
  ["error", "unavailable"],
  ["insufficient_system_resource", "unavailable"],
]);

function tokensOf(usage: OpenAI.CompletionUsage): Tokens {
  const input = usage.prompt_tokens ?? 0;
  return {
    input,
    // xAI counts reasoning in the total only, and charges for it as output.
    output: Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - input),
    cacheRead: usage.prompt_tokens_details?.cached_tokens ?? 0,
    cacheWrite: usage.prompt_tokens_details?.cache_write_tokens ?? 0,
  };
}

/** OpenAI discloses none here. DeepSeek and xAI use the first name, and OpenRouter and Ollama the second. */
function reasoningOf(message: object): string | undefined {
  const { reasoning_content, reasoning } = message as Record<string, unknown>;
  return [reasoning_content, reasoning].find((each) => typeof each === "string");
}

function replyOf(model: Model, body: OpenAI.ChatCompletion, requestId: string | null): Reply {
  const choice = body?.choices?.[0];
  const tokens = body?.usage ? tokensOf(body.usage) : null;
  if (!choice?.message) return { ...emptyReply("unusable", "the response holds no message", body), tokens };
  const { message, finish_reason } = choice;
  const ending = message.refusal ? "refused" : (endings.get(finish_reason) ?? "unusable");
  const exceedsTokenLimit = ending === "complete" && (body.usage?.completion_tokens ?? 0) > model.max_tokens;
  return {
    ending: exceedsTokenLimit ? "cut_off" : ending,
    exceedsTokenLimit,
    detail: message.refusal ? "refusal" : String(finish_reason),
    text: message.refusal || (typeof message.content === "string" ? message.content : ""),
    reasoning: reasoningOf(message),
    calls: (message.tool_calls ?? []).flatMap((call) =>
      "function" in call
        ? [{ id: call.id, name: call.function.name, input: parseIfJson(call.function.arguments) }]
        : [],
    ),
    native: message,
    raw: body,
    model: body.model ?? null,
    requestId,
    tokens,
  };
}

export function openaiClient(model: Model, options: SdkOptions): OpenAI {
  return new OpenAI({ ...options, baseURL: addressOf(model), adminAPIKey: null, organization: null, project: null });
}

export function sender(model: Model, options: SdkOptions): Send {
  const client = openaiClient(model, options);
  return async ({ system, messages, schema, tool }, signal) => {
    const body: OpenAI.ChatCompletionCreateParamsNonStreaming = {
      model: model.name,
      messages: [{ role: "system", content: system }, ...messages.flatMap(paramsOf)],
      [model.legacy ? "max_tokens" : "max_completion_tokens"]: model.max_tokens,
      temperature: model.temperature,
      reasoning_effort: model.effort as OpenAI.ReasoningEffort | undefined,
      ...(schema &&
        !model.legacy && {
          response_format: { type: "json_schema", json_schema: { name: "reply", strict: true, schema } },
        }),
      ...(tool && {
        tools: [
          { type: "function", function: { name: tool.name, description: tool.description, parameters: tool.schema } },
        ],
      }),
    };
    const { data, request_id } = await client.chat.completions.create(body, { signal }).withResponse();
    return replyOf(model, data, request_id);
  };
}
