import type { RpcMessage } from './rpc';

const LONG_INTEGER = /[:,[]\s*-?\d{16}/;

/** Node 20 gives no `context`, and so rounds. */
function keepDigits(_key: string, value: unknown, context?: { source?: string }): unknown {
  if (!context?.source || !Number.isInteger(value) || Number.isSafeInteger(value)) return value;
  return (JSON as unknown as { rawJSON(text: string): unknown }).rawJSON(context.source);
}

/** Parsing rounds a 64-bit id, and the tool would then act on another record. `text` is what `call` was parsed from. */
export function keepArgumentsExact(call: RpcMessage, text: string): void {
  if (call.method !== 'tools/call' || !call.params || !LONG_INTEGER.test(text)) return;
  call.params.arguments = (JSON.parse(text, keepDigits) as RpcMessage).params!.arguments;
}
