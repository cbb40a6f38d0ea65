// The tools, prompts and resources that the suites' server scenarios ask for by name.
import { setTimeout as sleep } from 'node:timers/promises';
import { elicit, listRoots, sample, say, serve, text } from '../fixtures/either-era.mjs';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';
const SILENCE = 'UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA=';

const string = { type: 'string' };
const image = { type: 'image', data: PIXEL, mimeType: 'image/png' };
const embedded = (uri) => ({ type: 'resource', resource: { uri, mimeType: 'text/plain', text: 'Embedded.' } });
const returning = (...content) => ({ run: () => ({ content }) });
const asking = (requests) => ({ run: async (input, call) => say(await call.ask(requests(input, call))) });
const conversation = (...contents) => ({ messages: contents.map((content) => ({ role: 'user', content })) });
const choices = ['a', 'b'].map((value) => ({ const: value, title: value.toUpperCase() }));
const nameQuestion = elicit('What is your name?', { name: string }, ['name']);
const confirmation = elicit('Go on?', { ok: { type: 'boolean' } }, ['ok']);

const inThreeSteps = (step) => ({
  async run(_input, call) {
    for (const done of [0, 50, 100]) {
      step(call, done);
      await sleep(20);
    }
    return say('Done.');
  },
});

const growing = (kind, table) => ({
  run(_input, call) {
    table()[`added_${Object.keys(table()).length}`] = returning();
    call.listChanged(kind);
    return say('Added.');
  },
});

const tools = {
  test_simple_text: returning(text('Plain text.')),
  test_image_content: returning(image),
  test_audio_content: returning({ type: 'audio', data: SILENCE, mimeType: 'audio/wav' }),
  test_embedded_resource: returning(embedded('test://embedded-resource')),
  test_multiple_content_types: returning(text('Three kinds:'), image, embedded('test://mixed-content-resource')),
  test_error_handling: { run: () => ({ ...say('Failed, as asked.'), isError: true }) },
  test_tool_with_logging: inThreeSteps((call, done) => call.log('info', `${done}% done`)),
  test_logging_tool: inThreeSteps((call, done) => call.log('info', `${done}% done`)),
  test_tool_with_progress: inThreeSteps((call, done) => call.progress(done, 100)),
  test_trigger_tool_change: growing('tools', () => tools),
  test_trigger_prompt_change: growing('prompts', () => prompts),
  test_custom_header: {
    inputSchema: { type: 'object', properties: { region: { ...string, 'x-mcp-header': 'Region' } } },
    run: say,
  },

  test_sampling: asking(({ prompt }) => ({ answer: sample(prompt) })),
  test_missing_capability: asking(() => ({ answer: sample('Hello?') })),
  test_streaming_elicitation: asking(() => ({ answer: nameQuestion })),
  test_elicitation: asking(({ message }) => ({
    answer: elicit(message, { username: string, email: string }, ['username', 'email']),
  })),
  test_elicitation_sep1034_defaults: asking(() => ({
    answer: elicit('Check these values', {
      name: { ...string, default: 'John Doe' },
      age: { type: 'integer', default: 30 },
      score: { type: 'number', default: 95.5 },
      status: { ...string, enum: ['active', 'inactive', 'pending'], default: 'active' },
      verified: { type: 'boolean', default: true },
    }),
  })),
  test_elicitation_sep1330_enums: asking(() => ({
    answer: elicit('Choose', {
      untitledSingle: { ...string, enum: ['a', 'b'] },
      titledSingle: { ...string, oneOf: choices },
      legacyEnum: { ...string, enum: ['a', 'b'], enumNames: ['A', 'B'] },
      untitledMulti: { type: 'array', items: { ...string, enum: ['a', 'b'] } },
      titledMulti: { type: 'array', items: { anyOf: choices } },
    }),
  })),

  test_input_required_result_elicitation: asking(() => ({ user_name: nameQuestion })),
  test_input_required_result_sampling: asking(() => ({ capital_question: sample('What is the capital of France?') })),
  test_input_required_result_list_roots: asking(() => ({ client_roots: listRoots })),
  test_input_required_result_tampered_state: asking(() => ({ confirm: confirmation })),
  test_input_required_result_multiple_inputs: asking(() => ({
    user_name: nameQuestion,
    greeting: sample('Greet me'),
    client_roots: listRoots,
  })),
  test_input_required_result_capabilities: asking((_input, { capabilities }) => ({
    ...(capabilities.elicitation && { user_name: nameQuestion }),
    ...(capabilities.sampling && { greeting: sample('Greet me') }),
  })),
  test_input_required_result_request_state: {
    async run(_input, call) {
      await call.ask({ confirm: confirmation });
      return say('state-ok');
    },
  },
  test_input_required_result_multi_round: {
    async run(_input, call) {
      await call.ask({ step1: nameQuestion });
      return say(await call.ask({ step2: elicit('Which colour?', { color: string }, ['color']) }));
    },
  },
};

const required = (...names) => names.map((name) => ({ name, required: true }));

const prompts = {
  test_simple_prompt: { run: () => conversation(text('A plain prompt.')) },
  test_prompt_with_image: { run: () => conversation(image, text('Describe it.')) },
  test_prompt_with_arguments: {
    arguments: required('arg1', 'arg2'),
    run: ({ arg1, arg2 }) => conversation(text(`${arg1} and ${arg2}`)),
  },
  test_prompt_with_embedded_resource: {
    arguments: required('resourceUri'),
    run: ({ resourceUri }) => conversation(embedded(resourceUri), text('Sum it up.')),
  },
  test_input_required_result_prompt: {
    run: async (_input, call) =>
      conversation(
        text(await call.ask({ user_context: elicit('In what context?', { context: string }, ['context']) })),
      ),
  },
};

serve({
  tools,
  prompts,
  resources: {
    'test://static-text': { read: () => ({ mimeType: 'text/plain', text: 'Static text.' }) },
    'test://static-binary': { read: () => ({ mimeType: 'image/png', blob: PIXEL }) },
    'test://watched-resource': { read: () => ({ mimeType: 'text/plain', text: 'Watched.' }) },
  },
  templates: {
    'test://template/{id}/data': {
      read(uri) {
        const [, id] = /^test:\/\/template\/(.+)\/data$/.exec(uri) ?? [];
        return id && { mimeType: 'application/json', text: JSON.stringify({ id }) };
      },
    },
  },
});
