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
  /** The stamp of the files at the last count. */
  filesStamp: string;
  mayFilesDiffer: boolean;
};

type WatcherPorts = {canMerge: () => Promise<boolean>; afterChange: () => void};

/** Shared by all repositories. */
const limited = limitTo(2);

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
        filesStamp: '',
        mayFilesDiffer: true,
      };
      const needsSnapshot = wanted.needsSnapshot || this.#wanted.length > 1;
      const isNewNeed = needsSnapshot && !this.#checkouts.get(wanted.top)?.needsSnapshot;
      const checkout = Object.assign(known, wanted, {needsSnapshot, mayFilesDiffer: known.mayFilesDiffer || isNewNeed});
      this.#checkouts.set(wanted.top, checkout);
      return checkout;
    });
    for (const {survey} of gone) if (survey?.snapshot) await removeFolder(survey.snapshot.objects);
    const changed = await Promise.all(checkouts.map(checkout => this.#surveyIfDue(checkout)));
    if (gone.length === 0 && !changed.includes(true)) return;
    const surveys = (await this.#ports.canMerge()) ? checkouts.flatMap(({survey}) => survey ?? []) : [];
    ({collisions: this.#collisions, merged: this.#merged} = await findCollisions(surveys, this.#merged));
    this.#ports.afterChange();
  }

  async #surveyIfDue(checkout: Checkout): Promise<boolean> {
    const {top, survey: earlier, needsSnapshot} = checkout;
    try {
      const refs = listWatchedRefs(earlier?.position);
      const refsStamp = stampRefs(top, refs);
      const haveRefsMoved = refsStamp !== checkout.refsStamp;
      const readsFiles = needsSnapshot || !!earlier?.snapshot;
      if (!haveRefsMoved && !(checkout.mayFilesDiffer && readsFiles)) return false;
      const startedAt = Date.now();
      checkout.refsStamp = refsStamp;
      checkout.survey = await limited(() => this.#survey(checkout, haveRefsMoved));
      const nowWatched = listWatchedRefs(checkout.survey.position);
      // A base that has just been found was not in the stamp. If it moved during the survey, the next update repeats that.
      if (`${nowWatched}` !== `${refs}`) checkout.refsStamp = stampRefs(top, nowWatched, startedAt);
    } catch (error) {
      logChange(`comparing the branch in ${top}`, messageOf(error));
      checkout.survey = null;
    }
    const dropped = earlier?.snapshot !== checkout.survey?.snapshot && earlier?.snapshot;
    if (dropped) await removeFolder(dropped.objects);
    this.#ports.afterChange();
    return true;
  }

  async #survey(checkout: Checkout, haveRefsMoved: boolean): Promise<Survey> {
    const {survey: earlier, mayFilesDiffer} = checkout;
    checkout.mayFilesDiffer = false;
    const position = haveRefsMoved ? undefined : earlier?.position;
    const snapshot = earlier?.snapshot ?? null;
    return surveyCheckout({...checkout, position, snapshot, mayFilesDiffer, canMerge: await this.#ports.canMerge()});
  }
}
