import type { Command } from 'commander';
import { serve, servingVerb } from '../serving';

export function register(program: Command): void {
  servingVerb(program, 'open', 'print a new link to the interface, and serve it if Doforu is not running').action(
    serve,
  );
}
