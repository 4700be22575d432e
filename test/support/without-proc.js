// A desk that is as near to a Mac's as Linux gets: bash as /bin/sh, no /proc, no setsid, and tools that refuse GNU's flags.
// With AINB_TEST_OWN_SH set, /bin/sh stays as it is, for a run in which that is bash 3.2.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import {repo, startDesk} from './desk.js';

const bsdFlags = JSON.parse(fs.readFileSync(path.join(repo, '.ci/bsd-flags.json'), 'utf8'));
const absent = ['setsid', 'flock', 'timeout', 'tac', 'realpath', 'stat'];

/** Each refused call is added to `log`, since a script may hide the tool's failure. */
const strictTool = (name, log) => {
  const known = bsdFlags[name];
  const refusal = `echo "${name} $word" >>${log}; exit 64`;
  const arms = Array.isArray(known)
    ? `${known.map(flag => `-${flag}`).join(' | ')}) ;; -[a-zA-Z-]*) ${refusal} ;;`
    : `--) break ;; -*[!${known}0-9]*) ${refusal} ;; -*) ;; *) break ;;`;
  return `for word; do case $word in ${arms} esac; done\n`;
};

export const startDeskWithoutProc = async (t, options) => {
  const desk = await startDesk(t, options);
  const [real, tools, proc] = ['real', 'tools', 'proc'].map(name => desk.folder(`../${name}`));
  const [refusals, calls] = ['refusals', 'calls'].map(name => desk.write(`../${name}`, ''));
  const script = (name, body) => desk.write(path.join(tools, name), `#!${real}/bash\n${body}\n`, {mode: 0o755});
  // Linux's own ps and lsof read /proc, so it is put back for them alone.
  const withProc = name =>
    `echo ${name} $PPID >>${calls}\nexec ${real}/unshare -m ${real}/bash -c '${real}/mount --bind ${proc} /proc && exec ${real}/${name} "$@"' ${name} "$@"`;
  for (const name of fs.readdirSync('/usr/bin').filter(each => !absent.includes(each))) {
    const check = name in bsdFlags ? strictTool(name, refusals) : '';
    // A link through /etc/alternatives would lead back here.
    const target = () => fs.realpathSync(`/usr/bin/${name}`).replace(/^\/usr\/bin/, real);
    if (name === 'ps' || name === 'lsof') script(name, check + withProc(name));
    else if (check) script(name, `${check}exec -a ${name} ${target()} "$@"`);
    else
      fs.symlinkSync(
        path.join(real, name === 'sh' && !process.env.AINB_TEST_OWN_SH ? 'bash' : name),
        path.join(tools, name),
      );
  }
  const mounts = `mount --rbind /usr/bin ${real} && mount --rbind /proc ${proc} && mount -t tmpfs none /proc && mount --bind ${tools} /usr/bin`;
  const holder = spawn('unshare', ['-m', 'sh', '-c', `${mounts} && echo ready && read -r _`], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  desk.onClose(() => holder.kill());
  await once(holder.stdout, 'data');
  desk.enter = cwd => ['nsenter', `--target=${holder.pid}`, '--mount', `--wd=${cwd}`];
  const linesOf = file => fs.readFileSync(file, 'utf8').split('\n').filter(Boolean);
  return {
    desk,
    refusedCalls: () => linesOf(refusals),
    callsOf: (name, pid) => linesOf(calls).filter(line => line === `${name} ${pid}`).length,
  };
};
