import type { ClientId } from '../../app/main/contract/client-ids';
import type { ClientPlan } from '../../app/main/contract/commands/clients';
import type { CoreOptions } from '../../app/main/core';
import { openCore, scratchHome } from './doforu';

export const CURSOR = '.cursor/mcp.json';

/** A core in a scratch home, with the steps that rewrite clients' files. */
export async function withClients(servers: object = {}, options: CoreOptions = { onDemand: true }) {
  const home = scratchHome(servers);
  const { call } = await openCore(home, options);
  const apply = async (planned: ClientPlan | Promise<ClientPlan>) => {
    const plan = await planned;
    await call('applyClientPlan', { planId: plan.planId });
    return plan;
  };
  return {
    home,
    call,
    apply,
    json: (path: string) => JSON.parse(home.read(path)),
    connect: (client: ClientId, profile?: string) => apply(call('planConnect', { client, profile })),
    disconnect: (client?: ClientId) => apply(call('planDisconnect', { client })),
    undo: () => apply(call('planUndo', {})),
  };
}
