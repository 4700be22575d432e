import test from 'ava';
import {mailLimits} from '../../dist/core/mail.js';
import {startDesk} from '../support/desk.js';
import {askFor, countDecisions, noAutostart} from '../support/events.js';
import {patient, size} from '../support/faults.js';
import {succeed} from '../support/lifecycle.js';
import {eventually, until} from '../support/poll.js';
import {openBox, request} from '../support/relay.js';
import {requestAsInbox} from '../support/socket.js';
import {linkHost, untilMachine} from '../support/ssh.js';
import {killDaemon} from '../support/steering.js';

const rounds = size(4, 80);

test(`${rounds} cuts and kills amid answers and mail: each mail arrives once, and no answer strays`, async t => {
  const [near, far] = [await startDesk(t, {env: noAutostart}), await startDesk(t)];
  await succeed(near, 'daemon', 'start');
  const {network} = await linkHost(near, far);
  const seenBy = (desk, project) =>
    until(async () => (await request(desk, 'mail-who')).find(({name}) => name.startsWith(`${project}-`)));
  // One sender may mail one receiver only so often, so a long run takes several pairs.
  const pairs = [];
  for (let number = 0; number < rounds / mailLimits.perWindow; number++) {
    const [shop, api] = [await openBox(near, `shop${number}`), await openBox(far, `api${number}`)];
    const [apiSeen, shopSeen] = [await seenBy(near, `api${number}`), await seenBy(far, `shop${number}`)];
    pairs.push({shop, api, apiName: apiSeen.name, shopName: shopSeen.name});
  }
  const findPending = async (desk, command) => {
    const row = (await request(desk, 'rows')).find(({canAnswer, wait}) => canAnswer && wait.summary.includes(command));
    return row && {key: row.key, ...(await request(desk, 'detail', {key: row.key})).pending};
  };
  const answer = (desk, {key, id, digest}, kind) =>
    requestAsInbox(desk, 'answer', {key, waitId: id, digest, decision: {kind}});
  const outcomes = [];
  for (let round = 0; round < rounds; round++) {
    const {shop, api, apiName, shopName} = pairs[round % pairs.length];
    const command = `make-${round}-only`;
    const decision = askFor(far, command, 'b200');
    const shown = await until(() => findPending(near, command), patient);
    // The fault comes with one of the next few packets, another in each round.
    let packetsLeft = 1 + (Math.floor(round / 2) % 5);
    const fault = new Promise(resolve => {
      network.onPacket = () => {
        if (--packetsLeft === 0) resolve(round % 2 === 0 ? network.cut() : killDaemon(near));
      };
    });
    const [answered, sent] = await Promise.allSettled([
      answer(near, shown, 'allow'),
      shop.send(apiName, `out ${round}`),
      api.send(shopName, `back ${round}`),
    ]);
    await fault;
    await succeed(near, 'daemon', 'start');
    await until(async () => (await near.ainb('machine', 'list')).stdout.includes('online'), patient);
    await untilMachine(near, 'online');
    const waiting = await findPending(far, command);
    // The allow may still have been on its way.
    const isDenied =
      !!waiting &&
      (await answer(far, waiting, 'deny').then(
        () => true,
        () => false,
      ));
    outcomes.push({isSent: sent.status === 'fulfilled', verdict: await decision});
    t.is(outcomes[round].verdict, isDenied ? 'deny' : 'allow');
    t.false(isDenied && answered.status === 'fulfilled');
  }
  const inOutbox = desk => desk.sql("SELECT id FROM ainb_mail WHERE state = 'outbox'").length;
  await eventually(t, () => [inOutbox(near), inOutbox(far)], [0, 0]);
  const bodiesIn = async boxes => (await Promise.all(boxes.map(box => box.shown()))).flat().map(({body}) => body);
  const [out, back] = [await bodiesIn(pairs.map(({api}) => api)), await bodiesIn(pairs.map(({shop}) => shop))];
  t.deepEqual(back.sort(), outcomes.map((_, round) => `back ${round}`).sort());
  t.is(new Set(out).size, out.length);
  for (const [round, {isSent}] of outcomes.entries()) t.true(!isSent || out.includes(`out ${round}`));
  t.is(countDecisions(far), rounds);
  t.log(`${outcomes.filter(({verdict}) => verdict === 'allow').length} allowed, ${out.length} mails out`);
});
