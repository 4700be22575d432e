// The demo's fifteen agents. Those that ask are of a kind whose waiting hook needs no real agent behind it.
import {bold, cyan, dim, green, red} from './ink';
import type {Ending, ScriptedAgent} from './script';

const tool = (name: string, subject: string, outcome = ''): string =>
  `${green('●')} ${bold(name)} ${subject}${outcome && `  ${dim(outcome)}`}`;
const edit = (file: string, added: number, removed: number): string =>
  `${tool('Edit', file)}  ${green(`+${added}`)} ${red(`-${removed}`)}`;
const output = (text: string): string => `  ${dim(text)}`;
const done = (message: string): Ending => ({kind: 'done', message});

function askToRun(command: string, work: string[], result: string): Ending {
  return {
    kind: 'ask',
    tool: 'Bash',
    input: {command},
    dialog: ['Run this command?', `  ${cyan(command)}`],
    work,
    result,
  };
}

function askToEdit(file: string, before: string[], after: string[], work: string[], result: string): Ending {
  const input = {file_path: file, old_string: before.join('\n'), new_string: after.join('\n')};
  const diff = [...before.map(line => red(`-${line}`)), ...after.map(line => green(`+${line}`))];
  return {kind: 'ask', tool: 'Edit', input, dialog: [`Edit ${file}?`, ...diff], work, result};
}

function askQuestion(question: string, choices: Record<string, string>, work: string[], result: string): Ending {
  const options = Object.entries(choices).map(([label, description]) => ({label, description}));
  const input = {questions: [{question, options, multiSelect: false}]};
  const dialog = [question, ...options.map(({label}, index) => `  ${cyan(`${index + 1}.`)} ${label}`)];
  return {kind: 'ask', tool: 'AskUserQuestion', input, dialog, work, result};
}

function proposePlan(title: string, points: string[], work: string[], result: string): Ending {
  const steps = points.map((point, index) => `${index + 1}. ${point}`);
  const input = {plan: [`# ${title}`, ...steps].join('\n')};
  return {kind: 'ask', tool: 'ExitPlanMode', input, dialog: ['Go ahead with this plan?', ...steps], work, result};
}

export const scenario: ScriptedAgent[] = [
  {
    agent: 'claude',
    repository: 'api',
    branch: 'fix-auth',
    session: 'work',
    minutesAgo: 12,
    turn: {
      prompt: 'Move sessions to the new token table and migrate staging',
      work: [
        tool('Read', 'src/auth/session.ts', '214 lines'),
        edit('src/auth/session.ts', 4, 3),
        tool('Bash', 'npm test', '118 passed'),
      ],
      said: 'Sessions now use `tokens`, and **118 tests** pass. Next I will migrate staging.',
      ending: askToRun(
        'npm run migrate -- --env staging',
        [output('0042_token_table: created'), output('0043_copy_sessions: 18,204 rows')],
        'Migrated staging; 18,204 sessions moved to the token table',
      ),
    },
  },
  {
    agent: 'claude',
    repository: 'api',
    branch: 'rate-limits',
    session: 'work',
    minutesAgo: 6,
    turn: {
      prompt: 'Rate-limit the public endpoints by API key',
      work: [
        edit('src/limits/bucket.ts', 13, 0),
        edit('src/limits/index.ts', 13, 0),
        edit('src/app/server.ts', 5, 4),
        tool('Bash', 'npm test', '1 failed, 41 passed'),
        output('FAIL test/limits.test.ts > a client may call as often as it likes'),
        output('AssertionError: expected 429 to be 200'),
        edit('test/limits.test.ts', 3, 3),
        tool('Bash', 'npm test', '42 passed'),
      ],
      ending: done(
        [
          'Added a token bucket; 42 tests pass.',
          '',
          '| Route | Requests a minute |',
          '| --- | --: |',
          '| `/v1/*` | 100 |',
          '| `/health` | no limit |',
          '',
          '- A client over the limit gets **429**, with `Retry-After`.',
          '- Buckets are in memory, so each server counts by itself.',
          '',
          '```ts',
          "app.use('/v1', limitByKey(), publicRoutes);",
          '```',
        ].join('\n'),
      ),
    },
  },
  {
    agent: 'claude',
    repository: 'web',
    branch: 'checkout',
    session: 'work',
    minutesAgo: 2,
    turn: {
      prompt: 'Move checkout to the new discounts API',
      work: [
        edit('src/checkout/Total.tsx', 21, 30),
        tool('Search', '"/v1/coupons"', '2 callers, both in the mobile app'),
      ],
      ending: askQuestion(
        'Keep the old coupon endpoint, or remove it?',
        {'Keep it': 'Older mobile apps still call it', 'Remove it': 'Those apps must update'},
        [edit('src/routes.ts', 4, 9), tool('Bash', 'npm test', '87 passed')],
        'Checkout uses the discounts API; 87 tests pass',
      ),
    },
  },
  {
    agent: 'claude',
    repository: 'web',
    branch: 'a11y',
    session: 'work',
    minutesAgo: 31,
    turn: {
      prompt: 'Fix focus order in dialogs',
      work: [tool('Search', '"tabIndex"', '23 matches'), edit('src/ui/Dialog.tsx', 2, 1)],
      live: {
        seconds: 30,
        work: [edit('src/ui/Drawer.tsx', 8, 3), edit('src/ui/Menu.tsx', 5, 5), tool('Bash', 'npm run test:a11y')],
      },
      ending: done('Dialogs now trap focus and give it back on close'),
    },
  },
  {
    agent: 'codex',
    repository: 'web',
    branch: 'main',
    session: 'work',
    minutesAgo: 47,
  },
  {
    agent: 'claude',
    repository: 'infra',
    branch: 'db-upgrade',
    session: 'ops',
    minutesAgo: 7,
    turn: {
      prompt: 'Make the orders database survive the loss of a zone',
      work: [tool('Read', 'terraform/rds.tf', '96 lines')],
      said: 'A standby in a second zone roughly **doubles the cost** of this instance.',
      ending: askToEdit(
        'terraform/rds.tf',
        ['  multi_az                = false', '  backup_retention_period = 1'],
        ['  multi_az                = true', '  backup_retention_period = 14'],
        [tool('Bash', 'terraform plan'), output('0 to add, 1 to change, 0 to destroy')],
        'The database spans two zones; the plan changes one resource',
      ),
    },
  },
  {
    agent: 'claude',
    repository: 'cli',
    branch: 'release',
    session: 'ops',
    minutesAgo: 3,
    turn: {
      prompt: 'Prepare the 2.4 release',
      work: [tool('Bash', 'git log v2.3.0..', '31 commits')],
      live: {
        seconds: 60,
        work: [edit('CHANGELOG.md', 27, 0), edit('Cargo.toml', 1, 1), tool('Bash', 'cargo test --release')],
      },
      ending: askToRun('git push origin v2.4.0', [output('* [new tag] v2.4.0 -> v2.4.0')], 'Pushed v2.4.0'),
    },
  },
  {
    agent: 'claude',
    repository: 'etl',
    branch: 'backfill',
    session: 'data',
    minutesAgo: 1,
    turn: {
      prompt: 'Backfill the March orders',
      work: [edit('jobs/backfill.py', 44, 2), tool('Bash', 'python -m jobs.backfill --dry-run', '31 partitions')],
      ending: {kind: 'failed', message: 'API error: rate limit reached'},
    },
  },
  {
    agent: 'claude',
    repository: 'search',
    branch: 'reindex',
    session: 'data',
    minutesAgo: 4,
    turn: {
      prompt: 'Plan how to change the analyzer with no downtime',
      work: [tool('Read', 'indexer/schema.json', '140 lines'), tool('Search', '"products_v1"', '6 matches')],
      ending: proposePlan(
        'Reindex behind an alias',
        ['Point readers at an alias', 'Write to both indexes', 'Copy the old documents, then swap the alias'],
        [edit('indexer/alias.py', 52, 0), edit('indexer/writer.py', 17, 4)],
        'Readers use the alias, and writes go to both indexes',
      ),
    },
  },
  {
    agent: 'codex',
    repository: 'etl',
    branch: 'flaky-test',
    session: 'data',
    minutesAgo: 9,
    turn: {
      prompt: 'Find out why test_dedupe fails one run in ten',
      work: [tool('Read', 'tests/test_dedupe.py', '88 lines')],
      live: {
        seconds: 240,
        work: [
          tool('Bash', 'pytest -k dedupe --count 50', '4 failed'),
          tool('Read', 'jobs/dedupe.py', '131 lines'),
          edit('jobs/dedupe.py', 2, 1),
          tool('Bash', 'pytest -k dedupe --count 500'),
        ],
      },
      ending: done('Rows with equal timestamps had no fixed order; 500 runs pass'),
    },
  },
  {
    agent: 'codex',
    repository: 'docs',
    branch: 'v2',
    session: 'docs',
    minutesAgo: 18,
    turn: {
      prompt: 'Bring the upgrade guide up to date for v2',
      work: [edit('guide/upgrade.md', 3, 2), tool('Bash', 'npm run check-links', 'none broken')],
      ending: done('Rewrote the upgrade guide'),
    },
  },
  {
    agent: 'claude',
    repository: 'docs',
    branch: 'main',
    session: 'docs',
    minutesAgo: 125,
  },
  {
    agent: 'claude',
    repository: 'cli',
    branch: 'squash-history',
    session: 'ops',
    minutesAgo: 5,
    turn: {
      prompt: 'Take the large test fixtures out of the history',
      work: [tool('Bash', 'git count-objects -vH', '412 MiB')],
      said: 'The history is rewritten here. Everyone with a clone will have to **clone again**.',
      ending: askToRun(
        'rm -rf test/fixtures && git push --force origin main',
        [output('+ 4f1c2a9...b07e311 main -> main (forced update)')],
        'The repository is down to 9 MiB',
      ),
    },
  },
  {
    agent: 'codex',
    repository: 'api',
    branch: 'webhooks',
    session: 'work',
    minutesAgo: 14,
    turn: {
      prompt: 'Retry failed webhooks, with a growing delay',
      work: [tool('Read', 'src/webhooks/send.ts', '72 lines')],
      live: {seconds: 300, work: [tool('Bash', 'npm test -- webhooks'), edit('src/webhooks/send.ts', 31, 6)]},
      ending: done('Webhooks are retried five times. Two tests now take 20 s each. Should I give them a fake clock?'),
    },
  },
  {
    agent: 'claude',
    repository: 'search',
    branch: 'main',
    session: 'data',
    minutesAgo: 58,
  },
];
