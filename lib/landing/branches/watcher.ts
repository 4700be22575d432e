import {messageOf} from '../../basics/errors';
import {removeFolder} from '../../git/shadow';
import {coalesce} from '../../system/coalesce';
import {limitTo} from '../../system/limit';
import {attempt, logChange} from '../../system/log';
import {type Collisions, findCollisions, type MergedPairs} from './collisions';
import {listWatchedRefs, type Survey, stampRefs, surveyCheckout} from './survey';

/** A checkout with an agent in it. `folder` is where the agent works. */
export type Watched = {top: string; folder: string; needsSnapshot: boolean};

type Checkout = Watched & {
  survey: Survey | null;
  /** The stamp of the refs before the last survey; null before the first. */
  refsStamp: string | null;
  triedAt: number;
  /** The stamp of the files at the last count. */
  filesStamp: string;
  mayFilesDiffer: boolean;
};

type WatcherPorts = {canMerge: () => Promise<boolean>; afterChange: () => void};

/** Shared by all repositories. */
const limited = limitTo(2);
const retryAfterMs = 60_000;

function isDue({top, survey, refsStamp, triedAt, mayFilesDiffer, needsSnapshot}: Checkout): boolean {
  if (stampRefs(top, listWatchedRefs(survey?.position)) !== refsStamp) return true;
  if (!survey) return mayFilesDiffer || Date.now() - triedAt > retryAfterMs;
  return mayFilesDiffer && (needsSnapshot || !!survey.snapshot);
}

async function dropSnapshot(survey: Survey | null, next: Survey | null): Promise<void> {
  if (survey?.snapshot && survey.snapshot !== next?.snapshot) await removeFolder(survey.snapshot.objects);
}

/** Surveys the checkouts of one repository, each only when its refs or its files have changed. */
export class RepositoryWatcher {
  /** Resolves once everything that had changed by the time of the call is known. */
  readonly update = coalesce(() => attempt('comparing branches', () => this.#update()));
  readonly #checkouts = new Map<string, Checkout>();
  readonly #ports: WatcherPorts;
  #wanted: Watched[] = [];
  #collisions: Collisions = new Map();
  #merged: MergedPairs = new Map();

  constructor(ports: WatcherPorts) {
    this.#ports = ports;
  }

  /** It takes effect at the next `update`. */
  watch(wanted: Watched[]): void {
    this.#wanted = wanted;
  }

  surveyOf(top: string): Survey | null {
    return this.#checkouts.get(top)?.survey ?? null;
  }

  /** The conflicting files, by the other checkout's top. Undefined while that is not known. */
  collisionsOf(top: string): Map<string, string[]> | undefined {
    return this.#collisions.get(top);
  }

  stir(top: string): void {
    const checkout = this.#checkouts.get(top);
    if (checkout) checkout.mayFilesDiffer = true;
  }

  /** Takes the stamp that a count of the files has found. Returns true if the snapshot may be out of date. */
  noteStamp(top: string, stamp: string): boolean {
    const checkout = this.#checkouts.get(top);
    if (!checkout || checkout.filesStamp === stamp) return false;
    checkout.filesStamp = stamp;
    // A survey that is under way may have listed the files before this change.
    checkout.mayFilesDiffer ||= checkout.survey?.snapshot?.stamp !== stamp;
    return checkout.mayFilesDiffer;
  }

  async #update(): Promise<void> {
    const gone = [...this.#checkouts.values()].filter(({top}) => !this.#wanted.some(each => each.top === top));
    for (const {top} of gone) this.#checkouts.delete(top);
    const checkouts = this.#wanted.map(wanted => {
      const known = this.#checkouts.get(wanted.top) ?? {
        survey: null,
        refsStamp: null,
        triedAt: 0,
        filesStamp: '',
        mayFilesDiffer: true,
      };
      const needsSnapshot = wanted.needsSnapshot || this.#wanted.length > 1;
      const isNewNeed = needsSnapshot && !this.#checkouts.get(wanted.top)?.needsSnapshot;
      const checkout = Object.assign(known, wanted, {needsSnapshot, mayFilesDiffer: known.mayFilesDiffer || isNewNeed});
      this.#checkouts.set(wanted.top, checkout);
      return checkout;
    });
    for (const {survey} of gone) await dropSnapshot(survey, null);
    const changed = await Promise.all(checkouts.map(checkout => this.#surveyIfDue(checkout)));
    if (gone.length === 0 && !changed.includes(true)) return;
    const surveyed = (await this.#ports.canMerge()) ? checkouts.filter(({survey}) => survey) : [];
    const surveys = surveyed.flatMap(({survey}) => survey ?? []);
    const latest = surveyed.toSorted((a, b) => b.triedAt - a.triedAt)[0]?.survey;
    const found = latest && (await findCollisions(latest.repository, surveys, this.#merged));
    this.#collisions = found?.collisions ?? new Map();
    this.#merged = found?.merged ?? new Map();
    this.#ports.afterChange();
  }

  async #surveyIfDue(checkout: Checkout): Promise<boolean> {
    const {top, survey: earlier} = checkout;
    try {
      if (!isDue(checkout)) return false;
      checkout.survey = await limited(() => this.#survey(checkout));
    } catch (error) {
      logChange(`comparing the branch in ${top}`, messageOf(error));
      checkout.survey = null;
    }
    await dropSnapshot(earlier, checkout.survey);
    this.#ports.afterChange();
    return true;
  }

  /** A commit in the middle of a survey would make it tell of a state that never was, so it is then made again. */
  async #survey(checkout: Checkout, earlier = checkout.survey, triesLeft = 2): Promise<Survey> {
    const {top, mayFilesDiffer, refsStamp: lastStamp} = checkout;
    const refs = listWatchedRefs(earlier?.position);
    const [refsStamp, triedAt] = [stampRefs(top, refs), Date.now()];
    Object.assign(checkout, {refsStamp, triedAt, mayFilesDiffer: false});
    const position = refsStamp === lastStamp ? earlier?.position : undefined;
    const canMerge = await this.#ports.canMerge();
    const survey = await surveyCheckout({
      ...checkout,
      position,
      snapshot: earlier?.snapshot ?? null,
      mayFilesDiffer,
      canMerge,
    });
    // A base that has only now been found was not in the stamp, so its age must tell.
    const found = listWatchedRefs(survey.position);
    if (`${found}` !== `${refs}`) checkout.refsStamp = stampRefs(top, found, triedAt);
    if (triesLeft === 0 || checkout.refsStamp === stampRefs(top, found)) return survey;
    let again: Survey | null = null;
    try {
      again = await this.#survey(checkout, survey, triesLeft - 1);
      return again;
    } finally {
      if (survey.snapshot !== earlier?.snapshot) await dropSnapshot(survey, again);
    }
  }
}
