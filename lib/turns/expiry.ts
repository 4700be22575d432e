// Deletes the turns whose prompts are no longer stored, then the oldest until the rest fit, then the unused copies.
import fs from 'node:fs';
import {listFolder} from '../system/files';
import {inStore, keptFileOf, measureCopies} from './files';
import {dropBefore, readRecords, recordsFolder, type TurnRecord} from './records';
import {idOf} from './snapshot';
import {listViewedVersions} from './viewed';

export const mostHistoryBytes = 256 * 1024 * 1024;
const blockBytes = 4096;

function listCopyIds({changes, work}: TurnRecord): string[] {
  return [...changes.flatMap(({before, after}) => [before, after]), ...work.map(([, version]) => version ?? '')].map(
    idOf,
  );
}

async function readAll(): Promise<{id: string; record: TurnRecord}[]> {
  const all: {id: string; record: TurnRecord}[] = [];
  for (const id of listFolder(recordsFolder)) all.push(...(await readRecords(id)).map(record => ({id, record})));
  return all;
}

/** `isStored` says whether an event still is. Returns the bytes that the history then takes. */
export function expireTurns(isStored: (eventId: string) => boolean, mostBytes = mostHistoryBytes): Promise<number> {
  return inStore(async () => {
    const sizes = await measureCopies();
    const uncounted = new Map(sizes);
    const firstKept = new Map<string, number>();
    let total = 0;
    for (const {id, record} of (await readAll()).sort((a, b) => b.record.promptAt - a.record.promptAt)) {
      if (record.number < (firstKept.get(id) ?? 0)) continue;
      const ids = [...new Set(listCopyIds(record))];
      const ownBytes = Math.ceil(JSON.stringify(record).length / blockBytes) * blockBytes;
      const bytes = ids.reduce((sum, each) => sum + (uncounted.get(each) ?? 0), ownBytes);
      if (total + bytes > mostBytes || !isStored(record.promptId)) firstKept.set(id, record.number + 1);
      else {
        total += bytes;
        for (const each of ids) uncounted.delete(each);
      }
    }
    for (const [id, number] of firstKept) await dropBefore(id, number);
    const needed = new Set((await readAll()).flatMap(({record}) => listCopyIds(record)));
    for (const version of await listViewedVersions()) needed.add(idOf(version));
    for (const id of sizes.keys()) if (!needed.has(id)) await fs.promises.rm(keptFileOf(id));
    return total;
  });
}
