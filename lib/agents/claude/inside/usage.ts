// Runs inside Claude Code, which measures a session's context, cost and limits after each turn.
import type {Api, On} from 'claude-code';
import {type InsideReport, reportWord} from '../../inside-report';
import {nearestLimit} from '../../usage';

type Usage = {
  context?: {percent?: number};
  cost?: {usd?: number};
  rateLimits?: {percentUsed: number; resetsAt?: string}[];
};

async function reportUsage($: Api, {context, cost, rateLimits = []}: Usage): Promise<void> {
  const limits = rateLimits.map(({percentUsed, resetsAt = ''}) => ({
    percent: percentUsed,
    resetsAt: Date.parse(resetsAt) || null,
  }));
  const facts = {contextPercent: context?.percent ?? null, costUsd: cost?.usd ?? null, limit: nearestLimit(limits)};
  const report: InsideReport = {agent: 'claude', sessionId: await $.session.id(), facts};
  const script = `exec /bin/sh ${ainbHome.shellWord}/hooks/tell.sh ${ainbHome.shellWord} "$@"`;
  await $.process.run(['/bin/sh', '-c', script, 'sh', reportWord, JSON.stringify(report)], {timeoutMs: 2000});
}

export function registerUsage(on: On): void {
  on('session.measure', async ($, event, next) => {
    // The turn does not wait for this, and a lost report is made up for by the next.
    reportUsage($, event as Usage).catch(() => {});
    return next(event);
  });
}
