import type { IdentifyRequest } from '../options.ts';
import { asObject, asText, isObject } from '../protocol/messages.ts';
import { headersOf } from '../sdk/headers.ts';

export interface ToolRequest extends IdentifyRequest {
  toolName: string;
  id: unknown;
  signal: AbortSignal;
}

/** Reads a handler's last argument. The second SDK sorts into `mcpReq` and `http` what the first keeps flat. */
export function readRequest(toolName: string, handlerContext: unknown): ToolRequest {
  const context = asObject(handlerContext);
  const message = asObject(context.mcpReq ?? context);
  const http = asObject(context.http ?? context);
  return {
    toolName,
    id: message.id ?? message.requestId,
    signal: message.signal as AbortSignal,
    meta: asObject(message._meta),
    sessionId: asText(context.sessionId),
    authInfo: isObject(http.authInfo) ? http.authInfo : undefined,
    headers: headersOf(http.req ?? http.requestInfo) ?? {},
  };
}
