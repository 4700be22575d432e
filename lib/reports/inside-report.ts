import * as v from 'valibot';
import type {InsideReport} from '../agents/inside-report';

const amount = v.pipe(v.number(), v.finite(), v.minValue(0));

const schema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    agent: v.string(),
    sessionId: v.pipe(v.string(), v.nonEmpty()),
    facts: v.optional(
      v.object({
        title: v.exactOptional(v.string()),
        model: v.exactOptional(v.string()),
        contextPercent: v.exactOptional(v.nullable(amount)),
        costUsd: v.exactOptional(v.nullable(amount)),
        limit: v.exactOptional(v.nullable(v.object({percent: amount, resetsAt: v.nullable(amount)}))),
      }),
    ),
    call: v.optional(
      v.object({
        id: v.string(),
        tool: v.string(),
        subject: v.string(),
        isOver: v.boolean(),
        helperId: v.optional(v.string()),
      }),
    ),
  }),
);

/** Returns null for anything else. */
export function parseInsideReport(json: string): InsideReport | null {
  const result = v.safeParse(schema, json);
  return result.success ? result.output : null;
}
