import type { Command } from 'commander';
import { serve, servingVerb } from '../serving';

export function register(program: Command): void {
  servingVerb(program, 'serve', 'run the servers and the gateway, with the interface in a browser').action(serve);
}
