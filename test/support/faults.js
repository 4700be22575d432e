import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** `npm run soak` takes the larger figure. */
export const size = (quick, soak) => (process.env.AINB_SOAK ? soak : quick);

export const patient = {timeout: 120_000};

export const mount = (desk, folder, ...args) => {
  execFileSync('mount', [...args, folder]);
  const unmount = () => execFileSync('umount', ['-l', folder], {stdio: 'ignore'});
  desk.onClose(unmount);
  return unmount;
};

/** Puts `folder` on a small disk. `fill` leaves that many pages of 4 KiB free, and `free` gives the room back. */
export const mountSmallDisk = (desk, folder) => {
  mount(desk, folder, '-t', 'tmpfs', '-o', 'size=16m,mode=755', 'tmpfs');
  const filler = path.join(folder, 'filler');
  const fill = (sparePages = 0) => {
    try {
      fs.appendFileSync(filler, Buffer.alloc(16 << 20));
    } catch (error) {
      if (error.code !== 'ENOSPC') throw error;
    }
    fs.truncateSync(filler, fs.statSync(filler).size - sparePages * 4096);
  };
  return {fill, free: () => fs.rmSync(filler)};
};

/** As the system, git and SQLite say it. */
export const noRoom = /no space left|out of diskspace|unable to write|disk is (too )?full/i;
