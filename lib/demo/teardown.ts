import fs from 'node:fs';
import type {ProcessId} from '../core/place';
import {endProcess} from '../system/daemon-process';
import {ancestry, lookupIn, processes, readProcess, signalProcess} from '../system/processes';
import {runAinb, type Sandbox} from './sandbox';

function findDescendants(ancestor: number): number[] {
  const all = processes.read();
  const read = lookupIn(all);
  return all.map(({pid}) => pid).filter(pid => ancestry(pid, read).some(({parent}) => parent === ancestor));
}

async function endServer(server: ProcessId): Promise<void> {
  // The user may have ended the server, and its pid may be another process's by now.
  if (readProcess(server.pid)?.started !== server.started) return;
  // Once the server has gone, nothing shows which processes were in it.
  const inside = findDescendants(server.pid);
  for (const pid of inside) signalProcess(pid, 'SIGKILL');
  await Promise.all([server.pid, ...inside].map(pid => endProcess(pid, ['SIGTERM', 'SIGKILL'])));
}

export async function removeSandbox(sandbox: Sandbox): Promise<void> {
  try {
    // The server goes first, since an open inbox would start the daemon again.
    if (sandbox.server) await endServer(sandbox.server);
    await runAinb(sandbox, 'daemon', 'stop');
  } finally {
    fs.rmSync(sandbox.folder, {recursive: true, force: true, maxRetries: 3});
  }
}
