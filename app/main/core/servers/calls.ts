import { fail, message, ProblemError } from '../../contract/problems';
import { ReplyLost, Undelivered } from './delivery';
import type { Session } from './session';
import type { Status } from './supervisor';

const EVIDENCE_LINES = 5;
/** After these, no other request will fare better. */
const SIGNED_OUT = new Set(['sign-in-needed', 'sign-in-expired']);

/** Throws the cause as soon as it is clear that the server will not be up before the call's time is over. */
export function refuseHopelessCall(status: Status, name: string, deadline: number, timeoutMs: number): void {
  const late = Date.now() >= deadline;
  if ('problem' in status && (late || status.state !== 'retrying' || status.retry.at >= deadline))
    throw new ProblemError(status.problem);
  if (late) fail('server-still-starting', { name, seconds: timeoutMs / 1000 });
}

/** Draws the consequences for the connection of a call that failed, and gives the error for its caller. */
export function explainFailedCall(error: unknown, session: Session, name: string): unknown {
  const { code, data } = Object(error) as { code?: unknown; data?: unknown };
  if (data instanceof ProblemError) return data;
  // An error reply shows that the server is well.
  if (typeof code === 'number') return error;
  if (error instanceof ProblemError && SIGNED_OUT.has(error.problem.code)) {
    session.end(error);
    return error;
  }

  const reason: unknown = session.signal.reason;
  if (reason instanceof Error && reason.cause instanceof ProblemError) return reason.cause;
  if (error instanceof Undelivered) return new ProblemError(message('call-not-delivered', { name }));
  if (!session.signal.aborted) {
    session.checkHealth();
    return error instanceof ReplyLost ? new ProblemError(message('reply-cut-off')) : error;
  }
  const evidence = session.facts.output.slice(-EVIDENCE_LINES);
  return new ProblemError({ ...message('lost-during-call', { name }), ...(evidence.length > 0 && { evidence }) });
}
