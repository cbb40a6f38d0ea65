export type Sdk = typeof import('@modelcontextprotocol/client');

let loading: Promise<Sdk> | undefined;

/** Loading the SDK takes longer than the rest of a start, and neither cached lists nor sleeping servers need it. */
export const loadSdk = (): Promise<Sdk> => (loading ??= import('@modelcontextprotocol/client'));
