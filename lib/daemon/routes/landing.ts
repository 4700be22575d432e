import fs from 'node:fs';
import path from 'node:path';
import {explain, Problem} from '../../basics/errors';
import {settingsOfProject} from '../../config/launch-settings';
import {cannotTake, checkText, createPrompt} from '../../control/queue';
import {hasFailed} from '../../core/landing';
import type {Session} from '../../core/session';
import {findMainFolder, findTop} from '../../git/checkout';
import {briefOnCheck, briefOnCollisions} from '../../landing/briefs';
import type {RunningCheck} from '../../landing/checks';
import {readStartingVariables} from '../../landing/environment';
import {encodeJob} from '../../landing/jobs/order';
import {planForSession} from '../../landing/session-plan';
import {type Brief, briefOnConflict} from '../../protocol/data/landing';
import type {landingRequests} from '../../protocol/requests/landing';
import {ainbCommand, explainNoTerminal} from '../../relay/link/commands';
import {checkMeansOne} from '../../sessions/list/lookup';
import {build} from '../../system/build';
import {realFolder} from '../../system/files';
import {shorten} from '../../system/paths';
import type {Routes} from '../dispatch/route';
import type {Uses} from '../parts';
import type {Peer} from '../server';
import {describeLanding, type LandingParts} from '../wire-landing';

type Used = LandingParts &
  Uses<'settings' | 'sessionStore' | 'changes' | 'controls' | 'queue' | 'overview' | 'relay' | 'locator' | 'servers'>;

/** The author of a prompt that holds text from GitHub. */
const gitHub = {name: 'github', hop: 1, isOutside: true};

export function landingRoutes(parts: Used): Routes<typeof landingRequests> {
  const {settings, sessionStore, changes, controls, queue, overview, relay, branches, checks, pullRequests} = parts;
  const runningChecks = new WeakMap<Peer, RunningCheck>();

  function locate({key}: Session): {top: string; folder: string; repository: string} {
    const checkout = changes.requireCheckout(key);
    return {...checkout, repository: findMainFolder(checkout.top)};
  }

  /** GitHub being out of reach does not hold back the others. */
  async function listBriefs(session: Session): Promise<Brief[]> {
    const checkout = locate(session);
    await branches.survey(checkout.top);
    const {standing, collisions, check} = describeLanding(parts, session);
    const way = settingsOfProject(settings.config.projects, checkout.repository)?.merge ?? 'merge';
    const failure = hasFailed(check) && checks.resultOf(checkout.top);
    const own = [
      ...(standing?.conflicts?.length ? [briefOnConflict(standing.base, standing.conflicts, way)] : []),
      ...(failure ? [briefOnCheck(failure)] : []),
      ...(collisions?.length ? [briefOnCollisions(collisions)] : []),
    ];
    const outside = await pullRequests
      .readBriefs(checkout)
      .catch(error => (own.length > 0 ? [] : Promise.reject(error)));
    return [...outside, ...own];
  }

  return {
    'plan-landing': {
      here({id}, {session, peer}) {
        if (!peer.speaksForUser) checkMeansOne(overview.rows(), id);
        const isFollowed = (repository: string): boolean => pullRequests.isFollowed(repository);
        const known = {sessionStore, config: settings.config, checkouts: changes.listCheckouts(), isFollowed};
        return planForSession(known, session, locate(session));
      },

      async onHost({id}, {host, pass, peer}) {
        if (!peer.speaksForUser) checkMeansOne(overview.rows(), id);
        const plan = await pass();
        return {...plan, name: `${plan.name}@${host.name}`, title: `${plan.title}@${host.name}`};
      },
    },

    async workplace(_, {session}) {
      const folder = changes.folderOf(session);
      if (folder === '' || !fs.existsSync(folder)) throw new Problem(`The folder ${shorten(folder)} no longer exists.`);
      const top = findTop(realFolder(folder)) ?? '';
      const known = describeLanding(parts, session).standing?.base ?? session.place.base;
      const base = known ?? (top && (await branches.survey(top).catch(() => null))?.standing?.base) ?? '';
      const {tmux} = parts.locator;
      const shell = (tmux.byServer.size > 0 && (await readStartingVariables(tmux, parts.servers)).SHELL) || '';
      return {name: session.identity.name, folder, branch: session.place.branch ?? '', base, shell};
    },

    'job-command': {
      here: ({job}, {session}) => ({
        command: [path.join(build.root, 'bin/ainb'), 'job', encodeJob({key: session.key, job})],
        localKey: session.key,
      }),

      onHost({job, hasTerminal}, {host, row}) {
        if (!host.isOnline) throw host.describeOffline(true);
        const words = ['job', encodeJob({key: relay.links.findOnHost(row)?.key ?? '', job})];
        const command = ainbCommand(host.target, host.logins.usesMaster, words, hasTerminal);
        if (!command) throw explainNoTerminal(host.name);
        return {command, localKey: null};
      },
    },

    async 'job-ended'(_, {session}) {
      const top = changes.listCheckouts().get(session.key)?.top;
      if (top) await branches.survey(top).catch(() => {});
    },

    check: (_, {session}) => checks.start(locate(session).top),

    'stop-check'(_, {session}) {
      checks.stop(locate(session).top);
      return 'Stopped the check.';
    },

    async 'begin-check'(_, {session, peer}) {
      let isClosed = false;
      peer.onClose(() => {
        isClosed = true;
        runningChecks.get(peer)?.end(null);
      });
      const running = await checks.begin(locate(session).top);
      runningChecks.set(peer, running);
      if (isClosed) running.end(null);
      return {command: running.command, top: running.top};
    },

    async 'end-check'({exitCode, output}, {peer}) {
      const running = runningChecks.get(peer);
      if (!running) throw new Problem('This connection has begun no check.');
      await branches.survey(running.top).catch(() => {});
      running.end({exitCode, output});
    },

    briefs: (_, {session}) => listBriefs(session),

    async tell({text, isOutside}, {session}) {
      checkText(text);
      const {canPrompt, canQueue} = controls.abilities(session);
      if (!canPrompt && !canQueue) throw cannotTake();
      const {notice} = await queue.add(
        session,
        createPrompt(text, isOutside ? {author: gitHub, isPassedOn: true} : {}),
      );
      if (isOutside) pullRequests.noteTold(locate(session).top);
      return notice;
    },

    'follow-pull-requests': {
      async here({isFollowed, url, variables}, {session}) {
        const checkout = locate(session);
        if (!isFollowed) {
          pullRequests.stopFollowing(checkout);
          return `GitHub is no longer asked about ${shorten(checkout.repository)}.`;
        }
        const followed = await pullRequests.startFollowing(checkout, url, variables).catch(error => {
          throw new Problem(`Its pull requests cannot be followed. ${explain(error)}`);
        });
        return `Following the pull requests of ${followed}.`;
      },

      // The variables may hold the user's token, and a host has its own.
      onHost: (_, {pass}) => pass({variables: {}}),
    },
  };
}
