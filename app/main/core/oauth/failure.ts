import { OAuthError } from '@modelcontextprotocol/client';
import { message, ProblemError, type MessageCode, type MessageParams } from '../../contract/problems';

export function needsSignIn(code: MessageCode, params?: MessageParams): ProblemError {
  return new ProblemError({ ...message(code, params), fixes: [{ ...message('sign-in'), action: 'sign-in' }] });
}

export function signInFailed(error: unknown): ProblemError {
  if (error instanceof ProblemError) return error;
  // An authorization server's own words can repeat the secret that it was sent.
  const detail = error instanceof OAuthError ? error.code : (error as Error).message;
  return new ProblemError(message('sign-in-failed', { detail }));
}
