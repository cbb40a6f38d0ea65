const MAX_DEPTH = 64;
const TYPES = new Set(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']);
const SUBSCHEMAS = [
  'items',
  'prefixItems',
  'additionalProperties',
  'contains',
  'not',
  'if',
  'then',
  'else',
  'allOf',
  'anyOf',
  'oneOf',
];
const SUBSCHEMA_MAPS = ['properties', 'patternProperties', '$defs', 'definitions'];

type Node = Record<string, unknown>;

const isNode = (value: unknown): value is Node => typeof value === 'object' && value !== null;

function succeeds(check: () => unknown): boolean {
  try {
    return Boolean(check());
  } catch {
    return false;
  }
}

function resolves(reference: string, root: unknown): boolean {
  // Anything but a pointer must name an `$id` or `$anchor` within the schema, since clients fetch nothing.
  if (!/^#(?:\/|$)/.test(reference)) return /"\$(?:id|anchor)":/.test(JSON.stringify(root));
  const keys = decodeURIComponent(reference).split('/').slice(1);
  const step = (node: unknown, key: string): unknown =>
    isNode(node) && Object.hasOwn(node, key) ? node[key] : undefined;
  return keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~')).reduce(step, root) !== undefined;
}

const KEYWORDS: Record<string, (value: unknown, root: unknown) => unknown> = {
  $ref: (value, root) => resolves(value as string, root),
  type: (value) => [value].flat().every((type) => TYPES.has(type as string)),
  pattern: (value) => typeof value === 'string' && new RegExp(value, 'u'),
  required: Array.isArray,
  enum: (value) => Array.isArray(value) && value.length > 0,
};

/**
 * The path of the first keyword that a validator cannot compile. Clients on the first SDK compile every output
 * schema as they list, so one such keyword would cost them the tools of every server.
 */
export function schemaFault(schema: unknown, path: string, root = schema, depth = 0): string | undefined {
  if (!isNode(schema)) return undefined;
  if (depth > MAX_DEPTH) return path;
  for (const [keyword, value] of Object.entries(schema)) {
    const here = `${path}.${keyword}`;
    if (Object.hasOwn(KEYWORDS, keyword) && !succeeds(() => KEYWORDS[keyword]!(value, root))) return here;
    const named = SUBSCHEMA_MAPS.includes(keyword) || (SUBSCHEMAS.includes(keyword) && Array.isArray(value));
    const children: [string, unknown][] = SUBSCHEMAS.includes(keyword) && !named ? [[here, value]] : [];
    if (named && isNode(value))
      for (const [name, child] of Object.entries(value)) children.push([`${here}.${name}`, child]);
    for (const [childPath, child] of children) {
      const fault = schemaFault(child, childPath, root, depth + 1);
      if (fault) return fault;
    }
  }
  return undefined;
}
