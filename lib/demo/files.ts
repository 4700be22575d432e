// The files in the demo's checkouts: as they were committed, and as their agent has left them.

/** In a file's lines, one that starts with + was added by the agent, and one that starts with - was removed. */
export const filesByBranch: Record<string, Record<string, string>> = {
  'fix-auth': {
    'src/auth/session.ts': `
 import {db} from '../db';
-import {sign} from './cookie';
+import {hashToken, newToken} from './token';
 
 export async function openSession(userId: string) {
-  const session = await db.sessions.insert({userId});
-  return sign(session.id);
+  const token = newToken();
+  await db.tokens.insert({userId, hash: hashToken(token)});
+  return token;
 }`,
    'migrations/0042_token_table.sql': `
+CREATE TABLE tokens (
+  hash text PRIMARY KEY,
+  user_id uuid NOT NULL REFERENCES users
+);`,
  },
  'rate-limits': {
    'src/limits/bucket.ts': `
+export class Bucket {
+  #tokens = 100;
+  #filledAt = Date.now();
+
+  take(now = Date.now()): boolean {
+    const earned = (now - this.#filledAt) / 600;
+    this.#tokens = Math.min(100, this.#tokens + earned);
+    this.#filledAt = now;
+    if (this.#tokens < 1) return false;
+    this.#tokens--;
+    return true;
+  }
+}`,
    'src/limits/index.ts': `
+import type {Handler} from '../app';
+import {Bucket} from './bucket';
+
+/** Each API key has a bucket of its own. */
+export function limitByKey(): Handler {
+  const buckets = new Map<string, Bucket>();
+  return (request, response, next) => {
+    const key = request.header('x-api-key') ?? request.ip;
+    if (!buckets.has(key)) buckets.set(key, new Bucket());
+    if (buckets.get(key)?.take()) return next();
+    response.status(429).set('Retry-After', '1').end();
+  };
+}`,
    'src/app/server.ts': `
 import {createServer} from 'node:http';
 import {app} from './app';
+import {limitByKey} from '../limits';
 import {log} from './log';
 import {adminRoutes, publicRoutes} from './routes';
 
 const port = Number(process.env.PORT ?? 8080);
 
 /** The load balancer asks this every second. */
 app.get('/health', (_, response) => {
   response.json({status: 'ok', uptime: process.uptime()});
 });
 
 app.use((request, _, next) => {
   log.info({method: request.method, path: request.path});
   next();
 });
 
-app.use('/v1', publicRoutes);
+app.use('/v1', limitByKey(), publicRoutes);
 app.use('/admin', adminRoutes);
 
 // Anything that a route throws ends here.
 app.use((error: Error, request, response, _) => {
-  log.warn({error});
-  response.status(500).send('Something went wrong');
+  log.error({error, key: request.header('x-api-key')});
+  response.status(500).json({error: 'Something went wrong'});
 });
 
 const server = createServer(app);
-server.keepAliveTimeout = 5_000;
+server.keepAliveTimeout = 30_000;
 server.listen(port, () => log.info('listening'));`,
    'test/limits.test.ts': `
 import {expect, test} from 'vitest';
 import {get} from './client';
 
-test('a client may call as often as it likes', async () => {
-  for (let call = 0; call < 500; call++) await get('/v1/orders');
-  expect((await get('/v1/orders')).status).toBe(200);
+test('a client may call 100 times a minute', async () => {
+  for (let call = 0; call < 100; call++) await get('/v1/orders');
+  expect((await get('/v1/orders')).status).toBe(429);
 });`,
  },
  'db-upgrade': {
    'terraform/rds.tf': `
 resource "aws_db_instance" "orders" {
   engine                  = "postgres"
   instance_class          = "db.m6g.large"
   multi_az                = false
   backup_retention_period = 1
   storage_encrypted       = true
 }`,
  },
  a11y: {
    'src/ui/Dialog.tsx': `
 export function Dialog({children, onClose}) {
-  return <div tabIndex={1}>{children}</div>;
+  const trap = useFocusTrap({onEscape: onClose});
+  return <div role="dialog" ref={trap}>{children}</div>;
 }`,
  },
  v2: {
    'guide/upgrade.md': `
-# Upgrading to v1
+# Upgrading to v2
 
-Replace the package, and restart.
+1. Run the migrations.
+2. Replace the package, and restart.`,
  },
};

/** `without` is the mark of the lines that this version lacks. It is empty if the file does not exist then. */
export function versionOf(lines: string, without: '+' | '-'): string {
  const kept = lines.split('\n').filter(line => line !== '' && line[0] !== without);
  return kept.map(line => `${line.slice(1)}\n`).join('');
}
