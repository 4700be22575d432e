/** Each check's status, by name. Every one that is not ok must come with a fix, and only a failure exits 1. */
export const runDoctor = async (t, desk, options = {pane: '%0'}) => {
  const {stdout, stderr, code} = await desk.ainb('doctor', '--json', options);
  t.not(stdout, '', stderr);
  const {checks} = JSON.parse(stdout);
  t.deepEqual(
    checks.filter(({status, fix}) => status !== 'ok' && !fix),
    [],
  );
  t.is(code, checks.some(({status}) => status === 'fail') ? 1 : 0);
  return Object.fromEntries(checks.map(({name, status, detail}) => [name, `${status}: ${detail}`]));
};
