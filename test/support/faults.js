import {execFileSync} from 'node:child_process';

/** `npm run soak` takes the larger figure. */
export const size = (quick, soak) => (process.env.AINB_SOAK ? soak : quick);

export const patient = {timeout: 120_000};

export const mount = (desk, folder, ...args) => {
  execFileSync('mount', [...args, folder]);
  const unmount = () => execFileSync('umount', ['-l', folder], {stdio: 'ignore'});
  desk.onClose(unmount);
  return unmount;
};
