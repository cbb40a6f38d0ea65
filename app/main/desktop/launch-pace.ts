import { setTimeout as delay } from 'node:timers/promises';
import { within } from '../core/system/waiting';
import { whenServed } from './renderer-sandbox';

/** A page that never comes must not keep the servers down. */
const PATIENCE_MS = 1000;
const HAND_OVER_MS = 5;
const FIRST_FRAME_MS = 150;

/**
 * One thread serves the page and runs the core. At launch, each part of the core's start waits for a moment when the
 * page is busy in its own process and needs nothing.
 */
export interface LaunchPace {
  /** The page is being opened: a time to load code. */
  pageSent?: Promise<unknown>;
  /** Its script is running, and will soon ask for the servers. */
  assetsSent?: Promise<unknown>;
  /** It is on screen, so programs may start and menus be built. */
  drawn?: Promise<unknown>;
}

export function launchPace(): LaunchPace {
  const pageSent = within(PATIENCE_MS, whenServed('.html')).then(() => delay(HAND_OVER_MS));
  const assetsSent = within(PATIENCE_MS, whenServed('.css'));
  return { pageSent, assetsSent, drawn: assetsSent.then(() => delay(FIRST_FRAME_MS)) };
}
