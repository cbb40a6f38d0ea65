export const oauthMessages = {
  'sign-in': 'Sign in',
  'sign-in-needed': 'This server needs you to sign in, in the Doforu window or with `doforu login`.',
  'sign-in-expired': 'The sign-in has expired. Sign in again, in the Doforu window or with `doforu login`.',
  'sign-in-more-scope':
    'The server asks for a permission that you have not granted: {{scope}}. Sign in again, in the Doforu window or with `doforu login`.',
  'sign-in-failed': 'Signing in failed: {{detail}}',
  'sign-in-denied': 'The sign-in was refused in the browser ({{reason}}).',
  'sign-in-abandoned': 'The sign-in was not finished. Start it again.',
  'sign-in-no-registration':
    'This service does not register apps by itself. Create an OAuth app there with the redirect address {{redirect}}, and put its id in oauth.clientId.',
  'sign-in-not-remote': 'Only a remote server can be signed in to, and "{{name}}" is a program on this computer.',
  'sign-in-has-header':
    '"{{name}}" sends an Authorization header of its own. Remove that header to sign in with a browser.',
};
