// Builds the parts that follow an agent's work to its base branch, and joins what they know into a row's `landing`.
import {Problem} from '../basics/errors';
import {type Landing, noLanding} from '../core/landing';
import type {Session} from '../core/session';
import {findMainFolder} from '../git/checkout';
import {BranchService} from '../landing/branches/service';
import {CheckService} from '../landing/checks';
import {readStartingVariables} from '../landing/environment';
import {PullRequestService} from '../landing/github/service';
import {readUserEnvironment} from '../shell/user-environment';
import {unlessMissing} from '../system/files';
import {shorten} from '../system/paths';
import type {Uses} from './parts';

type Given = Uses<'settings' | 'sessionStore' | 'recorder' | 'changes' | 'servers' | 'locator' | 'tracker' | 'relay'>;
export type LandingParts = Uses<'branches' | 'checks' | 'pullRequests'>;

export function wireLanding(given: Given, afterChange: () => void): LandingParts {
  const {settings, sessionStore, recorder, changes, servers, locator, tracker, relay} = given;

  async function readEnvironment(folder: string): Promise<NodeJS.ProcessEnv> {
    return readUserEnvironment(folder, await readStartingVariables(locator.tmux, servers));
  }

  const branches: BranchService = new BranchService({
    sessionStore,
    findCheckout: session => changes.findCheckout(session),
    listCheckouts: () => changes.listCheckouts(),
    isChecked: top => checks.isOfInterest(top),
    afterChange,
  });

  const checks = new CheckService({
    values: sessionStore.tables.values,
    config: () => settings.config,
    async takeFingerprint(top) {
      const {snapshot} = await branches.survey(top);
      if (!snapshot) throw new Problem(`${shorten(top)} has no commit yet.`, 'Make one first.');
      return snapshot.fingerprint;
    },
    readEnvironment,
    afterChange,
  });

  const pullRequests = new PullRequestService({
    sessionStore,
    recorder,
    listSessions: () =>
      [...changes.listCheckouts()].flatMap(([key, {top}]) => {
        const [session, repository] = [sessionStore.session(key), unlessMissing(() => findMainFolder(top))];
        return session && repository ? {session, top, repository} : [];
      }),
    isAttended: () =>
      locator.tmux.clients.length > 0 || relay.links.visitors.machines.all().some(({isOnline}) => isOnline),
    refreshClients: () => tracker.refresh(false),
    readEnvironment,
    afterChange,
  });

  return {branches, checks, pullRequests};
}

export function describeLanding({branches, checks, pullRequests}: LandingParts, {key, place}: Session): Landing {
  const checkout = branches.checkoutOf(key);
  if (!checkout) return noLanding;
  const survey = branches.surveyOf(checkout);
  const checked = checks.describe(checkout.top, checkout.repository, survey?.snapshot?.fingerprint);
  const onGitHub = pullRequests.describe(checkout, place.branch, survey?.repository.head);
  const isBlind = survey?.standing?.conflicts === null;
  return {
    standing: survey?.standing ?? null,
    collisions: branches.collisionsOf(checkout),
    ...checked,
    ...onGitHub,
    problem: [
      survey?.unfinished && `${survey.unfinished} is not finished.`,
      checked.problem,
      onGitHub.problem,
      isBlind && branches.problem,
    ]
      .filter(Boolean)
      .join(' '),
  };
}
