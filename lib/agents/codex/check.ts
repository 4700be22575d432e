import path from 'node:path';
import {parse} from 'smol-toml';
import {type Check, fail, ok} from '../../system/check';
import {decodeText, readBytes} from '../../system/files';
import {anything, flag, listOf, reader, recordOf, shape, text} from '../fields';
import {connectAppServer} from './app-server';
import {configFolder} from './plan';

type HookState = {isTrusted: boolean; isEnabled: boolean};

const readList = reader({
  data: listOf(shape({hooks: listOf(shape({command: text, enabled: flag, trustStatus: text}))})),
});
const readHooks = reader({hooks: recordOf(listOf(shape({_ainb_managed: flag})))});
const readConfig = reader({
  features: shape({hooks: anything, codex_hooks: anything}),
  hooks: shape({state: recordOf(shape({trusted_hash: text, enabled: anything}))}),
});

function readText(name: string): string {
  return decodeText(readBytes(path.join(configFolder(), name)) ?? new Uint8Array());
}

/** Only Codex can tell whether a stored hash still fits. Returns null where its shared daemon does not run. */
async function askCodex(): Promise<HookState[] | null> {
  const server = await connectAppServer(configFolder(), {onMessage: () => {}, onClose: () => {}}).catch(() => null);
  const listed = await server?.call('hooks/list', {cwds: [configFolder()]}).catch(() => null);
  server?.close();
  const ours = readList(listed).data[0]?.hooks.filter(({command}) => command.includes('AINB_AGENT=')) ?? [];
  return ours.length > 0
    ? ours.map(({trustStatus, enabled}) => ({isTrusted: trustStatus === 'trusted', isEnabled: enabled}))
    : null;
}

function readStoredStates({hooks}: ReturnType<typeof readConfig>): HookState[] {
  return Object.entries(readHooks(JSON.parse(readText('hooks.json') || '{}')).hooks).flatMap(([event, groups]) => {
    const position = groups.findIndex(group => group._ainb_managed);
    const suffix = `/hooks.json:${event.replace(/\B[A-Z]/g, '_$&').toLowerCase()}:${position}:0`;
    const state = Object.entries(hooks.state).find(([key]) =>
      key.endsWith(path.basename(configFolder()) + suffix),
    )?.[1];
    return position === -1 ? [] : [{isTrusted: !!state?.trusted_hash, isEnabled: state?.enabled !== false}];
  });
}

export async function check(): Promise<Check[]> {
  const config = readConfig(parse(readText('config.toml'), {integersAsBigInt: 'asNeeded'}));
  const states = (await askCodex()) ?? readStoredStates(config);
  const untrusted = states.filter(({isTrusted}) => !isTrusted).length;
  const isFeatureOff = config.features.hooks === false || config.features.codex_hooks === false;
  return [
    untrusted > 0 || states.length === 0
      ? fail(
          'codex: trusted',
          `${untrusted} of our ${states.length} hooks are not trusted, and do not run`,
          'Start Codex, and accept "Hooks need review", or type /hooks in it.',
        )
      : ok('codex: trusted', 'all of our hooks are trusted'),
    isFeatureOff || states.some(({isEnabled}) => !isEnabled)
      ? fail(
          'codex: enabled',
          'hooks are switched off',
          'Remove hooks = false from [features] in its config.toml, or switch ours on under /hooks.',
        )
      : ok('codex: enabled', 'hooks are not switched off'),
  ];
}
