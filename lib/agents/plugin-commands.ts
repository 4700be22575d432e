// What the daemon and our code inside an agent agree on about commands.

/** `late`: what the command was meant for is over. */
export type CommandOutcome = 'taken' | 'late' | 'refused';

/** After this the daemon tells the user that nothing was confirmed. So an agent that was suspended must not act on it. */
export const commandLifeMs = 3000;

/** A listener looks for a new daemon every five seconds at worst, so it is back this long after a start. */
export const reconnectMs = 7000;
