import test from 'ava';
import fc from 'fast-check';
import {addHookGroups, removeHookGroups} from '../../dist/install/hook-groups.js';

const ours = {ours: true};
const step = {groups: {Stop: ours, Start: ours}, isOurs: group => group?.ours === true, allowsComments: true};

test('in any layout, adding is repeatable and removing gives back the same value', t => {
  const groups = fc.array(fc.record({command: fc.string()}, {noNullPrototype: true}), {maxLength: 3});
  const hooks = fc.record({Stop: groups, Other: groups}, {requiredKeys: [], noNullPrototype: true});
  const settings = fc.record({theme: fc.string(), hooks, last: fc.nat()}, {requiredKeys: [], noNullPrototype: true});
  fc.assert(
    fc.property(settings, fc.constantFrom('', '  ', '\t'), fc.constantFrom('\n', '\r\n'), (value, indent, newline) => {
      const text = JSON.stringify(value, null, indent).replaceAll('\n', newline);
      const added = addHookGroups(text, step);
      t.deepEqual(JSON.parse(added).hooks.Stop, [...(value.hooks?.Stop ?? []), ours]);
      t.is(addHookGroups(added, step), added);
      t.deepEqual(JSON.parse(removeHookGroups(added, step, text)), value);
    }),
    {seed: 5, numRuns: 200},
  );
});

test('comments stay where they were', t => {
  const text = '// top\n{\n  "hooks": {\n    "Stop": [\n      {"a": 1} // mine\n    ] /* end */\n  } // tail\n}\n';
  const added = addHookGroups(text, step);
  t.regex(added, /\{"a": 1\}, \/\/ mine\n/);
  t.is(removeHookGroups(added, step, text), text);
});
