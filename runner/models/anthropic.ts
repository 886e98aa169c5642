import { addressOf, type Model } from "../../data/model/models.js";
import { Anthropic } from "../bundled/anthropic.js";
import {
  type ContentPart,
  type Ending,
  emptyReply,
  type Message,
  type Reply,
  type SdkOptions,
  type Send,
} from "./chat.js";

function blockOf(part: ContentPart): Anthropic.ContentBlockParam {
  if ("text" in part) return { type: "text", text: part.text };
  return { type: "image", source: { type: "base64", media_type: part.mediaType, data: part.image } };
}

function paramOf(message: Message): Anthropic.MessageParam {
  if (message.role === "user") return { role: "user", content: message.parts.map(blockOf) };
  if (message.role === "assistant")
    return { role: "assistant", content: message.native as Anthropic.ContentBlockParam[] };
  const content = message.results.map(({ id, text }) => ({
    type: "tool_result" as const,
    tool_use_id: id,
    content: text,
  }));
  return { role: "user", content };
}

const endings = new Map<string | null, Ending>([
  ["end_turn", "complete"],
  ["stop_sequence", "complete"],
  ["tool_use", "complete"],
  ["refusal", "refused"],
  ["max_tokens", "cut_off"],
  ["model_context_window_exceeded", "cut_off"],
]);

function replyOf(body: Anthropic.Message, requestId: string | null): Reply {
  if (!Array.isArray(body?.content)) return emptyReply("unusable", "the response holds no message", body);
  const { content, stop_reason, stop_details, usage } = body;
  const [cacheRead, cacheWrite] = [usage?.cache_read_input_tokens ?? 0, usage?.cache_creation_input_tokens ?? 0];
  return {
    ending: endings.get(stop_reason) ?? "unusable",
    detail: [stop_reason, stop_details?.category].filter(Boolean).join(": "),
    text: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
    reasoning: content.flatMap((block) => (block.type === "thinking" ? block.thinking : [])).join("\n\n"),
    calls: content.flatMap((block) => (block.type === "tool_use" ? [block] : [])),
    native: content,
    raw: body,
    model: body.model ?? null,
    requestId,
    tokens: usage
      ? { input: usage.input_tokens + cacheRead + cacheWrite, output: usage.output_tokens, cacheRead, cacheWrite }
      : null,
  };
}

export function sender(model: Model, options: SdkOptions): Send {
  const client = new Anthropic({ ...options, baseURL: addressOf(model) });
  return async ({ system, messages, schema, tool }, signal) => {
    const effort = model.effort as Anthropic.OutputConfig["effort"];
    const format = schema && { type: "json_schema" as const, schema };
    const body: Anthropic.MessageCreateParamsNonStreaming = {
      model: model.name,
      max_tokens: model.max_tokens,
      system,
      messages: messages.map(paramOf),
      ...((effort || format) && { output_config: { effort, format } }),
      // A conversation with a tool is sent again at every turn, so it is worth caching.
      ...(tool && {
        tools: [{ name: tool.name, description: tool.description, input_schema: tool.schema }],
        cache_control: { type: "ephemeral" },
      }),
    };
    const { data, request_id } = await client.messages.create(body, { signal }).withResponse();
    return replyOf(data, request_id ?? null);
  };
}
