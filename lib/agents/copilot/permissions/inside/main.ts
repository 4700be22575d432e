// Copilot's second extension, which the user opts into. It passes on the inbox's answers to permissions, and decides none.
import {joinSession} from '@github/copilot-sdk/extension';
import type {Line} from '../../../inside/listen';
import {obeyAs} from '../../../inside/node';
import type {CommandOutcome} from '../../../plugin-commands';
import {listenFor} from '../../inside/extension';

type Permit = {permission_id?: string; result?: {kind: string}; folder?: string};

// Only an extension with this handler may answer. With no result from it, the pane's dialog stays usable.
const session = await joinSession({onPermissionRequest: () => ({kind: 'no-result'})});

async function permit({permission_id: requestId = '', result, folder = ''}: Permit): Promise<CommandOutcome> {
  const {permissions} = session.rpc;
  const place =
    result?.kind === 'approve-for-location' && (await permissions.locations.resolve({workingDirectory: folder}));
  const whole = {...result, ...(place && {locationKey: place.locationKey})};
  const {success} = await permissions.handlePendingPermissionRequest({requestId, result: whole});
  return success ? 'taken' : 'late';
}

listenFor(session.sessionId, (line: Line & Permit) => obeyAs('copilot', line, {permit: () => permit(line)}));
