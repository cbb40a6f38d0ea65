export const generalMessages = {
  unexpected: '{{detail}}',
  'unknown-command': 'There is no command named "{{name}}".',
  'invalid-input': 'The input to {{command}} is not valid: {{detail}}',
  'unknown-server': 'There is no server named "{{name}}".',
  'settings-unreadable': '{{path}} cannot be read ({{detail}}). Mend or delete it, then start Doforu again.',
  unauthorized: 'The token is missing or wrong.',
  'request-too-large': 'The request is larger than the limit of {{limit}}.',
  'owner-unreachable': 'Doforu is not answering: {{detail}}',
};
