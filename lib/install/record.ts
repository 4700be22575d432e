import * as v from 'valibot';
import {messageOf, Problem} from '../basics/errors';
import {decodeText, readBytes} from '../system/files';
import {paths, shorten} from '../system/paths';

const footprint = v.object({
  /** Files that are ours alone. */
  files: v.array(v.string()),
  /** Folders that the install made; uninstall removes those that are empty. */
  folders: v.array(v.string()),
  /** The user's files: their bytes without our part (base64; null if there was no file), and a digest of what we wrote. */
  edits: v.array(v.object({path: v.string(), original: v.nullable(v.string()), written: v.string()})),
});

// Loose, because agents-in-a-box writes this file too.
const record = v.looseObject({
  agents: v.optional(v.array(v.string()), []),
  footprints: v.optional(v.record(v.string(), footprint), {}),
});

export type Footprint = v.InferOutput<typeof footprint>;
type InstallRecord = v.InferOutput<typeof record>;

export function readInstallRecord(): InstallRecord {
  const bytes = readBytes(paths.installRecord);
  try {
    return v.parse(record, bytes ? JSON.parse(decodeText(bytes)) : {});
  } catch (error) {
    throw new Problem(
      `${shorten(paths.installRecord)} cannot be read (${messageOf(error)}). Nothing was changed.`,
      'Move that file away, then run `ainb install --all` to write it again.',
    );
  }
}

export function formatInstallRecord(value: InstallRecord): Buffer {
  return Buffer.from(`${JSON.stringify(value, null, 2)}\n`);
}
