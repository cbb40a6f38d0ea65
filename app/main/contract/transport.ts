import type { Entry, Transport } from './entry';

/** Apart from the entry's schema, so that the window can use it without loading zod. */
export const transportOf = (entry: Entry): Transport => entry.transport ?? (entry.url ? 'http' : 'stdio');
